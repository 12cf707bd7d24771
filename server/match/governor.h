// Sets a simulation's strain from how long its ticks take, so that an overloaded server sheds work and keeps time.
#pragma once

#include "sim/sim.h"

// All zeroes has seen no trouble. Times are the simulation's.
typedef struct Governor {
    float load; // the share of the period that recent ticks took
    double raised_s, lowered_s, busy_s;
    uint32_t relapses; // times in a row that lowering the strain was a mistake
} Governor;

// Call after each tick, with the time that all of it took.
void governor_note(Governor *governor, Sim *sim, double work_s);
