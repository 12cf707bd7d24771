// A busy match from a seed: players who walk about, and every kind of command, filled in from its own table.
#pragma once

#include "base/random.h"
#include "sim/sim.h"

// A yard and a house of two rooms, with one of everything that a world can have.
extern const char WORKLOAD_WORLD[];

typedef struct Workload {
    Random random;
    bool bakes; // the level, when it has changed; that is slow, and so then is a load
    uint32_t accepted[COMMAND_KIND_COUNT];
} Workload;

// The commands before one tick.
void workload_give(Workload *workload, Sim *sim);
// Gives them and steps, so many times.
void workload_run(Workload *workload, Sim *sim, uint32_t ticks);
// Undoes what it has done to the level, and waits until that is at rest.
void workload_restore_level(Sim *sim);
