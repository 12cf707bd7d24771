#include "sim/level_job.h"

void level_users_free(LevelUsers *users)
{
    motion_level_destroy(users->motion);
    for (uint32_t worker = 0; worker < WORKERS_MAX; worker++) {
        propagator_destroy(users->propagators[worker]);
    }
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

void level_job_abandon(LevelJob *job)
{
    snapshot_destroy(job->snapshot);
    job->snapshot = NULL;
}

static bool bake(LevelJob *job, BakeContext context)
{
    LevelSnapshot *snapshot = job->snapshot;
    bool is_baked =
        snapshot_build(snapshot, &job->error) &&
        (job->lane == LANE_NAVMESH ? snapshot_bake_navmesh(snapshot, &job->body, &job->earlier, context, &job->error)
                                   : snapshot_bake_acoustics(snapshot, &job->earlier, context, &job->error));
    job->level = snapshot->level;
    return is_baked;
}

void level_job_run(LevelJob *job, BakeContext context)
{
    if (job->has_run) {
        return;
    }
    job->has_run = true;
    free_the_old(job);
    job->has_failed = job->snapshot && !bake(job, context);
    if (job->has_failed) {
        return;
    }
    if (job->lane == LANE_NAVMESH) {
        job->level.rays = obstacles_rays(job->obstacles);
        job->users.motion = motion_level_create(&job->level, job->worker_count);
    } else if (job->lane == LANE_ACOUSTICS) {
        for (uint32_t worker = 0; worker < job->worker_count; worker++) {
            job->users.propagators[worker] = propagator_create(&job->level, job->obstacles);
        }
    }
}
