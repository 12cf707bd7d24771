#include "cli.h"
#include "pairs.h"
#include "timings.h"

#include "content/world_arguments.h"
#include "level/acoustics/propagation.h"
#include "nav/query.h"
#include "os/clock.h"

#include <stdio.h>

// A timing is of at least this many pairs, so that reading the clock counts for nothing.
enum {
    FEWEST_PAIRS_TIMED = 2000
};

typedef struct Bench {
    const PairArray *pairs;
    Propagator *propagator;
    NavQuery *navigator;
} Bench;

// Answers every pair once, and returns how many had a path.
typedef uint32_t PathPass(const Bench *bench);

typedef struct Contender {
    PathPass *pass;
    uint32_t found;
    ARRAY(double) us_per_pair;
} Contender;

static uint32_t propagate_all(const Bench *bench)
{
    uint32_t found = 0;
    for (uint32_t i = 0; i < bench->pairs->count; i++) {
        if (pair_starts_source(bench->pairs, i)) {
            propagator_set_source(bench->propagator, bench->pairs->items[i].source, PROPAGATION_MAX_RANGE_M);
        }
        Propagation result;
        propagator_reach(bench->propagator, bench->pairs->items[i].listener, &result);
        found += isfinite(result.path_m) != 0;
    }
    return found;
}

static uint32_t navigate_all(const Bench *bench)
{
    uint32_t found = 0;
    for (const Pair *pair = bench->pairs->items; pair < END_OF(*bench->pairs); pair++) {
        found += isfinite(nav_detour_path_m(bench->navigator, pair->source, pair->listener)) != 0;
    }
    return found;
}

static void take_turn(const Bench *bench, Contender *contender)
{
    uint32_t pair_count = 0;
    double start_s = clock_thread_cpu_s();
    for (; pair_count < FEWEST_PAIRS_TIMED; pair_count += bench->pairs->count) {
        contender->found = contender->pass(bench);
    }
    ARRAY_PUSH(&contender->us_per_pair, (clock_thread_cpu_s() - start_s) * 1e6 / pair_count);
}

static double median_us(Contender *contender)
{
    return timings_percentile(contender->us_per_pair.items, contender->us_per_pair.count, 50);
}

static void report(uint32_t pair_count, Contender *earshot, Contender *detour, bool as_json)
{
    double earshot_us = median_us(earshot);
    double detour_us = median_us(detour);
    if (as_json) {
        printf("{\"pairs\":%u,\"earshot_us_per_pair\":%.3f,\"detour_us_per_pair\":%.3f,\"earshot_paths\":%u,"
               "\"detour_paths\":%u}\n",
               pair_count, earshot_us, detour_us, earshot->found, detour->found);
        return;
    }
    printf("Earshot %8.2f microseconds a pair, a path for %u of %u\n", earshot_us, earshot->found, pair_count);
    printf("Detour  %8.2f microseconds a pair, a path for %u of %u\n", detour_us, detour->found, pair_count);
    printf("Earshot takes %.2f of Detour's time.\n", earshot_us / detour_us);
}

// The two take turns, so that whatever else the machine is doing falls on both alike.
static void race(const Level *level, const PairArray *pairs, double seconds, bool as_json)
{
    Obstacles *obstacles = obstacles_create(level);
    Bench bench = {pairs, propagator_create(level, obstacles), nav_query_create(level)};
    Contender earshot = {.pass = propagate_all};
    Contender detour = {.pass = navigate_all};
    double end_s = clock_thread_cpu_s() + seconds;
    do {
        take_turn(&bench, &earshot);
        take_turn(&bench, &detour);
    } while (clock_thread_cpu_s() < end_s);
    report(pairs->count, &earshot, &detour, as_json);

    ARRAY_FREE(&earshot.us_per_pair);
    ARRAY_FREE(&detour.us_per_pair);
    nav_query_destroy(bench.navigator);
    propagator_destroy(bench.propagator);
    obstacles_destroy(obstacles);
}

static bool run(const Invocation *invocation, Error *error)
{
    WorldSource source = {0};
    const char *pairs_path = NULL;
    double seconds = 2;
    bool as_json = false;
    const Argument arguments[] = {
        WORLD_ARGUMENTS(&source, true),
        PAIRS_ARGUMENT(&pairs_path),
        {"--seconds", "N", "how long to measure for (2)", .number = &seconds, .min = 0, .max = 600},
        {"--json", .about = "print one JSON object", .on = &as_json},
        {0},
    };
    cli_parse(invocation, arguments);
    PairArray pairs = {0};
    LoadedWorld *world =
        pairs_read(pairs_path, &pairs, error) ? world_load_with_progress(&source, WORLD_ALL, error) : NULL;
    if (world) {
        race(&world->level, &pairs, seconds, as_json);
        world_free(world);
    }
    ARRAY_FREE(&pairs);
    return world;
}

const Subcommand COMMAND_BENCH_PATHS = {
    .name = "bench paths",
    .summary = "time propagation beside a navmesh query",
    .about = "Times the whole propagation result beside a Detour path query for the same pairs, on one core.",
    .examples = "earshot bench paths keep.glb --pairs keep.pairs.tsv\n",
    .run = run,
};
