// The loss of sound that passes through a placed part, where the baked level does not have it.
#pragma once

#include "level/live/state.h"

// Adds the walls and doors that a segment crosses.
void part_loss_add(const Obstacles *obstacles, const LivePiece *live, Vec3 from, Vec3 to, float loss_db[BAND_COUNT]);
