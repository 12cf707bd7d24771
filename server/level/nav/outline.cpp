#include "nav/detour.hpp"

#include <DetourCommon.h>

Outline::Outline(const Navmesh *navmesh, dtPolyRef polygon) : corners(), count(0)
{
    const Polygon &found = navmesh->polygons[navmesh->number_of(polygon)];
    const Vec3 *vertices = navmesh->tiles[found.tile].baked.vertices;
    for (; count < NAV_CORNERS && found.baked->corners[count] != NAV_UNUSED; count++) {
        corners[count] = vertices[found.baked->corners[count]];
    }
}

Vec3 Outline::middle() const
{
    Vec3 offsets = {};
    for (int corner = 1; corner < count; corner++) {
        offsets = vec3_add(offsets, vec3_sub(corners[corner], corners[0]));
    }
    return vec3_add_scaled(corners[0], offsets, 1 / (float)count);
}

// Of the triangle from the first corner to `corner` and the one before it.
float Outline::fan_area_m2(int corner) const
{
    return fabsf(vec3_cross(vec3_sub(corners[corner - 1], corners[0]), vec3_sub(corners[corner], corners[0])).y) / 2;
}

float Outline::area_m2() const
{
    float sum_m2 = 0;
    for (int corner = 2; corner < count; corner++) {
        sum_m2 += fan_area_m2(corner);
    }
    return sum_m2;
}

float Outline::room_m(Vec3 inside) const
{
    float least_m2 = INFINITY;
    for (int corner = 0, before = count - 1; corner < count; before = corner++) {
        Vec3 edge = vec3_flat(vec3_sub(corners[corner], corners[before]));
        float across_m2 = vec3_cross(edge, vec3_sub(inside, corners[before])).y;
        least_m2 = min_f(least_m2, square_f(across_m2) / max_f(vec3_length_squared(edge), 1e-9F));
    }
    return sqrtf(least_m2);
}

Vec3 Outline::closest(Vec3 at) const
{
    float distances_m2[NAV_CORNERS];
    float shares[NAV_CORNERS];
    if (dtDistancePtPolyEdgesSqr(&at.x, &corners[0].x, count, distances_m2, shares)) {
        return at;
    }
    auto edge = std::min_element(distances_m2, distances_m2 + count) - distances_m2;
    return vec3_lerp(corners[edge], corners[(edge + 1) % count], shares[edge]);
}

Vec3 Outline::random_point(Random *random) const
{
    int corner = 2;
    for (float rest_m2 = random_unit(random) * area_m2(); corner + 1 < count; corner++) {
        rest_m2 -= fan_area_m2(corner);
        if (rest_m2 < 0) {
            break;
        }
    }
    Vec3 on_far_edge = vec3_lerp(corners[corner - 1], corners[corner], random_unit(random));
    return vec3_lerp(corners[0], on_far_edge, sqrtf(random_unit(random)));
}
