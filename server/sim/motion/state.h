// The inside of a Motion, for the files of this layer. Everything else uses motion.h.
#pragma once

#include "motion/parties.h"

enum {
    NOBODY = -1
};

// First come, first served. Nobody is in it twice, so it needs no more room than there are walkers.
typedef struct Queue {
    uint32_t *npcs;
    uint32_t first, count;
} Queue;

typedef ARRAY(Neighbour) NeighbourArray;

struct MotionLevel {
    Level level; // with a navmesh of its own, if there are doors
    bool owns_navmesh;
    Passage *doors;
    NavQuery *searcher; // holds the one search that may run on from tick to tick
    uint32_t worker_count;
    NavQuery *queries[WORKERS_MAX];
};

struct Motion {
    MotionDef def; // but for its level
    MotionLevel *current;
    bool doors_changed;
    MotionContext *moments; // for each worker

    Walker *walkers;
    IdArray present;
    NeighbourArray neighbours; // as of the last tick, for all to read
    NeighbourArray stepped;    // as of this one, by rank
    SpatialHash *crowd;
    Parties *parties;
    ARRAY(DoorRequest) door_requests;

    Queue waiting;
    int32_t searching_for;
    MotionCounts counts;
};

// Gives every worker's terrain the current level.
void motion_share_level(Motion *motion);
