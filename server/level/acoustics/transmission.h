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
DoorLoss transmission_of_door(const DoorDef *door, const Material *material, float open);

// Adds each wall of the mesh that the segment crosses and that `stops` names.
void transmission_add_mesh(const Level *level, Vec3 from, Vec3 to, unsigned stops, float loss_db[BAND_COUNT]);

// Adds the trunks that the segment crosses (trunks.h).
void transmission_add_trunks(const Level *level, Vec3 from, Vec3 to, float loss_db[BAND_COUNT]);

typedef struct Wall {
    RayHit near_face;
    RayHit far_face; // as seen from `beyond`
    Vec3 beyond;     // in the air behind it
    float thickness_m;
    float loss_db[BAND_COUNT];
    const Material *material; // of its heaviest layer
} Wall;

// The wall of the mesh that lies right in front of a point, in a direction of unit length.
bool transmission_find_wall(const Level *level, Vec3 from, Vec3 direction, Wall *wall);

// Where a floor radiates a blow into the room below it.
typedef struct Underside {
    Vec3 at;
    float loss_db[BAND_COUNT]; // against the sound of the same blow in the air above
} Underside;

bool transmission_find_underside(const Level *level, Vec3 contact, Underside *underside);
