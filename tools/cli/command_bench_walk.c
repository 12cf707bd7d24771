#include "cli.h"
#include "timings.h"

#include "content/world_arguments.h"
#include "motion/motion.h"
#include "nav/query.h"
#include "os/clock.h"

#include <stdio.h>

#define TICK_S (1.0F / 30)
#define WANDER_M 30.0F

enum {
    WARM_UP_TICKS = 90, // everybody wants a path in the first tick
};

// An open square with pillars, so that about half the walks need a path search.
enum {
    SQUARE_HALF_M = 160,
    PILLAR_EVERY_M = 10,
};

typedef struct Options {
    WorldSource source;
    int npcs, ticks;
    bool by_sight, as_json;
} Options;

typedef struct Bench {
    Obstacles *obstacles;
    Motion *motion;
    Mind *minds;
    uint32_t npc_count;
    uint64_t steps_walked;
} Bench;

static char *square_with_pillars(void)
{
    TextBuffer text = {0};
    text_buffer_append(&text, "{\"version\": 1, \"boxes\": [{\"min\": [%d, -1, %d], \"max\": [%d, 0, %d]}",
                       -SQUARE_HALF_M, -SQUARE_HALF_M, SQUARE_HALF_M, SQUARE_HALF_M);
    for (int x = PILLAR_EVERY_M - SQUARE_HALF_M; x < SQUARE_HALF_M; x += PILLAR_EVERY_M) {
        for (int z = PILLAR_EVERY_M - SQUARE_HALF_M; z < SQUARE_HALF_M; z += PILLAR_EVERY_M) {
            text_buffer_append(&text, ", {\"min\": [%d, 0, %d], \"max\": [%d, 3, %d]}", x, z, x + 2, z + 2);
        }
    }
    text_buffer_append(&text, "]}");
    return text.items;
}

static bool scatter(Bench *bench, const LoadedWorld *world, const Options *options, Error *error)
{
    const Traits *guard = &world->def->archetypes.items[ARCHETYPE_GUARD].traits;
    NavQuery *query = nav_query_create(&world->level);
    Random random = random_stream(1, 0);
    NavPoint point;
    for (; bench->npc_count < (uint32_t)options->npcs && nav_random_point(query, &random, &point); bench->npc_count++) {
        uint32_t npc = bench->npc_count;
        Moves moves = options->by_sight ? MOVES_SIGHT : MOVES_NAVMESH;
        const NpcProfile profile = {&guard->motion, &guard->mind, &bench->minds[npc], moves, 0, true};
        Pose pose = {point.at, vec3(0, 0, 1)};
        motion_add(bench->motion, npc, &profile, pose, random_u64(&random));
        motion_set_routine(bench->motion, npc, &(Routine){.wander_m = WANDER_M}, motion_pose(bench->motion, npc));
    }
    nav_query_destroy(query);
    return bench->npc_count > 0 || FAIL(error, "%s has nothing to walk on", world->name);
}

static void tick(Bench *bench, int number)
{
    motion_begin_tick(bench->motion, number * (double)TICK_S);
    for (uint32_t npc = 0; npc < bench->npc_count; npc++) {
        motion_prefetch(bench->motion, (npc + 3) % bench->npc_count, (npc + 6) % bench->npc_count);
        Vec3 before = motion_pose(bench->motion, npc).at;
        MotionUpdate update;
        motion_step(bench->motion, npc, 0, &update);
        bench->steps_walked += vec3_distance_squared(before, update.pose.at) > 0;
    }
    DoorRequests requests = motion_end_tick(bench->motion);
    for (const DoorRequest *request = requests.items; request < END_OF(requests); request++) {
        motion_set_door(bench->motion, request->door, request->opens, false);
    }
}

static void measure(Bench *bench, const Options *options)
{
    for (int number = 0; number < WARM_UP_TICKS; number++) {
        tick(bench, number);
    }
    bench->steps_walked = 0;
    uint64_t searches_before = motion_counts(bench->motion).path_searches;
    double *tick_ms = NEW_ARRAY(double, options->ticks);
    for (int number = 0; number < options->ticks; number++) {
        double started_s = clock_thread_cpu_s();
        tick(bench, WARM_UP_TICKS + number);
        tick_ms[number] = (clock_thread_cpu_s() - started_s) * 1e3;
    }
    printf(options->as_json ? "{\"npcs\": %u, \"walking_pct\": %.1f, \"searches_per_tick\": %.1f, "
                              "\"tick_ms\": {\"p50\": %.3f, \"p99\": %.3f}}\n"
                            : "%u NPCs, %.1f%% of them walking, %.1f path searches a tick\n"
                              "CPU time a tick: p50 %.3f ms, p99 %.3f ms\n",
           bench->npc_count, 100.0 * (double)bench->steps_walked / bench->npc_count / options->ticks,
           (double)(motion_counts(bench->motion).path_searches - searches_before) / options->ticks,
           timings_percentile(tick_ms, options->ticks, 50), timings_percentile(tick_ms, options->ticks, 99));
    free(tick_ms);
}

static bool run_on(const LoadedWorld *world, const Options *options, Error *error)
{
    Bench bench = {.obstacles = obstacles_create(&world->level), .minds = NEW_ARRAY(Mind, options->npcs)};
    bench.motion = motion_create(&(MotionDef){&world->level, bench.obstacles, &world->def->navigation, TICK_S,
                                              options->npcs, .worker_count = 1});
    bool scattered = scatter(&bench, world, options, error);
    if (scattered) {
        measure(&bench, options);
    }
    motion_destroy(bench.motion);
    obstacles_destroy(bench.obstacles);
    free(bench.minds);
    return scattered;
}

static bool run(const Invocation *invocation, Error *error)
{
    Options options = {.npcs = 10000, .ticks = 900};
    const Argument arguments[] = {
        WORLD_ARGUMENTS(&options.source, false),
        {"--npcs", "N", "the number of NPCs", .integer = &options.npcs, .min = 1, .max = 100000},
        {"--ticks", "N", "ticks to measure, at 30 Hz", .integer = &options.ticks, .min = 1, .max = 100000},
        {.name = "--sight", .on = &options.by_sight, .about = "move by sight, not on the navmesh"},
        {.name = "--json", .on = &options.as_json, .about = "print one JSON object"},
        {0},
    };
    cli_parse(invocation, arguments);
    char *square = options.source.path ? NULL : square_with_pillars();
    options.source.text = square;
    LoadedWorld *world = world_load_with_progress(&options.source, WORLD_NAVMESH, error);
    bool passed = world && run_on(world, &options, error);
    world_free(world);
    free(square);
    return passed;
}

const Subcommand COMMAND_BENCH_WALK = {
    .name = "bench walk",
    .summary = "time a crowd of walking NPCs",
    .about = "Times behaviour, path searches, avoidance and movement on one thread, for NPCs that wander without "
             "a pause. Senses are left out. Without a world they walk a square of pillars, 320 m across.",
    .examples = "earshot bench walk\nearshot bench walk keep.json --npcs 500 --sight\n",
    .run = run,
};
