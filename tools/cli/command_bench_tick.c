#include "cli.h"
#include "figures.h"
#include "timings.h"

#include "content/world_arguments.h"
#include "match/governor.h"
#include "match/phases.h"
#include "match/shed.h"
#include "os/clock.h"
#include "os/worker_pool.h"
#include "workload/vehicles.h"
#include "workload/workload.h"

#include <uv.h>

enum {
    TICK_HZ = 30,
};

typedef struct Options {
    WorldSource source;
    int players, npcs, radios, vehicles, one_gunner_in, threads, seed;
    double seconds, warm_up_s;
    bool sheds, as_json;
} Options;

typedef struct Stopwatch {
    double (*clock_s)(void);
    double lap_s;
    double phases_s[TICK_PHASE_COUNT];
} Stopwatch;

typedef struct Totals {
    SimCounts sim;
    MatchCounts match;
} Totals;

typedef struct Result {
    uint32_t ticks;
    double *tick_ms;
    Stopwatch watch;
    Totals before, after;
    int32_t strain; // at the end
} Result;

static void end_phase(void *stopwatch, uint32_t phase)
{
    Stopwatch *watch = stopwatch;
    double now_s = watch->clock_s();
    watch->phases_s[phase] += now_s - watch->lap_s;
    watch->lap_s = now_s;
}

// Returns the server's milliseconds. `governor` may be null.
static double tick(Workload *workload, Vehicles *vehicles, Sim *sim, Stopwatch *watch, Governor *governor)
{
    workload_play(workload);
    vehicles_drive(vehicles);
    double started_s = watch->lap_s = watch->clock_s();
    vehicles_place(vehicles);
    local_match_ingest(workload_match(workload));
    end_phase(watch, TICK_INGEST);
    sim_step_watched(sim, (PhaseWatcher){end_phase, watch});
    local_match_send(workload_match(workload));
    end_phase(watch, TICK_PUBLISH);
    if (governor) {
        governor_note(governor, sim, watch->lap_s - started_s);
    }
    return (watch->lap_s - started_s) * 1e3;
}

static Totals totals_of(const Workload *workload, const Sim *sim)
{
    return (Totals){sim_counts(sim), *match_counts(local_match_server(workload_match(workload)))};
}

static Result measure(Workload *workload, Vehicles *vehicles, Sim *sim, const Options *options)
{
    // One thread's own clock is not disturbed by other programs.
    const Stopwatch zeroed = {.clock_s =
                                  workers_count(sim_config(sim)->workers) == 1 ? clock_thread_cpu_s : clock_steady_s};
    Result result = {.ticks = max_u32((uint32_t)(options->seconds * TICK_HZ), 1), .watch = zeroed};
    Governor *governor = options->sheds ? &(Governor){0} : NULL;
    while (sim_time_s(sim) < options->warm_up_s) {
        tick(workload, vehicles, sim, &result.watch, governor);
    }
    result.watch = zeroed;
    result.before = totals_of(workload, sim);
    result.tick_ms = NEW_ARRAY(double, result.ticks);
    for (uint32_t i = 0; i < result.ticks; i++) {
        result.tick_ms[i] = tick(workload, vehicles, sim, &result.watch, governor);
    }
    result.strain = sim_strain(sim);
    result.after = totals_of(workload, sim);
    return result;
}

static void add_times(Arena *arena, Json *report, const Result *result)
{
    Json *tick_ms = json_add_new(arena, report, "tick_ms", JSON_OBJECT);
    json_add_figure(arena, tick_ms, "p50", timings_percentile(result->tick_ms, result->ticks, 50));
    json_add_figure(arena, tick_ms, "p99", timings_percentile(result->tick_ms, result->ticks, 99));
    json_add_figure(arena, tick_ms, "max", timings_percentile(result->tick_ms, result->ticks, 100));
    Json *phases = json_add_new(arena, report, "mean_phase_ms", JSON_OBJECT);
    const double *phases_s = result->watch.phases_s;
    json_add_figure(arena, phases, "ingest", phases_s[TICK_INGEST] * 1e3 / result->ticks);
    for (uint32_t phase = 0; phase < SIM_PHASE_COUNT; phase++) {
        json_add_figure(arena, phases, sim_phase_name(phase), phases_s[phase] * 1e3 / result->ticks);
    }
    json_add_figure(arena, phases, "publish", phases_s[TICK_PUBLISH] * 1e3 / result->ticks);
}

#define SINCE(count) (double)(result->after.count - result->before.count)

static void add_shed(Arena *arena, Json *report, const Result *result)
{
    Json *kinds = json_new(arena, JSON_OBJECT);
    double sum = 0;
#define X(name, count)                                  \
    json_add_figure(arena, kinds, #name, SINCE(count)); \
    sum += SINCE(count);
    SHED_KINDS(X)
#undef X
    json_add_figure(arena, report, "shed", sum);
    json_add(arena, report, "shed_by_kind", kinds);
    json_add_figure(arena, report, "ranked_sounds_shed", SINCE(match.ranked_sounds_expired));
    json_add_figure(arena, report, "strain", result->strain);
}

static const Json *report_of(Arena *arena, const Result *result, const Options *options, uint32_t threads)
{
    Json *report = json_new(arena, JSON_OBJECT);
    json_add_figure(arena, report, "players", options->players);
    json_add_figure(arena, report, "npcs", options->npcs);
    json_add_figure(arena, report, "radios", options->radios);
    json_add_figure(arena, report, "vehicles", options->vehicles);
    json_add_figure(arena, report, "threads", threads);
    json_add_figure(arena, report, "ticks", result->ticks);
    add_times(arena, report, result);
    Json *per_tick = json_add_new(arena, report, "per_tick", JSON_OBJECT);
    json_add_figure(arena, per_tick, "sounds", SINCE(sim.sounds) / result->ticks);
    json_add_figure(arena, per_tick, "paths", SINCE(sim.paths) / result->ticks);
    json_add_figure(arena, per_tick, "looks", SINCE(sim.looks) / result->ticks);
    json_add_figure(arena, per_tick, "sight_rays", SINCE(sim.sight_rays) / result->ticks);
    json_add_figure(arena, per_tick, "sounds_sent", SINCE(match.sounds_sent) / result->ticks);
    add_shed(arena, report, result);
    json_add_figure(arena, report, "corrections", SINCE(match.corrections));
    uv_rusage_t usage;
    uv_getrusage(&usage);
    json_add_figure(arena, report, "rss_mb", round((double)usage.ru_maxrss * 1024 / 1e6));
    return report;
}

static bool run_on(const LoadedWorld *world, const Options *options, Arena *arena, Error *error)
{
    Workers *workers = workers_create((uint32_t)options->threads);
    WorkloadDef def = {(uint32_t)options->players, (uint32_t)options->npcs, (uint32_t)options->one_gunner_in,
                       .radios = (uint32_t)options->radios};
    SimConfig config = {TICK_HZ, (uint64_t)options->seed, .workers = workers};
    Sim *sim = workload_create_sim(world, &def, config, error);
    Workload *workload = sim ? workload_create(sim, &def, error) : NULL;
    Vehicles *vehicles = workload ? vehicles_create(sim, (uint32_t)options->vehicles, error) : NULL;
    if (vehicles) {
        Result result = measure(workload, vehicles, sim, options);
        figures_print(report_of(arena, &result, options, workers_count(workers)), options->as_json);
        free(result.tick_ms);
        vehicles_destroy(vehicles);
    }
    workload_destroy(workload);
    sim_destroy(sim);
    workers_destroy(workers);
    return vehicles;
}

static bool run(const Invocation *invocation, Error *error)
{
    Options options = {.players = 100, .npcs = 1000, .one_gunner_in = 10, .seed = 1, .seconds = 20, .warm_up_s = 5};
    const Argument arguments[] = {
        WORLD_ARGUMENTS(&options.source, false),
        {"--players", "N", "the number of players", .integer = &options.players, .min = 0, .max = 4000},
        {"--npcs", "N", "NPCs to add to the world's own", .integer = &options.npcs, .min = 0, .max = 60000},
        {"--radios", "N", "props to add, each with a running sound", .integer = &options.radios, .min = 0, .max = 4000},
        {"--vehicles", "N", "vans that drive about, each with two of the NPCs inside", .integer = &options.vehicles,
         .min = 0, .max = 1000},
        {"--one-gunner-in", "N", "one player in N fires twice a second", .integer = &options.one_gunner_in, .min = 1,
         .max = 1e6},
        {"--seconds", "N", "simulated time to measure", .number = &options.seconds, .min = 0, .max = 3600},
        {"--warm-up", "SECONDS", "simulated time before measuring", .number = &options.warm_up_s, .min = 0,
         .max = 3600},
        {"--threads", "N", "0 for one per core; with 1, times are CPU times", .integer = &options.threads, .min = 0,
         .max = WORKERS_MAX},
        {"--seed", "N", "the random seed", .integer = &options.seed, .min = 0, .max = INT32_MAX},
        {.name = "--shed", .on = &options.sheds, .about = "shed work when ticks take too long, as a server does"},
        {.name = "--json", .on = &options.as_json, .about = "print one JSON object"},
        {0},
    };
    cli_parse(invocation, arguments);
    Arena arena = {0};
    LoadedWorld *world = workload_load_world(options.source, (uint32_t)(options.players + options.npcs), &arena, error);
    bool ran = world && run_on(world, &options, &arena, error);
    world_free(world);
    arena_free(&arena);
    return ran;
}

const Subcommand COMMAND_BENCH_TICK = {
    .name = "bench tick",
    .summary = "time the whole tick of a large match",
    .about = "Times the server's whole tick at 30 Hz, from decrypting the clients' messages to encrypting snapshots, "
             "without sockets. Players roam, one in three of them running, among NPCs who wander and react. Shots "
             "carry 60 m, steps 16 m and sight 40 m. Without a world they get rooms and corridors, with 45 square "
             "metres each.",
    .examples = "earshot bench tick --players 1000 --npcs 10000\n"
                "earshot bench tick keep.json --players 16 --npcs 100 --json\n",
    .run = run,
};
