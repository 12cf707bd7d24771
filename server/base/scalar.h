// Small numeric helpers. Unlike fminf and fmaxf, these compile to one instruction.
#pragma once

#include <math.h>
#include <stdint.h>

#define PI_F 3.14159265358979F
#define COUNT_OF(array) (sizeof(array) / sizeof((array)[0]))

static inline float min_f(float a, float b)
{
    return a < b ? a : b;
}

static inline float max_f(float a, float b)
{
    return a > b ? a : b;
}

static inline uint32_t min_u32(uint32_t a, uint32_t b)
{
    return a < b ? a : b;
}

static inline uint32_t max_u32(uint32_t a, uint32_t b)
{
    return a > b ? a : b;
}

// NaN gives `low`.
static inline float clamp_f(float value, float low, float high)
{
    return min_f(max_f(value, low), high);
}

static inline float lerp_f(float from, float to, float share)
{
    return from + (to - from) * share;
}

static inline float square_f(float value)
{
    return value * value;
}

// Rounds down without a call into libm. The value has to fit.
static inline int32_t floor_to_int(float value)
{
    int32_t truncated = (int32_t)value;
    return truncated - ((float)truncated > value);
}

static inline float radians_from_degrees(float degrees)
{
    return degrees * (PI_F / 180);
}

static inline float degrees_from_radians(float radians)
{
    return radians * (180 / PI_F);
}

// A direction lies in a cone of this whole angle where its cosine to the axis is at least this. From 360, all do.
static inline float cone_cosine(float angle_deg)
{
    return angle_deg < 360 ? cosf(radians_from_degrees(angle_deg / 2)) : -2;
}
