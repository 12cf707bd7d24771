#include "nav/detour.hpp"

#include <DetourCommon.h>

Outline::Outline(const Navmesh *navmesh, dtPolyRef polygon) : count(0)
{
    const Polygon &found = navmesh->polygons[navmesh->number_of(polygon)];
    const Vec3 *vertices = navmesh->tiles[found.tile].baked.vertices;
    const uint16_t *places = found.baked->corners;
    // Loops that run to the count would end where no branch can foresee.
#pragma GCC unroll 6
    for (int corner = 0; corner < NAV_CORNERS; corner++) {
        int is_used = places[corner] != NAV_UNUSED;
        corners[corner] = vertices[places[corner & -is_used]];
        count += is_used;
    }
    corners[NAV_CORNERS] = vertices[places[0]];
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

// How far the point lies on the edge's inner side, times the edge's length.
float Outline::inwards_m2(int edge, Vec3 at) const
{
    return vec3_cross(vec3_sub(corners[edge + 1], corners[edge]), vec3_sub(at, corners[edge])).y;
}

bool Outline::holds(Vec3 at) const
{
    int inside_count = 0;
#pragma GCC unroll 6
    for (int edge = 0; edge < NAV_CORNERS; edge++) {
        inside_count += inwards_m2(edge, at) > 0;
    }
    return inside_count == count;
}

float Outline::room_m(Vec3 inside) const
{
    float least_m2 = INFINITY;
#pragma GCC unroll 6
    for (int edge = 0; edge < NAV_CORNERS; edge++) {
        float length_m2 = vec3_length_squared(vec3_flat(vec3_sub(corners[edge + 1], corners[edge])));
        auto unused_m4 = (float)(edge >= count);
        least_m2 = min_f(least_m2, (square_f(inwards_m2(edge, inside)) + unused_m4) / max_f(length_m2, 1e-9F));
    }
    return sqrtf(least_m2);
}

Vec3 Outline::closest(Vec3 at) const
{
    float distances_m2[NAV_CORNERS];
    float shares[NAV_CORNERS];
    if (holds(at) || dtDistancePtPolyEdgesSqr(&at.x, &corners[0].x, count, distances_m2, shares)) {
        return at;
    }
    auto edge = std::min_element(distances_m2, distances_m2 + count) - distances_m2;
    return vec3_lerp(corners[edge], corners[edge + 1], shares[edge]);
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
