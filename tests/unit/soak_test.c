// Crowds of NPCs in the whole simulation.
#include "base/random.h"
#include "nav/query.h"
#include "os/worker_pool.h"
#include "sim/sim.h"
#include "support/scratch_files.h"
#include "support/test_world.h"
#include "support/testing.h"

#include <stdio.h>
#include <sys/wait.h>

enum {
    HILL_CORNERS = 19, // along each side, 2 m apart
    CROWD = 120,
};

typedef struct SoakOutcome {
    int status;
    char output[4096];
} SoakOutcome;

// The path goes through the environment, so that the shell never reads it.
static SoakOutcome soak(const char *world, const char *flags)
{
    setenv("SOAK_TOOL", TEST_TOOL, 1);
    setenv("SOAK_WORLD", world, 1);
    char command[256];
    snprintf(command, sizeof command, "\"$SOAK_TOOL\" soak \"$SOAK_WORLD\" %s 2>&1", flags);
    FILE *pipe = popen(command, "r");
    assert_non_null(pipe);
    SoakOutcome outcome = {0};
    assert_true(fread(outcome.output, 1, sizeof outcome.output - 1, pipe) > 0);
    int status = pclose(pipe);
    outcome.status = WIFEXITED(status) ? WEXITSTATUS(status) : -1;
    return outcome;
}

static void assert_no_faults(const char *world, const char *flags)
{
    SoakOutcome outcome = soak(world, flags);
    assert_contains(outcome.output, "off the floor 0, in a wall 0, stuck 0");
    assert_int_equal(outcome.status, 0);
}

TEST(nobody_comes_to_grief_among_stairs_and_doors)
{
    assert_no_faults("built-in", "--npcs 40 --minutes 10 --tick-hz 10");
    assert_no_faults("built-in", "--npcs 20 --minutes 2 --tick-hz 20 --sight");
}

// Partly too steep to walk on, several tiles wide, and where floats are coarse.
static const char *hills_far_from_the_origin(void)
{
    const char *path = scratch_path("hills.obj");
    FILE *file = fopen(path, "w");
    assert_non_null(file);
    Random random = random_stream(3, 0);
    for (int z = 0; z < HILL_CORNERS; z++) {
        for (int x = 0; x < HILL_CORNERS; x++) {
            float y = 2.5F * sinf(0.7F * (float)x) * cosf(0.55F * (float)z) + random_between(&random, 0, 0.4F);
            fprintf(file, "v %d %f %d\n", 9000 + 2 * x, y, 5000 + 2 * z);
        }
    }
    for (int corner = 1; corner < HILL_CORNERS * (HILL_CORNERS - 1); corner++) {
        if (corner % HILL_CORNERS != 0) {
            fprintf(file, "f %d %d %d\nf %d %d %d\n", corner, corner + HILL_CORNERS, corner + 1, corner + 1,
                    corner + HILL_CORNERS, corner + HILL_CORNERS + 1);
        }
    }
    fclose(file);
    return path;
}

TEST(nobody_comes_to_grief_on_rough_ground)
{
    const char *hills = hills_far_from_the_origin();
    assert_no_faults(hills, "--npcs 60 --minutes 5");
    assert_no_faults(hills, "--npcs 10 --minutes 2 --tick-hz 10 --sight");
}

TEST(the_soak_fails_where_guards_stay_put_and_says_so_where_there_is_no_floor)
{
    SoakOutcome rooted =
        soak(scratch_file("rooted.json", "{\"version\": 1, \"boxes\": [{\"min\": [0, 0, 0], \"max\": [9, 1, 9]}],"
                                         "\"archetypes\": {\"guard\": {\"moves\": \"never\"}}}"),
             "--npcs 1 --minutes 2");
    assert_contains(rooted.output, "soak-1 is stuck at");
    assert_int_equal(rooted.status, 1);
    SoakOutcome floorless = soak(scratch_file("void.json", "{\"version\": 1}"), "");
    assert_contains(floorless.output, "has nothing to walk on");
    assert_int_equal(floorless.status, 1);
}

static void replace_wanderer(Sim *sim, NavQuery *query, Random *random, ActorId *id)
{
    Error error;
    if (*id != NO_ACTOR) {
        assert_true(sim_apply(sim, &(Command){COMMAND_REMOVE, .remove = {*id}}, &error));
    }
    NavPoint point;
    assert_true(nav_random_point(query, random, &point));
    char name[ACTOR_NAME_SIZE];
    snprintf(name, sizeof name, "%u", random_below(random, UINT32_MAX));
    SpawnCommand spawn = {name, EARSHOT_KIND_NPC, NO_NAME, NO_NAME, NO_TEAM, point.at, vec3(1, 0, 0), false};
    assert_true(sim_apply(sim, &(Command){COMMAND_SPAWN, .spawn = spawn}, &error));
    *id = sim_newest_actor(sim);
    assert_true(sim_apply(sim, &(Command){COMMAND_POST, .post = {*id, point.at, .wander_m = 20}}, &error));
}

// NPCs come and go all the time, also while they wait for a path or belong to a search party.
static uint64_t digest_of_a_restless_crowd(const LoadedWorld *world, uint64_t seed, Workers *workers)
{
    Error error;
    Sim *sim =
        sim_create(world->def, &world->level, &(SimConfig){.tick_hz = 10, .seed = seed, .workers = workers}, &error);
    assert_non_null(sim);
    NavQuery *query = nav_query_create(&world->level);
    Random random = random_stream(4, 0);
    ActorId crowd[CROWD] = {0};
    for (uint32_t tick = 0; tick < 400; tick++) {
        for (uint32_t i = 0; i < (tick == 0 ? CROWD : 1); i++) {
            replace_wanderer(sim, query, &random, &crowd[tick == 0 ? i : random_below(&random, CROWD)]);
        }
        NavPoint point;
        if (tick % 150 == 20 && nav_random_point(query, &random, &point)) {
            Command crash = {COMMAND_IMPACT, .impact = {NO_ACTOR, point.at, EARSHOT_VERY_LOUD, 0}};
            assert_true(sim_apply(sim, &crash, &error));
        }
        sim_step(sim);
    }
    uint64_t digest = sim_digest(sim);
    nav_query_destroy(query);
    sim_destroy(sim);
    return digest;
}

TEST(a_crowd_walks_the_same_ways_on_any_number_of_threads)
{
    LoadedWorld *world = test_world(NULL, WORLD_ALL);
    Workers *workers = workers_create(3);
    uint64_t alone = digest_of_a_restless_crowd(world, 1, NULL);
    assert_true(alone == digest_of_a_restless_crowd(world, 1, workers));
    assert_true(alone != digest_of_a_restless_crowd(world, 2, NULL));
    workers_destroy(workers);
    world_free(world);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(nobody_comes_to_grief_among_stairs_and_doors),
        cmocka_unit_test(nobody_comes_to_grief_on_rough_ground),
        cmocka_unit_test(the_soak_fails_where_guards_stay_put_and_says_so_where_there_is_no_floor),
        cmocka_unit_test(a_crowd_walks_the_same_ways_on_any_number_of_threads),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
