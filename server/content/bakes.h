// A level's baked parts, each from the cache or made afresh.
#pragma once

#include "content/cache/cache.h"
#include "content/world.h"
#include "level/nav/navmesh.h"

// The bytes that a part is read from: mapped, or on the heap where they could not be cached.
typedef struct BakeStorage {
    CacheEntry mapped;
    Baked unstored;
    Digest checksum;
} BakeStorage;

typedef struct LevelBakes {
    BakeStorage acoustics, navmesh;
    Error cache_trouble; // empty where there was none
} LevelBakes;

// Builds what `options` ask for and the level lacks, and fills the world's bake reports and digest.
bool bakes_load(LoadedWorld *world, const NavSettings *body, const WorldOptions *options, LevelBakes *bakes,
                Error *error);
// Also after a failure.
void bakes_free(Level *level, LevelBakes *bakes);
