// Triangles as the navmesh's bake sees them, and the keys that tell whether they have changed.
#include "nav/bake/baking.h"

#include <assert.h>
#include <string.h>

// Either side can be stood on, since nothing says that the mesh is consistently wound.
bool face_of_triangle(const LevelDef *def, const NavSettings *body, uint32_t triangle, Face *face)
{
    const Mesh *mesh = &def->mesh;
    const Material *material = &def->materials.items[mesh->triangles.items[triangle].material];
    Vec3 normal = mesh_area_normal(mesh, triangle);
    float least_y = cosf(radians_from_degrees(body->slope_deg)) * vec3_length(normal);
    *face = (Face){
        .corners = {mesh_corner(mesh, triangle, 0), mesh_corner(mesh, triangle, 1), mesh_corner(mesh, triangle, 2)},
        .cost = walk_cost_normalised(material->walking),
        .is_solid = material->solid,
        .may_be_floor = material->solid && normal.y != 0 && fabsf(normal.y) >= least_y,
    };
    return material->solid || !walk_cost_is_ordinary(material->walking);
}

Bounds face_bounds(const Face *face)
{
    const Vec3 *corners = face->corners;
    return bounds_including(bounds_including((Bounds){corners[0], corners[0]}, corners[1]), corners[2]);
}

bool face_touches(const Face *face, Bounds square)
{
    if (!bounds_overlap(face_bounds(face), square)) {
        return false;
    }
    Vec3 half = vec3((square.max.x - square.min.x) / 2, 0, (square.max.z - square.min.z) / 2);
    Vec3 middle = vec3(square.min.x + half.x, 0, square.min.z + half.z);
    for (int edge = 0; edge < 3; edge++) {
        Vec3 from = face->corners[edge];
        Vec3 along = vec3_sub(face->corners[(edge + 1) % 3], from);
        float apex = vec3_cross(along, vec3_sub(face->corners[(edge + 2) % 3], from)).y;
        float centre = vec3_cross(along, vec3_sub(middle, from)).y;
        float reach = fabsf(along.z) * half.x + fabsf(along.x) * half.z;
        if (centre - reach > max_f(0, apex) || centre + reach < min_f(0, apex)) {
            return false;
        }
    }
    return true;
}

bool face_cut_at(const Face *face, float z, Vec3 *left, Vec3 *right)
{
    *left = vec3(INFINITY, 0, z);
    *right = vec3(-INFINITY, 0, z);
    for (int edge = 0, before = 2; edge < 3; before = edge++) {
        Vec3 from = face->corners[before];
        Vec3 to = face->corners[edge];
        if (from.z != to.z && z >= min_f(from.z, to.z) && z <= max_f(from.z, to.z)) {
            Vec3 at = vec3_lerp(from, to, (z - from.z) / (to.z - from.z));
            *left = at.x < left->x ? at : *left;
            *right = at.x > right->x ? at : *right;
        }
    }
    return left->x <= right->x;
}

Bounds nav_square_with_border(NavSquare square, const NavSettings *body)
{
    int border = nav_border_cells(body);
    int beyond = square.cells + border;
    float cell_m = body->cell_m;
    return (Bounds){{nav_cell_edge_m(square.x - border, cell_m), -INFINITY, nav_cell_edge_m(square.z - border, cell_m)},
                    {nav_cell_edge_m(square.x + beyond, cell_m), INFINITY, nav_cell_edge_m(square.z + beyond, cell_m)}};
}

uint64_t nav_key_with(uint64_t key, const void *words, size_t size)
{
    assert(size % sizeof(uint32_t) == 0);
    const uint8_t *next = words;
    for (uint64_t pair; size >= sizeof pair; size -= sizeof pair, next += sizeof pair) {
        memcpy(&pair, next, sizeof pair);
        key = hash_u64(key + 1) ^ pair;
    }
    uint32_t last = 0;
    if (size > 0) {
        memcpy(&last, next, sizeof last);
    }
    return hash_u64(hash_u64(key + 1) ^ last);
}

uint64_t nav_key_with_door(uint64_t key, const DoorDef *door)
{
    return nav_key_with(key + door->kind, &door->box, sizeof door->box);
}

uint64_t nav_key_with_area(uint64_t key, const AreaDef *area)
{
    return nav_key_with(nav_key_with(key, &area->box, sizeof area->box), &area->walking, sizeof area->walking);
}
