// Boxes: Bounds lie along the world's axes, a Box at any rotation.
#pragma once

#include "base/vec3.h"

typedef struct Bounds {
    Vec3 min, max;
} Bounds;

typedef struct Box {
    Vec3 centre;
    Vec3 axes[3]; // unit length, at right angles, right-handed
    float half_m[3];
} Box;

// The part of a segment that lies inside a shape, as shares of its length.
typedef struct Span {
    float enter, leave;
} Span;

static inline Bounds bounds_empty(void)
{
    Bounds bounds = {{INFINITY, INFINITY, INFINITY}, {-INFINITY, -INFINITY, -INFINITY}};
    return bounds;
}

static inline Bounds bounds_everywhere(void)
{
    Bounds bounds = {{-INFINITY, -INFINITY, -INFINITY}, {INFINITY, INFINITY, INFINITY}};
    return bounds;
}

static inline Bounds bounds_including(Bounds bounds, Vec3 point)
{
    Bounds wider = {vec3_min(bounds.min, point), vec3_max(bounds.max, point)};
    return wider;
}

static inline Bounds bounds_joined(Bounds a, Bounds b)
{
    Bounds both = {vec3_min(a.min, b.min), vec3_max(a.max, b.max)};
    return both;
}

static inline Bounds bounds_grown(Bounds bounds, float margin_m)
{
    Vec3 margin = vec3(margin_m, margin_m, margin_m);
    Bounds wider = {vec3_sub(bounds.min, margin), vec3_add(bounds.max, margin)};
    return wider;
}

static inline bool bounds_overlap(Bounds a, Bounds b)
{
    return a.min.x <= b.max.x && b.min.x <= a.max.x && a.min.z <= b.max.z && b.min.z <= a.max.z && a.min.y <= b.max.y &&
           b.min.y <= a.max.y;
}

static inline bool bounds_contain(Bounds outer, Bounds inner)
{
    return vec3_equal(vec3_min(outer.min, inner.min), outer.min) &&
           vec3_equal(vec3_max(outer.max, inner.max), outer.max);
}

Box box_from_bounds(Bounds bounds);
Bounds box_bounds(const Box *box);
// Turns the box about the vertical through its centre.
Box box_turned_about_y(const Box *box, float radians);
// Bits 0, 1 and 2 of `corner` choose the positive end of each axis.
Vec3 box_corner(const Box *box, unsigned corner);
bool box_contains(const Box *box, Vec3 point);
Vec3 box_nearest_point(const Box *box, Vec3 point);
float box_distance_m(const Box *box, Vec3 point);
// False where the segment misses the box.
bool box_clip_segment(const Box *box, Vec3 from, Vec3 to, Span *inside);
// The outward normal of the face nearest to `point`.
Vec3 box_normal_at(const Box *box, Vec3 point);
// The corners of the face with that outward normal, in order round it.
void box_face(const Box *box, Vec3 normal, Vec3 corners[4]);

static inline Box box_grown(Box box, float margin_m)
{
    for (int axis = 0; axis < 3; axis++) {
        box.half_m[axis] += margin_m;
    }
    return box;
}

// Faces 2n and 2n + 1 are the negative and the positive end of axis n.
static inline Vec3 box_face_normal(const Box *box, unsigned face)
{
    return vec3_scale(box->axes[face / 2], face % 2 ? 1.0F : -1.0F);
}

// Negative behind its plane.
static inline float box_height_over_face_m(const Box *box, unsigned face, Vec3 point)
{
    return vec3_dot(vec3_sub(point, box->centre), box_face_normal(box, face)) - box->half_m[face / 2];
}

// The longest axis that is roughly level: a door slides along it.
static inline int box_width_axis(const Box *box)
{
    int width = 0;
    float widest_m = 0;
    for (int axis = 0; axis < 3; axis++) {
        if (fabsf(box->axes[axis].y) < 0.7F && box->half_m[axis] > widest_m) {
            widest_m = box->half_m[axis];
            width = axis;
        }
    }
    return width;
}
