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

// Its planes face into it: one through the apex for each edge of the face, and the face's own.
typedef struct Shadow {
    PerSide x, y, z; // of the sides' normals
    Vec3 apex, face_normal;
    float face_m; // from the apex
} Shadow;

// A face without corners encloses the apex, and its shadow is everywhere.
Shadow shadow_of(const RayFace *face, Vec3 apex);

typedef struct LitPieces {
    uint32_t count;
    Polygon items[SHADOW_PLANES];
} LitPieces;

// False where the shadow misses the polygon. Each plane may add a corner, and those that find no room are left out.
bool shadow_cut(const Shadow *shadow, const Polygon *polygon, LitPieces *lit);

// These measure `offset` from the apex, and are negative outside.
static inline PerSide shadow_side_depths_m(const Shadow *shadow, Vec3 offset)
{
    return shadow->x * offset.x + shadow->y * offset.y + shadow->z * offset.z + SHADOW_OVERLAP_M;
}

static inline float shadow_face_depth_m(const Shadow *shadow, Vec3 offset)
{
    return vec3_dot(shadow->face_normal, offset) - shadow->face_m + SHADOW_OVERLAP_M;
}
