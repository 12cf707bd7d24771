// What a sound loses along one route.
#pragma once

#include "level/acoustics/diffraction.h"

// Spreading, the air, and bending. Leaves `total` to losses_sum().
Losses losses_of_length(const AcousticSettings *settings, float direct_m, float route_m, Bending bending);
void losses_sum(Losses *losses);

// Adds a door that a route passes, unless an end stands in it. Returns whether air passes there.
bool losses_add_door(const Obstacles *obstacles, int32_t door, Vec3 source, Vec3 listener, Losses *losses);
