// "parts" and "placed" in a world file.
#include "support/test_tool.h"
#include "support/test_world.h"
#include "support/testing.h"

#include <unistd.h>

// clang-format off
#define CELL                                                                                                        \
    JSON("cell": {"boxes": [{"min": [0, -1, 0], "max": [4, 0, 2]}],                                                 \
                  "doors": [{"name": "gate", "min": [4, 0, 0], "max": [4.1, 2, 2]}],                                \
                  "npcs": [{"name": "warder", "at": [1, 0, 1], "facing": [1, 0, 0], "patrol": [[1, 0, 1], [3, 0, 1]]}], \
                  "lights": [{"name": "bulb", "at": [2, 2, 1]}, {"at": [0, 0, 0.5], "follows": "warder"}],          \
                  "zones": [{"name": "fog", "min": [0, 0, 0], "max": [4, 2, 2]}],                                   \
                  "props": [{"name": "pail", "at": [3, 0, 0]}],                                                     \
                  "spawns": [[2, 0, 1]]})

static int32_t place_of(const LoadedWorld *world, const char *list, const char *name)
{
    int32_t place = name_list_find(world_names(world->def, list), name, &(uint32_t){0});
    assert_int_not_equal(place, NO_NAME);
    return place;
}

#define FIND(world, list, key, name) (&(world)->def->list.items[place_of(world, key, name)])
#define assert_at(point, x, y, z) assert_near(vec3_distance(point, vec3(x, y, z)), 0, 1e-4)

TEST(a_placed_part_brings_all_that_it_holds)
{
    LoadedWorld *world = test_world("{\"parts\": {" CELL "}," JSON(
        "npcs": [{"name": "chief", "at": [0, 0, 0]}],
        "placed": [{"name": "east", "part": "cell", "at": [10, 0, 0], "yaw_deg": 90},
                   {"name": "west", "part": "cell"}]) "}", WORLD_DEFINITIONS);
    assert_int_equal(world->def->level.mesh.triangles.count, 24);
    assert_int_equal(world->geometry.triangle_count, 24);
    assert_at(world->geometry.bounds.min, 0, -1, -4);
    assert_at(FIND(world, level.doors, "doors", "east/gate")->box.centre, 11, 1, -4.05F);
    assert_at(FIND(world, level.doors, "doors", "west/gate")->box.centre, 4.05F, 1, 1);
    assert_at(FIND(world, lights, "lights", "east/bulb")->lamp.at, 11, 2, -2);
    assert_at(FIND(world, zones, "zones", "east/fog")->zone.box.centre, 11, 1, -2);
    assert_at(FIND(world, props, "props", "east/pail")->at, 10, 0, -3);
    assert_at(world->def->spawns.items[0].at, 11, 0, -2);

    const NpcDef *warder = FIND(world, npcs, "npcs", "east/warder");
    assert_at(warder->facing, 0, 0, -1);
    assert_at(warder->routine.patrol.items[1].at, 11, 0, -3);
    assert_at(FIND(world, npcs, "npcs", "west/warder")->routine.patrol.items[1].at, 3, 0, 1);
    const LightDef *torch = FIND(world, lights, "lights", "west/bulb") + 1;
    assert_int_equal(torch->follows, place_of(world, "npcs", "west/warder"));
    assert_at(FIND(world, lights, "lights", "east/bulb")[1].lamp.at, 0, 0, 0.5F);
    world_free(world);
}

TEST(a_part_rolls_then_pitches_then_yaws_about_its_origin)
{
    LoadedWorld *world = test_world("{\"parts\": {" CELL "}," JSON(
        "placed": [{"name": "a", "part": "cell", "at": [0, 5, 0], "roll_deg": 90, "pitch_deg": 90, "yaw_deg": 90}]) "}",
        WORLD_DEFINITIONS);
    assert_true(vec3_equal(FIND(world, lights, "lights", "a/bulb")->lamp.at, vec3(2, 4, 2))); // exactly
    world_free(world);
}

TEST(a_part_takes_the_markers_of_its_mesh_and_the_keys_of_one_that_it_is_like)
{
    scratch_file("kit/kit.json", JSON({"version": 1, "parts": {
        "exported": {"mesh": {"ignore": ["M_Sky"], "materials": [{"match": "*", "material": "brick"}]}},
        "lodge": {"like": "exported", "mesh": {"file": "lodge.glb"}},
        "open_lodge": {"like": "lodge", "doors": [{"name": "gate", "locked": false}]}},
        "placed": [{"name": "a", "part": "lodge"}]}));
    assert_int_equal(symlink(TESTS_FOLDER "/models/lodge.glb", scratch_path("kit/lodge.glb")), 0);
    LoadedWorld *world = test_world_file(scratch_file("village.json", JSON({"version": 1, "include": ["kit/kit.json"],
        "placed": [{"name": "b", "part": "open_lodge", "at": [100, 0, 0]}]})), WORLD_DEFINITIONS);
    assert_int_equal(world->warnings.count, 0);
    assert_true(FIND(world, level.doors, "doors", "a/gate")->locked);
    assert_false(FIND(world, level.doors, "doors", "b/gate")->locked);
    const Routine *a = &FIND(world, npcs, "npcs", "a/sentry")->routine;
    const Routine *b = &FIND(world, npcs, "npcs", "b/sentry")->routine;
    assert_int_equal(b->patrol.count, 2);
    assert_at(vec3_sub(b->patrol.items[1].at, a->patrol.items[1].at), 100, 0, 0);
    assert_int_equal(world->def->level.mesh.triangles.items[0].material, place_of(world, "materials", "brick"));
    world_free(world);
}

TEST(a_wrong_part_is_refused_with_its_cause)
{
    static const char *const CASES[][2] = {
        {JSON("placed": [{"name": "a", "part": "cel"}]), "did you mean \"cell\"?"},
        {JSON("placed": [{"part": "cell"}]), "the key \"name\" is missing"},
        {JSON("placed": [{"name": "a", "part": "cell"}, {"name": "a", "part": "cell"}]), "already used"},
        {JSON("placed": [{"name": "a/b", "part": "cell"}]), "may not hold \"/\""},
        {JSON("placed": [{"name": "a123456789b123456789c123456789d123456789e123456789f123456789", "part": "cell"}]),
         "/gate\" would be longer than 63 bytes"},
        {JSON("placed": [{"name": "a", "part": "cell"}], "lights": [{"name": "a/bulb"}]), "would seem to belong"},
        {JSON("placed": [{"name": "a", "part": "cell", "at": [19999, 0, 0]}]), "within 20000 m"},
        {JSON("placed": [{"name": "a", "part": "cell"}, {"name": "b", "part": "cell", "at": [5000, 0, 0]}]),
         "the limit is 4096 m"},
        {JSON("placed": [{"name": "a", "part": "cell", "yaw_deg": 1e30}]), "placed[0].yaw_deg: must be from"},
    };
    static const char *const PARTS[][2] = {
        {JSON({"parts": []}), "parts: must be an object"},
        {JSON({"parts": {"a": 3}}), "parts.a: must be an object"},
        {JSON({"parts": {"a": {"boxs": []}}}), "did you mean \"boxes\"?"},
        {JSON({"parts": {"a": {"like": "b"}, "b": {"like": "a"}}}), "in a circle"},
        {JSON({"parts": {"a": {"like": "b", "mesh": {"file": "a.obj"}}}}), "is not among the parts"},
        {JSON({"parts": {"a": {"mesh": {"file": "absent.obj"}}}}), "absent.obj: cannot be opened"},
        {JSON({"parts": {"a": {"boxes": [{"min": [0, 0, 0], "max": [9000, 1, 1]}]}}}), "the part \"a\": "},
        {JSON({"parts": {"a": {"lights": [{"follows": "chief"}]}}, "npcs": [{"name": "chief", "at": [0, 0, 0]}]}),
         "is not among the npcs"},
        {JSON({"parts": {"a": {"npcs": [{"name": "x", "at": [0, 0, 0]}], "props": [{"name": "x", "at": [0, 0, 0]}]}}}),
         "already used"},
    };
    for (size_t i = 0; i < COUNT_OF(CASES); i++) {
        assert_contains(test_world_refusal(text_format(scratch_arena(), "{\"parts\": {%s}, %s}", CELL, CASES[i][0])),
                        CASES[i][1]);
    }
    for (size_t i = 0; i < COUNT_OF(PARTS); i++) {
        assert_contains(test_world_refusal(PARTS[i][0]), PARTS[i][1]);
    }
}

// clang-format on

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_placed_part_brings_all_that_it_holds),
        cmocka_unit_test(a_part_rolls_then_pitches_then_yaws_about_its_origin),
        cmocka_unit_test(a_part_takes_the_markers_of_its_mesh_and_the_keys_of_one_that_it_is_like),
        cmocka_unit_test(a_wrong_part_is_refused_with_its_cause),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
