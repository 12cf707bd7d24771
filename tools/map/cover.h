// What the guards cover: for each place, the share of the time in which some NPC could notice a standing player there.
// Light is left out.
#pragma once

#include "plan/plan.h"
#include "sim/sim.h"

typedef struct GuardSample {
    uint32_t instant;
    Actor npc; // as it stood then
} GuardSample;

typedef struct CoverRun {
    Sim *sim;
    ARRAY(GuardSample) samples; // in the order of time
    ARRAY(float) doors_open;    // all the doors, for one instant after another
    uint32_t instants;
} CoverRun;

// Runs the simulation for that long, and notes where its NPCs look. With 0 it notes how they start.
CoverRun cover_run(Sim *sim, double seconds);
void cover_free(CoverRun *cover);
// For each cell, in hundredths. It moves the simulation's doors. Release with free().
uint8_t *cover_shares(CoverRun *cover, const Grid *grid, const Storey *storey);
