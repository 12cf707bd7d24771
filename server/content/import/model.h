// A mesh file's contents, before any setting is applied: its shapes, where they stand, and the names that came with
// them. Instances are not copied out, so what a world ignores costs nothing.
#pragma once

#include "content/import/frame.h"
#include "content/text/json.h"
#include "level/mesh.h"

#define MODEL_MAX_BYTES (1024 * MEBIBYTE)
enum {
    MODEL_MAX_VERTICES = 16000000,
    MODEL_MAX_TRIANGLES = 32000000,
    MODEL_MAX_PARTS = 4000000,
    MODEL_MAX_NODES = 200000,
    MODEL_MAX_DEPTH = 256,
    NO_NODE = -1,
};

// Which of its own axes a node faces along.
typedef enum Front {
    FRONT_PLUS_Z,
    FRONT_MINUS_Z,
    FRONT_PLUS_X,
    FRONT_MINUS_X,
    FRONT_UNKNOWN,
} Front;

// A node has those of the nodes above it too.
typedef enum NodeFlag {
    NODE_HIDDEN = 1,
    NODE_LOOSE = 2,     // physics moves it
    NODE_KINEMATIC = 4, // the game may move it
} NodeFlag;

// It shines along its node's -Z.
typedef struct ModelLamp {
    float cone_deg; // the whole angle; 0 where the node has no lamp
    float range_m;  // 0 where it is not stated
} ModelLamp;

typedef struct ModelNode {
    const char *name;
    int32_t parent; // comes before its children, or is NO_NODE
    Frame frame;
    const Json *properties; // an object of the keys that were set for Earshot in the editor, or null
    uint32_t flags;
    ModelLamp lamp;
} ModelNode;

typedef enum PartKind {
    PART_VISIBLE,
    PART_CONVEX_COLLIDER,
    PART_TRIANGLE_COLLIDER,
    PART_TRIGGER,
    // These have no triangles, and are there to be reported.
    PART_NO_SURFACE,
    PART_UNKNOWN_COLLIDER,
    PART_OUTSIDE_SCENE,
    PART_KIND_COUNT,
} PartKind;

typedef struct TriangleRange {
    uint32_t first, count;
} TriangleRange;

// Triangles of one node and material, at one place.
typedef struct ModelPart {
    int32_t node;         // or NO_NODE
    const char *material; // may be empty. Outside the scene, it is the name of the mesh.
    PartKind kind;
    TriangleRange triangles; // which other parts may share
    Frame frame;             // from their space to the model's
    uint32_t instance;       // counts from 1, where the node has GPU instances
} ModelPart;

// Start with all zeroes but for `arena`, which gets the names.
typedef struct Model {
    Arena *arena;
    Mesh mesh; // its triangles' `material` is not used
    ARRAY(ModelNode) nodes;
    ARRAY(ModelPart) parts;
    TextArray files; // others that it was read from
    TextArray warnings;
    bool states_its_axes; // it is in metres, right-handed and Y up, as far as the file can be believed
    Front front;          // by the editor that wrote it
} Model;

bool model_is_mesh_path(const char *path);
bool model_needs_importer(const char *path);
// `tool` is the `earshot` program, or null for the one beside this program. Errors start with the path.
bool model_read(const char *path, const char *tool, Model *model, Error *error);
void model_free(Model *model);

// For readers. Each refuses what would pass a limit.
bool model_add_node(Model *model, ModelNode node, Error *error);
bool model_add_part(Model *model, ModelPart part, Error *error);
bool model_add_vertex(Model *model, Vec3 at, Error *error);
bool model_has_room_for(size_t triangle_count, Error *error);
// By the name that a file gives for the program that wrote it, which may be null.
Front model_front_of_editor(const char *name);

// What to call a part before the user: its node, the nearest named node above that, or its material.
const char *model_part_name(const Model *model, const ModelPart *part);
// Its material, or else that.
const char *model_surface_name(const Model *model, const ModelPart *part);

// Turns a triangle's front to the other side, as has to be done after mirroring it.
static inline Triangle triangle_flipped(Triangle triangle)
{
    return (Triangle){{triangle.corners[0], triangle.corners[2], triangle.corners[1]}, triangle.material};
}
