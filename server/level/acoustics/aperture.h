// A rectangle that sound passes through: one side of a door or of part of a large one, or an opening with no door.
#pragma once

#include "base/box.h"

typedef struct Aperture {
    Vec3 centre, normal, across; // the last two of unit length
    float half_width_m, half_height_m;
    float area_m2;
} Aperture;

// The share of a source's power that goes straight to each square metre of a face in its view.
float aperture_direct_per_m2(const Aperture *face, Vec3 at);
Bounds aperture_upright_bounds(const Aperture *face);
bool aperture_is_crossed(const Aperture *face, Vec3 from, Vec3 to);
