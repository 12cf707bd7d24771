// How high the navmesh lies between a polygon's corners.
#include "nav/format.h"

float nav_grid_height(const float *grid, uint32_t steps, float x, float z)
{
    float across = clamp_f(x, 0, 1) * (float)steps;
    float along = clamp_f(z, 0, 1) * (float)steps;
    uint32_t column = min_u32((uint32_t)across, steps - 1);
    uint32_t row = min_u32((uint32_t)along, steps - 1);
    const float *first = &grid[row * (steps + 1) + column];
    const float *second = first + steps + 1;
    across -= (float)column;
    return lerp_f(lerp_f(first[0], first[1], across), lerp_f(second[0], second[1], across), along - (float)row);
}

// A point on an edge may lie in no triangle, so the one that it is least outside of is taken.
static float height_on_triangles(const NavTile *tile, const NavPolygon *polygon, Vec3 at)
{
    float height = tile->vertices[polygon->corners[0]].y;
    float deepest = -INFINITY;
    for (uint32_t i = 0; i < polygon->triangle_count && deepest < 0; i++) {
        const uint32_t *corners = tile->triangles[polygon->first_triangle + i].corners;
        Vec3 a = vec3_sub(tile->vertices[corners[0]], at);
        Vec3 b = vec3_sub(tile->vertices[corners[1]], at);
        Vec3 c = vec3_sub(tile->vertices[corners[2]], at);
        Vec3 shares = vec3(vec3_cross(b, c).y, vec3_cross(c, a).y, vec3_cross(a, b).y);
        float whole = shares.x + shares.y + shares.z;
        if (fabsf(whole) < 1e-4F) {
            continue;
        }
        shares = vec3_scale(shares, 1 / whole);
        float depth = min_f(shares.x, min_f(shares.y, shares.z));
        if (depth > deepest) {
            deepest = depth;
            shares = vec3_max(shares, vec3(0, 0, 0));
            height = at.y + vec3_dot(shares, vec3(a.y, b.y, c.y)) / max_f(shares.x + shares.y + shares.z, 1);
        }
    }
    return height;
}

float nav_polygon_height(const NavTile *tile, const NavPolygon *polygon, Vec3 at)
{
    if (tile->header.grid_steps == 0) {
        return height_on_triangles(tile, polygon, vec3_flat(at));
    }
    Vec3 least = tile->vertices[polygon->corners[0]];
    float side_m = max_f(tile->vertices[polygon->corners[2]].x - least.x, 1);
    return nav_grid_height(tile->grid, tile->header.grid_steps, (at.x - least.x) / side_m, (at.z - least.z) / side_m);
}
