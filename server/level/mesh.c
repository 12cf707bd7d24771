#include "level/mesh.h"

#include "base/random.h"

#include <string.h>

void mesh_add_triangle(Mesh *mesh, Vec3 a, Vec3 b, Vec3 c, uint32_t material)
{
    uint32_t first = mesh->vertices.count;
    ARRAY_PUSH(&mesh->vertices, a);
    ARRAY_PUSH(&mesh->vertices, b);
    ARRAY_PUSH(&mesh->vertices, c);
    ARRAY_PUSH(&mesh->triangles, (Triangle){{first, first + 1, first + 2}, material});
}

void mesh_add_box(Mesh *mesh, const Box *box, uint32_t material)
{
    static const uint8_t FACES[6][4] = {{0, 4, 6, 2}, {1, 3, 7, 5}, {0, 1, 5, 4},
                                        {2, 6, 7, 3}, {0, 2, 3, 1}, {4, 5, 7, 6}};
    uint32_t first = mesh->vertices.count;
    for (unsigned corner = 0; corner < 8; corner++) {
        ARRAY_PUSH(&mesh->vertices, box_corner(box, corner));
    }
    for (size_t face = 0; face < COUNT_OF(FACES); face++) {
        const uint8_t *quad = FACES[face];
        ARRAY_PUSH(&mesh->triangles, (Triangle){{first + quad[0], first + quad[1], first + quad[2]}, material});
        ARRAY_PUSH(&mesh->triangles, (Triangle){{first + quad[0], first + quad[2], first + quad[3]}, material});
    }
}

void mesh_append(Mesh *mesh, const Mesh *more, const Transform *transform)
{
    uint32_t first = mesh->vertices.count;
    ARRAY_RESERVE(&mesh->vertices, first + more->vertices.count);
    ARRAY_RESERVE(&mesh->triangles, mesh->triangles.count + more->triangles.count);
    for (const Vec3 *vertex = more->vertices.items; vertex < END_OF(more->vertices); vertex++) {
        ARRAY_PUSH(&mesh->vertices, transform ? transform_point(transform, *vertex) : *vertex);
    }
    for (const Triangle *triangle = more->triangles.items; triangle < END_OF(more->triangles); triangle++) {
        const uint32_t *corners = triangle->corners;
        ARRAY_PUSH(&mesh->triangles,
                   (Triangle){{first + corners[0], first + corners[1], first + corners[2]}, triangle->material});
    }
}

void mesh_free(Mesh *mesh)
{
    ARRAY_FREE(&mesh->vertices);
    ARRAY_FREE(&mesh->triangles);
}

Bounds mesh_bounds(const Mesh *mesh)
{
    Bounds bounds = bounds_empty();
    for (uint32_t triangle = 0; triangle < mesh->triangles.count; triangle++) {
        for (int corner = 0; corner < 3; corner++) {
            bounds = bounds_including(bounds, mesh_corner(mesh, triangle, corner));
        }
    }
    return bounds;
}

uint64_t place_hash(Vec3 point)
{
    uint32_t bits[3];
    point = vec3_add(point, vec3(0, 0, 0)); // turns -0 into 0
    memcpy(bits, &point, sizeof bits);
    return hash_u64(hash_u64((uint64_t)bits[0] << 32 | bits[1]) + bits[2] + 1);
}

uint64_t mesh_triangle_hash(const Mesh *mesh, uint32_t triangle)
{
    uint64_t hash = 0;
    for (int corner = 0; corner < 3; corner++) {
        hash = hash_u64(hash + place_hash(mesh_corner(mesh, triangle, corner)));
    }
    return hash;
}
