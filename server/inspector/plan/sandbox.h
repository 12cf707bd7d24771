// The level with nobody in it, for asking what would be heard or seen. It answers with the simulation's own code and
// shares nothing that changes with a running match, so it may be on another thread.
#pragma once

#include "plan/plan.h"
#include "sim/sim.h"

#define EAR_HEIGHT_M 1.65F
#define SOUND_HEIGHT_M 1.0F // of a sound that is placed on a floor

typedef struct Sandbox Sandbox;

// The world and the level's parts outlive it. Materials and acoustics are the world's.
Sandbox *sandbox_create(const WorldDef *world, const Level *level, Error *error);
void sandbox_destroy(Sandbox *sandbox);
// Its own doors and boxes, to be changed at will.
Obstacles *sandbox_obstacles(Sandbox *sandbox);

// For each cell, the decibels at which an idle NPC of the archetype would hear the sound there, or 0. Release with
// free().
uint8_t *sandbox_reach(Sandbox *sandbox, const Grid *grid, const Storey *storey, int32_t kind, Vec3 source,
                       int32_t archetype);
// The way by which the sound is heard, which may be through the walls. It lasts until the next call.
const Path *sandbox_path(Sandbox *sandbox, int32_t kind, Vec3 source, Vec3 ear);
// How far a line of sight runs, up to `range_m`.
float sandbox_sight_m(const Sandbox *sandbox, Vec3 eye, Vec3 direction, float range_m);
