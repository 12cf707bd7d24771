// The loss of sound that passes through things.
#pragma once

#include "level/obstacles.h"

// Nothing that a game can emit is heard through more.
#define TRANSMISSION_LIMIT_DB 180.0F

// The mass law, from the material's stated loss and thickness. 0 m is a single sheet, which counts as stated.
void transmission_add_wall(const Material *material, float thickness_m, float loss_db[BAND_COUNT]);
// No wall of this material loses less, however thin.
float transmission_floor_db(const Material *material, int band);
// An open door loses nothing, and one ajar lets through the share of the sound that meets the gap.
void transmission_add_door(const DoorDef *door, const Material *material, float open, float loss_db[BAND_COUNT]);

static inline bool door_passes_air(const Material *material, float open)
{
    return open > 0 || !material->airtight;
}

// Adds each wall of the mesh that the segment crosses and that `stops` names.
void transmission_add_mesh(const Level *level, Vec3 from, Vec3 to, unsigned stops, float loss_db[BAND_COUNT]);
