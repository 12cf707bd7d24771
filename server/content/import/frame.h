// The transforms of a model's nodes.
#pragma once

#include "base/vec3.h"

// Where a space's origin and axes lie in another. It may stretch, shear and mirror.
typedef struct Frame {
    Vec3 origin;
    Vec3 axes[3];
} Frame;

#define FRAME_IDENTITY ((Frame){{0, 0, 0}, {{1, 0, 0}, {0, 1, 0}, {0, 0, 1}}})

Vec3 frame_direction(const Frame *frame, Vec3 direction);
Vec3 frame_point(const Frame *frame, Vec3 point);
Frame frame_within(const Frame *outer, const Frame *inner);
bool frame_mirrors(const Frame *frame);
bool frame_equal(const Frame *a, const Frame *b);
