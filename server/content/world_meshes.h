// Reads a world's mesh files into its level and its lists.
#pragma once

#include "content/world.h"
#include "content/world_file.h"

typedef struct MeshLoader {
    Arena *arena;
    const WorldOptions *options;
    WorldFile *file;       // gets the materials, and each mesh's settings in turn
    const Json *materials; // the world's, or null
    Mesh *mesh;            // gets the triangles
    ImportReport *report;
    TextArray *files;     // gets each file that was tried
    TextArray warnings;   // the caller's to free
    Error doubt_of_scale; // empty where there is none
} MeshLoader;

// `meshes` is an array of "mesh" objects. Gives `world`, which may be a part, with their markers in it, or null.
const Json *world_add_meshes(MeshLoader *loader, const Json *world, const Json *meshes, Error *error);
