// A seed is a place from which anchors are looked for: a corner, or a point on a floor or a wall. Listing seeds takes
// no rays, so that an edit's bake can tell cheaply which are as they were.
#pragma once

#include "level/acoustics/bake/draft.h"

typedef enum SeedKind {
    SEED_THROWS,    // from a corner, in random directions
    SEED_BY_CORNER, // one step out from it
    SEED_FLOOR,
    SEED_OPEN_GROUND,
    SEED_WALL,
} SeedKind;

typedef struct AnchorSeed {
    Vec3 at;
    Vec3 direction;    // a wall's normal, or away from a corner's edge
    float throw_count; // on average
    SeedKind kind;
} AnchorSeed;

typedef ARRAY(AnchorSeed) AnchorSeeds;

// Appends the places of this tier that the seed leads to.
void seed_find_candidates(const Draft *draft, const AnchorSeed *seed, uint32_t tier, DraftNodeArray *candidates);

enum {
    ROOFED_TIER = 2,
    WALL_TIER = 1,
};
