#include "base/frame.h"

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

static Vec3 turned_about_y(Vec3 v, float degrees)
{
    float sine = sinf(radians_from_degrees(degrees));
    float cosine = cosf(radians_from_degrees(degrees));
    if (fmodf(degrees, 90) == 0) {
        sine = roundf(sine);
        cosine = roundf(cosine);
    }
    return vec3(v.x * cosine + v.z * sine, v.y, v.z * cosine - v.x * sine);
}

Frame frame_turned(Vec3 origin, float yaw_deg, float pitch_deg, float roll_deg)
{
    Frame frame = FRAME_IDENTITY;
    frame.origin = origin;
    for (Vec3 *axis = frame.axes; axis < frame.axes + 3; axis++) {
        // A turn about Z or X is the turn about Y with the axes renamed.
        Vec3 rolled = turned_about_y(vec3(axis->y, axis->z, axis->x), roll_deg);
        Vec3 pitched = turned_about_y(vec3(rolled.y, rolled.z, rolled.x), pitch_deg);
        *axis = turned_about_y(vec3(pitched.y, pitched.z, pitched.x), yaw_deg);
    }
    return frame;
}

Box frame_box(const Frame *frame, const Box *box)
{
    Box placed = *box;
    placed.centre = frame_point(frame, box->centre);
    for (int axis = 0; axis < 3; axis++) {
        placed.axes[axis] = frame_direction(frame, box->axes[axis]);
    }
    return placed;
}
