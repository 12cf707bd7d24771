// The inside of level_bakes.c, for saving it.
#pragma once

#include "sim/level_job.h"

enum {
    FIRST_LEVEL = 0 // as a key: the one that the simulation was created with
};

typedef struct KeptSnapshot {
    uint64_t key;
    LevelSnapshot *snapshot; // null where it could not be baked
    uint64_t serial;
} KeptSnapshot;

typedef struct LaneState {
    uint64_t wanted, tried, in_use; // keys
    ARRAY(KeptSnapshot) kept;       // the most recently used last
    LevelJob *job;
    // What the level in use and the job are of, for saves: a job's own list belongs to whichever thread runs it.
    PieceArray used_pieces, job_pieces;
    LevelUsers old_users;
} LaneState;

typedef struct BakeLanes {
    Level first, walking;
    uint64_t first_key, tuning_key;
    uint64_t layout_revision, walking_revision, serial, retune_count;
    LaneState lanes[LANE_COUNT];
} BakeLanes;

// The key of a level whose pieces have this obstacles_resting_key().
uint64_t lanes_level_key(const Sim *sim, BakeLane lane, uint64_t resting_key);
uint64_t lanes_interior_key(const BakeLanes *bakes, const LevelPart *part);
// None where it has not been baked.
Interior lanes_interior(const BakeLanes *bakes, const LevelPart *part);
// The lane has no job yet. It takes over `pieces`, whose parts are retained; an interior is of the first one's part.
void lanes_open_job(Sim *sim, BakeLane which, uint64_t key, PieceArray pieces);
// Swaps in the routes of the lane's job, ahead of its reflections.
bool lanes_use_interim(Sim *sim, BakeLane lane, Error *error);
