// Reads a world's mesh files into its level and its lists.
#pragma once

#include "content/world.h"
#include "content/world_file.h"

typedef struct MeshLoader {
    Arena *arena;
    const WorldOptions *options;
    WorldFile *file; // its level gets the triangles
    ImportReport *report;
    TextArray *files;     // gets each file that was tried
    TextArray warnings;   // the caller's to free
    Error doubt_of_scale; // empty where there is none
} MeshLoader;

// `meshes` is an array of "mesh" objects. Gives `world` with their markers in it, or null.
const Json *world_add_meshes(MeshLoader *loader, const Json *world, const Json *meshes, Error *error);
