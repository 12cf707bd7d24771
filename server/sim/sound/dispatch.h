// Carries each sound to the ears that it may reach, and sorts what arrives by listener.
#pragma once

#include "sim/sound/audience.h"

// A sound that lasts is carried again at these intervals: one that has been made, to whoever has moved; a running one,
// to everybody.
#define CARRY_AGAIN_S 0.1
#define CARRY_RUNNING_S 0.25

extern const SimModule DISPATCH_MODULE;
void dispatch_step(Sim *sim);
void dispatch_thin_steps(Sim *sim, StepFilter *is_murmur);
// The NPCs that something reached in this tick.
const IdArray *dispatch_reached_npcs(const Sim *sim);
