// The part of a model that stands still: which triangles go into the level, and what they are made of.
#pragma once

#include "content/import/mesh_settings.h"
#include "content/import/model.h"
#include "level/level.h"

// What a node is taken for, by its own name and properties or by those of a node above it.
typedef struct NodeUse {
    Role role;
    int32_t marker;   // the node that has the role, or NO_NODE for scenery
    int32_t material; // named in the editor, or NO_NAME
    int32_t rule;     // the last material rule that matches, or NO_NAME
    const char *name; // of a marker, as the world knows it
    const Json *keys; // of a marker, or null
} NodeUse;

// A model on its way into a level.
typedef struct Import {
    const Model *model;
    const MeshSettings *settings;
    const LevelDef *level; // for its materials
    NodeUse *uses;         // one for each node
} Import;

typedef struct UnmappedName {
    const char *name; // of a mesh material; of the node, where there is none
    uint32_t triangle_count;
} UnmappedName;

typedef struct ImportReport {
    uint32_t triangle_count;   // the degenerate ones included
    uint32_t degenerate_count; // they have no area, and are dropped
    uint32_t ignored_count;
    uint32_t marker_count;
    Bounds bounds;
    LIST(UnmappedName) unmapped; // the most triangles first
} ImportReport;

// Fills `uses`, from the model's arena. Errors start with the mesh's path.
bool import_find_uses(Import *import, Error *error);

// Stands for the file in an error about the node.
const char *import_node_label(const Import *import, const ModelNode *node);
bool import_ignores(const Import *import, const ModelPart *part);
// NO_NAME where nothing maps it.
int32_t import_material(const Import *import, const ModelPart *part);

// `report->bounds` has to start empty.
void import_add_scenery(const Import *import, Mesh *level_mesh, ImportReport *report);
