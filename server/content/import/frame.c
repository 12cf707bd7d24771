#include "content/import/frame.h"

Vec3 frame_direction(const Frame *frame, Vec3 direction)
{
    Vec3 sum = vec3_add_scaled(vec3_scale(frame->axes[0], direction.x), frame->axes[1], direction.y);
    return vec3_add_scaled(sum, frame->axes[2], direction.z);
}

Vec3 frame_point(const Frame *frame, Vec3 point)
{
    return vec3_add(frame->origin, frame_direction(frame, point));
}

Frame frame_within(const Frame *outer, const Frame *inner)
{
    Frame both = {.origin = frame_point(outer, inner->origin)};
    for (int axis = 0; axis < 3; axis++) {
        both.axes[axis] = frame_direction(outer, inner->axes[axis]);
    }
    return both;
}

bool frame_mirrors(const Frame *frame)
{
    return vec3_dot(vec3_cross(frame->axes[0], frame->axes[1]), frame->axes[2]) < 0;
}

bool frame_equal(const Frame *a, const Frame *b)
{
    return vec3_equal(a->origin, b->origin) && vec3_equal(a->axes[0], b->axes[0]) &&
           vec3_equal(a->axes[1], b->axes[1]) && vec3_equal(a->axes[2], b->axes[2]);
}
