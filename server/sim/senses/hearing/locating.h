// Where a listener believes that a sound came from.
#pragma once

#include "base/random.h"
#include "sim/sound/sound.h"
#include "sim/state.h"

typedef struct PositionEstimate {
    Vec3 at; // in the open, and on the floor if there is one below
    float certainty;
} PositionEstimate;

PositionEstimate locating_estimate(const Sim *sim, const Actor *listener, const Reception *reception, Random *random);
