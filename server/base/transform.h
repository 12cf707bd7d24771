// A rigid transform: where a frame of its own lies in the world, at any rotation.
#pragma once

#include "base/box.h"

typedef struct Transform {
    Vec3 at;
    Vec3 axes[3]; // unit length, at right angles, right-handed
} Transform;

static inline Transform transform_identity(void)
{
    Transform identity = {{0, 0, 0}, {{1, 0, 0}, {0, 1, 0}, {0, 0, 1}}};
    return identity;
}

// Rolls about Z, then pitches about X, then yaws about Y. Right angles are exact, so that parts on a grid meet.
Transform transform_turned(Vec3 at, float yaw_deg, float pitch_deg, float roll_deg);

static inline Vec3 transform_direction(const Transform *transform, Vec3 local)
{
    Vec3 flat = vec3_add_scaled(vec3_scale(transform->axes[0], local.x), transform->axes[2], local.z);
    return vec3_add_scaled(flat, transform->axes[1], local.y);
}

static inline Vec3 transform_point(const Transform *transform, Vec3 local)
{
    return vec3_add(transform->at, transform_direction(transform, local));
}

static inline Vec3 transform_direction_back(const Transform *transform, Vec3 direction)
{
    return vec3(vec3_dot(direction, transform->axes[0]), vec3_dot(direction, transform->axes[1]),
                vec3_dot(direction, transform->axes[2]));
}

static inline Vec3 transform_point_back(const Transform *transform, Vec3 point)
{
    return transform_direction_back(transform, vec3_sub(point, transform->at));
}

static inline Box transform_box(const Transform *transform, const Box *local)
{
    Box box = *local;
    box.centre = transform_point(transform, local->centre);
    for (int axis = 0; axis < 3; axis++) {
        box.axes[axis] = transform_direction(transform, local->axes[axis]);
    }
    return box;
}

static inline bool transform_equal(const Transform *a, const Transform *b)
{
    return vec3_equal(a->at, b->at) && vec3_equal(a->axes[0], b->axes[0]) && vec3_equal(a->axes[1], b->axes[1]) &&
           vec3_equal(a->axes[2], b->axes[2]);
}
