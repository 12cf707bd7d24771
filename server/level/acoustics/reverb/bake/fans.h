// A fan is the rays from one point, each followed to the patch where it ends.
#pragma once

#include "level/acoustics/reverb/bake/draft.h"

// A ray that ends on a sliver which is no part of any patch has NO_PATCH, and tells nothing.
#define PATCH_OF_SKY (NO_PATCH - 1)

typedef struct FanRay {
    uint32_t patch;
    float length_m; // negative where it ends on the back of a triangle
} FanRay;

FanRay fan_cast_ray(const ReverbDraft *draft, Vec3 from, Vec3 direction);
