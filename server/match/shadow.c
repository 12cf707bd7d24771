#include "match/shadow.h"

ShadowCaster shadow_caster(const RayFace *face)
{
    if (!face->corner_count) {
        return (ShadowCaster){0};
    }
    Vec3 a = face->corners[0], b = face->corners[1], c = face->corners[2];
    Vec3 d = face->corner_count == 4 ? face->corners[3] : a;
    Vec3 normal = vec3_cross(vec3_sub(b, a), vec3_sub(c, a));
    return (ShadowCaster){{a.x, b.x, c.x, d.x},
                          {a.y, b.y, c.y, d.y},
                          {a.z, b.z, c.z, d.z},
                          vec3_scale(normal, 1 / max_f(vec3_length(normal), 1e-20F)),
                          face->corner_count};
}

// A bit for each plane that the point is outside of.
static unsigned outcode(const Shadow *shadow, Vec3 offset)
{
    SideMask bits = (shadow_side_depths_m(shadow, offset) < 0) & (SideMask){1, 2, 4, 8};
    return (unsigned)(bits[0] | bits[1] | bits[2] | bits[3]) | (unsigned)(shadow_face_depth_m(shadow, offset) < 0)
                                                                   << SHADOW_SIDES;
}

static void add_corner(Polygon *polygon, Vec3 corner)
{
    if (polygon->count < POLYGON_MAX_CORNERS) {
        polygon->corners[polygon->count++] = corner;
    }
}

// `inner` gets what lies on the shadow's side of the plane, and `outer` the rest.
static void split(const Polygon *whole, const Shadow *shadow, Vec3 apex, int plane, Polygon *inner, Polygon *outer)
{
    bool is_side = plane < SHADOW_SIDES;
    Vec3 normal = is_side ? vec3(shadow->x[plane], shadow->y[plane], shadow->z[plane]) : shadow->face_normal;
    float offset_m = (is_side ? 0 : shadow->face_m) - SHADOW_OVERLAP_M;
    inner->count = outer->count = 0;
    Vec3 from = whole->corners[whole->count - 1];
    float from_m = vec3_dot(normal, vec3_sub(from, apex)) - offset_m;
    for (uint32_t i = 0; i < whole->count; i++) {
        Vec3 to = whole->corners[i];
        float to_m = vec3_dot(normal, vec3_sub(to, apex)) - offset_m;
        if ((from_m < 0) != (to_m < 0)) {
            Vec3 crossing = vec3_lerp(from, to, from_m / (from_m - to_m));
            add_corner(inner, crossing);
            add_corner(outer, crossing);
        }
        add_corner(to_m < 0 ? outer : inner, to);
        from = to;
        from_m = to_m;
    }
}

// Most polygons lie wholly outside one plane, and most planes miss the rest, so few need to be split.
bool shadow_cut(const Shadow *shadow, Vec3 apex, const Polygon *polygon, LitPieces *lit)
{
    unsigned some_outside = 0;
    unsigned all_outside = ~0U;
    for (uint32_t i = 0; i < polygon->count; i++) {
        unsigned outside = outcode(shadow, vec3_sub(polygon->corners[i], apex));
        some_outside |= outside;
        all_outside &= outside;
    }
    if (all_outside) {
        return false;
    }
    Polygon shaded[SHADOW_PLANES];
    lit->count = 0;
    for (unsigned planes = some_outside; planes && polygon->count; planes &= planes - 1) {
        int plane = __builtin_ctz(planes);
        split(polygon, shadow, apex, plane, &shaded[plane], &lit->items[lit->count]);
        polygon = &shaded[plane];
        lit->count += lit->items[lit->count].count > 0;
    }
    return polygon->count > 0;
}
