// A loaded match goes on exactly as the saved one would have. Its twin is saved and loaded again and again, between
// ticks and between commands, so whatever one load loses is never made good.
#include "network/seeds.h"
#include "os/worker_pool.h"
#include "saving/saves.h"
#include "saving/tree.h"
#include "saving/workload.h"
#include "scene/play.h"
#include "support/testing.h"

#include <ftw.h>

enum {
    WORKLOAD_TICKS = 300,
    BAKING_TICKS = 45,
    SCENE_LOADS = 2,
};

typedef struct Twins {
    const char *name;
    const LoadedWorld *world;
    Sim *original, *twin;
    SimConfig config; // of the twin
    Random random;
    uint32_t load_one_in;
} Twins;

static void require(const Twins *twins, bool holds, const char *what)
{
    if (!holds) {
        fail_msg("%s, tick %u: %s", twins->name, (unsigned)sim_tick(twins->original), what);
    }
}

// The saves say where the two differ. They also hold the little that a digest leaves out.
static void require_same_state(const Twins *twins)
{
    Bytes original = save_of(twins->original, twins->world);
    Bytes twin = save_of(twins->twin, twins->world);
    if (twin.count != original.count || memcmp(twin.items, original.items, twin.count) != 0) {
        fail_msg("%s, tick %u: they differ in %s", twins->name, (unsigned)sim_tick(twins->original),
                 tree_difference(original, twin));
    }
    require(twins, sim_digest(twins->twin) == sim_digest(twins->original), "the digest differs");
    ARRAY_FREE(&original);
    ARRAY_FREE(&twin);
}

static void reload(Twins *twins)
{
    Bytes save = save_of(twins->twin ? twins->twin : twins->original, twins->world);
    sim_destroy(twins->twin);
    twins->twin = load(save, twins->world, &twins->config);
    ARRAY_FREE(&save);
    require_same_state(twins);
}

static void pass_on(void *user, const Command *command)
{
    Twins *twins = user;
    Error error;
    require(twins, sim_apply(twins->twin, command, &error), error.message);
    if (command->kind != COMMAND_POSE && random_below(&twins->random, twins->load_one_in / 2) == 0) {
        reload(twins);
    }
}

static void begin(Twins *twins, Sim *original, uint64_t seed, Workers *workers)
{
    twins->original = original;
    twins->config =
        (SimConfig){sim_config(original)->tick_hz, ~seed, sim_config(original)->max_actors, .workers = workers};
    twins->random = random_stream(seed, 1);
    reload(twins);
    sim_watch_commands(original, pass_on, twins);
}

static void follow_step(Twins *twins)
{
    sim_step(twins->twin);
    if (digest_of_events(twins->twin) != digest_of_events(twins->original)) {
        require_same_state(twins);
        require(twins, false, "the events differ");
    }
    if (random_below(&twins->random, twins->load_one_in) == 0) {
        reload(twins);
    }
}

static void play_workload(Workload *workload, const LoadedWorld *world, uint64_t seed, uint32_t ticks, Workers *workers)
{
    unfinished_seed = seed;
    // With little room, slots are used again at once.
    SimConfig config = {seed % 3 == 0 ? 10 : 30, seed, .max_actors = seed % 2 ? 40 : 400};
    Sim *sim = sim_create(world->def, &world->level, &config, &(Error){0});
    Twins twins = {workload->bakes ? "the workload that bakes" : "the workload", world, .load_one_in = 80};
    begin(&twins, sim, seed, workers);
    workload->random = random_stream(seed, 0);
    for (uint32_t tick = 0; tick < ticks; tick++) {
        workload_run(workload, sim, 1);
        follow_step(&twins);
    }
    require_same_state(&twins);
    sim_destroy(twins.twin);
    sim_destroy(sim);
    unfinished_seed = 0;
}

TEST(a_busy_match_goes_on_alike_from_any_moment_on_any_number_of_threads)
{
    LoadedWorld *world = test_world(WORKLOAD_WORLD, WORLD_ALL);
    Workers *workers = workers_create(2);
    Workload workload = {0};
    for (uint64_t seed = 1; seed <= seeds_asked_for(3); seed++) {
        workload.bakes = seed % 4 == 3;
        play_workload(&workload, world, seed, workload.bakes ? BAKING_TICKS : WORKLOAD_TICKS,
                      seed % 4 == 2 ? workers : NULL);
    }
    for (CommandKind kind = 0; kind < COMMAND_KIND_COUNT; kind++) {
        if (workload.accepted[kind] == 0) {
            fail_msg("the workload never gets a \"%s\" through, so what that changes may not be saved",
                     COMMAND_VERBS[kind]);
        }
    }
    workers_destroy(workers);
    world_free(world);
}

static uint32_t scenes_played;

static int play_scene(const char *path, const struct stat *status, int type)
{
    (void)status;
    if (type != FTW_F || !strstr(path, ".json") || strstr(path, "/worlds/")) {
        return 0;
    }
    Error error;
    Scene *scene = scene_load(path, NULL, &error);
    assert_non_null(scene);
    for (uint64_t seed = 1; seed <= seeds_asked_for(1); seed++) {
        ScenePlay *play = scene_play_start(scene, NULL, &error);
        uint32_t ticks = (uint32_t)(scene->file.seconds * (float)scene->file.tick_hz);
        Twins twins = {path, scene->world, .load_one_in = max_u32(ticks / SCENE_LOADS, 2)};
        begin(&twins, scene_play_sim(play), unfinished_seed = seed, NULL);
        while (!scene_play_is_over(play)) {
            require(&twins, scene_play_step(play, &error), error.message);
            follow_step(&twins);
        }
        require_same_state(&twins);
        sim_destroy(twins.twin);
        scene_play_free(play);
    }
    unfinished_seed = 0;
    scene_free(scene);
    scenes_played++;
    return 0;
}

TEST(so_does_every_scene)
{
    assert_int_equal(ftw(TESTS_FOLDER "/scenes", play_scene, 4), 0);
    assert_true(scenes_played > 100);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test_teardown(a_busy_match_goes_on_alike_from_any_moment_on_any_number_of_threads,
                                  name_the_failed_seed),
        cmocka_unit_test_teardown(so_does_every_scene, name_the_failed_seed),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
