// Solves for one cluster, and keeps what the other probes and the doors get of it.
#pragma once

#include "base/heap.h"
#include "level/acoustics/reverb/bake/solver.h"
#include "level/acoustics/reverb/bake/viewers.h"

// A surface that has changed marks the cube that it is in.
#define LIT_CUBE_M 8.0F

// Its number along each axis.
typedef struct LitCube {
    int16_t x, y, z;
} LitCube;

// What each surface leads to.
typedef struct RowIndex {
    Viewers clusters, doorways;
    ARRAY(LitCube) cubes;
    uint32_t *cube_of_surface;
} RowIndex;

RowIndex row_index_create(const ReverbDraft *draft);
void row_index_free(RowIndex *index);

// For one thread.
typedef struct RowScratch {
    Solver solver;
    ARRAY(Lanes) floor_exitance; // after one reflection, of the floors that the cluster sees
    IdArray floors;              // beside those
    uint32_t *floor_places;      // of each surface among them, plus 1; or 0
    ARRAY(Lanes) on_doorways;
    KeyArray partners, doorways; // that see any lit surface
    bool *is_found;
    uint8_t *has_cube;
    ARRAY(Coupling) candidates;
    Heap strongest;

    // The row so far.
    IdArray kept_partners;
    ARRAY(Block) blocks;
    ARRAY(uint8_t) levels;
    ARRAY(Coupling) couplings;
    uint32_t coupling_ends[CLUSTER_MAX_PROBES];
    ARRAY(LitCube) lit_cubes;
} RowScratch;

RowScratch row_scratch_create(const ReverbDraft *draft);
void row_scratch_free(RowScratch *scratch);

// Finishes the job, whose number is the cluster's.
void row_solve(const ReverbDraft *draft, const Job *job, const RowIndex *index, RowScratch *scratch);
ClusterRow row_read(const JobResult *result);
// Whether its sound gets to anything that has changed. One box round all that would have most of the level in it.
bool row_has_change(const JobResult *result, const Reuse *reuse);
