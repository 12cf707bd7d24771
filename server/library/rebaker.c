#include "library/rebaker.h"

#include "content/bakes.h"
#include "library/head_start.h"
#include "os/cancellable.h"
#include "os/clock.h"
#include "os/thread.h"
#include "os/worker_pool.h"

// A level that changes now and then is baked at once. One that never stops changing gets this share of one core.
static const double CORE_SHARES[LANE_COUNT] = {[LANE_NAVMESH] = 0.1, [LANE_ACOUSTICS] = 0.2, [LANE_INTERIOR] = 0.05};
#define MOST_SAVED_S 30.0

#define REPEATABLE_BAKE_S 0.3 // of simulated time

// What is moved or replaced goes at once, and comes to rest a little later. That is worth one bake, and not two.
#define LONGEST_HOLD_S 0.2

typedef struct LaneThread {
    LevelJob *job; // or null
    uv_thread_t thread;
    uint32_t worker_count;
    HeadStart head_start;
    const atomic_bool *is_cancelled;
    bool wants_routes;      // ahead of the rest
    atomic_bool has_routes; // that are yet to be swapped in
    atomic_bool is_done;
    double begun_wall_s;
    double idle_s;  // when it last wanted nothing
    double cpu_s;   // that the job took
    double saved_s; // of the time in which its share went unused; below 0 it has to wait
} LaneThread;

struct Rebaker {
    Sim *sim;
    LogSink log;
    double time_s, wall_s; // at the latest tick
    bool is_repeatable;
    atomic_bool is_cancelled;
    LaneThread lanes[LANE_COUNT];
    Cache cache;
    Arena arena;
};

Rebaker *rebaker_create(Sim *sim, const LoadedWorld *world, uint32_t threads, bool is_repeatable, LogSink log)
{
    Rebaker *rebaker = NEW(Rebaker);
    *rebaker = (Rebaker){sim, log, sim_time_s(sim), clock_steady_s(), .is_repeatable = is_repeatable};
    rebaker->cache = bakes_cache(world, &rebaker->arena);
    for (BakeLane lane = 0; lane < LANE_COUNT; lane++) {
        uint32_t worker_count = lane == LANE_ACOUSTICS ? threads : 1;
        rebaker->lanes[lane] = (LaneThread){.begun_wall_s = rebaker->wall_s,
                                            .worker_count = worker_count,
                                            .head_start = {.lane = lane, .worker_count = worker_count},
                                            .is_cancelled = &rebaker->is_cancelled,
                                            .saved_s = MOST_SAVED_S};
    }
    return rebaker;
}

void rebaker_destroy(Rebaker *rebaker)
{
    if (!rebaker) {
        return;
    }
    atomic_store(&rebaker->is_cancelled, true);
    for (LaneThread *lane = rebaker->lanes; lane < rebaker->lanes + LANE_COUNT; lane++) {
        head_start_cancel(&lane->head_start);
        if (lane->job) {
            uv_thread_join(&lane->thread);
        }
        head_start_finish(&lane->head_start, NULL);
    }
    arena_free(&rebaker->arena);
    free(rebaker);
}

static void run_routes(void *argument, Workers *workers)
{
    LaneThread *lane = argument;
    atomic_store(&lane->has_routes, level_job_run_routes(lane->job, (BakeContext){.workers = workers}));
}

static void run_job(void *lane, Workers *workers)
{
    level_job_run(((LaneThread *)lane)->job, (BakeContext){.workers = workers});
}

static void abandon_job(void *lane)
{
    level_job_abandon(((LaneThread *)lane)->job);
}

static void bake(void *argument)
{
    LaneThread *lane = argument;
    thread_lower_priority();
    double ahead_s = head_start_finish(&lane->head_start, lane->job);
    Workers *workers = workers_create(lane->worker_count);
    // In two runs, since one that is given up frees all that it has made, and the routes may be in use by then.
    if (!lane->wants_routes ||
        cancellable_run(&(CancellableWork){run_routes, abandon_job, lane}, workers, lane->is_cancelled)) {
        cancellable_run(&(CancellableWork){run_job, abandon_job, lane}, workers, lane->is_cancelled);
    }
    lane->cpu_s = ahead_s + clock_thread_cpu_s() * workers_count(workers);
    workers_destroy(workers);
    atomic_store(&lane->is_done, true);
}

static bool load_interior(void *cache, Level *level, BakeContext context, Error *error)
{
    return bakes_load_interior(cache, level, context, error);
}

// Where no thread is to be had, the job stays open and is tried again.
static void start(Rebaker *rebaker, BakeLane which)
{
    LaneThread *lane = &rebaker->lanes[which];
    LevelJob *open = sim_bake_job(rebaker->sim, which);
    lane->job = open ? open : sim_begin_bake(rebaker->sim, which);
    lane->begun_wall_s = rebaker->wall_s;
    level_job_set_source(lane->job, (InteriorSource){load_interior, &rebaker->cache});
    lane->wants_routes = !rebaker->is_repeatable && !level_job_is_baked_already(lane->job);
    head_start_offer(&lane->head_start, rebaker->sim, lane->job);
    atomic_store(&lane->is_done, false);
    if (!thread_start(&lane->thread, bake, lane)) {
        lane->job = NULL;
    }
}

static void log_rebaked(const Rebaker *rebaker, const LaneThread *lane, const char *what)
{
    double seconds = clock_steady_s() - lane->begun_wall_s;
    log_to(rebaker->log, LOG_DEBUG, "rebaked", FIELDS({"what", .text = what}, {"seconds", .number = seconds}),
           "baked the %s again in %.2f s", what, seconds);
}

static void finish(Rebaker *rebaker, BakeLane which)
{
    LaneThread *lane = &rebaker->lanes[which];
    if (lane->job) { // or else it runs as it ends
        uv_thread_join(&lane->thread);
    }
    lane->job = NULL;
    atomic_store(&lane->has_routes, false);
    lane->saved_s -= lane->cpu_s / CORE_SHARES[which];
    Error error;
    if (!sim_end_bake(rebaker->sim, which, &error)) {
        log_to(rebaker->log, LOG_WARNING, "rebake_failed", NO_FIELDS, "%s; routes stay as they were", error.message);
        return;
    }
    log_rebaked(rebaker, lane, LANE_NAMES[which]);
}

static bool is_due(const Rebaker *rebaker, BakeLane which)
{
    const LaneThread *lane = &rebaker->lanes[which];
    return rebaker->is_repeatable ? sim_bake_age_s(rebaker->sim, which) >= REPEATABLE_BAKE_S - 1e-9
                                  : lane->job && atomic_load(&lane->is_done);
}

static bool is_held(const Rebaker *rebaker, BakeLane which)
{
    return which != LANE_INTERIOR && rebaker->time_s - rebaker->lanes[which].idle_s <= LONGEST_HOLD_S &&
           obstacles_are_settling(sim_obstacles(rebaker->sim));
}

// Neither a lane's share nor its hold is in a save, and the share goes by the wall's clock.
static bool may_start(const Rebaker *rebaker, BakeLane which)
{
    return rebaker->is_repeatable || (rebaker->lanes[which].saved_s >= 0 && !is_held(rebaker, which));
}

void rebaker_before_tick(Rebaker *rebaker)
{
    Sim *sim = rebaker->sim;
    double wall_s = clock_steady_s();
    double passed_s = fmax(sim_time_s(sim) - rebaker->time_s, wall_s - rebaker->wall_s);
    rebaker->time_s = sim_time_s(sim);
    rebaker->wall_s = wall_s;
    for (BakeLane which = 0; which < LANE_COUNT; which++) {
        LaneThread *lane = &rebaker->lanes[which];
        lane->saved_s = fmin(lane->saved_s + passed_s, MOST_SAVED_S);
        if (is_due(rebaker, which)) {
            finish(rebaker, which);
        } else if (atomic_exchange(&lane->has_routes, false)) {
            sim_end_routes(sim);
            log_rebaked(rebaker, lane, "routes of sound");
        }
        if (!sim_wants_bake(sim, which) && !sim_bake_job(sim, which)) {
            lane->idle_s = rebaker->time_s;
        } else if (!lane->job && may_start(rebaker, which)) {
            start(rebaker, which);
        }
        if (which != LANE_INTERIOR && !rebaker->is_repeatable && !sim_bake_job(sim, which)) {
            lane->saved_s -= head_start_follow(&lane->head_start, sim, lane->saved_s >= 0) / CORE_SHARES[which];
        }
    }
}
