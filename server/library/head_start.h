// Bakes the routes of a change on a thread, while its pieces wait to count as at rest. If they stay, the lane's job
// takes the result over. It is the same as without, only sooner.
#pragma once

#include "sim/level_bakes.h"

#include <stdatomic.h>
#include <uv.h>

// All zeroes but for its first two fields.
typedef struct HeadStart {
    BakeLane lane;
    uint32_t worker_count;

    LevelJob *job; // or null
    uv_thread_t thread;
    atomic_bool is_cancelled, is_done;
    bool has_result;
    double cpu_s;
    uint64_t key;       // of the likely level, at the latest tick
    double off_until_s; // after a wrong guess
} HeadStart;

// At each tick in which the lane has no job. Returns the CPU time of any wrong guess that has ended.
double head_start_follow(HeadStart *head_start, const Sim *sim, bool may_begin);
// When the lane's job has begun. It is given up unless it is of use to that.
void head_start_offer(HeadStart *head_start, const Sim *sim, const LevelJob *job);
// From any thread.
void head_start_cancel(HeadStart *head_start);
// On the thread that will run the job, or with null for none. Waits, hands over, and returns the CPU time that it took.
double head_start_finish(HeadStart *head_start, LevelJob *job);
