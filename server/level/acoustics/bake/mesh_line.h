// Finds the convex edges along one line of a triangle soup. Topology is only a hint: walls overlap, meet in T-junctions
// and are wound either way, so the shape round the line is felt for with a small ring of rays.
#pragma once

#include "level/acoustics/bake/draft.h"

enum {
    MOST_FACES = 32
};

// One side of one triangle.
typedef struct TriangleSide {
    uint64_t key; // the same for every side between the same two points
    uint32_t triangle, corner;
} TriangleSide;

// Angles round an edge at which faces leave it.
typedef struct FaceAngles {
    float radians[MOST_FACES];
    uint32_t count;
} FaceAngles;

// A line of the mesh, with the axes in which angles round it are measured.
typedef struct MeshLine {
    Vec3 start, along, zero, quarter;
    float length_m;
    FaceAngles faces;
} MeshLine;

typedef struct EdgeTracer {
    const Rays *rays;
    unsigned stops;
} EdgeTracer;

// `sides` all lie on the line.
MeshLine mesh_line_of(const Mesh *mesh, const TriangleSide *sides, uint32_t side_count);
MeshLine mesh_line_of_edge(const DiffractionEdge *edge);
// As its own faces make it. False where it can have no edge, whatever else is there.
bool mesh_line_as_edge(const MeshLine *line, DiffractionEdge *edge);
// Appends each run of it that has one shape, with nothing across it.
void mesh_line_trace(const EdgeTracer *tracer, const MeshLine *line, EdgeArray *edges);
