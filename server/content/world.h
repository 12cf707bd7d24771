// Loads a world: its definitions, and its level with whatever bakes the caller needs.
//
//     LoadedWorld *world = world_load(&(WorldSource){.path = "keep.json"}, &(WorldOptions){.bakes = WORLD_ALL}, error);
//     ... world->def, &world->level ...
//     world_free(world);
#pragma once

#include "content/cache/digest.h"
#include "content/import/held_mesh.h"
#include "content/import/report.h"
#include "content/settings/reader.h"
#include "level/bake.h"
#include "sim/world_def.h"

// Give one of `path`, `text` and `json`, or none for the built-in world.
typedef struct WorldSource {
    const char *path;      // a world file, or a bare mesh
    const char *text;      // a world file's JSON
    const Json *json;      // a scene's "world": a path or a world object. It has to outlive the world.
    double scale;          // metres for each unit of a bare mesh; 0 where none was given
    const Json *overrides; // optional: an object laid over the world's keys. It has to outlive the world too.
} WorldSource;

typedef enum WorldBakes {
    WORLD_DEFINITIONS = 0, // the settings and the mesh, which are always loaded
    WORLD_RAYS = 1,
    WORLD_ACOUSTICS = 2 | WORLD_RAYS,
    WORLD_NAVMESH = 4 | WORLD_RAYS,
    WORLD_ALL = WORLD_ACOUSTICS | WORLD_NAVMESH,
} WorldBakes;

// One bake, under the name that the cache has for it.
typedef struct BakeBlob {
    const char *kind;
    Digest key;
    const void *bytes;
    size_t size;
    size_t notes_size; // the first so many bytes serve only to speed a later bake (level/reuse.h)
} BakeBlob;

typedef LIST(const BakeBlob) BakeBlobList;

typedef struct WorldOptions {
    WorldBakes bakes;
    BakeContext bake;         // without workers, a bake uses every core
    bool no_cache;            // bakes afresh, and stores nothing
    const char *cache_folder; // null for the usual one; it outlives the world
    BakeBlobList shipped;     // looked in before the cache; they outlive the world
    const char *tool;         // the `earshot` program, which reads glTF and FBX; null for the one beside this program
    bool no_tool;             // refuses those files, and so starts no process
    HeldMeshList held_meshes; // read in place of the files that they are named for
    // Optional. Is told of each file that the load read or looked for, also where it fails.
    void (*tried_file)(void *user, const char *path);
    void *user;
} WorldOptions;

typedef struct BakeReport {
    size_t size;     // 0 where it was not asked for
    bool was_cached; // before this load
    bool is_stored;  // now
} BakeReport;

typedef struct LoadedWorld {
    const char *name; // its path, or "the built-in world"
    const WorldDef *def;
    Level level;
    SettingScope names; // for reading a file that names its doors, materials, NPCs and so on

    const Json *json; // all its keys, with those of its includes and its mesh's markers

    TextList files;       // every file that it was read from, for a watcher
    TextList warnings;    // for the user; they hold no control characters
    uint64_t bake_digest; // the same wherever the same bakes are in use

    BakeBlobList blobs; // all those bakes
    bool no_cache;      // as it was baked, and so for any later bake
    const char *cache_folder;

    bool is_bare_mesh;
    ImportReport geometry; // of the mesh and the boxes
    BakeReport acoustics, navmesh;
} LoadedWorld;

LoadedWorld *world_load(const WorldSource *source, const WorldOptions *options, Error *error);
// Adds bakes that it was loaded without, for a caller who has to see the definitions before it knows what it needs.
bool world_add_bakes(LoadedWorld *world, const WorldOptions *options, Error *error);
// False where its size suggests a wrong scale, or it has more surface than a bake can take.
bool world_can_be_baked(const LoadedWorld *world, Error *error);
// Gives a world without geometry or bakes its own mesh, and then one for each of its parts. Their corners and materials
// are valid. It takes over their memory, and leaves them empty.
bool world_adopt_meshes(LoadedWorld *world, Mesh *meshes, Error *error);
// NO_NAME where it has none.
int32_t world_find_material(const LoadedWorld *world, const char *name);
void world_free(LoadedWorld *world);
