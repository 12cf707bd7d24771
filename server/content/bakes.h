// A level's bakes, each from the cache or made afresh.
#pragma once

#include "content/cache/cache.h"
#include "content/world.h"
#include "level/acoustics/reverb/reverb.h"
#include "level/nav/navmesh.h"

// The bytes that a bake is read from: mapped, or on the heap where they could not be cached.
typedef struct BakeStorage {
    CacheEntry mapped;
    Baked unstored;
    Digest checksum;
} BakeStorage;

typedef struct LevelBakes {
    BakeStorage acoustics, reverb, navmesh;
    ARRAY(BakeStorage) of_parts;
    ARRAY(KeyedBake) parts; // beside those
    uint64_t parts_digest;
    struct Rays *part_rays; // while one is baked
    ARRAY(BakeBlob) blobs;  // of those
    bool lacked_shipped;    // some did not come from WorldOptions.shipped
    Error cache_trouble;    // empty where there was none
} LevelBakes;

// Builds what `options` ask for and the level lacks, and fills the world's bake reports and digest.
bool bakes_load(LoadedWorld *world, const NavSettings *body, const WorldOptions *options, LevelBakes *bakes,
                Error *error);
// Also after a failure.
void bakes_free(Level *level, LevelBakes *bakes);

// The one that the world was loaded with. It may have no folder.
Cache bakes_cache(const LoadedWorld *world, Arena *arena);
// The acoustics of a part by itself, whose level has its rays. Their `bytes` are the caller's to free.
bool bakes_load_interior(const Cache *cache, Level *level, BakeContext context, Error *error);

// The reflected field of a loaded level under other settings.
typedef struct RetunedReverb {
    Reverb *reverb;
    BakeStorage storage;
} RetunedReverb;

// Bakes on the calling thread alone, since a match may be running. Leaves `retuned` empty where the level has no
// reflected field, or the two definitions give the same one.
void bakes_retune(const LoadedWorld *world, const WorldDef *before, const WorldDef *after, RetunedReverb *retuned);
void bakes_free_retuned_reverb(RetunedReverb *retuned);
