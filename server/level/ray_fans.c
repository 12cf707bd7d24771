// Several rays from one point to one body.
#include "level/ray_trees.h"

#include <assert.h>

// Of a product of three lengths. It is some tens of times what rounding can lose, here or in Embree.
#define DOUBT_SHARE 1e-5F

enum {
    FAN_RAYS = 8,
    FANS_WITHOUT_A_BLOCKER = 6, // after one that took several faces to stop, since the next will too
};

// Those rays that go through the triangle beyond doubt.
static unsigned surely_through(const RayFan *fan, Vec3 a, Vec3 b, Vec3 c)
{
    a = vec3_sub(a, fan->from);
    b = vec3_sub(b, fan->from);
    c = vec3_sub(c, fan->from);
    const Vec3 sides[] = {vec3_cross(a, b), vec3_cross(b, c), vec3_cross(c, a)};
    float volume_m3 = vec3_dot(sides[0], c);
    float sign = copysignf(1, volume_m3);
    float reach_m2 = max_f(max_f(vec3_length_squared(a), vec3_length_squared(b)), vec3_length_squared(c));
    unsigned through = 0;
    for (unsigned left = fan->which; left; left &= left - 1) {
        Vec3 line = vec3_scale(vec3_sub(fan->to[__builtin_ctz(left)], fan->from), sign);
        Vec3 inside_m3 = vec3(vec3_dot(sides[0], line), vec3_dot(sides[1], line), vec3_dot(sides[2], line));
        float beyond_m3 = inside_m3.x + inside_m3.y + inside_m3.z - fabsf(volume_m3);
        float least_m3 = min_f(min_f(inside_m3.x, inside_m3.y), min_f(inside_m3.z, min_f(beyond_m3, fabsf(volume_m3))));
        float doubt_m3 = DOUBT_SHARE * reach_m2 * sqrtf(max_f(reach_m2, vec3_length_squared(line)));
        through |= left & -left & -(unsigned)(least_m3 > doubt_m3);
    }
    return through;
}

static bool blocker_stops_all(const RayTree *tree, const RayFan *fan, unsigned stops)
{
    unsigned id = *fan->blocker % GEOMETRY_COUNT;
    const RayGeometry *geometry = &tree->geometries[id];
    if (!(id & stops) || *fan->blocker / GEOMETRY_COUNT >= geometry->quads.count) {
        return false;
    }
    const Vec3 *quad = &geometry->vertices.items[(size_t)4 * (*fan->blocker / GEOMETRY_COUNT)];
    unsigned through = surely_through(fan, quad[0], quad[1], quad[3]);
    return through == fan->which || (through | surely_through(fan, quad[2], quad[3], quad[1])) == fan->which;
}

// Told that the rays are coherent, Embree walks the tree once, with their frustum.
static void cast(const RayTree *tree, const int *valid, struct RTCRay8 *packet)
{
#if EMBREE_MAJOR >= 4
    struct RTCOccludedArguments arguments;
    rtcInitOccludedArguments(&arguments);
    arguments.flags = RTC_RAY_QUERY_FLAG_COHERENT;
    rtcOccluded8(valid, tree->scene, packet, &arguments);
#else
    struct RTCIntersectContext context;
    rtcInitIntersectContext(&context);
    context.flags = RTC_INTERSECT_CONTEXT_FLAG_COHERENT;
    rtcOccluded8(valid, tree->scene, &context, packet);
#endif
}

static unsigned blocked_by_trees(const Rays *rays, const RayFan *fan, unsigned stops)
{
    struct RTCRay8 packet;
    _Alignas(32) int valid[FAN_RAYS];
    for (unsigned i = 0; i < FAN_RAYS; i++) {
        valid[i] = -(int)(fan->which >> i & 1);
        Vec3 line = vec3_sub(fan->to[valid[i] ? i : (unsigned)__builtin_ctz(fan->which)], fan->from);
        packet.dir_x[i] = line.x;
        packet.dir_y[i] = line.y;
        packet.dir_z[i] = line.z;
    }
    for (unsigned i = 0; i < FAN_RAYS; i++) {
        packet.org_x[i] = fan->from.x;
        packet.org_y[i] = fan->from.y;
        packet.org_z[i] = fan->from.z;
        packet.tnear[i] = packet.time[i] = 0;
        packet.tfar[i] = 1;
        packet.mask[i] = stops;
        packet.id[i] = packet.flags[i] = 0;
    }
    for (uint32_t i = 0; i < rays->tree_count; i++) {
        cast(rays->trees[i], valid, &packet);
    }
    unsigned blocked = 0;
    for (unsigned i = 0; i < FAN_RAYS; i++) {
        blocked |= (unsigned)(packet.tfar[i] < 0) << i;
    }
    return blocked;
}

// For a fan that is blocked whole. No blocker is a seam's patch, so those values serve to count down.
static void find_blocker(const Rays *rays, const RayFan *fan, unsigned stops)
{
    if (*fan->blocker > 0 && *fan->blocker % GEOMETRY_COUNT == SEAM_PATCHES) {
        *fan->blocker -= GEOMETRY_COUNT;
        return;
    }
    *fan->blocker = rays_find_blocker(rays, fan->from, fan->to[__builtin_ctz(fan->which)], stops);
    if (!blocker_stops_all(rays->trees[0], fan, stops)) {
        *fan->blocker = FANS_WITHOUT_A_BLOCKER * GEOMETRY_COUNT + SEAM_PATCHES;
    }
}

unsigned rays_blocked_fan(const Rays *rays, const RayFan *fan, unsigned stops)
{
    assert(fan->which < 1U << FAN_RAYS && !rays->overlay.cast);
    if (!fan->which || rays->tree_count == 0) {
        return 0;
    }
    if (fan->blocker && blocker_stops_all(rays->trees[0], fan, stops)) {
        return fan->which;
    }
    unsigned blocked = blocked_by_trees(rays, fan, stops);
    if (fan->blocker && blocked == fan->which) {
        find_blocker(rays, fan, stops);
    } else if (fan->blocker) {
        *fan->blocker = 0;
    }
    return blocked;
}
