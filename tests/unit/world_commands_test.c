// `earshot check`, `bake` and `schema`, run as a user runs them.
#include "support/test_tool.h"
#include "support/test_world.h"
#include "support/testing.h"

#include <string.h>

TEST(check_prints_a_meshs_figures_and_unmapped_names_as_json)
{
    scratch_file("m.obj", "mtllib gone.mtl\nv 0 0 0\nv 150 0 0\nv 0 -50 0\nusemtl \"old\\\xE9\nf 1 2 3\n");
    Run run = earshot("check m.obj --scale 0.01 --json");
    const Json *report = json_parse("out", run.out, strlen(run.out), scratch_arena(), &(Error){0});
    assert_true(run.status == 0 && report);
    assert_contains(run.out, "{\"triangles\": 1, \"min\": [0, -0.5, 0], \"max\": [1.5, 0, 0]");
    assert_string_equal(json_member(json_member(report, "unmapped")->first, "name")->text, "\"old\\\uFFFD");
    assert_contains(run.err, "\uFFFD\" is not UTF-8; export the file as UTF-8");
    assert_contains(run.err, "warning: m.obj:1: \"gone.mtl\" is missing");
}

TEST(check_passes_the_built_in_world_and_fails_a_patrol_over_nothing)
{
    earshot("bake built-in"); // a slow bake would show its progress
    Run run = earshot("check built-in");
    assert_int_equal(run.status, 0);
    assert_string_equal(run.err, "");
    scratch_file(
        "w.json",
        JSON({"version": 1, "boxes": [{"min": [-9, -1, -9], "max": [9, 0, 9]}],
                                 "npcs": [{"name": "bob", "at": [0, 0, 0], "patrol": [[0, 0, 0], [50, 0, 0]]}]}));
    run = earshot("check w.json");
    assert_int_equal(run.status, 1);
    assert_contains(run.err, "\"bob\"");
}

TEST(bad_input_and_wrong_usage_have_their_statuses)
{
    scratch_file("points.obj", "v 0 0 0\np 1\n");
    Run run = earshot("check points.obj --json");
    assert_true(run.status == 1 && !*run.out);
    assert_contains(run.err, "no triangles");
    scratch_file("m.stl", "solid\n");
    assert_contains(earshot("check m.stl").err, "a mesh's name ends in .obj");
    assert_contains(earshot("check built-in --scale 2").err, "--scale is for a bare mesh");
    assert_int_equal(earshot("check").status, 2);
    assert_int_equal(earshot("check points.obj --scale 0").status, 2);
}

TEST(bake_fills_the_cache_once)
{
    scratch_file("step.json", JSON({"version": 1, "boxes": [{"min": [-2, -1, -2], "max": [2, 0, 2]}]}));
    Run first = earshot("bake step.json");
    assert_true(first.status == 0 && !strstr(first.out, "already"));
    Run second = earshot("bake step.json");
    assert_true(second.status == 0 && !strstr(second.out, "baked"));
    assert_contains(second.out, "already in the cache");
}

TEST(bake_fails_where_it_cannot_store_its_result)
{
    scratch_file("ledge.json", JSON({"version": 1, "boxes": [{"min": [-3, -1, -2], "max": [2, 0, 2]}]}));
    setenv("EARSHOT_CACHE_MAX_MB", "0", 1);
    Run too_small = earshot("bake ledge.json");
    unsetenv("EARSHOT_CACHE_MAX_MB");
    assert_int_equal(too_small.status, 1);
    assert_contains(too_small.err, "EARSHOT_CACHE_MAX_MB allows 0");

    assert_int_equal(rename(scratch_path("cache"), scratch_path("kept")), 0);
    scratch_file("cache", "a file, where the folder should be");
    Run blocked = earshot("bake ledge.json");
    assert_true(remove(scratch_path("cache")) == 0 && rename(scratch_path("kept"), scratch_path("cache")) == 0);
    assert_int_equal(blocked.status, 1);
    assert_contains(blocked.err, "cannot write to the cache folder");
    assert_contains(blocked.err, "the bake could not be stored");
}

static void assert_stack_is_refused(const char *size, int count, Vec3 step, const char *reason)
{
    const char *placed = "";
    for (int i = 0; i < count; i++) {
        placed = text_format(scratch_arena(), "%s{\"name\": \"w%d\", \"part\": \"slab\", \"at\": [0, %g, %g]},", placed,
                             i, step.y * (float)i, step.z * (float)i);
    }
    const char *part = text_format(scratch_arena(), JSON({"slab": {"boxes": [{"min": [0, 0, 0], "max": %s}]}}), size);
    scratch_file("stack.json",
                 text_format(scratch_arena(), "{\"version\": 1, \"parts\": %s, \"placed\": [%s]}", part, placed));
    static const char *const COMMANDS[] = {"check stack.json", "bake stack.json"};
    for (size_t i = 0; i < COUNT_OF(COMMANDS); i++) {
        Run run = earshot(COMMANDS[i]);
        assert_true(run.status == 1 && !strstr(run.err, "baking"));
        assert_contains(run.err, reason);
    }
}

TEST(check_and_bake_refuse_a_level_beyond_the_limits_before_baking)
{
    assert_stack_is_refused("[4000, 3, 8]", 300, vec3(0, 0, 13), "a navmesh can have");
    assert_stack_is_refused("[2000, 1, 2000]", 12, vec3(0, 13, 0), "96 square km");
}

TEST(the_committed_schemas_and_references_are_current)
{
    static const char *const COPIES[][2] = {
        {"schema", "server/content/world.schema.json"},
        {"schema --markdown", "server/content/SETTINGS.md"},
        {"schema --scene", "tools/scene/scene.schema.json"},
        {"schema --scene --markdown", "tools/scene/REFERENCE.md"},
    };
    for (size_t i = 0; i < COUNT_OF(COPIES); i++) {
        const char *committed = contents_of(text_format(scratch_arena(), TESTS_FOLDER "/../%s", COPIES[i][1]));
        if (strcmp(earshot(COPIES[i][0]).out, committed) != 0) {
            fail_msg("%s is out of date: cmake --build build --target describe_settings", COPIES[i][1]);
        }
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(check_prints_a_meshs_figures_and_unmapped_names_as_json),
        cmocka_unit_test(check_passes_the_built_in_world_and_fails_a_patrol_over_nothing),
        cmocka_unit_test(bad_input_and_wrong_usage_have_their_statuses),
        cmocka_unit_test(bake_fills_the_cache_once),
        cmocka_unit_test(bake_fails_where_it_cannot_store_its_result),
        cmocka_unit_test(check_and_bake_refuse_a_level_beyond_the_limits_before_baking),
        cmocka_unit_test(the_committed_schemas_and_references_are_current),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
