// Finds the patches, and the points on each from which its rays are cast.
#pragma once

#include "level/acoustics/reverb/bake/tiles.h"

// Those of one tile, whose numbers are in a row.
typedef struct PatchGroup {
    uint64_t key; // stands for their samples
    uint32_t tile;
    uint32_t first_patch, patch_count;
    const uint32_t *chosen; // of the tile's samples, for each patch in turn
} PatchGroup;

typedef struct Sampling {
    Tiles tiles;
    ARRAY(PatchGroup) groups;
} Sampling;

// Fills the draft's patches.
Sampling sampling_find_patches(ReverbDraft *draft);
void sampling_free(Sampling *sampling);
