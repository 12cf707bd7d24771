// A mesh file's contents, before any setting is applied: its triangles with all node transforms worked in, and the
// names that came with them.
#pragma once

#include "content/import/frame.h"
#include "content/text/json.h"
#include "level/mesh.h"

#define MODEL_MAX_BYTES (1024 * MEBIBYTE)
enum {
    MODEL_MAX_VERTICES = 16000000,
    MODEL_MAX_NODES = 200000,
    MODEL_MAX_DEPTH = 256,
    NO_NODE = -1,
};

typedef struct ModelNode {
    const char *name;
    int32_t parent; // comes before its children, or is NO_NODE
    Frame frame;
    const Json *properties; // an object of the keys that were set for Earshot in the editor, or null
} ModelNode;

// Triangles of one node and material.
typedef struct ModelPart {
    int32_t node; // or NO_NODE
    const char *material;
} ModelPart;

// Start with all zeroes but for `arena`, which gets the names.
typedef struct Model {
    Arena *arena;
    Mesh mesh; // a triangle's `material` is the place of its part
    ARRAY(ModelNode) nodes;
    ARRAY(ModelPart) parts;
    TextArray files; // others that it was read from
    TextArray warnings;
    bool states_its_axes; // it is in metres, right-handed and Y up, as far as the file can be believed
} Model;

bool model_is_mesh_path(const char *path);
// `tool` is the `earshot` program, or null for the one beside this program. Errors start with the path.
bool model_read(const char *path, const char *tool, Model *model, Error *error);
void model_free(Model *model);

// Turns a triangle's front to the other side, as has to be done after mirroring it.
static inline Triangle triangle_flipped(Triangle triangle)
{
    return (Triangle){{triangle.corners[0], triangle.corners[2], triangle.corners[1]}, triangle.material};
}
