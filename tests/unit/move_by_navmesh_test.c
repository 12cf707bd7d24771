#include "base/random.h"
#include "support/test_walkers.h"
#include "support/testing.h"

#include <stdarg.h>
#include <stdio.h>

typedef struct WorldDraft {
    char json[32768];
    int length;
} WorldDraft;

__attribute__((format(printf, 2, 3))) static void add(WorldDraft *text, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    text->length += vsnprintf(text->json + text->length, sizeof text->json - text->length, format, arguments);
    va_end(arguments);
}

static void add_box(WorldDraft *text, Vec3 min, Vec3 max)
{
    add(text, ", {\"min\": [%f, %f, %f], \"max\": [%f, %f, %f]}", min.x, min.y, min.z, max.x, max.y, max.z);
}

static void begin_floor(WorldDraft *text, float side_m)
{
    text->length = 0;
    add(text, "{\"boxes\": [{\"min\": [0, -1, 0], \"max\": [%f, 0, %f]}", side_m, side_m);
}

// Walls across the floor, open at alternate ends.
static void begin_zigzag(WorldDraft *text, int wall_count)
{
    begin_floor(text, 2 * (float)wall_count + 2);
    for (int wall = 1; wall <= wall_count; wall++) {
        float gap_m = wall % 2 ? 0 : 1.2F;
        add_box(text, vec3(2 * (float)wall, 0, gap_m),
                vec3(2 * (float)wall + 0.1F, 3, 2 * (float)wall_count + 0.8F + gap_m));
    }
}

static float least_gap_m(const TestWalkers *walkers)
{
    float least_m = INFINITY;
    for (uint32_t i = 0; i < walkers->count; i++) {
        for (uint32_t j = 0; j < i; j++) {
            least_m = min_f(least_m, vec3_distance(walkers->npcs[i].pose.at, walkers->npcs[j].pose.at));
        }
    }
    return least_m;
}

static bool comes_within(TestWalkers *walkers, Vec3 at, float within_m, double seconds)
{
    for (double until_s = walkers->now_s + seconds; walkers->now_s < until_s;) {
        test_walkers_tick(walkers);
        if (vec3_distance(walkers->npcs[0].pose.at, at) <= within_m) {
            return true;
        }
    }
    return false;
}

TEST(covers_the_same_ground_at_any_tick_rate_with_more_corners_than_a_route_holds)
{
    static const int RATES_HZ[] = {10, 30, 128};
    for (size_t i = 0; i < COUNT_OF(RATES_HZ); i++) {
        WorldDraft text;
        begin_zigzag(&text, 12);
        add(&text,
            "], \"npcs\": [{\"name\": \"a\", \"at\": [1, 0, 1], \"patrol_m_per_s\": 6, \"patrol\": [[25, 0, 1]]}]}");
        TestWalkers *walkers = test_walkers(text.json, RATES_HZ[i]);
        assert_true(comes_within(walkers, vec3(25, 0, 1), 0.15F, 100));
        assert_between(walkers->npcs[0].walked_m, 290, 305);
        assert_between(walkers->now_s, 50, 58);
        assert_int_equal(walkers->npcs[0].stuck_count, 0);
        test_walkers_free(walkers);
    }
}

TEST(path_searches_keep_to_their_budget_and_all_get_their_turn)
{
    WorldDraft text;
    begin_zigzag(&text, 12);
    add(&text, "], \"navigation\": {\"path_nodes_per_tick\": 64}, \"npcs\": [");
    for (int i = 0; i < 20; i++) {
        add(&text, "%s{\"name\": \"%d\", \"at\": [1, 0, %d], \"patrol\": [[25, 0, 1]]}", i ? ", " : "", i, 1 + i);
    }
    add(&text, "]}");
    TestWalkers *walkers = test_walkers(text.json, 30);
    test_walkers_tick(walkers);
    assert_true(motion_counts(walkers->motion).waiting > 15);
    for (int tick = 0; tick < 150; tick++) {
        uint64_t before = motion_counts(walkers->motion).path_nodes;
        test_walkers_tick(walkers);
        assert_in_range(motion_counts(walkers->motion).path_nodes - before, 0, 64 + 16);
    }
    for (uint32_t i = 0; i < walkers->count; i++) {
        assert_between(walkers->npcs[i].walked_m, 2, 7);
    }
    test_walkers_free(walkers);
}

TEST(walkers_pass_head_on_and_go_round_one_who_stands)
{
    static const char *const MOVES[] = {"navmesh", "sight"};
    for (int i = 0; i < 4; i++) {
        WorldDraft text;
        begin_floor(&text, 30);
        add(&text,
            "], \"archetypes\": {\"guard\": {\"moves\": \"%s\", \"patrol_m_per_s\": %f}}, \"npcs\": ["
            "{\"name\": \"a\", \"at\": [2, 0, 9], \"patrol\": [[28, 0, 9]]}, {\"name\": \"b\", \"at\": [22, 0, 9]},"
            "{\"name\": \"c\", \"at\": [18, 0, 9], \"patrol\": [[2, 0, 9]]}]}",
            MOVES[i % 2], i < 2 ? 1.4 : 4.5);
        TestWalkers *walkers = test_walkers(text.json, 30);
        while (walkers->now_s < 25) {
            test_walkers_tick(walkers);
            assert_between(least_gap_m(walkers), 0.5, INFINITY);
        }
        assert_near(walkers->npcs[0].pose.at.x, 28, 0.15);
        assert_near(walkers->npcs[1].walked_m, 0, 0);
        assert_near(walkers->npcs[2].pose.at.x, 2, 0.15);
        test_walkers_free(walkers);
    }
}

TEST(feet_bridge_the_cracks_in_a_boardwalk)
{
    WorldDraft text;
    begin_floor(&text, 12);
    for (int plank = 0; plank < 20; plank++) {
        add_box(&text, vec3(0.53F * (float)plank, 0.7F, 0), vec3(0.53F * (float)plank + 0.49F, 0.8F, 3));
    }
    add(&text, "], \"npcs\": [{\"name\": \"a\", \"at\": [0.8, 0.8, 1], \"patrol\": [[9.8, 0.8, 2]]}]}");
    TestWalkers *walkers = test_walkers(text.json, 128);
    // Not test_walkers_tick(), whose single ray would fall through a crack too.
    MotionUpdate update;
    for (int tick = 0; tick < 1000; tick++) {
        motion_begin_tick(walkers->motion, tick / 128.0);
        motion_step(walkers->motion, 0, 0, &update);
        motion_end_tick(walkers->motion);
        assert_near(update.pose.at.y, 0.8, 0.01);
    }
    assert_near(update.pose.at.x, 9.8, 0.15);
    test_walkers_free(walkers);
}

// Eight guards on one side of a wall with one doorway, and pillars to hide behind on the other.
static TestWalkers *squad_that_heard(Vec3 noise, const char *moves)
{
    WorldDraft text;
    begin_floor(&text, 40);
    add_box(&text, vec3(10, 0, 0), vec3(10.2F, 3, 19.5F));
    add_box(&text, vec3(10, 0, 20.5F), vec3(10.2F, 3, 40));
    for (int i = 0; i < 4; i++) {
        Vec3 corner = vec3(i & 1 ? 29 : 17, 0, i & 2 ? 25 : 12);
        add_box(&text, corner, vec3_add(corner, vec3(3, 3, 3)));
    }
    add(&text, "], \"archetypes\": {\"guard\": {\"moves\": \"%s\"}}, \"npcs\": [", moves);
    for (int i = 0; i < 8; i++) {
        add(&text, "%s{\"name\": \"%d\", \"at\": [%d, 0, %d]}", i ? ", " : "", i, 3 + 2 * (i % 2), 17 + 2 * (i / 2));
    }
    add(&text, "]}");
    TestWalkers *walkers = test_walkers(text.json, 30);
    for (uint32_t i = 0; i < walkers->count; i++) {
        test_walkers_hear(walkers, i, noise, EARSHOT_SEARCHING);
    }
    return walkers;
}

static void assert_first_places_differ(TestWalkers *walkers)
{
    Vec3 places[TEST_WALKERS_MOST] = {0};
    uint32_t placed = 0;
    for (uint64_t seen = 0; placed < walkers->count && walkers->now_s < 30; test_walkers_tick(walkers)) {
        for (uint32_t i = 0; i < walkers->count; i++) {
            const Intent *intent = motion_intent(walkers->motion, i);
            if (intent->activity == EARSHOT_ACTIVITY_SEARCH && intent->speed_m_per_s > 0 && !(seen >> i & 1)) {
                seen |= 1U << i;
                places[placed++] = intent->to;
            }
        }
    }
    assert_in_range(placed, 6, walkers->count);
    for (uint32_t i = 0; i < placed; i++) {
        for (uint32_t j = 0; j < i; j++) {
            assert_between(vec3_distance(places[i], places[j]), 2.5, INFINITY);
        }
    }
}

TEST(a_squad_gets_through_one_doorway_gathers_without_stacking_and_shares_the_search)
{
    for (int by_sight = 0; by_sight < 2; by_sight++) {
        TestWalkers *walkers = squad_that_heard(vec3(24, 0, 20), by_sight ? "sight" : "navmesh");
        assert_true(test_walkers_await(walkers, 3, EARSHOT_ACTIVITY_LOOK, 20));
        test_walkers_run(walkers, 1);
        assert_between(least_gap_m(walkers), 0.45, INFINITY);
        assert_first_places_differ(walkers);
        test_walkers_run(walkers, 100);
        for (uint32_t i = 0; i < walkers->count; i++) {
            assert_near(vec3_distance(walkers->npcs[i].pose.at, walkers->world->def->npcs.items[i].at), 0, 0.05);
            assert_int_equal(walkers->npcs[i].barks[EARSHOT_BARK_ALL_CLEAR], 1);
        }
        test_walkers_free(walkers);
    }
}

// Three by three rooms, with a doorway somewhere in every inner wall.
static void begin_rooms(WorldDraft *text, Random *random, float room_m)
{
    begin_floor(text, 3 * room_m);
    for (int wall = 0; wall < 12; wall++) {
        int row = 1 + wall / 3 % 2;
        float across_m = room_m * (float)row;
        float thick_m = random_between(random, 0.05F, 0.5F);
        float start_m = room_m * (float)(wall % 3);
        float door_m = start_m + random_between(random, 0.6F, room_m - 1.7F);
        const float ends_m[] = {start_m, door_m, door_m + 1, start_m + room_m};
        for (int part = 0; part < 4; part += 2) {
            add_box(text, wall < 6 ? vec3(across_m, 0, ends_m[part]) : vec3(ends_m[part], 0, across_m),
                    wall < 6 ? vec3(across_m + thick_m, 3, ends_m[part + 1])
                             : vec3(ends_m[part + 1], 3, across_m + thick_m));
        }
    }
}

static Vec3 in_a_room(Random *random, float room_m)
{
    return vec3(room_m * ((float)random_below(random, 3) + random_between(random, 0.25F, 0.85F)), 0,
                room_m * ((float)random_below(random, 3) + random_between(random, 0.25F, 0.85F)));
}

static bool looks_and_returns(uint32_t seed, const char *moves, bool with_truck)
{
    Random random = random_stream(7, seed);
    float room_m = random_between(&random, 4, 8);
    WorldDraft text;
    begin_rooms(&text, &random, room_m);
    Vec3 post = in_a_room(&random, room_m);
    Vec3 noise = in_a_room(&random, room_m);
    add(&text, "], \"npcs\": [{\"name\": \"a\", \"moves\": \"%s\", \"at\": [%f, 0, %f]}]}", moves, post.x, post.z);
    TestWalkers *walkers = test_walkers(text.json, 10 + (int)random_below(&random, seed % 4 ? 21 : 119));
    for (int i = 0; with_truck && i < 6; i++) {
        Vec3 at = in_a_room(&random, room_m);
        Box truck = box_from_bounds(bounds_grown((Bounds){at, at}, 0.6F));
        if (vec3_distance(at, post) > 1.3F && vec3_distance(at, noise) > 1.3F) {
            obstacles_set_box(walkers->obstacles, i, &truck, 0);
        }
    }
    test_walkers_hear(walkers, 0, noise, seed % 2 ? EARSHOT_SEARCHING : EARSHOT_ALERT);
    bool looked = comes_within(walkers, noise, 0.7F, 100);
    test_walkers_run(walkers, 150);
    bool returned = vec3_distance(walkers->npcs[0].pose.at, post) < 0.05F;
    test_walkers_free(walkers);
    return looked && returned;
}

static int count_successes(int count, const char *moves, bool with_truck)
{
    int successes = 0;
    for (int seed = 0; seed < count; seed++) {
        successes += looks_and_returns(seed, moves, with_truck);
    }
    return successes;
}

TEST(guards_reach_a_noise_in_random_buildings_and_return)
{
    assert_int_equal(count_successes(20, "navmesh", false), 20);
    assert_true(count_successes(20, "navmesh", true) >= 18);
    assert_true(count_successes(20, "sight", false) >= 18);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(covers_the_same_ground_at_any_tick_rate_with_more_corners_than_a_route_holds),
        cmocka_unit_test(path_searches_keep_to_their_budget_and_all_get_their_turn),
        cmocka_unit_test(feet_bridge_the_cracks_in_a_boardwalk),
        cmocka_unit_test(walkers_pass_head_on_and_go_round_one_who_stands),
        cmocka_unit_test(a_squad_gets_through_one_doorway_gathers_without_stacking_and_shares_the_search),
        cmocka_unit_test(guards_reach_a_noise_in_random_buildings_and_return),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
