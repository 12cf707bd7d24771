// Boxes of air that are noisy, dark or hard to see through.
#pragma once

#include "sim/state.h"

extern const SimModule ZONES_MODULE;
// A placement's zones have come, gone or moved.
void zones_refresh(Sim *sim);

// Of all the zones together; minus infinity in silence.
float zones_noise_db(const Sim *sim, Vec3 at);
// The share of the ambient light that is left.
float zones_ambient_share(const Sim *sim, Vec3 at);
// The share of the view that smoke and foliage leave.
float zones_clarity(const Sim *sim, Vec3 from, Vec3 to);
// Whether a single zone leaves less than `clarity` of the view to each of the points.
bool zones_one_dims_all(const Sim *sim, Vec3 from, const Vec3 *points, uint32_t count, float clarity);
