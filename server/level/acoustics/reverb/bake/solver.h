// Finds what every patch radiates when a cluster's probes are the sources, by shooting: a patch passes on what has
// fallen on it until too little is left to matter. The work follows the sound, and not the size of the level.
#pragma once

#include "level/acoustics/reverb/bake/draft.h"

// One cache line: the middle band for each probe of the cluster, and all three for their mean.
typedef struct Lanes {
    Bands probes[CLUSTER_MAX_PROBES / 4];
    Bands mean;
} Lanes;

static inline float lanes_probe(const Lanes *lanes, uint32_t place)
{
    return lanes->probes[place / 4][place % 4];
}

static inline bool lanes_any(Lanes lanes)
{
    Bands sum = lanes.probes[0] + lanes.probes[1] + lanes.probes[2];
    return sum[0] + sum[1] + sum[2] + sum[3] > 0;
}

static inline void lanes_add(Lanes *sum, const Lanes *lanes, Bands weights)
{
    for (size_t i = 0; i < COUNT_OF(sum->probes); i++) {
        sum->probes[i] += lanes->probes[i] * weights[BAND_MID];
    }
    sum->mean += lanes->mean * weights;
}

static inline void lanes_drop_negative(Lanes *lanes)
{
    for (size_t i = 0; i < COUNT_OF(lanes->probes); i++) {
        lanes->probes[i] = (Bands)((LaneMask)lanes->probes[i] & (lanes->probes[i] > 0));
    }
    lanes->mean = (Bands)((LaneMask)lanes->mean & (lanes->mean > 0));
}

typedef struct Solver Solver;

// Every version gives the same bits.
typedef struct SolverLoops {
    // Shoots what the patch holds, if that is worth it. Until the run ends, `exitance` is the power that it has shot.
    void (*visit)(Solver *solver, uint32_t patch);
    Lanes (*gather)(const Solver *solver, const Transfers *view);
} SolverLoops;

extern const SolverLoops SOLVER_PORTABLE_LOOPS;
// The fastest that this processor runs.
const SolverLoops *solver_choose_loops(void);

// Scratch space for one thread. The arrays have an item for each surface.
struct Solver {
    const ReverbDraft *draft;
    const SolverLoops *loops;
    Lanes *exitance; // the result, for each square metre
    Lanes *incident, *unshot;
    uint8_t *is_due, *is_lit;
    IdArray lit;
    void *memory;
};

Solver solver_create(const ReverbDraft *draft);
void solver_free(Solver *solver);
void solver_run(Solver *solver, uint32_t cluster);

// The mean exitance that a view sees.
static inline Lanes solver_gather(const Solver *solver, const Transfers *view)
{
    return solver->loops->gather(solver, view);
}
