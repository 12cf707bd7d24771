// A level that is baked again as the game adds, moves and removes boxes and parts.
#include "base/random.h"
#include "os/cancellable.h"
#include "sim/level_bakes.h"
#include "support/changing_level.h"
#include "support/scratch_files.h"
#include "support/testing.h"

#include <string.h>

// clang-format off
#define PARTS ", \"parts\": " JSON({ \
    "gate": {"boxes": [{"min": [-0.1, 2, -0.5], "max": [0.1, 2.5, 0.5]}], \
             "doors": [{"name": "leaf", "min": [-0.03, 0, -0.5], "max": [0.03, 2, 0.5], "material": "wood"}]}, \
    "screen": {"boxes": [{"min": [-0.05, 0, -1], "max": [0.05, 2, 1], "material": "wood"}]}})
// clang-format on

static const Bounds NEAR_DOORWAY = {{-0.5F, 0, -0.75F}, {0.5F, 2.5F, 0.75F}};
static const Bounds FAR_DOORWAY = {{-0.5F, 0, 1.75F}, {0.5F, 2.5F, 3.25F}};

TEST(a_box_blocks_the_straight_line_at_once_and_soon_is_as_if_it_had_been_baked)
{
    SimFixture whole = fixture_open(TWO_ROOMS(NEAR_BLOCK, ""), NULL);
    SimFixture game = fixture_open(TWO_ROOMS("", ""), NULL);
    float open_db = game_loss_db(&game, WEST, EAST);
    game_set_box(&game, 1, NEAR_DOORWAY, vec3(0, 0, 0));
    assert_near(sim_clear_view(game.sim, WEST, EAST), 0, 0);
    assert_true(game_loss_db(&game, WEST, EAST) > open_db + 1);
    assert_near(game_loss_db(&game, WEST, EAST), game_loss_db(&whole, WEST, EAST), 2.5);

    game_step(&game, 0.4);
    assert_true(game_hear(&game, WEST, EAST).last_corner.z > 1.9F);
    assert_near(game_hear(&game, WEST, EAST).path_m, game_hear(&whole, WEST, EAST).path_m, 0.02);
    assert_near(game_loss_db(&game, WEST, EAST), game_loss_db(&whole, WEST, EAST), 1);

    game_set_box(&game, 2, FAR_DOORWAY, vec3(0, 0, 0));
    game_step(&game, 0.4);
    assert_true(isinf(game_hear(&game, WEST, EAST).path_m));
    assert_true(game_loss_db(&game, WEST, EAST) > open_db + 40);

    game_remove_box(&game, 1);
    game_remove_box(&game, 2);
    assert_near(sim_clear_view(game.sim, WEST, EAST), 1, 0);
    assert_near(game_hear(&game, WEST, EAST).path_m, 6, 0.001);
    assert_near(game_hear(&game, WEST, EAST).loss_db.transmission[BAND_MID], 0, 0);
    game_step(&game, 0.2);
    assert_ptr_equal(sim_level(game.sim)->acoustic_graph, game.world->level.acoustic_graph);
    assert_near(game_loss_db(&game, WEST, EAST), open_db, 0);
    fixture_close(&game);
    fixture_close(&whole);
}

// clang-format off
#define PLUGS ", \"parts\": " JSON({ \
    "plug": {"boxes": [{"min": [-0.5, 0, -0.75], "max": [0.5, 2.5, 0.75]}]}, \
    "long": {"boxes": [{"min": [-1.5, 0, -0.75], "max": [1.5, 2.5, 0.75]}]}})
// clang-format on

TEST(a_part_that_plugs_a_doorway_is_as_good_as_a_box_before_it_is_baked)
{
    SimFixture game = fixture_open(TWO_ROOMS(", {\"min\": [-0.1, 0, 1.9], \"max\": [0.1, 2.5, 3.1]}", PLUGS), NULL);
    float open_db = game_loss_db(&game, WEST, EAST);
    game_set_box(&game, 1, NEAR_DOORWAY, vec3(0, 0, 0));
    float boxed_db = game_loss_db(&game, WEST, EAST);
    assert_true(boxed_db > open_db + 30);
    game_set_box(&game, 1, NEAR_DOORWAY, vec3(0, 0, 0.6F)); // which leaves a gap
    assert_between(game_loss_db(&game, WEST, EAST), open_db, open_db + 15);
    game_remove_box(&game, 1);
    game_place(&game, 1, "plug", vec3(0, 0, 0), 0);
    assert_between(game_loss_db(&game, WEST, EAST), boxed_db - 1, boxed_db + 5);
    game_place(&game, 2, "long", vec3(0, 0, 0), 0);
    fixture_apply(&game, (Command){COMMAND_UNPLACE, .unplace.id = 1});
    assert_true(game_loss_db(&game, WEST, EAST) > boxed_db - 1);
    fixture_close(&game);
}

static void count_swap(void *swaps, const Command *command)
{
    *(uint32_t *)swaps += command->kind == COMMAND_BAKE && command->bake.lane == LANE_ACOUSTICS && command->bake.ends;
}

TEST(what_shivers_or_keeps_moving_is_not_baked_over_and_over)
{
    SimFixture game = fixture_open(TWO_ROOMS("", ""), NULL);
    uint32_t swaps = 0;
    sim_watch_commands(game.sim, count_swap, &swaps);
    Random random = {1};
    const Bounds crate = {{-3, 0, -1.5F}, {-2.5F, 0.5F, -1}};
    for (int tick = 0; tick < 300; tick++) {
        game_set_box(&game, 1, NEAR_DOORWAY, vec3(random_between(&random, -0.01F, 0.01F), 0, 0));
        game_set_box(&game, 2, crate, vec3(0, 0, (float)tick / 100));
        game_step(&game, 1.0 / 30);
    }
    assert_int_equal(swaps, 1);
    assert_true(game_hear(&game, WEST, EAST).last_corner.z > 1.9F);

    game_remove_box(&game, 2);
    game_set_box(&game, 1, NEAR_DOORWAY, vec3(0, 0, 0));
    game_step(&game, 2.5);
    assert_int_equal(swaps, 2); // where it has ended up
    for (int pause = 0; pause < 20; pause++) {
        game_set_box(&game, 2, crate, vec3(0, 0, 0.2F * (float)(pause % 2)));
        game_step(&game, 0.5);
    }
    assert_in_range(swaps, 3, 2 + 6);
    fixture_close(&game);
}

TEST(a_level_that_comes_back_is_not_baked_again)
{
    SimFixture game = fixture_open(TWO_ROOMS("", ""), NULL);
    const struct AcousticGraph *first = NULL;
    for (int round = 0; round < 3; round++) {
        game_set_box(&game, round, NEAR_DOORWAY, vec3(0, 0, 0));
        game_step(&game, 0.5);
        first = first ? first : sim_level(game.sim)->acoustic_graph;
        assert_ptr_equal(sim_level(game.sim)->acoustic_graph, first);
        game_remove_box(&game, round);
        game_step(&game, 0.5);
        assert_ptr_not_equal(sim_level(game.sim)->acoustic_graph, first);
    }
    fixture_close(&game);
}

// Gives what is heard with only the routes swapped in, and then with the reflections too.
static void bake_routes_first(SimFixture *game, Vec3 source, Vec3 ear, Propagation heard[2])
{
    fixture_run(game, 0.2);
    sim_begin_bake(game->sim, LANE_ACOUSTICS);
    sim_end_routes(game->sim);
    heard[0] = game_hear(game, source, ear);
    assert_true(sim_end_bake(game->sim, LANE_ACOUSTICS, &(Error){0}));
    heard[1] = game_hear(game, source, ear);
    assert_near(fminf(heard[0].path_m, 1000), fminf(heard[1].path_m, 1000), 0.01);
}

TEST(routes_can_come_before_the_reflections_and_what_is_sealed_stays_sealed_meanwhile)
{
    SimFixture game = fixture_open(TWO_ROOMS("", PARTS), NULL);
    Vec3 corner = vec3(-3, 1.5F, -1.5F); // from which most comes by reflection
    float open_db = game_loss_db(&game, corner, EAST);
    float same_room_db = game_loss_db(&game, corner, vec3(-1, 1.5F, 3));
    Propagation heard[2];
    game_set_box(&game, 1, NEAR_DOORWAY, vec3(0, 0, 0));
    bake_routes_first(&game, corner, EAST, heard);
    assert_true(heard[0].last_corner.z > 1.9F && heard[0].loss_db.reflections[BAND_MID] < -10);
    assert_near(heard[0].loss_db.total[BAND_MID], heard[1].loss_db.total[BAND_MID], 3);

    game_set_box(&game, 2, FAR_DOORWAY, vec3(0, 0, 0));
    fixture_run(&game, 0.2);
    sim_begin_bake(game.sim, LANE_ACOUSTICS);
    sim_end_routes(game.sim);
    Random random = {1};
    for (int pair = 0; pair < 100; pair++) {
        Vec3 west = vec3(random_between(&random, -3.9F, -0.6F), 1.5F, random_between(&random, -1.9F, 3.4F));
        Vec3 east = vec3(random_between(&random, 0.6F, 3.9F), 1.5F, random_between(&random, -1.9F, 3.4F));
        assert_true(game_loss_db(&game, west, east) > open_db + 30);
    }
    assert_near(game_loss_db(&game, corner, vec3(-1, 1.5F, 3)), same_room_db, 1.5);
    assert_true(sim_end_bake(game.sim, LANE_ACOUSTICS, &(Error){0}));

    // A way that opens is taken at once, and is too quiet until its reflections come.
    game_remove_box(&game, 2);
    game_place(&game, 1, "gate", vec3(0, 0, 2.5F), 0);
    obstacles_set_door((Obstacles *)sim_obstacles(game.sim), 0, 1);
    bake_routes_first(&game, corner, EAST, heard);
    assert_true(heard[0].path_m < 10 && heard[0].loss_db.total[BAND_MID] > heard[1].loss_db.total[BAND_MID]);

    // What a door passes is kept while another is numbered before it, and sealed with it.
    game_place(&game, 2, "gate", vec3(-2, 0, 2), 90);
    bake_routes_first(&game, corner, EAST, heard);
    assert_near(heard[0].loss_db.total[BAND_MID], heard[1].loss_db.total[BAND_MID], 2);
    game_set_box(&game, 2, (Bounds){{0.1F, 0, 1.5F}, {0.9F, 2.5F, 3.5F}}, vec3(0, 0, 0));
    bake_routes_first(&game, corner, EAST, heard);
    assert_true(heard[0].loss_db.total[BAND_MID] > open_db + 30);
    fixture_close(&game);
}

static void run_job(void *job, Workers *workers)
{
    level_job_run(job, (BakeContext){.workers = workers});
}

static void abandon_job(void *job)
{
    level_job_abandon(job);
}

TEST(routes_that_are_in_use_outlast_reflections_that_are_given_up)
{
    SimFixture game = fixture_open(TWO_ROOMS("", ""), NULL);
    game_set_box(&game, 1, NEAR_DOORWAY, vec3(0, 0, 0));
    fixture_run(&game, 0.2);
    LevelJob *job = sim_begin_bake(game.sim, LANE_ACOUSTICS);
    sim_end_routes(game.sim);
    float interim_db = game_loss_db(&game, WEST, EAST);
    atomic_bool is_cancelled = true;
    assert_false(cancellable_run(&(CancellableWork){run_job, abandon_job, job}, NULL, &is_cancelled));
    assert_near(game_loss_db(&game, WEST, EAST), interim_db, 0);
    fixture_close(&game);
}

TEST(a_box_round_a_point_muffles_it_alike_before_and_after_it_is_baked)
{
    SimFixture game = fixture_open(TWO_ROOMS("", ""), NULL);
    Vec3 source = vec3(-3, 0.6F, -1);
    Vec3 ear = vec3(3, 1.5F, -1.5F); // round two corners
    float open_db = game_loss_db(&game, source, ear);
    Box box = box_from_bounds((Bounds){{-3.5F, 0, -1.5F}, {-2.5F, 1, -0.5F}});
    fixture_apply(&game, (Command){COMMAND_BOX, .box = {1, box, game_name(&game, "materials", "wood")}});
    float unbaked_db = game_loss_db(&game, source, ear);
    assert_between(unbaked_db, open_db + 20, open_db + 50);
    game_step(&game, 0.5);
    assert_near(game_loss_db(&game, source, ear), unbaked_db, 2);
    assert_near(game_loss_db(&game, ear, source), unbaked_db, 2);
    assert_near(game_loss_db(&game, source, vec3_raised(source, 0.2F)), 0, 0.1);
    fixture_close(&game);
}

TEST(boxes_too_large_or_too_far_to_bake_still_block)
{
    SimFixture game = fixture_open(TWO_ROOMS("", ""), NULL);
    game_set_box(&game, 1, (Bounds){{-2000, -3000, -2000}, {2000, -8, 2000}}, vec3(0, 0, 0));
    game_set_box(&game, 2, NEAR_DOORWAY, vec3(9000, 0, 0));
    game_set_box(&game, 3, NEAR_DOORWAY, vec3(0, 0, 0));
    game_step(&game, 0.5);
    assert_int_equal(sim_level(game.sim)->def->pieces.count, 1);
    assert_true(game_hear(&game, WEST, EAST).last_corner.z > 1.9F);
    assert_near(sim_clear_view(game.sim, vec3(8997, 1, 0), vec3(9003, 1, 0)), 0, 0);
    assert_true(game_hear(&game, vec3(8997, 1, 0), vec3(9003, 1, 0)).loss_db.diffraction[BAND_MID] > 5);
    fixture_close(&game);
}

TEST(a_large_floor_is_walked_on_and_parts_beyond_the_limits_are_refused)
{
    SimFixture game = game_open_walkable(
        JSON({
        "boxes": [{"min": [-2, -1, -2], "max": [2, 0, 2]}], "npcs": [{"name": "guard", "at": [0, 0, 0]}],
        "parts": {"cliff": {"boxes": [{"min": [-1500, 0, 0], "max": [1500, 300, 1]}]}}}));
    const Actor *guard = sim_next_actor(game.sim, NULL);
    game_set_box(&game, 1, (Bounds){{-180, -1, -180}, {180, 0, 180}}, vec3(0, 0, 0));
    game_step(&game, 0.5);
    fixture_apply(&game, (Command){COMMAND_POST, .post = {guard->id, .at = vec3(6, 0, 0)}});
    game_step(&game, 6);
    assert_near(guard->at.x, 6, 0.3);

    Error error;
    Command cliff = {COMMAND_PLACE, .place = {.id = 1, .part = 0}};
    while (sim_apply(game.sim, &cliff, &error) && cliff.place.id < 100) {
        cliff.place.at.z = (float)(10 * cliff.place.id++);
    }
    assert_int_equal(cliff.place.id, 1 + (int)(LEVEL_MAX_WALL_KM2 / 1.8));
    assert_non_null(strstr(error.message, "of them walls"));
    fixture_apply(&game, (Command){COMMAND_UNPLACE, .unplace = {.id = 1}});
    fixture_apply(&game, cliff);
    fixture_close(&game);
}

// ---- Any order ----

typedef struct Thing {
    const char *part; // or null for a box
    Vec3 at;
    float yaw_deg;
} Thing;

enum {
    THING_COUNT = 5,
    KEPT_COUNT = 3, // the others are removed again
};

static void put_thing(SimFixture *game, int32_t id, const Thing *thing, Vec3 shift)
{
    if (thing->part) {
        game_place(game, id, thing->part, vec3_add(thing->at, shift), thing->yaw_deg);
    } else {
        game_set_box(game, id, (Bounds){{-0.4F, 0, -0.4F}, {0.4F, 1.8F, 0.4F}}, vec3_add(thing->at, shift));
    }
}

// Each thing is put down somewhere, and later moved to its place or removed. Ids and pauses are left to chance.
static void build_in_any_order(SimFixture *game, const Thing *things, Random *random)
{
    int stages[THING_COUNT] = {0};
    int32_t first_id = 1 + (int32_t)random_below(random, 100);
    int32_t stride = 1 + (int32_t)random_below(random, THING_COUNT - 1);
    for (int done = 0; done < 2 * THING_COUNT;) {
        uint32_t i = random_below(random, THING_COUNT);
        int32_t id = first_id + (int32_t)i * stride % THING_COUNT;
        if (stages[i] == 2) {
            continue;
        }
        if (stages[i] == 0) {
            put_thing(game, id, &things[i], vec3(random_below(random, 2) ? 0.01F : 0.7F, 0, 0));
        } else if (i < KEPT_COUNT) {
            put_thing(game, id, &things[i], vec3(0, 0, 0));
        } else if (things[i].part) {
            fixture_apply(game, (Command){COMMAND_UNPLACE, .unplace = {.id = id}});
        } else {
            game_remove_box(game, id);
        }
        stages[i]++;
        done++;
        game_step(game, random_below(random, 5) == 0 ? 0.3 : 0);
    }
    game_step(game, 2.5);
    // Whichever number it got.
    for (uint32_t door = 0; door < obstacles_door_count(sim_obstacles(game->sim)); door++) {
        const DoorDef *def = obstacles_door(sim_obstacles(game->sim), door);
        if (def && def->box.centre.z > 1) {
            obstacles_set_door((Obstacles *)sim_obstacles(game->sim), door, 0.3F);
        }
    }
}

static Vec3 point_in_rooms(Random *random)
{
    return vec3(random_between(random, -3.9F, 3.9F), random_between(random, 0.2F, 2.3F),
                random_between(random, -1.9F, 3.4F));
}

TEST(any_order_of_placing_and_removing_that_ends_in_the_same_level_gives_the_same_acoustics)
{
    const char *asked = getenv("EARSHOT_SEEDS");
    SimFixture one = fixture_open(TWO_ROOMS("", PARTS), NULL);
    SimFixture other = fixture_open(TWO_ROOMS("", PARTS), NULL);
    for (long seed = 0; seed < (asked ? strtol(asked, NULL, 10) : 2); seed++) {
        Random random = random_stream((uint64_t)seed, 0);
        Thing things[THING_COUNT] = {{"gate", .at = {0, 0, 0}}, {"gate", {0, 0, 2.5F}, .yaw_deg = 180}};
        for (Thing *thing = things + 2; thing < things + THING_COUNT; thing++) {
            static const char *const KINDS[] = {"screen", "gate", NULL};
            *thing = (Thing){KINDS[random_below(&random, 3)], vec3_flat(point_in_rooms(&random)),
                             random_between(&random, 0, 360)};
        }
        fixture_restart(&one, NULL);
        fixture_restart(&other, NULL);
        build_in_any_order(&one, things, &random);
        build_in_any_order(&other, things, &random);
        assert_int_equal(sim_level(one.sim)->def->pieces.count, KEPT_COUNT);
        for (int pair = 0; pair < 200; pair++) {
            Vec3 source = point_in_rooms(&random);
            Vec3 ear = point_in_rooms(&random);
            Propagation results[] = {game_hear(&one, source, ear), game_hear(&other, source, ear)};
            assert_memory_equal(&results[0], &results[1], sizeof *results);
        }
    }
    fixture_close(&one);
    fixture_close(&other);
}

TEST(an_npc_whose_floor_is_removed_carries_on_from_the_ground)
{
    SimFixture game = game_open_walkable(
        JSON({
        "boxes": [{"min": [-6, -1, -3], "max": [9, 0, 3]}],
        "parts": {"stage": {"boxes": [{"min": [-2, 0, -2], "max": [2, 3, 2]}]}},
        "placed": [{"name": "stage", "part": "stage", "at": [0, 0, 0]}], "npcs": [{"name": "guard", "at": [0, 3, 0]}]}));
    const Actor *guard = sim_next_actor(game.sim, NULL);
    fixture_apply(&game, (Command){COMMAND_UNPLACE, .unplace = {.id = FIRST_WORLD_PLACEMENT}});
    game_step(&game, 2);
    fixture_apply(&game, (Command){COMMAND_POST, .post = {guard->id, .at = vec3(6, 0, 0)}});
    game_step(&game, 8);
    assert_near(vec3_distance(guard->at, vec3(6, 0, 0)), 0, 0.3);
    fixture_close(&game);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_box_blocks_the_straight_line_at_once_and_soon_is_as_if_it_had_been_baked),
        cmocka_unit_test(a_part_that_plugs_a_doorway_is_as_good_as_a_box_before_it_is_baked),
        cmocka_unit_test(what_shivers_or_keeps_moving_is_not_baked_over_and_over),
        cmocka_unit_test(a_level_that_comes_back_is_not_baked_again),
        cmocka_unit_test(routes_can_come_before_the_reflections_and_what_is_sealed_stays_sealed_meanwhile),
        cmocka_unit_test(routes_that_are_in_use_outlast_reflections_that_are_given_up),
        cmocka_unit_test(a_box_round_a_point_muffles_it_alike_before_and_after_it_is_baked),
        cmocka_unit_test(boxes_too_large_or_too_far_to_bake_still_block),
        cmocka_unit_test(a_large_floor_is_walked_on_and_parts_beyond_the_limits_are_refused),
        cmocka_unit_test(any_order_of_placing_and_removing_that_ends_in_the_same_level_gives_the_same_acoustics),
        cmocka_unit_test(an_npc_whose_floor_is_removed_carries_on_from_the_ground),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
