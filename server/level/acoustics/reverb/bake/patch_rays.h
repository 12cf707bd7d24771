// Follows a ray to the patch where it ends. Which of two faces that lie on each other a ray hits can change with any
// edit of the level, so nothing that an earlier bake is to hand on may depend on that.
#pragma once

#include "level/acoustics/reverb/bake/draft.h"

// A ray that ends on a sliver which is no part of any patch has NO_PATCH, and tells nothing.
#define PATCH_OF_SKY (NO_PATCH - 1)

typedef struct PatchRay {
    uint32_t patch;
    float length_m;
} PatchRay;

// `reach` grows by all that the result depends on.
PatchRay patch_ray_cast(const ReverbDraft *draft, Vec3 from, Vec3 direction, Bounds *reach);
// A row of an earlier bake, with its surfaces as they are numbered now. False where one has gone.
bool patch_rays_recall(const ReverbDraft *draft, BakeReader *result, Transfers *row);
