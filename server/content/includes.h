// A world file with the files that it includes, laid over each other.
#pragma once

#include "content/text/json.h"

// Two arrays.
typedef struct IncludedMeshes {
    Json loaded;   // a "mesh" object for each mesh file, with the settings that apply to it
    Json replaced; // each "file" over which an including file named its own
} IncludedMeshes;

// `files` gets the path of each file that was tried.
const Json *includes_expand(const Json *world, Arena *arena, TextArray *files, IncludedMeshes *meshes, Error *error);
