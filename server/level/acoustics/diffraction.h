// The loss of sound that bends round things: ISO 9613-2's screening term, D = 10 log10(3 + 40 C3 detour / wavelength).
#pragma once

#include "level/acoustics/route.h"

// What of a route's shape matters, besides its detour. All zeroes gives the least loss that a detour can have.
typedef struct Bending {
    float spread_m;     // between the first and the last edge, or 0 for one edge
    float nearer_end_m; // from the edges to the source or the listener
    float length_m;
} Bending;

void diffraction_add(const AcousticSettings *settings, float detour_m, Bending bending, float loss_db[BAND_COUNT]);
// The detour at which a bend leaves this share of the power in the middle band, roughly; 0 or less for a great share.
float diffraction_detour_for_m(const AcousticSettings *settings, float power_share);
// Each edge counts by how sharply the route bends there, so that nothing jumps when it just begins to touch another.
Bending diffraction_bending(const Route *route);
