// Keeps the baked level up with the parts and boxes that are at rest. Sight, floors and the straight line never wait
// for this. Routes do, and whoever steps the simulation says when, by commands that a recording then holds:
//
//     if (sim_wants_bake(sim, lane)) {
//         LevelJob *job = sim_begin_bake(sim, lane);  // takes a snapshot of what is at rest
//         level_job_run(job, context);                // on any thread, while the simulation goes on
//         sim_end_bake(sim, lane, &error);            // some ticks later: swaps pointers
//     }
//
// A job that was not run, as in a replay, runs when it ends.
#pragma once

#include "sim/sim.h"

typedef struct LevelJob LevelJob;

// False while the lane has a job.
bool sim_wants_bake(const Sim *sim, BakeLane lane);
// The job lasts until it is ended, or the simulation is destroyed. Neither may happen while it runs.
LevelJob *sim_begin_bake(Sim *sim, BakeLane lane);
void level_job_run(LevelJob *job, BakeContext context);
// A first part of that run, for those who would use the routes of sound before the reflections are ready. True once
// they can: sim_end_routes() may then be called, also while the rest runs. False at once for the other lanes.
bool level_job_run_routes(LevelJob *job, BakeContext context);
// Gives a level that has its rays the same acoustics as a bake would, perhaps from a cache, with `bytes` on the heap.
typedef struct InteriorSource {
    bool (*load)(void *user, Level *level, BakeContext context, Error *error);
    void *user;
} InteriorSource;
// Before the run. It counts only for the interiors' lane.
void level_job_set_source(LevelJob *job, InteriorSource source);
// For a level that comes back. Its run takes no time.
bool level_job_is_baked_already(const LevelJob *job);
// After a run that was left half way. The job can then only be destroyed with the simulation.
void level_job_abandon(LevelJob *job);
// Null where the lane has none.
LevelJob *sim_bake_job(const Sim *sim, BakeLane lane);
// Simulated seconds since its job began, or 0 where it has none.
double sim_bake_age_s(const Sim *sim, BakeLane lane);
// Swaps in the routes of the acoustics' job, with the earlier reflections fitted to them.
void sim_end_routes(Sim *sim);
// False where the bake failed. The level then stays as it was, until what is at rest changes again.
bool sim_end_bake(Sim *sim, BakeLane lane, Error *error);

// A bake can get a head start, while pieces that have just been put down wait to count as at rest. That job is the
// caller's own, and no recording knows of it.

// A key for the level as it will then be.
uint64_t sim_likely_level(const Sim *sim, BakeLane lane);
// Null where that level is baked already. The lane has no job, and its next one does not end while this one runs.
LevelJob *sim_create_likely_job(const Sim *sim, BakeLane lane);
// Bakes its navmesh, or its routes of sound.
void level_job_start(LevelJob *job, BakeContext context);
// Whether the level turned out as it was likely to. The second may be running.
bool level_jobs_match(const LevelJob *job, const LevelJob *likely);
// Before the run, from one that matches and whose start has returned.
void level_job_take_over(LevelJob *job, LevelJob *likely);
// With whatever has not been taken from it. Not for a lane's job.
void level_job_destroy(LevelJob *job);

// For a caller without threads or a clock, before each step: every bake takes a tenth of a simulated second.
bool sim_bake_in_step(Sim *sim, Error *error);
// Until no lane wants anything more.
bool sim_bake_now(Sim *sim, Error *error);

// The navmesh in use, with the level that it was baked from and the rays of what is there now. It is overwritten
// whenever the revision rises.
const Level *sim_walking_level(const Sim *sim);
uint64_t sim_walking_revision(const Sim *sim);
