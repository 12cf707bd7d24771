// The inside of a LevelJob.
#pragma once

#include "level/live/snapshot.h"
#include "motion/motion.h"
#include "sim/level_bakes.h"

// What a simulation needs for one snapshot beside its bakes. It grows with the level, so it is made off the tick.
typedef struct LevelUsers {
    MotionLevel *motion;
    Propagator *propagators[WORKERS_MAX];

    // For while only its routes are ready.
    Propagator *interim_propagators[WORKERS_MAX];
    Arena interim_arena;
} LevelUsers;

struct LevelJob {
    BakeLane lane;
    uint64_t key;
    uint64_t begun_tick, retune_count;
    LevelSnapshot *snapshot; // to be baked; null where `level` is baked already
    Level level;
    Level earlier;
    const Level *first; // that the match began with
    NavSettings body;
    InteriorSource source;      // optional
    const Obstacles *obstacles; // only to be pointed at
    uint32_t worker_count, site_count;

    // To be freed, which also takes time.
    LevelUsers old_users;
    ARRAY(LevelSnapshot *) old_snapshots;

    bool has_started, has_run, has_failed;
    Error error;
    LevelUsers users;

    Level interim; // the routes of `level` with the reflections of `earlier`; empty until they are ready
    bool is_interim_in_use;
};

void level_users_free(LevelUsers *users);
