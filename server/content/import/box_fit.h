// The box that a marker's triangles suggest, whatever rotation was worked into them.
#pragma once

#include "level/mesh.h"

// Tight for anything box-like or flat. Of the axes, the second is nearest to up. `count` is at least 1.
Box box_fit(const Mesh *mesh, const uint32_t *triangles, uint32_t count);

// The turns that give a box its axes, as in a world file: X is pitch, Y is yaw and Z is roll.
Vec3 box_turns_deg(const Box *box);
