// What the two versions of the solver's inner loops share.
#pragma once

#include "level/acoustics/reverb/bake/solver.h"

// Exitance that would be heard 90 dB down.
#define FAINTEST_PER_M2 (1e-9F / LEVEL_PER_EXITANCE_M2)
// A patch stops shooting when what it holds back would add this share to its absorption.
#define TOLERANCE 0.15F
// Most of a level hears any one source faintly. What would be 54 dB down is held back up to a larger share.
#define FAINT_PER_M2 (4e-6F / LEVEL_PER_EXITANCE_M2)
#define FAINT_TOLERANCE 0.3F
// Successive over-relaxation, which converges while this is under 1.
#define OVERSHOOT 0.6F

// More is on its way to a patch that loses little, so it shoots this share ahead and owes the difference.
static inline float shooting_ahead(const Surface *surface)
{
    return OVERSHOOT * max_f(0, 1 - 2 * surface->lost_share);
}
