// An upright rectangle that faces an eye and has all of a shape behind it. Whatever hides it hides the shape.
#pragma once

#include "base/vec3.h"

// A box with a square base, which is turned to face each eye as a silhouette is.
typedef struct Upright {
    Vec3 centre;
    float half_width_m, half_height_m;
} Upright;

typedef struct Billboard {
    Vec3 centre; // from the eye
    Vec3 half_width;
    float half_height_m;
    bool is_too_near; // there is no such rectangle
} Billboard;

typedef struct Stretch {
    float middle_m, half_m;
} Stretch;

// What a box's front and back cover together, along one axis. The back looks smaller by `back_scale`.
static inline Stretch billboard_stretch(float middle_m, float half_m, float back_scale)
{
    float low_m = min_f(middle_m - half_m, (middle_m - half_m) * back_scale);
    float high_m = max_f(middle_m + half_m, (middle_m + half_m) * back_scale);
    return (Stretch){(low_m + high_m) / 2, (high_m - low_m) / 2};
}

// For a shape that stays within `bounds` as they move along `travel`.
static inline Billboard billboard_of(Vec3 eye, Upright bounds, Vec3 travel)
{
    Vec3 line = vec3_sub(bounds.centre, eye);
    float range_m = sqrtf(line.x * line.x + line.z * line.z + 1e-12F);
    float ahead_x = line.x / range_m, ahead_z = line.z / range_m;
    float away_m = travel.x * ahead_x + travel.z * ahead_z;
    float aside_m = (travel.x * ahead_z - travel.z * ahead_x) / 2;
    float middle_m = range_m + away_m / 2, half_depth_m = bounds.half_width_m + fabsf(away_m) / 2;
    float front_m = middle_m - half_depth_m;
    float back_scale = front_m / (middle_m + half_depth_m);
    Stretch width = billboard_stretch(aside_m, bounds.half_width_m + fabsf(aside_m), back_scale);
    Stretch height = billboard_stretch(line.y + travel.y / 2, bounds.half_height_m + fabsf(travel.y) / 2, back_scale);
    return (Billboard){
        {ahead_x * front_m + ahead_z * width.middle_m, height.middle_m, ahead_z * front_m - ahead_x * width.middle_m},
        {ahead_z * width.half_m, 0, -ahead_x * width.half_m},
        height.half_m,
        .is_too_near = !(back_scale > 0.5F), // which also bounds how much wider the shadows' overlap is at the back
    };
}
