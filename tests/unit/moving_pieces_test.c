// Boxes and parts that move: what those aboard hear, and how they are carried.
#include "base/random.h"
#include "library/rebaker.h"
#include "support/changing_level.h"
#include "support/scratch_files.h"
#include "support/testing.h"

#include <glob.h>
#include <sys/stat.h>

// clang-format off
#define VAN_AND(more_json) "{\"parts\": " JSON({"van": { \
    "boxes": [{"min": [-2, 0.3, -1], "max": [2, 0.4, 1], "material": "metal"}, \
              {"min": [-2, 2.4, -1], "max": [2, 2.5, 1], "material": "metal"}, \
              {"min": [-2, 0.4, -1], "max": [2, 2.4, -0.9], "material": "metal"}, \
              {"min": [-2, 0.4, 0.9], "max": [2, 2.4, 1], "material": "metal"}, \
              {"min": [1.9, 0.4, -0.9], "max": [2, 2.4, 0.9], "material": "metal"}], \
    "doors": [{"name": "back", "min": [-2, 0.4, -0.9], "max": [-1.95, 2.4, 0.9], "material": "metal"}]}}) ", " more_json "}"
// clang-format on

static void drive(SimFixture *game, Vec3 *at, float *yaw_deg, int ticks, float turn_deg)
{
    for (int tick = 0; tick < ticks; tick++) {
        *yaw_deg += turn_deg;
        *at = vec3_add(*at, vec3_turned_about_y(vec3(0.2F, 0, 0), radians_from_degrees(*yaw_deg)));
        game_place(game, 1, "van", *at, *yaw_deg);
        game_step(game, 1.0 / 30);
    }
}

TEST(those_in_a_van_hear_each_other_and_are_muffled_from_outside_unless_its_door_is_open)
{
    SimFixture game = fixture_open(VAN_AND(
        JSON("boxes": [{"min": [-9, -1, -6], "max": [15, 0, 6]},
                                                          {"min": [5.9, 0, -6], "max": [6.1, 4, 6]}])), NULL);
    Vec3 at = vec3(0, 0, 0);
    float yaw_deg = 0;
    game_place(&game, 1, "van", at, 0);
    game_step(&game, 0.5);
    const Vec3 seat = vec3(-1, 1.5F, 0);
    const Vec3 behind = vec3(-6, 1.5F, 0.5F);
    const Vec3 beside = vec3(-1, 1.5F, 5);
    float parked_db = game_loss_db(&game, seat, behind);

    drive(&game, &at, &yaw_deg, 15, 0);
    assert_near(game_loss_db(&game, vec3_add(at, seat), vec3_add(at, behind)), parked_db, 6);
    float shut_db[] = {game_loss_db(&game, vec3_add(at, seat), vec3_add(at, behind)),
                       game_loss_db(&game, vec3_add(at, seat), vec3_add(at, beside))};
    assert_between(shut_db[0], 14 + 15, 14 + 50);
    assert_near(game_loss_db(&game, vec3_add(at, behind), vec3_add(at, seat)), shut_db[0], 2);
    obstacles_set_door((Obstacles *)sim_obstacles(game.sim), 0, 1);
    assert_between(game_loss_db(&game, vec3_add(at, seat), vec3_add(at, behind)), 10, 15);
    assert_between(game_loss_db(&game, vec3_add(at, seat), vec3_add(at, beside)), 15, shut_db[1] - 5);
    Propagation entering = game_hear(&game, vec3_add(at, beside), vec3_add(at, seat));
    assert_true(entering.arrives_from.x < -0.5F); // by the door

    // Those outside hear each other round it.
    Propagation across = game_hear(&game, vec3_add(at, beside), vec3_add(at, vec3(-1, 1.5F, -5)));
    assert_between(across.loss_db.diffraction[BAND_MID], 5, 25);
    assert_near(across.loss_db.transmission[BAND_MID], 0, 0);

    drive(&game, &at, &yaw_deg, 15, 0); // half way through the wall
    Propagation inside = game_hear(&game, vec3_add(at, seat), vec3_add(at, vec3(1, 1.5F, 0)));
    assert_near(inside.path_m, 2, 0.001);
    assert_between(inside.loss_db.total[BAND_MID], -12, 6);
    fixture_close(&game);
}

TEST(an_ear_with_a_limit_misses_nothing_from_a_van_that_is_within_it)
{
    SimFixture game = fixture_open(VAN_AND(JSON("boxes": [{"min": [-9, -1, -9], "max": [15, 0, 9]}])), NULL);
    Vec3 at = vec3(0, 0, 0);
    float yaw_deg = 0;
    drive(&game, &at, &yaw_deg, 12, 0);
    Propagator *propagator = propagator_create(sim_level(game.sim), sim_obstacles(game.sim));
    propagator_set_source(propagator, vec3_raised(at, 1.5F), PROPAGATION_MAX_RANGE_M);
    for (int turn_deg = 0; turn_deg < 360; turn_deg += 30) {
        Vec3 ear = vec3_add(at, vec3_turned_about_y(vec3(5, 1.5F, 0), radians_from_degrees((float)turn_deg)));
        Propagation whole, limited;
        propagator_reach(propagator, ear, &whole);
        float most_db[BAND_COUNT] = {whole.loss_db.total[BAND_LOW] - 1e-4F, 0, 0};
        assert_true(propagator_reach_within(propagator, path_end(ear), most_db, &limited));
        assert_near(limited.loss_db.total[BAND_MID], whole.loss_db.total[BAND_MID], 0);
        most_db[BAND_LOW] -= 1;
        assert_false(propagator_reach_within(propagator, path_end(ear), most_db, &limited));
    }
    propagator_destroy(propagator);
    fixture_close(&game);
}

// As a server does it. Gives the loss between two seats.
static float drive_with_a_rebaker(SimFixture *game)
{
    fixture_restart(game, NULL);
    Rebaker *rebaker = rebaker_create(game->sim, game->world, 1, true, (LogSink){0});
    for (int tick = 0; tick <= 20; tick++) {
        game_place(game, 1, "van", vec3(0.1F * (float)tick, 0, 0), 0);
        rebaker_before_tick(rebaker);
        sim_step(game->sim);
    }
    rebaker_destroy(rebaker);
    Propagation heard = game_hear(game, vec3(1, 1.5F, 0), vec3(3, 1.5F, 0));
    assert_true(heard.loss_db.reflections[BAND_MID] < -3);
    return heard.loss_db.total[BAND_MID];
}

// An entry that is stored again is another file.
static uint64_t sum_of_cached_files(size_t expected)
{
    glob_t found = {0};
    glob(scratch_path("interiors/*"), 0, NULL, &found);
    assert_int_equal(found.gl_pathc, expected);
    uint64_t sum = 0;
    for (size_t i = 0; i < found.gl_pathc; i++) {
        struct stat status;
        assert_int_equal(stat(found.gl_pathv[i], &status), 0);
        sum += hash_u64(status.st_ino + i);
    }
    globfree(&found);
    return sum;
}

TEST(the_acoustics_of_a_part_that_moves_are_baked_once_and_cached)
{
    SimFixture game = fixture_open(VAN_AND(JSON("boxes": [{"min": [-3, -1, -2], "max": [6, 0, 2]}])), NULL);
    game.world->cache_folder = scratch_path("interiors");
    game.world->no_cache = true;
    float baked_db = drive_with_a_rebaker(&game);
    sum_of_cached_files(0);
    game.world->no_cache = false;
    assert_near(drive_with_a_rebaker(&game), baked_db, 0);
    uint64_t files = sum_of_cached_files(2);
    assert_near(drive_with_a_rebaker(&game), baked_db, 0);
    assert_true(sum_of_cached_files(2) == files);
    fixture_close(&game);
}

// Its mast makes its bounds hold both rooms.
#define DECK \
    ", \"parts\": " JSON({"deck": {"boxes": [{"min": [-6, -0.6, -4], "max": [6, -0.4, 5]}, {"min": [5, -0.4, 0], "max": [5.2, 4, 0.2]}]}})

TEST(walls_and_cargo_stand_between_two_who_are_merely_over_one_part)
{
    SimFixture game =
        fixture_open(TWO_ROOMS(NEAR_BLOCK ", " JSON({"min": [-0.5, 0, 1.75], "max": [0.5, 2.5, 3.25]}), DECK), NULL);
    float walled_db = game_loss_db(&game, WEST, EAST);
    for (int tick = 0; tick < 12; tick++) {
        game_place(&game, 1, "deck", vec3(0.05F * (float)tick, 0, 0), 0);
        assert_near(game_loss_db(&game, WEST, EAST), walled_db, 1);
        game_step(&game, 1.0 / 30);
    }
    fixture_close(&game);

    game = fixture_open(VAN_AND(JSON("boxes": [{"min": [-3, -1, -2], "max": [6, 0, 2]}])), NULL);
    Vec3 at = vec3(0, 0, 0);
    float yaw_deg = 0;
    drive(&game, &at, &yaw_deg, 12, 0);
    Vec3 ends[] = {vec3_add(at, vec3(-1.5F, 1.5F, 0)), vec3_add(at, vec3(1.5F, 1.5F, 0))};
    float clear_db = game_loss_db(&game, ends[0], ends[1]);
    game_set_box(&game, 1, (Bounds){{-0.2F, 0.4F, -0.9F}, {0.2F, 2.4F, 0.9F}}, at);
    assert_true(game_loss_db(&game, ends[0], ends[1]) > clear_db + 30);
    fixture_close(&game);
}

TEST(npcs_and_props_ride_along_in_silence_and_bystanders_stay_behind)
{
    SimFixture game = game_open_walkable(VAN_AND(JSON(
        "boxes": [{"min": [-9, -1, -16], "max": [20, 0, 6]}], "placed": [{"name": "van", "part": "van", "at": [0, 0, 0]}],
        "npcs": [{"name": "rider", "at": [1, 0.4, 0], "facing": [1, 0, 0]}, {"name": "bystander", "at": [5, 0, -0.5]}],
        "props": [{"name": "crate", "at": [-1, 0.4, 0.3]}])));
    const Actor *rider = sim_next_actor(game.sim, NULL);
    const Actor *bystander = sim_next_actor(game.sim, rider);
    const Actor *crate = sim_next_actor(game.sim, bystander);
    PlaceCommand van = {.id = FIRST_WORLD_PLACEMENT, .part = NO_NAME};
    for (int tick = 0; tick < 90; tick++) {
        van.yaw_deg += 1;
        van.at = vec3_add(van.at, vec3_turned_about_y(vec3(0.2F, 0, 0), radians_from_degrees(van.yaw_deg)));
        fixture_apply(&game, (Command){COMMAND_PLACE, .place = van});
        game_step(&game, 1.0 / 30);
        assert_int_equal(fixture_count(&game, EVENT_SOUND), 0);
    }
    assert_near(vec3_length(rider->velocity), 6, 0.3);
    game_step(&game, 5);
    assert_near(vec3_distance(rider->at, vec3_add(van.at, vec3(0, 0.4F, -1))), 0, 0.01);
    assert_near(vec3_distance(crate->at, vec3_add(van.at, vec3(0.3F, 0.4F, 1))), 0, 0.01);
    assert_near(rider->facing.z, -1, 0.01);
    assert_near(vec3_length(rider->velocity), 0, 0);
    assert_near(vec3_distance(bystander->at, vec3(5, 0, -0.5F)), 0, 0.01);
    fixture_close(&game);
}

TEST(a_parts_guard_patrols_its_deck_under_way_and_a_passenger_waits_to_get_off)
{
    SimFixture game = game_open_walkable(JSON({
        "boxes": [{"min": [-9, -1.3, -4], "max": [50, -0.3, 6]}],
        "parts": {"ship": {"boxes": [{"min": [-5, -0.3, -2], "max": [5, 0, 2]}],
                           "npcs": [{"name": "mate", "at": [-3, 0, 0], "patrol": [{"at": [-3, 0, 0]}, {"at": [3, 0, 0]}]}]}},
        "placed": [{"name": "ship", "part": "ship", "at": [0, 0, 0]}], "npcs": [{"name": "passenger", "at": [0, 0, 1.5]}]}));
    const Actor *passenger = sim_next_actor(game.sim, NULL);
    const Actor *mate = sim_next_actor(game.sim, passenger);
    PlaceCommand ship = {.id = FIRST_WORLD_PLACEMENT, .part = NO_NAME};
    float foremost_m = 0;
    for (int tick = 0; tick < 400; tick++) {
        ship.at.x += 0.1F;
        fixture_apply(&game, (Command){COMMAND_PLACE, .place = ship});
        if (tick == 10) {
            fixture_apply(&game, (Command){COMMAND_POST, .post = {passenger->id, .at = vec3(40, -0.3F, 5)}});
        }
        game_step(&game, 1.0 / 30);
        foremost_m = max_f(foremost_m, mate->at.x - ship.at.x);
    }
    assert_near(foremost_m, 3, 0.3);
    assert_near(vec3_distance(passenger->at, vec3_add(ship.at, vec3(0, 0, 1.5F))), 0, 0.2);
    game_step(&game, 5);
    assert_near(vec3_distance(passenger->at, vec3(40, -0.3F, 5)), 0, 0.3);
    fixture_close(&game);
}

TEST(a_box_that_follows_a_player_about_does_not_silence_her)
{
    SimFixture game = fixture_open(JSON({"boxes": [{"min": [-2, -1, -2], "max": [9, 0, 2]}]}), NULL);
    ActorId ada = fixture_player(&game, "ada", vec3(0, 0, 0));
    uint32_t steps = 0;
    for (int tick = 0; tick < 90; tick++) {
        Vec3 at = vec3(0.05F * (float)tick, 0, 0);
        game_set_box(&game, 1, (Bounds){{-0.4F, 0, -0.4F}, {0.4F, 1.8F, 0.4F}}, at);
        fixture_apply(&game, (Command){COMMAND_POSE, .pose = {ada, at, .facing = vec3(1, 0, 0)}});
        game_step(&game, 1.0 / 30);
        steps += fixture_count(&game, EVENT_SOUND);
    }
    assert_in_range(steps, 4, 7);
    fixture_close(&game);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(those_in_a_van_hear_each_other_and_are_muffled_from_outside_unless_its_door_is_open),
        cmocka_unit_test(an_ear_with_a_limit_misses_nothing_from_a_van_that_is_within_it),
        cmocka_unit_test(the_acoustics_of_a_part_that_moves_are_baked_once_and_cached),
        cmocka_unit_test(walls_and_cargo_stand_between_two_who_are_merely_over_one_part),
        cmocka_unit_test(npcs_and_props_ride_along_in_silence_and_bystanders_stay_behind),
        cmocka_unit_test(a_parts_guard_patrols_its_deck_under_way_and_a_passenger_waits_to_get_off),
        cmocka_unit_test(a_box_that_follows_a_player_about_does_not_silence_her),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
