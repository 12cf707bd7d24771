// Points that lie on a surface, where a ray cannot tell which side they are on.
#pragma once

#include "level/acoustics/propagation.h"

// Moves a point that is on a floor, a wall or a ceiling a centimetre into the room. Others come back unchanged.
Vec3 surfaces_stand_off(const Rays *rays, Vec3 point);
// A corner at the end of an edge can skim another face so closely that nobody who reads the path could tell on which
// side of that it passes. Moves such corners a centimetre or two clear, where the legs allow.
void surfaces_ease_path(const Rays *rays, Path *path);

// The rim of a ground that is wider than this leads nowhere, and nor does its inside.
#define WIDE_GROUND_M 100.0F

// As the faces are of a box that stands for the ground.
static inline bool surfaces_is_wide(const Level *level, uint32_t triangle)
{
    return vec3_length(mesh_area_normal(&level->def->mesh, triangle)) > square_f(WIDE_GROUND_M);
}

// Less than the narrowest duct that must carry sound.
#define THIN_SOLID_M 0.35F

// Whether a point just behind a face is inside a wall, too thin for any sound to be made in it. `inward` is of unit
// length.
bool surfaces_is_in_thin_solid(const Rays *rays, Vec3 point, Vec3 inward);
