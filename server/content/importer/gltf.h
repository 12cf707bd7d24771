// What assimp passes over in a glTF: the extensions that it would misread, and the nodes' extras.
#pragma once

#include "importer/source.h"

// All zeroes is a file that is no glTF.
typedef struct Gltf {
    LIST(const Json *) nodes;
    const Json *root; // stands for the root of assimp's tree
} Gltf;

bool gltf_read(const Source *source, Gltf *gltf, Error *error);
// The node whose number this is, such as an item of "children"; or null.
const Json *gltf_node(const Gltf *gltf, const Json *number);
