// Transforms: of a model's nodes, and of the parts that are placed in a level.
#pragma once

#include "base/box.h"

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

// The rest are for frames that only turn and move.

// Rolls about Z, then pitches about X, then yaws about Y. Right angles are exact, so that parts on a grid meet.
Frame frame_turned(Vec3 origin, float yaw_deg, float pitch_deg, float roll_deg);
Box frame_box(const Frame *frame, const Box *box);
