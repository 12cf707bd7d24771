// A mesh file's contents, before any setting is applied: its triangles with all node transforms worked in, and the
// names that came with them.
#pragma once

#include "content/text/json.h"
#include "level/mesh.h"

#define MODEL_MAX_BYTES (1024 * MEBIBYTE)
enum {
    MODEL_MAX_VERTICES = 16000000,
    MODEL_MAX_NODES = 200000,
    MODEL_MAX_DEPTH = 256,
    NO_NODE = -1,
};

// Where a space's origin and axes lie in another. It may stretch, shear and mirror.
typedef struct Frame {
    Vec3 origin;
    Vec3 axes[3];
} Frame;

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

typedef LIST(const char *) TextList;
typedef ARRAY(const char *) TextArray;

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

#define FRAME_IDENTITY ((Frame){{0, 0, 0}, {{1, 0, 0}, {0, 1, 0}, {0, 0, 1}}})

Vec3 frame_direction(const Frame *frame, Vec3 direction);
Vec3 frame_point(const Frame *frame, Vec3 point);
Frame frame_within(const Frame *outer, const Frame *inner);
bool frame_mirrors(const Frame *frame);

// Turns a triangle's front to the other side, as has to be done after mirroring it.
static inline Triangle triangle_flipped(Triangle triangle)
{
    return (Triangle){{triangle.corners[0], triangle.corners[2], triangle.corners[1]}, triangle.material};
}
