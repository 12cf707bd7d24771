// Points and directions: metres, right-handed, Y up.
#pragma once

#include "base/scalar.h"

#include <stdbool.h>

// No coordinate in a world lies farther out. A float still resolves 2 mm here.
#define WORLD_LIMIT_M 20000.0F

typedef struct Vec3 {
    float x, y, z;
} Vec3;

static inline Vec3 vec3(float x, float y, float z)
{
    Vec3 v = {x, y, z};
    return v;
}

static inline bool vec3_equal(Vec3 a, Vec3 b)
{
    return a.x == b.x && a.y == b.y && a.z == b.z;
}

static inline Vec3 vec3_add(Vec3 a, Vec3 b)
{
    return vec3(a.x + b.x, a.y + b.y, a.z + b.z);
}

static inline Vec3 vec3_sub(Vec3 a, Vec3 b)
{
    return vec3(a.x - b.x, a.y - b.y, a.z - b.z);
}

static inline Vec3 vec3_scale(Vec3 v, float factor)
{
    return vec3(v.x * factor, v.y * factor, v.z * factor);
}

static inline Vec3 vec3_add_scaled(Vec3 from, Vec3 step, float factor)
{
    return vec3_add(from, vec3_scale(step, factor));
}

static inline Vec3 vec3_lerp(Vec3 from, Vec3 to, float share)
{
    return vec3_add_scaled(from, vec3_sub(to, from), share);
}

static inline Vec3 vec3_raised(Vec3 v, float height_m)
{
    return vec3(v.x, v.y + height_m, v.z);
}

static inline Vec3 vec3_flat(Vec3 v)
{
    return vec3(v.x, 0, v.z);
}

static inline Vec3 vec3_min(Vec3 a, Vec3 b)
{
    return vec3(min_f(a.x, b.x), min_f(a.y, b.y), min_f(a.z, b.z));
}

static inline Vec3 vec3_max(Vec3 a, Vec3 b)
{
    return vec3(max_f(a.x, b.x), max_f(a.y, b.y), max_f(a.z, b.z));
}

static inline float vec3_dot(Vec3 a, Vec3 b)
{
    return a.x * b.x + a.y * b.y + a.z * b.z;
}

static inline Vec3 vec3_cross(Vec3 a, Vec3 b)
{
    return vec3(a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x);
}

static inline float vec3_length_squared(Vec3 v)
{
    return vec3_dot(v, v);
}

static inline float vec3_length(Vec3 v)
{
    return sqrtf(vec3_dot(v, v));
}

static inline float vec3_distance_squared(Vec3 a, Vec3 b)
{
    return vec3_length_squared(vec3_sub(a, b));
}

static inline float vec3_distance(Vec3 a, Vec3 b)
{
    return vec3_length(vec3_sub(a, b));
}

// The unit vector along `v`, or `otherwise` where `v` is too short to have a direction.
static inline Vec3 vec3_unit_or(Vec3 v, Vec3 otherwise)
{
    float length = vec3_length(v);
    return length > 1e-9F ? vec3_scale(v, 1 / length) : otherwise;
}

// Anticlockwise as seen from above.
static inline Vec3 vec3_turned_about_y(Vec3 v, float radians)
{
    float sine = sinf(radians);
    float cosine = cosf(radians);
    return vec3(v.x * cosine + v.z * sine, v.y, v.z * cosine - v.x * sine);
}

// False for NaN and infinity too.
static inline bool vec3_in_world(Vec3 v)
{
    return fabsf(v.x) <= WORLD_LIMIT_M && fabsf(v.y) <= WORLD_LIMIT_M && fabsf(v.z) <= WORLD_LIMIT_M;
}
