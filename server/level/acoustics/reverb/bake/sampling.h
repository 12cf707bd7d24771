// Spreads points evenly over both sides of every surface that stops air, and finds the patches that they lie on.
#pragma once

#include "level/acoustics/reverb/bake/draft.h"

typedef struct SurfaceSample {
    Vec3 at, normal;       // a little off the surface
    float area_m2;         // that it stands for
    uint32_t radial, turn; // where its rays start in their sequences, as fractions of 2^32
    uint32_t patch;
    bool is_door, is_thin;
} SurfaceSample;

typedef ARRAY(SurfaceSample) SurfaceSamples;

// Fills the draft's patches.
SurfaceSamples sampling_find_patches(ReverbDraft *draft);
