// Floor plans, and `earshot map`.
#include "content/text/files.h"
#include "plan/sandbox.h"
#include "support/test_tool.h"
#include "support/test_world.h"
#include "support/testing.h"

#include <string.h>

static Ink ink_at(const Plan *plan, uint32_t storey, float x, float z)
{
    Ink ink = plan->storeys[storey].inks[grid_cell_at(&plan->grid, vec3(x, 0, z))];
    return ink >= INK_FLOOR_BELOW ? INK_FLOOR_BELOW : ink >= INK_FLOOR ? INK_FLOOR : ink;
}

TEST(a_house_has_a_plan_for_each_floor_and_its_roof)
{
    LoadedWorld *world = test_world(NULL, WORLD_DEFINITIONS);
    Plan *plan = plan_create(&world->def->level.mesh);
    assert_int_equal(plan->storey_count, 3);
    assert_float_equal(plan->storeys[1].usual_m, 3.2, 0.01);
    assert_int_equal(plan_storey_at(plan, vec3(-6, 3.2F, -1)), 1);

    assert_int_equal(ink_at(plan, 0, -5, -5), INK_FLOOR);
    assert_int_equal(ink_at(plan, 0, -0.5F, -0.15F), INK_FLOOR); // the front doorway
    assert_int_equal(ink_at(plan, 1, -0.5F, -0.15F), INK_SOLID); // the wall over it
    assert_int_equal(ink_at(plan, 0, -21.8F, 5), INK_SOLID);     // the yard's wall is no floor, for all its flat top
    assert_int_equal(ink_at(plan, 0, 4.6F, 3.6F), INK_LOW);      // a crate
    assert_int_equal(ink_at(plan, 1, 4.2F, -10.5F), INK_FLOOR_BELOW); // the stairwell
    assert_int_equal(ink_at(plan, 1, 0, 15), INK_FLOOR_BELOW);
    plan_destroy(plan);
    world_free(world);
}

static void add_sheet(Mesh *mesh, Vec3 corner, Vec3 along, Vec3 across)
{
    Vec3 far = vec3_add(vec3_add(corner, along), across);
    mesh_add_triangle(mesh, corner, vec3_add(corner, along), far, 0);
    mesh_add_triangle(mesh, corner, far, vec3_add(corner, across), 0);
}

TEST(a_slope_of_sheets_is_one_storey_with_its_wall_whichever_way_it_is_wound)
{
    for (int is_upside_down = 0; is_upside_down < 2; is_upside_down++) {
        Mesh mesh = {0};
        Vec3 sides[] = {{0, 0, 10}, {20, 8, 0}};
        add_sheet(&mesh, vec3(5000, 0, 0), sides[is_upside_down], sides[!is_upside_down]);
        add_sheet(&mesh, vec3(5000, 0, 5), sides[1], vec3(0, 3, 0));
        Plan *plan = plan_create(&mesh);
        assert_int_equal(plan->storey_count, 1);
        assert_float_equal(plan->storeys->floor_m[grid_cell_at(&plan->grid, vec3(5010, 0, 2))], 4, 0.05);
        float wall_m = 0;
        for (const Stroke *wall = plan->storeys->walls.items; wall < END_OF(plan->storeys->walls); wall++) {
            assert_float_equal(wall->from_z, 5, 0.01);
            wall_m += fabsf(wall->to_x - wall->from_x);
        }
        assert_float_equal(wall_m, 20, 0.5);
        plan_destroy(plan);
        mesh_free(&mesh);
    }
}

TEST(an_empty_level_has_an_empty_plan)
{
    Plan *plan = plan_create(&(Mesh){0});
    assert_int_equal(plan->storey_count, 1);
    assert_int_equal(ink_at(plan, 0, 0, 0), INK_NOTHING);
    plan_destroy(plan);
}

TEST(a_map_of_reach_agrees_with_the_simulation)
{
    LoadedWorld *world = test_world(NULL, WORLD_ALL);
    Plan *plan = plan_create(&world->def->level.mesh);
    Sandbox *sandbox = sandbox_create(world->def, &world->level, &(Error){0});
    Sim *sim = sim_create(world->def, &world->level, &(SimConfig){.tick_hz = 30, .max_actors = 8}, &(Error){0});
    Vec3 source = {-4, 1, -3};
    uint8_t *levels_db = sandbox_reach(sandbox, &plan->grid, plan->storeys, SOUND_IMPACT, source, ARCHETYPE_GUARD);
    uint32_t tried = 0;
    uint32_t heard = 0;
    uint32_t wrong = 0;
    for (uint32_t cell = 0; cell < grid_size(&plan->grid); cell += 797) {
        if (!isnan(plan->storeys->floor_m[cell])) {
            Vec3 ear = grid_centre(&plan->grid, cell, plan->storeys->floor_m[cell] + EAR_HEIGHT_M);
            Audibility truth = sim_audibility(sim, SOUND_IMPACT, source, ARCHETYPE_GUARD, ear);
            tried++;
            heard += truth.heard;
            wrong += fabsf(levels_db[cell] - (truth.heard ? truth.level_db : 0)) > 3;
        }
    }
    assert_in_range(heard, 100, tried - 100);
    assert_in_range(wrong, 0, tried / 100);
    free(levels_db);
    sim_destroy(sim);
    sandbox_destroy(sandbox);
    plan_destroy(plan);
    world_free(world);
}

// clang-format off
static const char WALLED[] = JSON({"version": 1,
    "boxes": [{"min": [-5, -1, -5], "max": [5, 0, 5]}, {"min": [-0.1, 0, -5], "max": [0.1, 20, 5]}],
    "npcs": [{"name": "</svg><script>", "at": [-4, 0, 0], "moves": "never", "sight": {"fov_deg": 360, "vertical_fov_deg": 180}}]});
// clang-format on

TEST(map_writes_both_formats_and_prints_the_areas)
{
    scratch_file("walled.json", WALLED);
    Run cover = earshot("map walled.json --seconds 1 --out cover.svg");
    assert_int_equal(cover.status, 0);
    assert_contains(cover.out, "floor 1, at 0.0 m: seen on 49 of 9");
    assert_contains(contents_of(scratch_path("cover.svg")), "<svg");
    assert_null(strstr(contents_of(scratch_path("cover.svg")), "<script"));

    Run reach = earshot("map walled.json --at '2, 0, 0' --sound gunshot --out REACH.PNG");
    assert_int_equal(reach.status, 0);
    assert_contains(reach.out, "heard on 9");
    size_t size;
    char *png = file_read_whole(scratch_path("REACH.PNG"), MEBIBYTE, &size, &(Error){0});
    assert_memory_equal(png, "\x89PNG", 4);
    free(png);
}

TEST(map_names_what_is_wrong)
{
    scratch_file("walled.json", WALLED);
    scratch_file("bare.json", JSON({"version" : 1}));
    const struct {
        const char *arguments, *complaint;
        int status;
    } CASES[] = {
        {"map walled.json --out a.jpg", ".svg or .png", 2},
        {"map walled.json --out a.png --at 1,2", "4,1,-2.5", 2},
        {"map walled.json --out a.png --sound gunshot", "--at", 2},
        {"map walled.json --out a.png --at 1,1,1 --sound gunshoot", "gunshot", 1},
        {"map walled.json --out a.png --at 1,1,900", "outside the level", 1},
        {"map walled.json --out a.png --floor 2", "has 1", 1},
        {"map walled.json --seconds 0 --out absent/a.png", "absent/a.png: No such file", 1},
        {"map bare.json --out a.png", "--npcs", 1},
    };
    for (size_t i = 0; i < COUNT_OF(CASES); i++) {
        Run run = earshot(CASES[i].arguments);
        assert_contains(run.err, CASES[i].complaint);
        assert_int_equal(run.status, CASES[i].status);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_house_has_a_plan_for_each_floor_and_its_roof),
        cmocka_unit_test(a_slope_of_sheets_is_one_storey_with_its_wall_whichever_way_it_is_wound),
        cmocka_unit_test(an_empty_level_has_an_empty_plan),
        cmocka_unit_test(a_map_of_reach_agrees_with_the_simulation),
        cmocka_unit_test(map_writes_both_formats_and_prints_the_areas),
        cmocka_unit_test(map_names_what_is_wrong),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
