// A soup of triangles in world space. Nothing needs it to be closed, welded or consistently wound.
#pragma once

#include "base/memory.h"
#include "base/transform.h"

enum {
    BOX_TRIANGLES = 12
};

typedef struct Triangle {
    uint32_t corners[3];
    uint32_t material;
} Triangle;

// All zeroes is an empty mesh.
typedef struct Mesh {
    ARRAY(Vec3) vertices;
    ARRAY(Triangle) triangles;
} Mesh;

void mesh_add_triangle(Mesh *mesh, Vec3 a, Vec3 b, Vec3 c, uint32_t material);
void mesh_add_box(Mesh *mesh, const Box *box, uint32_t material);
// `transform` may be null.
void mesh_append(Mesh *mesh, const Mesh *more, const Transform *transform);
void mesh_free(Mesh *mesh);
// Of the vertices that triangles use.
Bounds mesh_bounds(const Mesh *mesh);

// The same for the same point, whatever else the level holds.
uint64_t place_hash(Vec3 point);
// Of its corners.
uint64_t mesh_triangle_hash(const Mesh *mesh, uint32_t triangle);

static inline Vec3 mesh_corner(const Mesh *mesh, uint32_t triangle, int corner)
{
    return mesh->vertices.items[mesh->triangles.items[triangle].corners[corner]];
}

// Towards the side from which the corners run anticlockwise, and twice as long as the area.
static inline Vec3 mesh_area_normal(const Mesh *mesh, uint32_t triangle)
{
    Vec3 first = mesh_corner(mesh, triangle, 0);
    return vec3_cross(vec3_sub(mesh_corner(mesh, triangle, 1), first), vec3_sub(mesh_corner(mesh, triangle, 2), first));
}

static inline Bounds mesh_triangle_bounds(const Mesh *mesh, uint32_t triangle)
{
    Vec3 first = mesh_corner(mesh, triangle, 0);
    return bounds_including(bounds_including(bounds_including(bounds_empty(), first), mesh_corner(mesh, triangle, 1)),
                            mesh_corner(mesh, triangle, 2));
}
