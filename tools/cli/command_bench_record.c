#include "cli.h"
#include "timings.h"

#include "content/world_arguments.h"
#include "os/clock.h"
#include "os/files.h"
#include "recording/recorder.h"
#include "workload/workload.h"

#include <string.h>

enum {
    TICK_HZ = 30,
    WARM_UP_TICKS = 5 * TICK_HZ,
    ONE_GUNNER_IN = 10,
};

typedef struct Options {
    WorldSource source;
    int players, npcs;
    double seconds;
    bool as_json;
} Options;

// One of two matches that are the same but for the recording.
typedef struct BenchMatch {
    Sim *sim;
    Workload *workload;
    Recorder *recorder; // or null
    double *tick_ms;
    double total_ms;
} BenchMatch;

static bool twin_start(BenchMatch *twin, const LoadedWorld *world, const Options *options, Error *error)
{
    WorkloadDef def = {(uint32_t)options->players, (uint32_t)options->npcs, .one_gunner_in = ONE_GUNNER_IN};
    twin->sim = workload_create_sim(world, &def, (SimConfig){TICK_HZ, .seed = 1}, error);
    if (twin->sim && twin->recorder) {
        recorder_start(twin->recorder, twin->sim, world, &(RecorderOptions){.is_offline = true});
    }
    twin->workload = twin->sim ? workload_create(twin->sim, &def, error) : NULL;
    return twin->workload;
}

static void twin_free(BenchMatch *twin)
{
    workload_destroy(twin->workload);
    sim_destroy(twin->sim);
    free(twin->tick_ms);
}

static double tick_ms(const BenchMatch *twin)
{
    workload_play(twin->workload);
    double started_s = clock_thread_cpu_s();
    local_match_ingest(workload_match(twin->workload));
    sim_step(twin->sim);
    if (twin->recorder) {
        recorder_tick(twin->recorder);
    }
    local_match_send(workload_match(twin->workload));
    return (clock_thread_cpu_s() - started_s) * 1e3;
}

static double other_threads_cpu_s(void)
{
    return clock_process_cpu_s() - clock_thread_cpu_s();
}

// They take turns, and swap places at each tick, so that whatever else the machine does falls on both alike. Returns
// the milliseconds of the thread that writes.
static double measure(BenchMatch twins[2], uint32_t ticks)
{
    for (uint32_t i = 0; i < 2 * WARM_UP_TICKS; i++) {
        tick_ms(&twins[i % 2]);
    }
    double writer_s = other_threads_cpu_s();
    for (uint32_t i = 0; i < 2 * ticks; i++) {
        BenchMatch *twin = &twins[(i + i / 2) % 2];
        twin->tick_ms[i / 2] = tick_ms(twin);
        twin->total_ms += twin->tick_ms[i / 2];
    }
    return (other_threads_cpu_s() - writer_s) * 1e3;
}

static void report(BenchMatch twins[2], uint32_t ticks, double writer_ms, double bytes, bool as_json)
{
    const struct {
        const char *key;
        double value;
    } rows[] = {
        {"tick_ms", twins[0].total_ms / ticks},
        {"recorded_tick_ms", twins[1].total_ms / ticks},
        {"added_pct", 100 * (twins[1].total_ms / twins[0].total_ms - 1)},
        {"p99_ms", timings_percentile(twins[0].tick_ms, ticks, 99)},
        {"recorded_p99_ms", timings_percentile(twins[1].tick_ms, ticks, 99)},
        {"writer_thread_pct", 100 * writer_ms / twins[0].total_ms},
        {"kb_per_s", bytes / 1000 * TICK_HZ / (ticks + WARM_UP_TICKS)},
    };
    for (size_t i = 0; i < COUNT_OF(rows); i++) {
        if (as_json) {
            printf("%s\"%s\": %.3f%s", i > 0 ? ", " : "{", rows[i].key, rows[i].value,
                   i + 1 < COUNT_OF(rows) ? "" : "}\n");
        } else {
            printf("%-18s%10.3f\n", rows[i].key, rows[i].value);
        }
    }
}

static bool run_on(const LoadedWorld *world, const Options *options, const char *path, Error *error)
{
    uint32_t ticks = max_u32((uint32_t)(options->seconds * TICK_HZ), 1);
    BenchMatch twins[2] = {{.tick_ms = NEW_ARRAY(double, ticks)},
                           {.tick_ms = NEW_ARRAY(double, ticks), .recorder = recorder_open(path, error)}};
    bool ran = twins[1].recorder && twin_start(&twins[0], world, options, error) &&
               twin_start(&twins[1], world, options, error);
    double writer_ms = ran ? measure(twins, ticks) : 0;
    if (twins[1].recorder) {
        ran &= recorder_close(twins[1].recorder, ran ? error : &(Error){0});
    }
    if (ran) {
        report(twins, ticks, writer_ms, (double)file_status(path).st_size, options->as_json);
    }
    twin_free(&twins[0]);
    twin_free(&twins[1]);
    return ran;
}

static bool run_in_temporary_file(const LoadedWorld *world, const Options *options, Arena *arena, Error *error)
{
    const char *path;
    uv_file file = file_create_temporary(arena, &path);
    if (file < 0) {
        return FAIL(error, "%s: %s", path, os_error_text(file));
    }
    file_close(file);
    bool ran = run_on(world, options, path, error);
    file_remove(path);
    return ran;
}

static bool run(const Invocation *invocation, Error *error)
{
    Options options = {.players = 100, .npcs = 1000, .seconds = 30};
    const Argument arguments[] = {
        WORLD_ARGUMENTS(&options.source, false),
        {"--players", "N", "players in each match", .integer = &options.players, .max = 4000},
        {"--npcs", "N", "NPCs to add to the world's own", .integer = &options.npcs, .max = 60000},
        {"--seconds", "N", "simulated time to measure", .number = &options.seconds, .max = 3600},
        {"--json", NULL, "print one JSON object", .on = &options.as_json},
        {0},
    };
    cli_parse(invocation, arguments);
    Arena arena = {0};
    LoadedWorld *world = workload_load_world(options.source, (uint32_t)(options.players + options.npcs), &arena, error);
    bool passed = world && run_in_temporary_file(world, &options, &arena, error);
    world_free(world);
    arena_free(&arena);
    return passed;
}

const Subcommand COMMAND_BENCH_RECORD = {
    .name = "bench record",
    .summary = "measure what recording adds to a tick",
    .about = "Plays the match of `earshot bench tick` twice over, tick by tick in turn, records one of the two, and "
             "compares their CPU times on one thread.",
    .examples = "earshot bench record --players 500 --npcs 5000\n",
    .run = run,
};
