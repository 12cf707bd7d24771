// The inside of a Motion, for the files of this layer. Everything else uses motion.h.
#pragma once

#include "motion/parties.h"
#include "save/archive.h"

enum {
    NOBODY = -1
};

// First come, first served. Nobody is in it twice, so it needs no more room than there are walkers.
typedef struct Queue {
    uint32_t *npcs;
    uint32_t first, count;
} Queue;

typedef struct DoorChange {
    int32_t door;
    Passage before;
    int32_t after_nodes;
} DoorChange;

// All that it takes to do the current search again, as a load must.
typedef struct PathSearch {
    NavPoint from, to;
    NavRights rights;
    int32_t nodes; // visited so far
    ARRAY(DoorChange) door_changes;
} PathSearch;

typedef ARRAY(Neighbour) NeighbourArray;

struct MotionLevel {
    Level level; // with a navmesh of its own, if there are doors
    bool owns_navmesh;
    int32_t *door_numbers; // what the obstacles call each of the level's doors, or NO_DOOR
    NavQuery *searcher;    // holds the one search that may run on from tick to tick
    uint32_t worker_count;
    NavQuery *queries[WORKERS_MAX];
};

struct Motion {
    MotionDef def; // but for its level
    MotionLevel *current;
    Unbaked unbaked;
    uint64_t layout_revision; // of the obstacles, for that and the door numbers
    Passage doors[LEVEL_MAX_DOORS];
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
    PathSearch search;
    MotionCounts counts;
};

// levels.c
// Gives every worker's terrain the current level.
void motion_take_up_level(Motion *motion);
// Brings the unbaked pieces and the navmesh's doors up to date.
void motion_follow_obstacles(Motion *motion);
