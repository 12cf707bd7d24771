#include "base/random.h"
#include "content/import/box_fit.h"
#include "content/import/handover.h"
#include "content/text/files.h"
#include "support/scratch_files.h"
#include "support/test_models.h"
#include "support/test_world.h"
#include "support/testing.h"

#include <string.h>
#include <sys/stat.h>

// `world_keys` and `mesh_keys` start with a comma, or are empty.
static const char *world_of(const char *mesh, const char *mesh_keys, const char *world_keys)
{
    return text_format(scratch_arena(), "{\"mesh\": {\"file\": \"%s\", \"ignore\": [\"M_Sky\"]%s}%s}", mesh, mesh_keys,
                       world_keys);
}

static const char *material_name(const LoadedWorld *world, int32_t material)
{
    return world->level.def->materials.items[material].name;
}

static void assert_is_lodge(const LoadedWorld *world)
{
    assert_int_equal(world->level.def->mesh.triangles.count, 36);
    assert_at(world->geometry.bounds.min, -2, -0.5F, -8);
    assert_at(world->geometry.bounds.max, 10, 3, 2);
    assert_near(enclosed_m3(&world->level.def->mesh), 60 + 6 + 2.4, 0.01);

    const DoorDef *gate = &world->level.def->doors.items[1];
    assert_string_equal(gate->name, "gate");
    assert_string_equal(material_name(world, gate->material), "wood");
    assert_at(gate->box.centre, 3, 1.1F, -1);
    assert_at(gate->box.axes[0], 0.866F, 0, -0.5F);
    assert_at(vec3(gate->box.half_m[0], gate->box.half_m[1], gate->box.half_m[2]), 0.6F, 1.1F, 0.03F);

    const DoorDef *skylight = &world->level.def->doors.items[0];
    assert_true(skylight->kind == DOOR_KIND_WINDOW && skylight->open == 0.25F);
    assert_string_equal(material_name(world, skylight->material), "glass");
    assert_near(8 * skylight->box.half_m[0] * skylight->box.half_m[1] * skylight->box.half_m[2], 0.02, 1e-4);
    assert_true(box_contains(&skylight->box, vec3(5 + 0.3368F * 0.99F, 4 - 0.1736F * 0.99F, -5 - 0.9254F * 0.99F)));
    assert_at(world->def->zones.items[0].zone.box.centre, 1, 1, -5);
}

static void assert_has_lodge_empties(const WorldDef *def)
{
    assert_true(def->level.doors.items[1].locked && def->zones.items[0].zone.obscurance_per_m == 0.5F);
    assert_at(def->spawns.items[0].at, 0, 0, -1);
    assert_at(def->spawns.items[0].facing, 1, 0, 0);
    assert_at(def->lights.items[0].lamp.at, 2, 2.5F, -2);
    assert_at(def->lights.items[0].lamp.facing, 0, -1, 0);
    assert_true(def->lights.items[0].lamp.range_m == 7);
    const NpcDef *sentry = &def->npcs.items[0];
    assert_at(sentry->facing, 0, 0, 1);
    assert_int_equal(sentry->routine.patrol.count, 2);
    assert_at(sentry->routine.patrol.items[1].at, 6, 0, -7);
    assert_true(sentry->routine.patrol.items[1].wait_s == 2.5F);
}

TEST(blenders_gltf_and_fbx_give_one_world)
{
    static const char *const EXPORTS[] = {MODELS "lodge.glb", MODELS "lodge.fbx", MODELS "lodge_z_up.fbx"};
    for (size_t i = 0; i < COUNT_OF(EXPORTS); i++) {
        LoadedWorld *world = test_world(world_of(EXPORTS[i], "", ""), WORLD_DEFINITIONS);
        assert_is_lodge(world);
        assert_has_lodge_empties(world->def);
        world_free(world);
    }
}

TEST(an_obj_gives_it_too_with_a_preset_and_a_rule_for_its_missing_properties)
{
    const char *keys =
        ", " JSON("preset": "blender",
                                 "markers": [{"match": "skyl*", "as": "window", "with": {"open": 0.25}}]);
    LoadedWorld *world = test_world(world_of(MODELS "lodge.obj", keys, ""), WORLD_DEFINITIONS);
    assert_is_lodge(world);
    world_free(world);
}

TEST(the_world_file_tunes_a_marker_by_its_name)
{
    const char *keys = ", \"doors\": [" JSON({"name": "gate", "locked": false, "material": "metal"}) "]";
    LoadedWorld *world = test_world(world_of(MODELS "lodge.glb", ", \"preset\": \"unreal\"", keys), WORLD_DEFINITIONS);
    const DoorDef *gate = &world->level.def->doors.items[0];
    assert_true(world->level.def->doors.count == 2 && !gate->locked);
    assert_string_equal(material_name(world, gate->material), "metal");
    assert_at(gate->box.centre, 3, 1.1F, -1);
    assert_contains(world->warnings.items[0], "\"preset\" is not applied");
    world_free(world);
}

// Mesh 0 is a triangle from the origin to X = 1 and Y = 1, facing +Z. Node 0 is the root.
static const char *gltf_text(const char *nodes, const char *more_keys, int last_index)
{
    struct {
        float corners[9];
        uint32_t indices[3];
    } buffer = {{0, 0, 0, 1, 0, 0, 0, 1, 0}, {0, 1, (uint32_t)last_index}};
    scratch_bytes("my shape.bin", &buffer, sizeof buffer);
    const char *shape = JSON("asset": {"version": "2.0"}, "scene": 0, "scenes": [{"nodes": [0]}],
                             "meshes": [{"primitives": [{"attributes": {"POSITION": 0}, "indices": 1}]}],
                             "buffers": [{"uri": "my%20shape.bin", "byteLength": 48}],
                             "bufferViews": [{"buffer": 0, "byteLength": 36},
                             {"buffer": 0, "byteOffset": 36, "byteLength": 12}],
                             "accessors": [{"bufferView": 0, "componentType": 5126, "count": 3, "type": "VEC3"},
                             {"bufferView": 1, "componentType": 5125, "count": 3, "type": "SCALAR"}]);
    return text_format(scratch_arena(), "{%s, \"nodes\": [%s]%s}", shape, nodes, more_keys);
}

static const char *gltf_refusal(const char *nodes, const char *more_keys, int last_index)
{
    return test_world_file_refusal(scratch_file("bad.gltf", gltf_text(nodes, more_keys, last_index)),
                                   WORLD_DEFINITIONS);
}

TEST(instances_nest_and_mirror_in_a_gltf_saved_as_utf16)
{
    const char *text = gltf_text(
        JSON({"translation": [0, 0, 5], "children": [1, 2]}, {"mesh": 0},
              {"mesh": 0, "scale": [-3, 1, 1], "extras": {"earshot_material": "glass"}}),
                                            "", 2);
    char *wide = ARENA_NEW(scratch_arena(), char, 2 * strlen(text) + 2);
    memcpy(wide, "\xFE\xFF", 3);
    for (size_t i = 0; text[i]; i++) {
        wide[2 * i + 3] = text[i];
    }
    LoadedWorld *world = test_world_file(scratch_bytes("WIDE.GLTF", wide, 2 * strlen(text) + 2), WORLD_DEFINITIONS);
    const Mesh *mesh = &world->level.def->mesh;
    assert_at(world->geometry.bounds.min, -3, 0, 5);
    assert_at(mesh_area_normal(mesh, 0), 0, 0, 1);
    assert_at(mesh_area_normal(mesh, 1), 0, 0, 3);
    assert_string_equal(material_name(world, (int32_t)mesh->triangles.items[1].material), "glass");
    assert_contains(world->files.items[1], "my shape.bin");
    world_free(world);
}

TEST(a_buffer_is_found_whatever_percent_signs_its_folder_has)
{
    const char *text = gltf_text(JSON({"mesh": 0}), "", 2);
    const char *folder = scratch_path("100% my%20levels");
    assert_int_equal(mkdir(folder, 0700), 0);
    assert_int_equal(rename(scratch_path("my shape.bin"), scratch_path("100% my%20levels/my shape.bin")), 0);
    LoadedWorld *world = test_world_file(scratch_file("100% my%20levels/keep.gltf", text), WORLD_DEFINITIONS);
    assert_int_equal(world->geometry.triangle_count, 1);
    world_free(world);
}

TEST(copies_of_a_marker_are_numbered_and_its_pieces_are_one)
{
    const char *text =
        gltf_text(JSON({"children": [1, 2]}, {"name": "earshot_door_cell", "mesh": 0},
                        {"name": "earshot_door_cell", "children": [3, 4], "translation": [5, 0, 0]},
                        {"name": "earshot_door_cell_leaf", "mesh": 0}, {"name": "handle", "mesh": 0}), "", 2);
    LoadedWorld *world = test_world_file(scratch_file("cells.gltf", text), WORLD_DEFINITIONS);
    assert_true(world->level.def->doors.count == 2 && world->level.def->mesh.triangles.count == 0);
    assert_string_equal(world->level.def->doors.items[1].name, "cell#2");
    world_free(world);
}

TEST(two_markers_make_a_link_and_a_mesh_an_area)
{
    const char *text = gltf_text(
        JSON({"mesh": 0, "children": [1, 2, 3]},
             {"name": "earshot_ladder_tower_2", "translation": [1, 4, 0], "extras": {"earshot_both_ways": 0}},
             {"name": "earshot_ladder_tower_1", "translation": [0, 0, 1]},
             {"name": "earshot_area_mud", "mesh": 0, "extras": {"earshot_walk_cost": 4}}), "", 2);
    LoadedWorld *world = test_world_file(scratch_file("ways.gltf", text), WORLD_DEFINITIONS);
    const LevelDef *level = world->level.def;
    assert_true(level->links.count == 1 && level->areas.count == 1 && level->mesh.triangles.count == 1);
    assert_true(level->links.items[0].kind == LINK_LADDER && !level->links.items[0].both_ways);
    assert_at(level->links.items[0].from, 0, 0, 1);
    assert_at(level->links.items[0].to, 1, 4, 0);
    assert_true(level->areas.items[0].walking.walk_cost == 4);
    world_free(world);
    assert_contains(gltf_refusal(JSON({"mesh": 0, "children": [1]}, {"name": "earshot_jump_gap_1"}), "", 2),
                                      "needs two markers");
}

TEST(a_wrong_marker_is_refused_by_its_node)
{
    static const char *const CASES[][2] = {
        {JSON({"name": "earshot_dor_a", "mesh": 0}),
              "node \"earshot_dor_a\": \"dor\" is not known; did you mean \"door\"?"},
         {JSON({"name": "A", "mesh": 0, "extras": {"earshot": "door", "earshot_open": 7}}),
                "node \"A\": doors[0].open: must be"},
          {JSON({"name": "A", "mesh": 0, "extras": {"earshot_open": 1}}), "nothing says what it is"},
           {JSON({"name": "A", "mesh": 0, "extras": {"earshot_material": "wod"}}), "did you mean \"wood\"?"},
            {JSON({"mesh": 0, "children": [1]}, {"name": "earshot_zone_a"}), "a zone needs a mesh"},
                  {JSON({"mesh": 0, "children": [1]}, {"name": "earshot_patrol_bob_1"}),
                         "for \"bob\", but no NPC has that name"},
                  };
    for (size_t i = 0; i < COUNT_OF(CASES); i++) {
        assert_contains(gltf_refusal(CASES[i][0], "", 2), CASES[i][1]);
    }
}

TEST(what_would_be_misread_is_refused)
{
    assert_contains(gltf_refusal("{\"mesh\": 0}", "", 3), "bad.gltf: cannot be imported");
    assert_contains(gltf_refusal(
        JSON({"mesh": 0, "scale": [1e38, 1, 1], "children": [1]},
              {"mesh": 0, "scale": [1e38, 1, 1]}), "", 2),
              "not at a finite position");
    assert_contains(gltf_refusal("{}", "", 2), "no triangles");
    assert_contains(test_world_file_refusal(scratch_file("lfs.glb", "version https://git-lfs.github.com/spec/v1\n"), 0),
                    "Git LFS pointer");
}

TEST(a_model_that_is_cut_short_is_refused)
{
    static const char *const NAMES[] = {"lodge.glb", "lodge.fbx"};
    for (size_t i = 0; i < COUNT_OF(NAMES); i++) {
        size_t size = 0;
        char *bytes = file_read_whole(path_beside(scratch_arena(), MODELS, NAMES[i]), MEBIBYTE, &size, NULL);
        const size_t cuts[] = {0, 15, size / 2};
        for (size_t cut = 0; cut < COUNT_OF(cuts); cut++) {
            assert_contains(test_world_file_refusal(scratch_bytes(NAMES[i], bytes, cuts[cut]), 0), NAMES[i]);
        }
        free(bytes);
    }
}

TEST(an_fbx_that_would_lose_a_wall_is_refused)
{
    size_t size = 0;
    char *bytes = file_read_whole(MODELS "lodge.fbx", MEBIBYTE, &size, NULL);
    char *key = bytes;
    while (key < bytes + size && strncmp(key, "PolygonVertexIndex", strlen("PolygonVertexIndex")) != 0) {
        key++;
    }
    *key = 'X';
    assert_contains(test_world_file_refusal(scratch_bytes("holed.fbx", bytes, size), 0), "faces are damaged");
    free(bytes);
}

TEST(an_importer_that_crashes_or_is_missing_is_an_error)
{
    static const char *const CASES[][2] = {
        {"#!/bin/sh\nkill -KILL $$\n", "lodge.glb: the importer crashed on it"},
        {"#!/bin/sh\nexit 3\n", "ended with status 3"},
        {"#!/bin/sh\necho hello\n", "did not answer as version"},
        {NULL, "stand-in, which cannot be run"},
    };
    for (size_t i = 0; i < COUNT_OF(CASES); i++) {
        const char *tool = CASES[i][0] ? scratch_file("stand-in", CASES[i][0]) : scratch_path("no/stand-in");
        chmod(tool, 0700);
        Error error;
        assert_null(world_load(&(WorldSource){.path = MODELS "lodge.glb"}, &(WorldOptions){.tool = tool}, &error));
        assert_contains(error.message, CASES[i][1]);
    }
}

TEST(a_garbled_handover_is_refused_or_in_bounds)
{
    Model model = {.arena = scratch_arena()};
    assert_true(model_read(MODELS "lodge.glb", TEST_TOOL, &model, &(Error){0}));
    char *bytes = NULL;
    size_t size = 0;
    FILE *out = open_memstream(&bytes, &size);
    handover_write_model(out, &model);
    fclose(out);
    model_free(&model);
    for (size_t at = 0; at < size; at += 3) {
        assert_false(handover_read("m", bytes, at, &model, &(Error){0}));
        model_free(&model);
        bytes[at] ^= 0x40;
        bool read = handover_read("m", bytes, size, &model, &(Error){0});
        for (uint32_t i = 0; read && i < model.mesh.triangles.count; i++) {
            assert_true(model.mesh.triangles.items[i].corners[2] < model.mesh.vertices.count);
        }
        for (const ModelPart *part = model.parts.items; read && part < END_OF(model.parts); part++) {
            assert_true((uint64_t)part->triangles.first + part->triangles.count <= model.mesh.triangles.count);
        }
        bytes[at] ^= 0x40;
        model_free(&model);
    }
    free(bytes);
}

static Box door_box(Vec3 half, Vec3 turns_deg)
{
    LoadedWorld *world = test_world(text_format(scratch_arena(),
                                                "{\"doors\": [{\"name\": \"a\", \"min\": [%f, %f, %f], \"max\": [%f, "
                                                "%f, %f], \"pitch_deg\": %f, \"yaw_deg\": %f, \"roll_deg\": %f}]}",
                                                -half.x, -half.y, -half.z, half.x, half.y, half.z, turns_deg.x,
                                                turns_deg.y, turns_deg.z),
                                    WORLD_DEFINITIONS);
    Box box = world->level.def->doors.items[0].box;
    world_free(world);
    return box;
}

TEST(a_box_is_found_again_at_any_rotation)
{
    static const uint32_t ALL[] = {0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11};
    Random random = random_stream(5, 0);
    for (int trial = 0; trial < 40; trial++) {
        Vec3 turns_deg = {0};
        turns_deg.x = random_between(&random, -180, 180);
        turns_deg.y = random_between(&random, -180, 180);
        turns_deg.z = random_between(&random, -180, 180);
        Box original = door_box(vec3(0.6F, 1.1F, trial % 2 ? 0.03F : 0), turns_deg);
        Mesh mesh = {0};
        mesh_add_box(&mesh, &original, 0);
        Box fitted = box_fit(&mesh, ALL, COUNT_OF(ALL));
        Box again = door_box(vec3(fitted.half_m[0], fitted.half_m[1], fitted.half_m[2]), box_turns_deg(&fitted));
        for (unsigned corner = 0; corner < 8; corner++) {
            Vec3 ours = box_corner(&again, corner);
            Vec3 theirs = box_corner(&original, corner);
            assert_near(vec3_distance(box_nearest_point(&original, ours), ours), 0, 1e-3);
            assert_near(vec3_distance(box_nearest_point(&again, theirs), theirs), 0, 1e-3);
        }
        mesh_free(&mesh);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(blenders_gltf_and_fbx_give_one_world),
        cmocka_unit_test(an_obj_gives_it_too_with_a_preset_and_a_rule_for_its_missing_properties),
        cmocka_unit_test(the_world_file_tunes_a_marker_by_its_name),
        cmocka_unit_test(instances_nest_and_mirror_in_a_gltf_saved_as_utf16),
        cmocka_unit_test(a_buffer_is_found_whatever_percent_signs_its_folder_has),
        cmocka_unit_test(copies_of_a_marker_are_numbered_and_its_pieces_are_one),
        cmocka_unit_test(two_markers_make_a_link_and_a_mesh_an_area),
        cmocka_unit_test(a_wrong_marker_is_refused_by_its_node),
        cmocka_unit_test(what_would_be_misread_is_refused),
        cmocka_unit_test(a_model_that_is_cut_short_is_refused),
        cmocka_unit_test(an_fbx_that_would_lose_a_wall_is_refused),
        cmocka_unit_test(an_importer_that_crashes_or_is_missing_is_an_error),
        cmocka_unit_test(a_garbled_handover_is_refused_or_in_bounds),
        cmocka_unit_test(a_box_is_found_again_at_any_rotation),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
