#pragma once

#include "level/acoustics/bake/draft.h"

// Each line has one direction that its edges run in, whichever way it was found.
DiffractionEdge edge_forwards(DiffractionEdge edge);
// Appends `pieces` to `joined`, with those that continue or repeat one another made one, so that a path can slide
// the whole length of a wall's corner however it was cut into triangles.
void edges_join(const Rays *rays, unsigned stops, const EdgeArray *pieces, EdgeArray *joined);
// Fills each edge's `neighbours`.
void edges_find_neighbours(EdgeArray *edges, const SpatialHash *marks);
