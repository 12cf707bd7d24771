// Triangles that a game holds in memory. A world names them as it would a mesh file.
#pragma once

#include "content/import/model.h"

typedef struct HeldMesh {
    const char *path;    // by which the world names it
    Mesh mesh;           // in metres. A triangle's `material` is a place in `materials`.
    TextArray materials; // as in a mesh file; an empty name is none
} HeldMesh;

typedef LIST(const HeldMesh) HeldMeshList;

// Null where there is none.
const HeldMesh *held_mesh_find(HeldMeshList meshes, const char *path);
// As model_read(). The names of the materials are not copied.
bool held_mesh_read(const HeldMesh *held, Model *model, Error *error);
