// The placed parts whose own edges a level's bake takes over, and what else is in the way of each.
#pragma once

#include "base/arena.h"
#include "base/bounds_tree.h"
#include "level/acoustics/part_edges.h"

typedef struct Instance {
    const Piece *piece;
    const PartEdges *edges;
    uint64_t key; // the same for the same edges in the same place
    uint32_t first_triangle;
    Bounds bounds;     // in the level, with a margin
    BoundsTree others; // the faces near it that are not its own, in its frame
    uint32_t other_count;
} Instance;

typedef struct Instances {
    LIST(Instance) list; // in the order of their triangles
    Arena arena;
} Instances;

Instances instances_create(const Level *level);
void instances_free(Instances *instances);

// Null for a triangle of the level's own, of a box, or of a part that is baked in place.
const Instance *instances_of_triangle(const Instances *instances, uint32_t triangle);

// Whether no face but the part's own is within these bounds, which are in its frame. It may say no where one is near.
bool instance_is_clear(const Instance *instance, Bounds bounds);
