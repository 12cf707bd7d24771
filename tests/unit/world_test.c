#include "support/scratch_files.h"
#include "support/test_world.h"
#include "support/testing.h"

#include <locale.h>
#include <stdlib.h>
#include <string.h>

static const char *material_of(const LoadedWorld *world, uint32_t triangle)
{
    const LevelDef *level = world->level.def;
    return level->materials.items[level->mesh.triangles.items[triangle].material].name;
}

TEST(a_world_needs_only_its_version)
{
    LoadedWorld *world = test_world(JSON({"version": 1}), WORLD_ALL);
    assert_int_equal(world->level.def->mesh.triangles.count, 0);
    assert_true(world->level.rays && world->level.acoustic_graph && world->level.navmesh);
    world_free(world);
}

TEST(parts_are_built_only_when_asked_for)
{
    LoadedWorld *world = test_world(NULL, WORLD_DEFINITIONS);
    assert_true(world->def->npcs.count > 0 && world->def->spawns.count > 0 && world->warnings.count == 0);
    assert_null(world->level.rays);
    assert_true(world_add_bakes(world, &(WorldOptions){.bakes = WORLD_NAVMESH}, &(Error){0}));
    assert_true(world->level.rays && world->level.navmesh && !world->level.acoustic_graph);
    world_free(world);
}

TEST(a_box_rolls_then_pitches_then_yaws)
{
    LoadedWorld *world = test_world(JSON({"doors": [{"name": "hatch", "min": [0, 0, 0], "max": [4, 2, 0],
                                          "roll_deg": 90, "pitch_deg": 90, "yaw_deg": 90}]}),
                                                    WORLD_DEFINITIONS);
    const Box *box = &world->level.def->doors.items[0].box;
    assert_near(box->axes[0].x, 1, 1e-6);  // +X, +Y, +Z, +X
    assert_near(box->axes[1].z, 1, 1e-6);  // +Y, -X, -X, +Z
    assert_near(box->axes[2].y, -1, 1e-6); // +Z, +Z, -Y, -Y
    assert_true(box->centre.x == 2 && box->half_m[1] == 1);
    world_free(world);
}

TEST(a_wrong_world_is_refused_with_its_cause)
{
    static const char *const CASES[][2] = {
        {JSON({"version": 2, "portals": []}), "this file is of version 2"},
         {JSON({"version": "1"}), "version: must be a number"},
          {JSON({"boxs": []}), "did you mean \"boxes\"?"},
           {JSON({"boxes": [{"min": [0, 1, 0], "max": [1, 0, 1]}]}), "boxes[0]: \"min\" must not exceed \"max\""},
            {JSON({"boxes": [{"min": [0, 0, 0], "max": [1, 1, 1], "material": "glas"}]}), "did you mean \"glass\"?"},
             {JSON({"boxes": [{"min": [0, 0, 0], "max": [9000, 1, 1]}]}), "the limit is 4096 m"},
              {JSON({"doors": [{"name": "a", "min": [0, 0, 0], "max": [0, 2, 0]}]}),
                               "a door needs a width and a height"},
                    {JSON({"npcs": [{"name": "a", "at": [0, 0, 0], "archetype": "gaurd"}]}), "did you mean \"guard\"?"},
                     {JSON({"npcs": [{"name": "a", "at": [0, 0, 0]}], "props": [{"name": "a", "at": [0, 0, 0]}]}),
                                      "already used"},
                            {JSON({"mesh": {"file": "absent.glb"}}), "the world:1: absent.glb: cannot be opened"},
                             {JSON({"mesh": {"flie": "keep.glb"}}), "did you mean \"file\"?"},
                              {JSON({"mesh": {"file": "keep.blend"}}), "ends in .obj, .gltf, .glb or .fbx"},
                               {JSON({"include": ["absent.json"]}),
                                      "the world:1: include: absent.json: cannot be opened"},
                              };
    for (size_t i = 0; i < COUNT_OF(CASES); i++) {
        assert_contains(test_world_refusal(CASES[i][0]), CASES[i][1]);
    }
    assert_contains(test_world_file_refusal(scratch_file("bare.json", "{}"), WORLD_DEFINITIONS),
                    "bare.json:1: the key \"version\" is missing");
}

TEST(an_error_that_quotes_a_damaged_file_is_plain_text)
{
    const char *path = scratch_file("junk.obj", "v 0 0 \xC3\xA9\xD1\x1B[2J\n");
    assert_contains(test_world_file_refusal(path, WORLD_DEFINITIONS), "\"\xC3\xA9??[2J\" is not");
}

TEST(included_files_join_and_keep_their_own_folders)
{
    scratch_file("shared/floor.OBJ", "v 0 0 0\nv 0 0 1\nv 1 0 0\nusemtl a\nf 1 2 3\nusemtl b\nf 1 2 3\n");
    scratch_file("shared/base.json",
                 JSON({"version": 1, "npcs": [{"name": "first", "at": [0, 0, 0]}],
                       "mesh": {"file": "floor.OBJ", "materials": [{"match": "*", "material": "felt"}]},
                       "materials": {"felt": {"like": "carpet", "footstep_db": -20, "thickness_m": 1}}}));
    scratch_file("shared/more.json",
                 JSON({"version": 1, "include": ["base.json"], "materials": {"felt": {"thickness_m": 2}}}));
    const char *path = scratch_file(
        "joined.json",
        JSON({"version": 1, "include": ["shared/more.json", "./shared/base.json"],
              "mesh": {"scale": 3, "materials": [{"match": "b", "material": "wood"}]},
              "npcs": [{"name": "second", "at": [0, 0, 0]}]}));
    LoadedWorld *world = test_world_file(path, WORLD_DEFINITIONS);
    const Material *felt = &world->level.def->materials.items[world->level.def->materials.count - 1];
    assert_true(felt->footstep_db == -20 && felt->thickness_m == 2);
    assert_int_equal(world->def->npcs.count, 2);
    assert_string_equal(world->def->npcs.items[1].name, "second");
    assert_string_equal(material_of(world, 0), "felt");
    assert_string_equal(material_of(world, 1), "wood");
    assert_true(world->geometry.bounds.max.x == 3);
    assert_int_equal(world->files.count, 4);
    world_free(world);
}

TEST(an_error_in_an_included_file_names_that_file)
{
    const char *path = scratch_file("outer.json", JSON({"version": 1, "include": ["inner.json"], "acoustics": {}}));
    scratch_file("inner.json", "{\"version\": 1,\n\"acoustics\": {\"echo_range_m\": -1}}");
    assert_contains(test_world_file_refusal(path, WORLD_DEFINITIONS), "inner.json:2: acoustics.echo_range_m: must be");
    scratch_file("inner.json", JSON({"version": 1, "include": ["outer.json"]}));
    assert_contains(test_world_file_refusal(path, WORLD_DEFINITIONS), "outer.json includes itself");
}

TEST(a_scene_gives_its_world_as_a_path_or_an_object_and_may_override_it)
{
    scratch_file("scenes/yard.json", JSON({"version": 1, "ambient_light": 0.25, "spawns": [[1, 2, 3]]}));
    const char *path =
        scratch_file("scenes/scene.json", JSON(["yard.json", {"include": ["yard.json"]}, {"ambient_light": 1}]));
    const Json *scene = json_read_file(path, scratch_arena(), NULL);
    for (const Json *given = scene->first; given != scene->last; given = given->next) {
        WorldSource source = {.json = given, .overrides = scene->last};
        LoadedWorld *world = world_load(&source, &(WorldOptions){0}, &(Error){0});
        assert_true(world && world->def->spawns.items[0].at.z == 3 && world->def->ambient_light == 1);
        world_free(world);
    }
}

TEST(names_in_a_mesh_map_to_materials_or_are_ignored_or_listed)
{
    scratch_file("named.obj",
                 "v 0 0 0\nv 0 0 1\nv 1 0 0\nv 0 9000 0\n"
                 "o Hall\nusemtl Old_BRICK_2\nf 1 2 3\nusemtl Glass.001\nf 1 2 3\nusemtl M7\nf 1 2 3\nf 1 1 2\n"
                 "o Shed\ng roof\nf 1 2 3\nusemtl decal_moss\nf 1 2 3\no Sky\nusemtl M8\nf 1 2 4\n"
                 "o Yard\nusemtl M7\nf 1 2 3\n");
    LoadedWorld *world = test_world_file(
        scratch_file("named.json",
                     JSON({"version": 1, "mesh": {"file": "named.obj", "material": "dirt", "ignore": ["sk?", "decal*"],
                           "materials": [{"match": "*brick*", "material": "brick"},
                           {"match": "shed", "material": "metal"}]}})),
                           WORLD_DEFINITIONS);
    static const char *const EXPECTED[] = {"brick", "glass", "dirt", "metal", "dirt"};
    assert_int_equal(world->level.def->mesh.triangles.count, COUNT_OF(EXPECTED));
    for (uint32_t i = 0; i < COUNT_OF(EXPECTED); i++) {
        assert_string_equal(material_of(world, i), EXPECTED[i]);
    }
    const ImportReport *report = &world->geometry;
    assert_true(report->ignored_count == 2 && report->degenerate_count == 1 && report->unmapped.count == 1);
    assert_string_equal(report->unmapped.items[0].name, "M7");
    assert_int_equal(report->unmapped.items[0].triangle_count, 3);
    world_free(world);
}

static const char *room_of_size(const char *name, int length, int height)
{
    return scratch_file(name, text_format(scratch_arena(), "v 0 0 0\nv %d 0 0\nv 0 0 %d\nv 0 %d 0\nf 1 3 2\nf 1 2 4\n",
                                          length, length, height));
}

TEST(unstated_units_get_a_message_that_names_the_scale)
{
    assert_contains(test_world_file_refusal(room_of_size("cm.obj", 8000, 300), WORLD_DEFINITIONS),
                    "in centimetres, give it a scale of 0.01");
    assert_contains(test_world_file_refusal(room_of_size("mm.obj", 800000, 3000), WORLD_DEFINITIONS),
                    "in millimetres, give it a scale of 0.001");
    // This one is within the limits, so it can be looked at, but it is not baked on a guess.
    const char *small = room_of_size("small.obj", 3000, 300);
    assert_contains(test_world_file_refusal(small, WORLD_ALL), "give it a scale of 0.01");
    LoadedWorld *world = test_world_file(small, WORLD_DEFINITIONS);
    assert_contains(world->warnings.items[0], "give it a scale of 0.01");
    world_free(world);
    world = world_load(&(WorldSource){.path = small, .scale = 1}, &(WorldOptions){.bakes = WORLD_RAYS}, &(Error){0});
    assert_true(world && world->warnings.count == 0);
    world_free(world);
}

// Few machines have such a locale installed, so this builds one that differs from C in its numbers alone.
static void enter_decimal_comma_locale(void)
{
    scratch_file("comma.def", "LC_NUMERIC\ndecimal_point \",\"\nthousands_sep \".\"\ngrouping 3\nEND LC_NUMERIC\n");
    scratch_file("comma.map", "<code_set_name> ANSI_X3.4-1968\nCHARMAP\n<U002C> \\x2c\n<U002E> \\x2e\nEND CHARMAP\n");
    setenv("LOCPATH", scratch_path(""), 1);
    // It complains of all that is missing, and writes the rest.
    (void)!system("cd \"$LOCPATH\" && localedef -c -f ./comma.map -i ./comma.def ./comma >/dev/null 2>&1");
    assert_non_null(setlocale(LC_NUMERIC, "comma"));
    assert_true(strtod("1.5", NULL) == 1 && strtod("1,5", NULL) == 1.5);
}

TEST(a_decimal_comma_locale_changes_nothing)
{
    scratch_file("half.obj", "v 0 0 0\nv 1.5 0 0\nv 0 2.25 0\nf 1 2 3\n");
    const char *path = scratch_file("half.json", JSON({"version": 1, "mesh": {"file": "half.obj", "scale": 0.5}}));
    enter_decimal_comma_locale();
    LoadedWorld *world = test_world_file(path, WORLD_DEFINITIONS);
    assert_true(world->geometry.bounds.max.x == 0.75F && world->geometry.bounds.max.y == 1.125F);
    assert_true(world->level.def->acoustics.air_db_per_km[BAND_LOW] == 1.1F);
    world_free(world);
    assert_contains(test_world_file_refusal(scratch_file("comma.obj", "v 0 0 0\nv 1,5 0 0\n"), WORLD_DEFINITIONS),
                    "comma.obj:2: \"1,5\" is not a finite number");
    setlocale(LC_NUMERIC, "C");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_world_needs_only_its_version),
        cmocka_unit_test(parts_are_built_only_when_asked_for),
        cmocka_unit_test(a_box_rolls_then_pitches_then_yaws),
        cmocka_unit_test(a_wrong_world_is_refused_with_its_cause),
        cmocka_unit_test(an_error_that_quotes_a_damaged_file_is_plain_text),
        cmocka_unit_test(included_files_join_and_keep_their_own_folders),
        cmocka_unit_test(an_error_in_an_included_file_names_that_file),
        cmocka_unit_test(a_scene_gives_its_world_as_a_path_or_an_object_and_may_override_it),
        cmocka_unit_test(names_in_a_mesh_map_to_materials_or_are_ignored_or_listed),
        cmocka_unit_test(unstated_units_get_a_message_that_names_the_scale),
        cmocka_unit_test(a_decimal_comma_locale_changes_nothing),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
