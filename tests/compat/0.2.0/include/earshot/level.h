// A level: a world's settings and triangles, and what is baked from them. Include <earshot/server.h>, not this.
//
//     EarshotLevel *level;
//     earshot_level_create(&(EarshotLevelDef){.size = sizeof(EarshotLevelDef), .settings = json}, &level, &reason);
//     earshot_level_add_triangles(level, NULL, "wood", vertices, vertex_count, indices, index_count, &reason);
//     earshot_level_bake(level);                     // returns at once
//     earshot_level_get_progress(level, &progress);  // each frame of the loading screen
//
// Once it is ready, a level never changes. Any number of servers and probes share it, from any threads.
#ifndef EARSHOT_LEVEL_H
#define EARSHOT_LEVEL_H

#include <earshot/earshot.h>

typedef struct EarshotLevel EarshotLevel;
typedef struct EarshotProbe EarshotProbe;

enum {
    EARSHOT_REASON_SIZE = 768
};

// Why a call failed, as one line for a person, such as `keep.json:12: no material is named "stone"`. It is empty
// after a success. Wherever one is asked for, it may be null. This struct never grows.
typedef struct EarshotReason {
    char text[EARSHOT_REASON_SIZE];
} EarshotReason;

// ---- Making one ----

// All zeroes but for `size` is the built-in world, or a level of nothing but the triangles that you add.
typedef struct EarshotLevelDef {
    uint32_t size;
    uint32_t threads;  // that share the bake; 0 for one a core
    uint32_t no_cache; // 1 or 0: reads and writes no cached bakes
    float scale;       // metres for each unit, where `path` is a bare mesh; 0 where it is not
    // A world file, a bare mesh, or a baked level from earshot_level_write_baked() or `earshot bake --out`. In UTF-8.
    const char *path;
    // A world file's JSON, which needs no "version". With `path` or a baked level, it is laid over that one's keys.
    const char *settings;
    const char *cache_folder; // null for the user's own, which the `earshot` command uses too
    // Reading glTF and FBX takes a child process, so it is refused unless this names the `earshot` program. That
    // suits an editor. A game ships a baked level, which needs no importer.
    const char *importer;
    // The hooks are optional, are called from any thread, and must not call Earshot. This one works as realloc() does,
    // and frees when `size` is 0. It serves the level, and its servers and probes. It must not fail.
    void *(*resize)(void *user, void *block, size_t size);
    // Takes the place of the bake's own threads. It calls `job` once for each index below `count`, which is at most
    // `threads`, in any order and on any threads, and returns when all those calls have.
    void (*run_jobs)(void *user, void (*job)(void *context, uint32_t index), void *context, uint32_t count);
    void *user; // has to last until the level, its servers, their local clients and its probes are all destroyed
} EarshotLevelDef;

// Reads no file yet. `def` may be null.
EARSHOT_API EarshotStatus earshot_level_create(const EarshotLevelDef *def, EarshotLevel **level, EarshotReason *reason);
// Its servers and probes keep it alive, so the order does not matter. The last to go cancels a bake, and waits for it.
EARSHOT_API void earshot_level_destroy(EarshotLevel *level);

// Before the bake, to a level without a `path`. Three indices make a triangle, anticlockwise from its front; with null
// `indices`, three vertices do. `material` is one of the world's, or null for concrete. `part` is null for the fixed
// level, or else names one of the world's parts, in whose own coordinates the vertices then are.
EARSHOT_API EarshotStatus earshot_level_add_triangles(EarshotLevel *level, const char *part, const char *material,
                                                      const EarshotVec3 *vertices, uint32_t vertex_count,
                                                      const uint32_t *indices, uint32_t index_count,
                                                      EarshotReason *reason);
// In place of `path` or triangles: the contents of a baked level's file, as from a game's own archive.
EARSHOT_API EarshotStatus earshot_level_use_baked(EarshotLevel *level, const uint8_t *bytes, uint32_t length);

// ---- Baking ----

// Starts a thread that reads the world, and bakes whatever it finds neither in the cache nor in a baked level.
// Creating a server and waiting do this too, where you have not.
EARSHOT_API EarshotStatus earshot_level_bake(EarshotLevel *level);
// Returns at once. Unless it has just become ready, the level then fails with EARSHOT_CANCELLED.
EARSHOT_API EarshotStatus earshot_level_cancel(EarshotLevel *level);
// Blocks until the level is ready or has failed, and says which.
EARSHOT_API EarshotStatus earshot_level_wait(EarshotLevel *level, EarshotReason *reason);

enum EarshotLevelState {
    EARSHOT_LEVEL_OPEN = 0, // it takes triangles
    EARSHOT_LEVEL_BAKING = 1,
    EARSHOT_LEVEL_READY = 2,
    EARSHOT_LEVEL_FAILED = 3 // earshot_level_wait() says why
};

typedef struct EarshotProgress {
    uint32_t size;
    uint32_t state;                // EarshotLevelState
    float done;                    // rises from 0 to 1
    char stage[EARSHOT_TEXT_SIZE]; // such as "links" or "navmesh"
} EarshotProgress;

EARSHOT_API EarshotStatus earshot_level_get_progress(const EarshotLevel *level, EarshotProgress *progress);
// What a designer should know about a level that is ready, or null past the last. It lasts as long as the level.
EARSHOT_API const char *earshot_level_warning_at(const EarshotLevel *level, uint32_t index);

// ---- Writing it out. Both wait for the bake. A file is replaced whole, or left as it was. ----

// A world file that `earshot-server` and the `earshot` command take, for a level of `settings` and triangles. The
// triangles go beside it as OBJ: keep.json gets keep.obj, and keep.cell.obj for the part "cell".
EARSHOT_API EarshotStatus earshot_level_write_world(EarshotLevel *level, const char *path, EarshotReason *reason);
// One file with the settings, the triangles and the bakes, to ship with a game. It opens with no bake, on Linux and
// Windows, in this library and in `earshot-server`. Another version of Earshot bakes it again, with a warning.
EARSHOT_API EarshotStatus earshot_level_write_baked(EarshotLevel *level, const char *path, EarshotReason *reason);

// ---- Asking it: how any sound arrives, at once and with no server, by the model that the guards hear with ----

// A probe has scratch space and doors of its own. Use each from one thread at a time, and give each thread one. The
// level has to be ready.
EARSHOT_API EarshotStatus earshot_probe_create(EarshotLevel *level, EarshotProbe **probe);
EARSHOT_API void earshot_probe_destroy(EarshotProbe *probe);

// Doors start as the world has them. `open` is from 0 to 1.
EARSHOT_API EarshotStatus earshot_probe_set_door(EarshotProbe *probe, const char *door, float open);
// Sets the doors as a client of the same world knows them. Call it on the client's thread, after an update.
EARSHOT_API EarshotStatus earshot_probe_follow(EarshotProbe *probe, const EarshotClient *client);

typedef struct EarshotProbeQuery {
    uint32_t size;
    EarshotVec3 source, ear;
    EarshotVec3 facing; // the listener's, for the echoes; all zeroes leaves those out
    float range_m;      // routes that are longer are not looked for, which costs less; 0 for no limit
} EarshotProbeQuery;

// The hint suits earshot_mix_voice() and the rest of mix.h. Its bucket is EARSHOT_BUCKET_NONE, and it names nobody.
// Gives EARSHOT_NOT_FOUND where even the straight line is out of range.
EARSHOT_API EarshotStatus earshot_probe_ask(EarshotProbe *probe, const EarshotProbeQuery *query, EarshotHint *hint);

#endif
