#include "level/ray_trees.h"

#include <stdio.h>
#include <string.h>

// More than rounding can move a hit by, at the world's edge.
#define TIE_MARGIN_M 0.005F
// More than Embree widens a face by, and no round number.
#define OFF_PLANE_M 0.000137F

enum {
    PACKET_RAYS = 16,
};

// Embree chooses by these, and its approximate reciprocals differ from one maker to the next.
static const char *processor_name(const char **maker)
{
#ifdef __x86_64__
    *maker = __builtin_cpu_is("intel") ? "Intel" : __builtin_cpu_is("amd") ? "AMD" : "x86";
    return __builtin_cpu_supports("avx512vl") ? "AVX-512"
           : __builtin_cpu_supports("avx2")   ? "AVX2"
           : __builtin_cpu_supports("avx")    ? "AVX"
           : __builtin_cpu_supports("sse4.2") ? "SSE4.2"
                                              : "SSE2";
#else
    *maker = "ARM";
    return "NEON";
#endif
}

KernelName rays_kernels(void)
{
    KernelName name;
    const char *maker;
    const char *instructions = processor_name(&maker);
    snprintf(name.text, sizeof name.text, "Embree %s, %s %s", RTC_VERSION_STRING, maker, instructions);
    return name;
}

// Levels are built on round numbers, so a ray square to an axis often runs along the very rim of a face. Whether it
// then hits hangs on the shape of Embree's tree, which any edit can change. Far from the origin only the tilt tells.
static inline void leave_plane(float *origin_m, float *span_m)
{
    if (fabsf(*span_m) < OFF_PLANE_M) {
        *origin_m += OFF_PLANE_M;
        *span_m = OFF_PLANE_M;
    }
}

static inline struct RTCRay ray_between(const Rays *rays, Vec3 from, Vec3 to, unsigned stops)
{
    struct RTCRay ray = {
        .org_x = from.x,
        .org_y = from.y,
        .org_z = from.z,
        .dir_x = to.x - from.x,
        .dir_y = to.y - from.y,
        .dir_z = to.z - from.z,
        .tfar = 1,
        .mask = stops,
    };
    if (rays->is_for_baking) {
        leave_plane(&ray.org_x, &ray.dir_x);
        leave_plane(&ray.org_y, &ray.dir_y);
        leave_plane(&ray.org_z, &ray.dir_z);
    }
    return ray;
}

// What the overlay finds before `share`, as a share of the whole segment; or INFINITY.
static inline float overlay_share(const Rays *rays, Vec3 from, Vec3 to, float share, unsigned stops, RayHit *hit,
                                  RayFace *face)
{
    const RayOverlay *overlay = &rays->overlay;
    if (!overlay->cast) {
        return INFINITY;
    }
    float found = overlay->cast(overlay->context, from, share < 1 ? vec3_lerp(from, to, share) : to, stops, hit, face);
    return found <= 1 ? found * min_f(share, 1) : INFINITY;
}

static float share_within(float from_m, float to_m, float low_m, float high_m)
{
    float end_m = clamp_f(to_m, min_f(low_m, from_m), max_f(high_m, from_m));
    return end_m == to_m ? 1 : (end_m - from_m) / (to_m - from_m);
}

// The ray has got `share` of the way.
static void add_to_reach(RayReach *reach, Vec3 from, Vec3 to, float share)
{
    const Bounds *limits = &reach->limits;
    Vec3 end = vec3_lerp(from, to, share);
    if (!bounds_overlap(*limits, (Bounds){end, end})) {
        Vec3 shares = {share_within(from.x, to.x, limits->min.x, limits->max.x),
                       share_within(from.y, to.y, limits->min.y, limits->max.y),
                       share_within(from.z, to.z, limits->min.z, limits->max.z)};
        share = min_f(shares.x, min_f(shares.y, shares.z));
        end = vec3_lerp(from, to, share);
        end.x = shares.x == share && share < 1 ? copysignf(RAY_BEYOND_LIMITS_M, to.x - from.x) : end.x;
        end.y = shares.y == share && share < 1 ? copysignf(RAY_BEYOND_LIMITS_M, to.y - from.y) : end.y;
        end.z = shares.z == share && share < 1 ? copysignf(RAY_BEYOND_LIMITS_M, to.z - from.z) : end.z;
    }
    reach->bounds = bounds_including(bounds_including(reach->bounds, from), end);
}

bool rays_blocked(const Rays *rays, Vec3 from, Vec3 to, unsigned stops)
{
    if (rays->reach) {
        add_to_reach(rays->reach, from, to, 1);
    }
    struct RTCRay ray = ray_between(rays, from, to, stops);
    for (uint32_t i = 0; i < rays->tree_count; i++) {
#if EMBREE_MAJOR >= 4
        rtcOccluded1(rays->trees[i]->scene, &ray, NULL);
#else
        struct RTCIntersectContext context;
        rtcInitIntersectContext(&context);
        rtcOccluded1(rays->trees[i]->scene, &context, &ray);
#endif
        if (ray.tfar < 0) {
            return true;
        }
    }
    return overlay_share(rays, from, to, 1, stops, NULL, NULL) <= 1;
}

static void cast_packet(const Rays *rays, Vec3 from, const Vec3 *to, uint32_t count, unsigned stops, bool *blocked)
{
    struct RTCRay16 packet = {0};
    _Alignas(64) int valid[PACKET_RAYS] = {0};
    for (uint32_t i = 0; i < count; i++) {
        valid[i] = -1;
        struct RTCRay ray = ray_between(rays, from, to[i], stops);
        packet.org_x[i] = ray.org_x;
        packet.org_y[i] = ray.org_y;
        packet.org_z[i] = ray.org_z;
        packet.dir_x[i] = ray.dir_x;
        packet.dir_y[i] = ray.dir_y;
        packet.dir_z[i] = ray.dir_z;
        packet.tfar[i] = 1;
        packet.mask[i] = stops;
    }
    for (uint32_t i = 0; i < rays->tree_count; i++) {
#if EMBREE_MAJOR >= 4
        rtcOccluded16(valid, rays->trees[i]->scene, &packet, NULL);
#else
        struct RTCIntersectContext context;
        rtcInitIntersectContext(&context);
        rtcOccluded16(valid, rays->trees[i]->scene, &context, &packet);
#endif
    }
    for (uint32_t i = 0; i < count; i++) {
        blocked[i] = packet.tfar[i] < 0 || overlay_share(rays, from, to[i], 1, stops, NULL, NULL) <= 1;
    }
}

void rays_blocked_many(const Rays *rays, Vec3 from, const Vec3 *to, uint32_t count, unsigned stops, bool *blocked)
{
    for (uint32_t first = 0; first < count; first += PACKET_RAYS) {
        cast_packet(rays, from, &to[first], min_u32(PACKET_RAYS, count - first), stops, &blocked[first]);
    }
}

typedef struct TreeHit {
    struct RTCRayHit query;
    const RayGeometry *geometry; // null where nothing was hit
} TreeHit;

static inline void intersect_tree(const RayTree *tree, EmbreeContext *context, RTCFilterFunctionN filter,
                                  struct RTCRayHit *query)
{
    query->hit.geomID = RTC_INVALID_GEOMETRY_ID;
#if EMBREE_MAJOR >= 4
    struct RTCIntersectArguments arguments;
    rtcInitIntersectArguments(&arguments);
    rtcInitRayQueryContext(context);
    arguments.context = context;
    arguments.filter = filter;
    arguments.flags = filter ? RTC_RAY_QUERY_FLAG_INVOKE_ARGUMENT_FILTER : RTC_RAY_QUERY_FLAG_NONE;
    rtcIntersect1(tree->scene, query, &arguments);
#else
    rtcInitIntersectContext(context);
    context->filter = filter;
    rtcIntersect1(tree->scene, context, query);
#endif
}

// Left to itself, Embree takes whichever of two equal hits its tree lists last, and may never look at a face that is
// nearer only by rounding. An edit anywhere can reshape that tree.
typedef struct TieBreak {
    EmbreeContext embree;
    const RayTree *tree; // in hand
    float margin;        // as a share of the ray
    TreeHit *first;
} TieBreak;

static const Vec3 *corners_hit(const RayGeometry *geometry, const struct RTCHit *hit)
{
    return &geometry->vertices.items[geometry->quads.items[hit->primID].corners[0]];
}

static bool wins_tie(const RayGeometry *geometry, const struct RTCHit *hit, const TreeHit *other)
{
    // NOLINTNEXTLINE(bugprone-suspicious-memory-comparison): any order will do that is always the same
    int order = memcmp(corners_hit(geometry, hit), corners_hit(other->geometry, &other->query.hit), 4 * sizeof(Vec3));
    return order != 0 ? order < 0
           : hit->geomID != other->query.hit.geomID
               ? hit->geomID < other->query.hit.geomID
               : geometry == other->geometry && hit->primID < other->query.hit.primID;
}

// It keeps the ray open a little beyond the first hit so far, which is never farther than it was open before.
static void keep_first(const struct RTCFilterFunctionNArguments *arguments)
{
    TieBreak *ties = (TieBreak *)arguments->context;
    struct RTCRay *ray = (struct RTCRay *)arguments->ray;
    const struct RTCHit *hit = (const struct RTCHit *)arguments->hit;
    const RayGeometry *geometry = &ties->tree->geometries[hit->geomID];
    TreeHit *first = ties->first;
    if (!first->geometry || ray->tfar < first->query.ray.tfar ||
        (ray->tfar == first->query.ray.tfar && wins_tie(geometry, hit, first))) {
        first->query.ray.tfar = ray->tfar;
        first->query.hit = *hit;
        first->geometry = geometry;
    }
    ray->tfar = min_f(first->query.ray.tfar + ties->margin, 1);
}

static void intersect_for_baking(const Rays *rays, Vec3 from, Vec3 to, unsigned stops, TreeHit *found)
{
    struct RTCRayHit query;
    query.ray = ray_between(rays, from, to, stops);
    TieBreak ties = {.margin = TIE_MARGIN_M / (vec3_distance(from, to) + TIE_MARGIN_M), .first = found};
    for (uint32_t i = 0; i < rays->tree_count; i++) {
        ties.tree = rays->trees[i];
        intersect_tree(ties.tree, &ties.embree, keep_first, &query);
    }
    if (rays->reach) {
        add_to_reach(rays->reach, from, to, query.ray.tfar);
    }
}

// `filter` may be null, and is for a match's rays alone.
static inline void intersect(const Rays *rays, Vec3 from, Vec3 to, unsigned stops, const DoorFilter *filter,
                             TreeHit *found)
{
    found->geometry = NULL;
    if (rays->is_for_baking) {
        intersect_for_baking(rays, from, to, stops, found);
        return;
    }
    struct RTCRayHit *query = &found->query;
    query->ray = ray_between(rays, from, to, stops);
    query->ray.id = filter ? FILTERED_RAY : 0;
    for (uint32_t i = 0; i < rays->tree_count; i++) {
        const RayTree *tree = rays->trees[i];
        FilteredQuery context = {.doors = &tree->geometries[STOPS_AS_SHUT_DOOR], .filter = filter};
        intersect_tree(tree, &context.embree, NULL, query);
        if (query->hit.geomID != RTC_INVALID_GEOMETRY_ID) {
            found->geometry = &tree->geometries[query->hit.geomID];
        }
    }
}

static float share_of(const TreeHit *found)
{
    return found->geometry ? found->query.ray.tfar : INFINITY;
}

RayBlocker rays_find_blocker(const Rays *rays, Vec3 from, Vec3 to, unsigned stops)
{
    TreeHit found;
    intersect(rays, from, to, stops, NULL, &found);
    return found.geometry ? found.query.hit.primID * GEOMETRY_COUNT + found.query.hit.geomID : 0;
}

float rays_clear_share(const Rays *rays, Vec3 from, Vec3 to, unsigned stops)
{
    TreeHit found;
    intersect(rays, from, to, stops, NULL, &found);
    return min_f(share_of(&found), overlay_share(rays, from, to, share_of(&found), stops, NULL, NULL));
}

float rays_clear_share_past(const Rays *rays, Vec3 from, Vec3 to, unsigned stops, DoorFilter filter)
{
    TreeHit found;
    intersect(rays, from, to, stops, &filter, &found);
    return min_f(share_of(&found), overlay_share(rays, from, to, share_of(&found), stops, NULL, NULL));
}

bool rays_first_hit(const Rays *rays, Vec3 from, Vec3 to, unsigned stops, RayHit *hit)
{
    TreeHit found;
    intersect(rays, from, to, stops, NULL, &found);
    if (overlay_share(rays, from, to, share_of(&found), stops, hit, NULL) <= 1) {
        return true;
    }
    if (!found.geometry) {
        return false;
    }
    const struct RTCHit *face = &found.query.hit;
    Vec3 front = vec3_unit_or(vec3(face->Ng_x, face->Ng_y, face->Ng_z), vec3(0, 1, 0));
    hit->from_behind = vec3_dot(front, vec3_sub(to, from)) > 0;
    hit->normal = vec3_scale(front, hit->from_behind ? -1 : 1);
    hit->at = vec3_lerp(from, to, share_of(&found));
    hit->distance_m = vec3_distance(from, to) * share_of(&found);
    const Quad *quad = &found.geometry->quads.items[face->primID];
    hit->material = quad->material;
    hit->triangle = found.geometry->is_of_seams ? NO_TRIANGLE : quad->triangle + (face->u + face->v > 1);
    hit->door = NO_DOOR;
    if (found.geometry->is_of_doors) {
        hit->door = (int32_t)hit->material;
        hit->material = (uint32_t)rays->def->doors.items[hit->door].material;
    }
    return true;
}

bool rays_is_flat_and_convex(const Vec3 quad[4])
{
    Vec3 normal = vec3_unit_or(vec3_cross(vec3_sub(quad[1], quad[0]), vec3_sub(quad[3], quad[0])), vec3(0, 0, 0));
    bool holds = fabsf(vec3_dot(normal, vec3_sub(quad[2], quad[0]))) < 1e-3F;
    for (int i = 1; i < 4 && holds; i++) {
        holds = vec3_dot(normal, vec3_cross(vec3_sub(quad[(i + 1) % 4], quad[i]), vec3_sub(quad[i - 1], quad[i]))) > 0;
    }
    return holds;
}

float rays_first_face(const Rays *rays, Vec3 from, Vec3 to, unsigned stops, RayFace *face)
{
    TreeHit found;
    intersect(rays, from, to, stops, NULL, &found);
    float nearer = overlay_share(rays, from, to, share_of(&found), stops, NULL, face);
    if (nearer <= 1 || !found.geometry) {
        return nearer;
    }
    const struct RTCRayHit query = found.query;
    const Vec3 *quad = corners_hit(found.geometry, &query.hit);
    if (rays_is_flat_and_convex(quad)) {
        *face = (RayFace){{quad[0], quad[1], quad[2], quad[3]}, .corner_count = 4};
    } else {
        bool is_second = query.hit.u + query.hit.v > 1 && !vec3_equal(quad[2], quad[3]);
        *face = (RayFace){{quad[is_second ? 2 : 0], quad[1], quad[3]}, .corner_count = 3};
    }
    return query.ray.tfar;
}
