#include "library/head_start.h"

#include "level/live/baking.h"
#include "os/cancellable.h"
#include "os/clock.h"
#include "os/thread.h"
#include "os/worker_pool.h"

// A game that keeps putting things down which then move off would waste a bake on each.
#define OFF_S 10.0

static void run_start(void *job, Workers *workers)
{
    level_job_start(job, (BakeContext){.workers = workers});
}

static void abandon_start(void *job)
{
    level_job_abandon(job);
}

static void bake(void *argument)
{
    HeadStart *head_start = argument;
    thread_lower_priority();
    Workers *workers = workers_create(head_start->worker_count);
    head_start->has_result = cancellable_run(&(CancellableWork){run_start, abandon_start, head_start->job}, workers,
                                             &head_start->is_cancelled);
    head_start->cpu_s = clock_thread_cpu_s() * workers_count(workers);
    workers_destroy(workers);
    atomic_store(&head_start->is_done, true);
}

static void begin(HeadStart *head_start, const Sim *sim)
{
    head_start->job = sim_create_likely_job(sim, head_start->lane);
    atomic_store(&head_start->is_cancelled, false);
    atomic_store(&head_start->is_done, false);
    if (head_start->job && !thread_start(&head_start->thread, bake, head_start)) {
        level_job_destroy(head_start->job);
        head_start->job = NULL;
    }
}

void head_start_cancel(HeadStart *head_start)
{
    atomic_store(&head_start->is_cancelled, true);
}

static void give_up(HeadStart *head_start, const Sim *sim)
{
    head_start_cancel(head_start);
    head_start->off_until_s = sim_time_s(sim) + OFF_S;
}

double head_start_follow(HeadStart *head_start, const Sim *sim, bool may_begin)
{
    if (!head_start->job && obstacles_settling_key(sim_obstacles(sim)) == 0) {
        head_start->key = 0;
        return 0;
    }
    uint64_t key = sim_likely_level(sim, head_start->lane);
    bool is_same = key == head_start->key; // for a whole tick, which nothing that moves is
    head_start->key = key;
    if (head_start->job && !is_same) {
        give_up(head_start, sim);
    } else if (!head_start->job && is_same && may_begin && sim_time_s(sim) >= head_start->off_until_s) {
        begin(head_start, sim);
    }
    bool has_ended = atomic_load(&head_start->is_cancelled) && atomic_load(&head_start->is_done);
    return has_ended ? head_start_finish(head_start, NULL) : 0;
}

void head_start_offer(HeadStart *head_start, const Sim *sim, const LevelJob *job)
{
    if (head_start->job && !level_jobs_match(job, head_start->job)) {
        give_up(head_start, sim);
    }
}

double head_start_finish(HeadStart *head_start, LevelJob *job)
{
    if (!head_start->job) {
        return 0;
    }
    uv_thread_join(&head_start->thread);
    if (job && head_start->has_result && level_jobs_match(job, head_start->job)) {
        level_job_take_over(job, head_start->job);
    }
    level_job_destroy(head_start->job);
    head_start->job = NULL;
    return head_start->cpu_s;
}
