// The space that a face hides from a point, and what is left of a polygon outside it.
#pragma once

#include "level/rays.h"

enum {
    POLYGON_MAX_CORNERS = 12,
    SHADOW_SIDES = 4,
    SHADOW_PLANES = SHADOW_SIDES + 1,
};

// Shadows overlap by this much, so that rounding leaves no crack between neighbouring faces.
#define SHADOW_OVERLAP_M 0.002F

// Flat and convex.
typedef struct Polygon {
    uint32_t count;
    Vec3 corners[POLYGON_MAX_CORNERS];
} Polygon;

typedef float PerSide __attribute__((vector_size(SHADOW_SIDES * sizeof(float))));
typedef int32_t SideMask __attribute__((vector_size(sizeof(PerSide))));

// A RayFace, laid out to have many shadows taken. A triangle has its first corner twice.
typedef struct ShadowCaster {
    PerSide x, y, z;
    Vec3 normal;
    uint32_t corner_count;
} ShadowCaster;

// Its planes face into it: one through the apex for each edge of the face, and the face's own.
typedef struct Shadow {
    PerSide x, y, z; // of the sides' normals
    Vec3 face_normal;
    float face_m; // from the apex
} Shadow;

ShadowCaster shadow_caster(const RayFace *face);

static inline PerSide sides_magnitude(PerSide values)
{
    return (PerSide)((SideMask)values & INT32_MAX);
}

static inline PerSide sides_all(float value)
{
    return (PerSide){value, value, value, value};
}

static inline PerSide sides_choose(SideMask condition, PerSide if_so, PerSide otherwise)
{
    return (PerSide)(((SideMask)if_so & condition) | ((SideMask)otherwise & ~condition));
}

static inline PerSide sides_min(PerSide a, PerSide b)
{
#ifdef __SSE__
    return __builtin_ia32_minps(a, b);
#else
    return sides_choose(a < b, a, b);
#endif
}

static inline float sides_least(PerSide values)
{
    values = sides_min(values, (PerSide){values[2], values[3], values[2], values[3]});
    return min_f(values[0], values[1]);
}

// Of the corner after each. A triangle has its first side twice.
static inline PerSide sides_next(PerSide values, uint32_t corner_count)
{
    return (PerSide){values[1], values[2], values[3], corner_count == 3 ? values[1] : values[0]};
}

// A face without corners encloses the apex, and its shadow is everywhere.
static inline Shadow shadow_of(const ShadowCaster *face, Vec3 apex)
{
    PerSide edge_x = sides_next(face->x, face->corner_count) - face->x;
    PerSide edge_y = sides_next(face->y, face->corner_count) - face->y;
    PerSide edge_z = sides_next(face->z, face->corner_count) - face->z;
    PerSide x = face->x - apex.x, y = face->y - apex.y, z = face->z - apex.z;
    PerSide in_x = y * edge_z - z * edge_y, in_y = z * edge_x - x * edge_z, in_z = x * edge_y - y * edge_x;
    // One sign for all the planes, so that a face that is seen edge-on hides no more than a sliver.
    float face_m = vec3_dot(face->normal, vec3(x[0], y[0], z[0]));
    float winding = copysignf(1, face_m);
    PerSide scale = in_x * in_x + in_y * in_y + in_z * in_z + 1e-30F;
    for (int side = 0; side < SHADOW_SIDES; side++) {
        scale[side] = winding / sqrtf(scale[side]);
    }
    return (Shadow){in_x * scale, in_y * scale, in_z * scale, vec3_scale(face->normal, winding), fabsf(face_m)};
}

typedef struct LitPieces {
    uint32_t count;
    Polygon items[SHADOW_PLANES];
} LitPieces;

// False where the shadow misses the polygon. Each plane may add a corner, and those that find no room are left out.
bool shadow_cut(const Shadow *shadow, Vec3 apex, const Polygon *polygon, LitPieces *lit);

// These measure `offset` from the apex, and are negative outside.
static inline PerSide shadow_side_depths_m(const Shadow *shadow, Vec3 offset)
{
    return shadow->x * offset.x + shadow->y * offset.y + shadow->z * offset.z + SHADOW_OVERLAP_M;
}

static inline float shadow_face_depth_m(const Shadow *shadow, Vec3 offset)
{
    return vec3_dot(shadow->face_normal, offset) - shadow->face_m + SHADOW_OVERLAP_M;
}
