// A baked level: one file with a world's settings, its triangles and its bakes, for a game to ship.
//
// After a signature and a version come a recording's chunks: HEAD (JSON: the program, and the materials that triangles
// are numbered by), WRLD, the meshes, then for each bake BAKE (key, size, kind) and as many BYTE as it fills, and DONE.
// The bakes are opaque, and are found by their keys as in the cache. So a later version still opens the file.
#pragma once

#include "base/bytes.h"
#include "content/text/baked_signature.h"
#include "content/world.h"

enum {
    BAKED_LEVEL_VERSION = 1
};

// They own their bytes.
typedef ARRAY(BakeBlob) ShippedBakes;
void shipped_bakes_free(ShippedBakes *shipped);

// The world has all of its bakes. What is at `path` is replaced only if it is a baked level too.
bool baked_level_write(const LoadedWorld *world, const char *path, Error *error);

typedef struct BakedSource {
    const char *path; // or null for `bytes`
    const Bytes *bytes;
    const Json *overrides; // or null
} BakedSource;

// Gives the world without its bakes. Those go to `shipped`, unless that is null, for WorldOptions. It and the arena
// have to outlive the world, and are the caller's to free after a failure too.
LoadedWorld *baked_level_read(const BakedSource *source, Arena *arena, ShippedBakes *shipped, Error *error);
