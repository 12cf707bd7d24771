// The loss of sound that bends round things: ISO 9613-2's screening term, D = 10 log10(3 + 40 C3 detour / wavelength).
#pragma once

#include "level/acoustics/route.h"

// `spread_m` is the distance between the first and the last edge, or 0 for one edge.
void diffraction_add(const AcousticSettings *settings, float detour_m, float spread_m, float loss_db[BAND_COUNT]);
// How far apart a route's edges are. Each counts by how sharply the route bends there, so that the loss does not jump
// when the route just begins to touch another.
float diffraction_spread_m(const Route *route);
// The least detour that takes a segment round a box which it crosses, by an edge that is not against the floor or a
// wall. INFINITY where the box is wedged in.
float diffraction_detour_round_box_m(const Rays *rays, const Box *box, Vec3 from, Vec3 to);
