// The inside of an EarshotLevel.
#pragma once

#include "content/world.h"
#include "library/call.h"
#include "library/jobs.h"
#include "os/monitor.h"
#include "recording/format/baked_level.h"

#include <stdatomic.h>
#include <time.h>

// The triangles that a game gave for the fixed level, or for one part.
typedef struct GivenMesh {
    const char *part; // null for the fixed level
    Mesh mesh;
    TextArray materials;
} GivenMesh;

struct EarshotLevel {
    MemoryHook memory;
    atomic_uint holders; // the game, servers and probes

    // What the game gave. It stands still once the bake has begun.
    Arena arena;
    const char *path;
    float scale;
    const Json *settings; // or null
    ARRAY(GivenMesh) meshes;
    bool is_from_bytes;
    const char *cache_folder, *importer;
    bool no_cache;
    uint32_t threads;
    JobHook jobs;

    uv_thread_t thread;
    bool has_thread;
    atomic_bool is_cancelled;
    _Atomic uint32_t state; // EarshotLevelState
    Monitor monitor;        // for changes of that, and for these two
    float done;
    char stage[EARSHOT_TEXT_SIZE];

    // The thread's while it bakes.
    time_t read_unix_s;
    Bytes baked_file; // until it is read
    ShippedBakes shipped;
    LoadedWorld *world;
    EarshotStatus failure;
    Error error;
};

// Whether its world is the game's settings and triangles, as against a file or the built-in one.
static inline bool level_is_given_whole(const EarshotLevel *level)
{
    return !level->path && !level->is_from_bytes && (level->settings || level->meshes.count);
}

// level.c
EarshotLevel *level_hold(EarshotLevel *level);

// level_source.c
// The file that has `mesh` in a world whose own file is `stem` and ".json".
const char *level_mesh_path(const EarshotLevel *level, const GivenMesh *mesh, const char *stem, Arena *arena);
// The game's settings, with those files as their meshes.
const Json *level_settings_with_meshes(const EarshotLevel *level, const char *stem, Arena *arena);
// Reads the world afresh, without its bakes. The arena has to outlive it. Of `options`, it heeds `tried_file`.
// `shipped` gets the bakes that come with a baked level, and may be null.
LoadedWorld *level_read_world(const EarshotLevel *level, WorldOptions options, Arena *arena, ShippedBakes *shipped,
                              Error *error);
