#include "sim/npcs/check.h"
#include "support/scratch_files.h"
#include "support/test_world.h"
#include "support/testing.h"

#include <stdio.h>
#include <string.h>

typedef struct Problems {
    uint32_t count;
    char text[4096];
} Problems;

static void note(void *context, uint32_t npc, const char *message)
{
    Problems *problems = context;
    size_t length = strlen(problems->text);
    snprintf(problems->text + length, sizeof problems->text - length, "%u %s\n", npc, message);
}

// A yard with a solid block, split by a wall whose only door is locked, and an island beyond a gap.
static Problems problems_of(const char *npc_keys)
{
    char json[2048];
    snprintf(
        json, sizeof json,
        "{\"boxes\": [{\"min\": [-10, -1, -10], \"max\": [10, 0, 10]}, {\"min\": [14, -1, -3], \"max\": [20, 0, 3]},"
        "{\"min\": [-9, 0, 3], \"max\": [-4, 5, 9]}, {\"min\": [0, 0, -10], \"max\": [0.2, 3, 0]},"
        "{\"min\": [0, 0, 1], \"max\": [0.2, 3, 10]}],"
        "\"doors\": [{\"name\": \"gate\", \"min\": [0, 0, 0], \"max\": [0.1, 2.2, 1], \"locked\": true}],"
        "\"npcs\": [{\"name\": \"fine\", \"at\": [-2, 0, 0]}, {\"name\": \"bob\", %s}]}",
        npc_keys);
    LoadedWorld *world = test_world(json, WORLD_NAVMESH);
    Problems problems = {0};
    problems.count = npcs_check(world->def, &world->level, note, &problems);
    world_free(world);
    return problems;
}

static void assert_one_problem(const char *npc_keys, const char *words)
{
    Problems problems = problems_of(npc_keys);
    assert_contains(problems.text, "1 NPC \"bob\": ");
    assert_contains(problems.text, words);
    assert_int_equal(problems.count, 1);
}

TEST(points_close_to_the_floor_are_no_problem)
{
    assert_string_equal(problems_of(
        JSON("at": [-2, 0.9, -2], "patrol": [[-0.05, 0, -5], [-10.4, 0, -5], [-5, -0.4, 0], [-4.3, 0, 6]])).text, "");
    assert_string_equal(problems_of(JSON("at": [0, 50, 0], "moves": "never")).text, "");
    assert_string_equal(problems_of(JSON("at": [0, 50, 0], "moves": "host")).text, "");
}

TEST(a_point_off_the_floor_is_reported_with_the_nearest_valid_one)
{
    assert_one_problem(
        JSON("at": [5, 2, -5]),
             "its start [5, 2, -5] is not on the floor; the nearest valid point is [5, 0, -5], 2.0 m away");
    assert_one_problem(JSON("at": [5, -4, -5], "moves": "sight"), "nearest valid point is [5, 0, -5]");
    assert_one_problem(
        JSON("at": [5, 0, 5], "patrol": [[5, 0, 0], [5, 0, -900]]), "patrol point 2 [5, 0, -900] is not on the floor");
}

TEST(the_inside_of_a_block_is_not_floor_and_is_not_suggested)
{
    assert_one_problem(JSON("at": [-6, 0, 6]), "the nearest valid point is [-3.");
}

TEST(legs_that_cannot_be_walked_are_reported)
{
    assert_one_problem(JSON("at": [5, 0, 0], "patrol": [[5, 0, 0], [17, 0, 0]]),
                                              "the leg from patrol point 1 [5, 0, 0] to patrol point 2 [17, 0, 0] "
                                              "cannot be walked; it gets as far as [9.");
    assert_one_problem(JSON("at": [5, 0, 0], "patrol": [[-5, 0, 0]]), "without opening a door that it may not");
    assert_one_problem(JSON("at": [5, 0, 0], "patrol": [[-5, 0, 0]], "moves": "sight"), "cannot be walked by sight");
}

TEST(keys_make_a_locked_door_no_problem)
{
    assert_string_equal(problems_of(JSON("at": [5, 0, 0], "patrol": [[-5, 0, 0]], "opens_doors": "all")).text, "");
    assert_string_equal(problems_of(
        JSON("at": [5, 0, 4], "patrol": [[-5, 0, -4], [5, 0, 4]], "opens_doors": "all", "moves": "sight")).text, "");
}

TEST(a_link_makes_a_leg_walkable_and_one_that_ends_in_the_air_is_reported)
{
    const char *bob =
        "\"at\": [5, 0, 0], \"patrol\": [[17, 0, 0]]}], \"links\": [{\"kind\": \"jump\", \"from\": [9.6, 0, 0], ";
    char keys[256];
    snprintf(keys, sizeof keys, "%s\"to\": [14.4, 0, 0]", bob);
    assert_int_equal(problems_of(keys).count, 0);
    snprintf(keys, sizeof keys, "%s\"to\": [12, 0, 0], \"name\": \"gap\"", bob);
    Problems problems = problems_of(keys);
    assert_contains(problems.text, "cannot be walked");
    assert_contains(problems.text, "the jump \"gap\" with an end at [12, 0, 0] cannot be used");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(points_close_to_the_floor_are_no_problem),
        cmocka_unit_test(a_point_off_the_floor_is_reported_with_the_nearest_valid_one),
        cmocka_unit_test(the_inside_of_a_block_is_not_floor_and_is_not_suggested),
        cmocka_unit_test(legs_that_cannot_be_walked_are_reported),
        cmocka_unit_test(keys_make_a_locked_door_no_problem),
        cmocka_unit_test(a_link_makes_a_leg_walkable_and_one_that_ends_in_the_air_is_reported),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
