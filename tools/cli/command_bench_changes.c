#include "cli.h"
#include "figures.h"

#include "base/random.h"
#include "content/world_arguments.h"
#include "library/rebaker.h"
#include "nav/query.h"
#include "os/clock.h"
#include "os/worker_pool.h"
#include "workload/dungeon.h"

enum {
    TICK_HZ = 30,
    PAIRS = 2000,
};

// Longer than a piece takes to come to rest.
#define LEAST_WAIT_S 0.2
#define SAME_PATH_SHARE 0.03F
#define SAME_LEVEL_DB 3.0F

typedef struct Options {
    WorldSource source;
    int side, threads, seed;
    bool as_json;
} Options;

typedef struct Bench {
    Sim *sim;
    Rebaker *rebaker;
    Arena *arena;
    Json *report;
    double started_s;
    double swapped_s[LANE_COUNT], routes_s;
    bool has_routes; // of the bake in hand
} Bench;

static void note_swap(void *user, const Command *command)
{
    Bench *bench = user;
    if (command->kind == COMMAND_BAKE && command->bake.ends) {
        double now_s = clock_steady_s() - bench->started_s;
        if (command->bake.lane == LANE_ACOUSTICS) {
            bench->routes_s = bench->has_routes ? bench->routes_s : now_s;
            bench->has_routes = command->bake.routes_only;
        }
        bench->swapped_s[command->bake.lane] = now_s;
    }
}

static bool is_baking(const Sim *sim)
{
    bool is_busy = false;
    for (BakeLane lane = 0; lane < LANE_COUNT; lane++) {
        is_busy |= sim_bake_job(sim, lane) || sim_wants_bake(sim, lane);
    }
    return is_busy;
}

// Applies the commands, and ticks in real time until their routes are in use.
static bool measure(Bench *bench, const char *name, const Command *commands, uint32_t count, Error *error)
{
    double cpu_s = clock_process_cpu_s();
    double lap_s = clock_thread_cpu_s();
    double longest_tick_s = 0;
    bench->started_s = clock_steady_s();
    bench->swapped_s[LANE_NAVMESH] = bench->swapped_s[LANE_ACOUSTICS] = bench->routes_s = 0;
    for (uint32_t i = 0; i < count; i++) {
        if (!sim_apply(bench->sim, &commands[i], error)) {
            return false;
        }
    }
    for (uint32_t tick = 1; tick <= LEAST_WAIT_S * TICK_HZ || is_baking(bench->sim); tick++) {
        rebaker_before_tick(bench->rebaker);
        sim_step(bench->sim);
        longest_tick_s = fmax(longest_tick_s, clock_thread_cpu_lap_s(&lap_s));
        clock_sleep_s(bench->started_s + (double)tick / TICK_HZ - clock_steady_s());
    }
    Json *figures = json_add_new(bench->arena, bench->report, name, JSON_OBJECT);
    json_add_figure(bench->arena, figures, "walking_s", bench->swapped_s[LANE_NAVMESH]);
    json_add_figure(bench->arena, figures, "sound_routes_s", bench->routes_s);
    json_add_figure(bench->arena, figures, "sound_s", bench->swapped_s[LANE_ACOUSTICS]);
    json_add_figure(bench->arena, figures, "cpu_s", clock_process_cpu_s() - cpu_s);
    json_add_figure(bench->arena, figures, "max_tick_ms", longest_tick_s * 1e3);
    return true;
}

static bool measure_box(Bench *bench, Error *error)
{
    NavQuery *nav = nav_query_create(sim_walking_level(bench->sim));
    NavPoint floor;
    bool has_floor = nav_random_point(nav, &(Random){sim_config(bench->sim)->seed}, &floor);
    nav_query_destroy(nav);
    if (!has_floor) {
        return FAIL(error, "the level has no floor to put a box on; check its scale and its up axis");
    }
    Box block = box_from_bounds(
        (Bounds){vec3_add(floor.at, vec3(-0.6F, 0, -0.6F)), vec3_add(floor.at, vec3(0.6F, 2.2F, 0.6F))});
    return measure(bench, "add_box", &(Command){COMMAND_BOX, .box = {1, block, 0}}, 1, error);
}

static bool agree(const Propagation *placed, const Propagation *whole)
{
    return (placed->path_m == whole->path_m || fabsf(placed->path_m / whole->path_m - 1) <= SAME_PATH_SHARE) &&
           fabsf(placed->loss_db.total[BAND_MID] - whole->loss_db.total[BAND_MID]) <= SAME_LEVEL_DB;
}

static bool compare_with_whole(Bench *bench, const Dungeon *dungeon, Error *error)
{
    double cpu_s = clock_process_cpu_s();
    LoadedWorld *world = world_load(&(WorldSource){.text = dungeon_whole_text(dungeon, bench->arena)},
                                    &(WorldOptions){WORLD_ALL, .no_cache = true}, error);
    Json *figures = json_add_new(bench->arena, bench->report, "baked_whole", JSON_OBJECT);
    json_add_figure(bench->arena, figures, "cpu_s", clock_process_cpu_s() - cpu_s);
    Sim *whole = world ? sim_create(world->def, &world->level, sim_config(bench->sim), error) : NULL;
    Random random = {sim_config(bench->sim)->seed};
    uint32_t agreeing = 0;
    for (uint32_t pair = 0; whole && pair < PAIRS; pair++) {
        Vec3 source = dungeon_point(dungeon, &random);
        Vec3 ear = dungeon_point(dungeon, &random);
        Audibility results[] = {sim_audibility(bench->sim, SOUND_GUNSHOT, source, ARCHETYPE_GUARD, ear),
                                sim_audibility(whole, SOUND_GUNSHOT, source, ARCHETYPE_GUARD, ear)};
        agreeing += agree(&results[0].propagation, &results[1].propagation);
    }
    json_add_figure(bench->arena, figures, "pairs_agreeing", (double)agreeing / PAIRS);
    sim_destroy(whole);
    world_free(world);
    return whole;
}

static bool measure_dungeon(Bench *bench, const Dungeon *dungeon, Error *error)
{
    uint32_t count = dungeon->side * dungeon->side;
    Command *rooms = ARENA_NEW(bench->arena, Command, count);
    for (uint32_t room = 0; room < count; room++) {
        rooms[room] = (Command){COMMAND_PLACE, .place = dungeon_room(dungeon, room)};
    }
    json_add_figure(bench->arena, bench->report, "rooms", count);
    Command other = rooms[dungeon->side / 2 * (dungeon->side + 1)];
    other.place.part = (other.place.part + 1) % DUNGEON_PARTS;
    return measure(bench, "place_all", rooms, count, error) && compare_with_whole(bench, dungeon, error) &&
           measure(bench, "replace_one", &other, 1, error);
}

static bool run(const Invocation *invocation, Error *error)
{
    Options options = {.side = 8, .threads = (int)workers_usual_count(), .seed = 1};
    const Argument arguments[] = {
        WORLD_ARGUMENTS(&options.source, false),
        {"--side", "N", "without a world, N by N rooms", .integer = &options.side, .min = 2, .max = 64},
        {"--threads", "N", "for the acoustics, as the server's; 0 for one per core", .integer = &options.threads,
         .min = 0, .max = WORKERS_MAX},
        {"--seed", "N", "the random seed", .integer = &options.seed, .min = 0, .max = INT32_MAX},
        {.name = "--json", .on = &options.as_json, .about = "print one JSON object"},
        {0},
    };
    cli_parse(invocation, arguments);
    Arena arena = {0};
    Dungeon dungeon = {(uint32_t)options.side, (uint64_t)options.seed};
    options.source.text = options.source.path ? NULL : dungeon_parts_text(&arena);
    LoadedWorld *world = world_load_with_progress(&options.source, WORLD_ALL, error);
    Bench bench = {.arena = &arena, .report = json_new(&arena, JSON_OBJECT)};
    bench.sim =
        world ? sim_create(world->def, &world->level, &(SimConfig){TICK_HZ, .seed = dungeon.seed}, error) : NULL;
    bool ran = bench.sim;
    if (ran) {
        bench.rebaker = rebaker_create(bench.sim, world, (uint32_t)options.threads, false, (LogSink){0});
        sim_watch_commands(bench.sim, note_swap, &bench);
        ran = (options.source.path || measure_dungeon(&bench, &dungeon, error)) && measure_box(&bench, error);
    }
    if (ran) {
        figures_print(bench.report, options.as_json);
    }
    rebaker_destroy(bench.rebaker);
    sim_destroy(bench.sim);
    world_free(world);
    arena_free(&arena);
    return ran;
}

const Subcommand COMMAND_BENCH_CHANGES = {
    .name = "bench changes",
    .summary = "time how soon routes follow a change of the level",
    .about = "Runs a match in real time, changes its level, and gives the seconds until NPCs and sound take the new "
             "routes and until the reflections have followed, the CPU time for that, and the longest tick meanwhile. "
             "With a world it adds a box. Without one "
             "it first places 64 rooms from 8 parts in an empty level, compares 2,000 pairs with the same level baked "
             "whole (paths within 3%, levels within 3 dB), and replaces one room.",
    .examples = "earshot bench changes\n"
                "earshot bench changes keep.json --json\n",
    .run = run,
};
