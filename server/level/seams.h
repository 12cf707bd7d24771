// Exported levels have cracks where faces were meant to meet. A ray would slip through one, and a shortest path would
// seek it out, so they are patched before any sound is cast.
#pragma once

#include "level/rays.h"

// Anything wider is taken for a real opening.
#define WIDEST_SEAM_M 0.02F

// Adds strips that carry each airtight face of the level on across any crack beside it.
void seams_patch(const Rays *rays, const LevelDef *def, Mesh *patches);
