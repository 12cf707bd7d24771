// What the guards cover: for each place, the share of the time in which some NPC has a standing player's chest in its
// field of view, in range and with a clear line. Light is left out.
#pragma once

#include "plan/plan.h"
#include "sim/sim.h"

typedef struct Glance {
    uint32_t instant;
    EyeFrame frame;
    const SightSettings *sight;
} Glance;

typedef struct Watch {
    const Sim *sim;
    ARRAY(Glance) glances; // in the order of time
    uint32_t instants;
} Watch;

// Runs the simulation for that long, and notes where its NPCs look. With 0 it notes how they start.
Watch watch_guards(Sim *sim, double seconds);
void watch_free(Watch *watch);
// For each cell, in hundredths. Release with free().
uint8_t *watch_cover(Watch *watch, const Grid *grid, const Storey *storey);
