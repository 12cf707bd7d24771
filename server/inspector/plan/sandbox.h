// The level with nobody in it, for asking what would be heard or seen. It shares nothing that changes with a running
// match, so it may be on another thread.
#pragma once

#include "level/live/baking.h"
#include "sim/environment/zone_changes.h"

typedef struct Sandbox {
    const WorldDef *world;
    Level level;
    LevelDef level_def;
    Obstacles *obstacles;      // its own doors and boxes, to be changed at will
    CommandArray zone_changes; // likewise
    Propagator *propagator;
    Path path;
} Sandbox;

// The world and the level's parts outlive it. Materials and acoustics are the world's.
Sandbox *sandbox_create(const WorldDef *world, const Level *level);
void sandbox_destroy(Sandbox *sandbox);

// Adds their parts and boxes.
void sandbox_list_pieces(const Obstacles *obstacles, PieceArray *pieces);
// Leaves the obstacles with just these. One that is there already stays as it is, so that it still counts as baked.
void sandbox_set_pieces(Obstacles *obstacles, const PieceArray *pieces);

// The way by which the sound was heard, which may be through the walls. It is empty where the doors and boxes now give
// another route than the reported one. It lasts until the next call.
const Path *sandbox_path(Sandbox *sandbox, const HearingReport *report);
// How far a line of sight runs, up to `range_m`.
float sandbox_sight_m(const Sandbox *sandbox, Vec3 eye, Vec3 direction, float range_m);
