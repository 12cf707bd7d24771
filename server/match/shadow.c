#include "match/shadow.h"

typedef int32_t SideMask __attribute__((vector_size(sizeof(PerSide))));

static float inverse_length(float length_squared)
{
    return 1 / max_f(sqrtf(length_squared), 1e-20F);
}

Shadow shadow_of(const RayFace *face, Vec3 apex)
{
    if (!face->corner_count) {
        return (Shadow){.apex = apex};
    }
    // A triangle has its first side twice.
    Vec3 a = face->corners[0], b = face->corners[1], c = face->corners[2];
    Vec3 d = face->corner_count == 4 ? face->corners[3] : a;
    Vec3 e = face->corner_count == 4 ? a : b;
    PerSide x = {a.x, b.x, c.x, d.x}, y = {a.y, b.y, c.y, d.y}, z = {a.z, b.z, c.z, d.z};
    PerSide edge_x = (PerSide){b.x, c.x, d.x, e.x} - x;
    PerSide edge_y = (PerSide){b.y, c.y, d.y, e.y} - y;
    PerSide edge_z = (PerSide){b.z, c.z, d.z, e.z} - z;
    x -= apex.x;
    y -= apex.y;
    z -= apex.z;
    PerSide in_x = y * edge_z - z * edge_y, in_y = z * edge_x - x * edge_z, in_z = x * edge_y - y * edge_x;

    Vec3 normal = vec3_cross(vec3_sub(b, a), vec3_sub(c, a));
    // One sign for all the planes, so that a face that is seen edge-on hides no more than a sliver.
    float winding = copysignf(1, vec3_dot(normal, vec3_sub(a, apex)));
    normal = vec3_scale(normal, winding * inverse_length(vec3_length_squared(normal)));
    PerSide scale = in_x * in_x + in_y * in_y + in_z * in_z;
    for (int side = 0; side < SHADOW_SIDES; side++) {
        scale[side] = winding * inverse_length(scale[side]);
    }
    return (Shadow){in_x * scale, in_y * scale, in_z * scale, apex, normal, vec3_dot(normal, vec3_sub(a, apex))};
}

// A bit for each plane that the point is outside of.
static unsigned outcode(const Shadow *shadow, Vec3 point)
{
    Vec3 offset = vec3_sub(point, shadow->apex);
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
static void split(const Polygon *whole, const Shadow *shadow, int plane, Polygon *inner, Polygon *outer)
{
    bool is_side = plane < SHADOW_SIDES;
    Vec3 normal = is_side ? vec3(shadow->x[plane], shadow->y[plane], shadow->z[plane]) : shadow->face_normal;
    float offset_m = (is_side ? 0 : shadow->face_m) - SHADOW_OVERLAP_M;
    inner->count = outer->count = 0;
    Vec3 from = whole->corners[whole->count - 1];
    float from_m = vec3_dot(normal, vec3_sub(from, shadow->apex)) - offset_m;
    for (uint32_t i = 0; i < whole->count; i++) {
        Vec3 to = whole->corners[i];
        float to_m = vec3_dot(normal, vec3_sub(to, shadow->apex)) - offset_m;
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
bool shadow_cut(const Shadow *shadow, const Polygon *polygon, LitPieces *lit)
{
    unsigned some_outside = 0;
    unsigned all_outside = ~0U;
    for (uint32_t i = 0; i < polygon->count; i++) {
        unsigned outside = outcode(shadow, polygon->corners[i]);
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
        split(polygon, shadow, plane, &shaded[plane], &lit->items[lit->count]);
        polygon = &shaded[plane];
        lit->count += lit->items[lit->count].count > 0;
    }
    return polygon->count > 0;
}
