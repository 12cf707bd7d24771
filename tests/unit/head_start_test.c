// A bake that begins before its pieces count as at rest.
#include "base/random.h"
#include "library/head_start.h"
#include "library/rebaker.h"
#include "os/clock.h"
#include "sim/level_job.h"
#include "support/changing_level.h"
#include "support/testing.h"

// clang-format off
// The screen deadens the room round it.
static const char ROOM[] = JSON({
    "boxes": [{"min": [-6, -0.3, -4], "max": [6, 0, 4]}, {"min": [-6, 3, -4], "max": [6, 3.3, 4]},
              {"min": [-6, 0, -4], "max": [6, 3, -3.7]}, {"min": [-6, 0, 3.7], "max": [6, 3, 4]}],
    "parts": {"screen": {"boxes": [{"min": [-0.1, 0, -2], "max": [0.1, 3, 2]}],
                         "zones": [{"min": [-3, 0, -4], "max": [3, 3, 4], "absorption_scale": 3}]}}});
// clang-format on

static void place_screen(SimFixture *game, int32_t id, float x)
{
    game_place(game, id, "screen", vec3(x, 0, 0), 0);
}

static void follow(HeadStart *head_start, const SimFixture *game, int ticks)
{
    for (int tick = 0; tick < ticks; tick++) {
        head_start_follow(head_start, game->sim, true);
        sim_step(game->sim);
    }
}

// Returns whether the lane's job took the head start over.
static bool bake(HeadStart *head_start, const SimFixture *game)
{
    assert_true(sim_wants_bake(game->sim, head_start->lane));
    LevelJob *job = sim_begin_bake(game->sim, head_start->lane);
    head_start_offer(head_start, game->sim, job);
    head_start_finish(head_start, job);
    bool has_started = job->has_started;
    assert_true(sim_end_bake(game->sim, head_start->lane, &(Error){0}));
    return has_started;
}

static void assert_same_bytes(Baked a, Baked b)
{
    assert_true(a.size > 0);
    assert_int_equal(a.size, b.size);
    assert_memory_equal(a.bytes, b.bytes, a.size);
}

static void assert_baked_with_screen_at(const SimFixture *game, float x)
{
    SimFixture plain = game_open_walkable(ROOM);
    place_screen(&plain, 1, x);
    fixture_run(&plain, 0.3);
    assert_true(sim_bake_now(plain.sim, &(Error){0}));
    assert_int_equal(sim_level(plain.sim)->def->pieces.count, 1);
    assert_same_bytes(sim_level(game->sim)->bytes.acoustic_graph, sim_level(plain.sim)->bytes.acoustic_graph);
    assert_same_bytes(sim_level(game->sim)->bytes.reverb, sim_level(plain.sim)->bytes.reverb);
    assert_same_bytes(sim_walking_level(game->sim)->bytes.navmesh, sim_walking_level(plain.sim)->bytes.navmesh);
    fixture_close(&plain);
}

TEST(what_stays_where_it_was_put_is_baked_ahead_to_the_same_bytes)
{
    SimFixture game = game_open_walkable(ROOM);
    HeadStart sound = {.lane = LANE_ACOUSTICS, .worker_count = 2};
    HeadStart walking = {.lane = LANE_NAVMESH, .worker_count = 1};
    place_screen(&game, 1, 1);
    follow(&sound, &game, 2);
    follow(&walking, &game, 2);
    assert_false(sim_wants_bake(game.sim, LANE_ACOUSTICS));
    assert_true(sound.job && walking.job);
    follow(&sound, &game, 3);
    assert_true(bake(&sound, &game));
    assert_true(bake(&walking, &game));
    assert_baked_with_screen_at(&game, 1);
    fixture_close(&game);
}

TEST(a_wrong_guess_is_not_used_and_no_other_is_made_for_a_while)
{
    SimFixture game = game_open_walkable(ROOM);
    HeadStart sound = {.lane = LANE_ACOUSTICS, .worker_count = 1};
    place_screen(&game, 1, 1);
    follow(&sound, &game, 2);
    assert_non_null(sound.job);
    place_screen(&game, 1, 2);
    follow(&sound, &game, 7);
    assert_false(bake(&sound, &game));
    assert_true(sim_bake_now(game.sim, &(Error){0}));
    assert_baked_with_screen_at(&game, 2);

    place_screen(&game, 2, -2);
    follow(&sound, &game, 7);
    assert_false(bake(&sound, &game));
    follow(&sound, &game, 300);
    place_screen(&game, 3, 4);
    follow(&sound, &game, 7);
    assert_true(bake(&sound, &game));
    fixture_close(&game);
}

TEST(one_from_before_new_settings_is_not_used)
{
    SimFixture game = game_open_walkable(ROOM);
    HeadStart walking = {.lane = LANE_NAVMESH, .worker_count = 1};
    place_screen(&game, 1, 1);
    follow(&walking, &game, 7);
    assert_non_null(walking.job);
    sim_retune(game.sim, game.world->def);
    assert_false(bake(&walking, &game));
    fixture_close(&game);
}

TEST(what_moves_at_every_tick_gets_none)
{
    SimFixture game = game_open_walkable(ROOM);
    HeadStart sound = {.lane = LANE_ACOUSTICS, .worker_count = 1};
    for (int tick = 0; tick < 30; tick++) {
        place_screen(&game, 1, 0.02F * (float)tick);
        follow(&sound, &game, 1);
        assert_null(sound.job);
    }
    fixture_close(&game);
}

static void tick(Rebaker *rebaker, const SimFixture *game)
{
    rebaker_before_tick(rebaker);
    sim_step(game->sim);
    clock_sleep_s(0.001);
}

static bool is_baking(const Sim *sim, BakeLane lane)
{
    return sim_bake_job(sim, lane) || sim_wants_bake(sim, lane);
}

// Under the sanitizers, this also finds what a bake that is given up leaves behind.
TEST(a_server_ends_with_the_same_level_whenever_its_guesses_are_cut_short)
{
    for (uint64_t seed = 1; seed <= 8; seed++) {
        Random random = random_stream(seed, 0);
        SimFixture game = game_open_walkable(ROOM);
        Rebaker *rebaker = rebaker_create(game.sim, game.world, 2, false, (LogSink){0});
        float x = 0;
        for (int change = 0; change < 3; change++) {
            place_screen(&game, 1, x = (float)random_below(&random, 5));
            for (uint32_t left = 2 + random_below(&random, 8); left > 0; left--) {
                tick(rebaker, &game);
            }
        }
        for (int ticks = 0; ticks < 30 || is_baking(game.sim, LANE_ACOUSTICS) || is_baking(game.sim, LANE_NAVMESH);
             ticks++) {
            tick(rebaker, &game);
        }
        assert_baked_with_screen_at(&game, x);
        fixture_run(&game, 11);
        place_screen(&game, 2, -3);
        for (uint64_t left = seed; left > 0; left--) {
            tick(rebaker, &game);
        }
        rebaker_destroy(rebaker);
        fixture_close(&game);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(what_stays_where_it_was_put_is_baked_ahead_to_the_same_bytes),
        cmocka_unit_test(a_wrong_guess_is_not_used_and_no_other_is_made_for_a_while),
        cmocka_unit_test(one_from_before_new_settings_is_not_used),
        cmocka_unit_test(what_moves_at_every_tick_gets_none),
        cmocka_unit_test(a_server_ends_with_the_same_level_whenever_its_guesses_are_cut_short),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
