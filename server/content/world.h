// Loads a world: its definitions, and its level with whatever bakes the caller needs.
//
//     LoadedWorld *world = world_load(&(WorldSource){.path = "keep.json"}, &(WorldOptions){.parts = WORLD_ALL}, error);
//     ... world->def, &world->level ...
//     world_free(world);
#pragma once

#include "content/settings/reader.h"
#include "level/bake.h"
#include "level/level.h"

// Give one of `path`, `text` and `json`, or none for the built-in world.
typedef struct WorldSource {
    const char *path; // a world file, or a bare mesh
    const char *text; // a world file's JSON
    const Json *json; // a scene's "world": a path or a world object. It has to outlive the world.
    double scale;     // metres for each unit of a bare mesh; 0 where none was given
} WorldSource;

typedef enum WorldParts {
    WORLD_DEFINITIONS = 0, // the settings and the mesh, which are always loaded
    WORLD_RAYS = 1,
    WORLD_ACOUSTICS = 2 | WORLD_RAYS,
    WORLD_NAVMESH = 4 | WORLD_RAYS,
    WORLD_ALL = WORLD_ACOUSTICS | WORLD_NAVMESH,
} WorldParts;

typedef struct WorldOptions {
    WorldParts parts;
    BakeContext bake; // without workers, a bake uses every core
    bool no_cache;    // bakes afresh, and stores nothing
} WorldOptions;

typedef struct LoadedWorld {
    const char *name; // its path, or "the built-in world"
    const struct WorldDef *def;
    Level level;
    SettingScope names; // for reading a file that names its doors, materials, NPCs and so on

    LIST(const char *) files;    // every file that it was read from, for a watcher
    LIST(const char *) warnings; // for the user; they hold no control characters
    uint64_t bake_digest;        // the same wherever the same bakes are in use
} LoadedWorld;

LoadedWorld *world_load(const WorldSource *source, const WorldOptions *options, Error *error);
void world_free(LoadedWorld *world);
