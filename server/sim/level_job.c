#include "sim/level_job.h"

#include "level/acoustics/reverb/interim.h"

#include <assert.h>

void level_users_free(LevelUsers *users)
{
    motion_level_destroy(users->motion);
    for (uint32_t worker = 0; worker < WORKERS_MAX; worker++) {
        propagator_destroy(users->propagators[worker]);
        propagator_destroy(users->interim_propagators[worker]);
    }
    arena_free(&users->interim_arena);
    *users = (LevelUsers){0};
}

static void free_the_old(LevelJob *job)
{
    level_users_free(&job->old_users);
    for (uint32_t i = 0; i < job->old_snapshots.count; i++) {
        snapshot_destroy(job->old_snapshots.items[i]);
    }
    ARRAY_FREE(&job->old_snapshots);
}

void level_job_destroy(LevelJob *job)
{
    if (job) {
        free_the_old(job);
        level_users_free(&job->users);
        snapshot_destroy(job->snapshot);
        free(job);
    }
}

// Routes that are ready may be in use, and the reflections leave nothing in the snapshot until they are done.
void level_job_abandon(LevelJob *job)
{
    if (!job->interim.reverb) {
        snapshot_destroy(job->snapshot);
        job->snapshot = NULL;
    }
}

void level_job_set_source(LevelJob *job, InteriorSource source)
{
    job->source = source;
}

// A source gives the reflections too.
static bool bake_routes(LevelJob *job, BakeContext context)
{
    if (job->lane == LANE_NAVMESH) {
        return snapshot_bake_navmesh(job->snapshot, &job->body, &job->earlier, context, &job->error);
    }
    if (job->lane == LANE_INTERIOR && job->source.load) {
        return job->source.load(job->source.user, &job->snapshot->level, context, &job->error);
    }
    return snapshot_bake_routes(job->snapshot, job->first, &job->earlier, context, &job->error);
}

void level_job_start(LevelJob *job, BakeContext context)
{
    if (job->has_started) {
        return;
    }
    job->has_started = true;
    free_the_old(job);
    LevelSnapshot *snapshot = job->snapshot;
    if (snapshot) {
        job->has_failed = !snapshot_build(snapshot, &job->error) || !bake_routes(job, context);
        job->level = snapshot->level;
    }
}

bool level_jobs_match(const LevelJob *job, const LevelJob *likely)
{
    return job->snapshot && !job->has_started && job->key == likely->key && job->retune_count == likely->retune_count;
}

// Zones are not in the key, and count only for the reflections.
void level_job_take_over(LevelJob *job, LevelJob *likely)
{
    assert(level_jobs_match(job, likely) && likely->has_started);
    LevelSnapshot *own = job->snapshot;
    AbsorptionZones zones = own->zones;
    own->zones = likely->snapshot->zones;
    job->snapshot = likely->snapshot;
    job->snapshot->zones = zones;
    likely->snapshot = own;
    job->level = likely->level;
    job->error = likely->error;
    job->has_failed = likely->has_failed;
    job->has_started = true;
    free_the_old(job);
}

static void create_propagators(const LevelJob *job, const Level *level, Propagator **propagators)
{
    for (uint32_t worker = 0; worker < job->worker_count; worker++) {
        propagators[worker] = propagator_create(level, job->obstacles);
        propagator_keep_sites(propagators[worker], job->site_count);
    }
}

bool level_job_run_routes(LevelJob *job, BakeContext context)
{
    if (job->lane != LANE_ACOUSTICS || job->interim.reverb) {
        return job->lane == LANE_ACOUSTICS;
    }
    level_job_start(job, context);
    if (!job->has_failed) {
        job->interim = job->level;
        job->interim.reverb = reverb_interim(&job->earlier, &job->level, &job->users.interim_arena);
        create_propagators(job, &job->interim, job->users.interim_propagators);
    }
    return !job->has_failed;
}

void level_job_run(LevelJob *job, BakeContext context)
{
    if (job->has_run) {
        return;
    }
    job->has_run = true;
    level_job_start(job, context);
    if (!job->has_failed && job->level.acoustic_graph && !job->level.reverb) {
        job->has_failed = !snapshot_bake_reflections(job->snapshot, &job->earlier, context, &job->error);
        job->level = job->snapshot->level;
    }
    if (job->has_failed) {
        return;
    }
    if (job->lane == LANE_NAVMESH) {
        job->level.rays = obstacles_rays(job->obstacles);
        job->users.motion = motion_level_create(&job->level, job->worker_count);
    } else if (job->lane == LANE_ACOUSTICS) {
        create_propagators(job, &job->level, job->users.propagators);
    }
}

bool level_job_is_baked_already(const LevelJob *job)
{
    return !job->snapshot;
}
