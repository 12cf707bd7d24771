// Solves for one cluster, and keeps what the other probes and the doors get of it.
#pragma once

#include "base/heap.h"
#include "base/sort.h"
#include "level/acoustics/reverb/bake/solver.h"

// Of some views, those in which each surface is.
typedef struct Viewers {
    uint32_t *first; // of each surface, and one more
    uint32_t *ids;
} Viewers;

Viewers viewers_create(const Transfers *views, uint32_t view_count, uint32_t surface_count);
void viewers_free(Viewers *viewers);

// For one thread.
typedef struct RowScratch {
    Solver solver;
    ARRAY(Lanes) floor_exitance; // after one reflection, of the floors that the cluster sees
    IdArray floors;              // beside those
    uint32_t *floor_places;      // of each surface among them, plus 1; or 0
    ARRAY(Lanes) on_doorways;
    KeyArray partners, doorways; // that see any lit surface
    bool *is_found;
    CouplingArray candidates;
    Heap strongest;
} RowScratch;

RowScratch row_scratch_create(const ReverbDraft *draft);
void row_scratch_free(RowScratch *scratch);

// Fills the cluster's row, and its probes' couplings.
void row_solve(const ReverbDraft *draft, uint32_t cluster, const Viewers *clusters, const Viewers *doorways,
               RowScratch *scratch);
