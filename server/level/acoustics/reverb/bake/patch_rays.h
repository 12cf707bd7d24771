// Follows a ray to the patch where it ends.
#pragma once

#include "level/acoustics/reverb/bake/draft.h"

// A ray that ends on a sliver which is no part of any patch has NO_PATCH, and tells nothing.
#define PATCH_OF_SKY (NO_PATCH - 1)

typedef struct PatchHit {
    uint32_t patch;
    float share;    // of the ray
    float length_m; // from its start
    Bands passed;   // of that share, by the air and any curtains
} PatchHit;

enum {
    PATCH_RAY_SPLITS = 4, // at each opening
    PATCH_RAY_MOST_HITS = PATCH_RAY_SPLITS * PATCH_RAY_SPLITS * PATCH_RAY_SPLITS,
};

typedef struct PatchHits {
    uint32_t count;
    PatchHit items[PATCH_RAY_MOST_HITS];
} PatchHits;

// Fills the draft's `openings`, and notes those that have changed.
void patch_rays_index_openings(ReverbDraft *draft);
// One ray that happened to thread several doorways would make two distant rooms ten times too loud to each other. So a
// ray is split at each opening, and goes on a little scattered.
void patch_ray_cast(const ReverbDraft *draft, Vec3 from, Vec3 direction, PatchHits *hits);
// Gives a row of an earlier bake its surfaces' new numbers. False where one has gone.
bool patch_rays_renumber(const ReverbDraft *draft, const JobResult *result, uint32_t part);
