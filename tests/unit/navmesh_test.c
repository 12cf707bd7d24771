#include "level/rays.h"
#include "nav/format.h"
#include "nav/walking.h"
#include "os/worker_pool.h"
#include "support/test_world.h"
#include "support/testing.h"

#include <stdio.h>
#include <string.h>

// A roofed hall whose roof is larger than its floor and has an awning, with a solid block in it and a loft with no way
// up.
static const char HALL[] = JSON({"boxes": [
    {"min": [-10, -1, -10], "max": [10, 0, 10]}, {"min": [-14, 6, -14], "max": [14, 6.3, 14]},
    {"min": [-14, 9, -14], "max": [-8, 9.1, -8]},
    {"min": [-9, 0, -9], "max": [4, 6, 4]}, {"min": [6, 3, 6], "max": [10, 3.2, 10]}
], "doors": [{"name": "a", "min": [4, 0, 0], "max": [10, 2.2, 0.1]}]});

TEST(scatters_over_the_floor_and_not_roofs_lofts_or_the_inside_of_blocks)
{
    LoadedWorld *world = test_world(HALL, WORLD_NAVMESH);
    NavQuery *query = nav_query_create(&world->level);
    Random random = random_stream(1, 0);
    int in_far_strip = 0;
    for (int i = 0; i < 1000; i++) {
        NavPoint point;
        assert_true(nav_random_point(query, &random, &point));
        assert_near(point.at.y, 0, 1e-3);
        assert_false(point.at.x > -9 && point.at.x < 4 && point.at.z > -9 && point.at.z < 4);
        in_far_strip += point.at.z > 4;
    }
    // That strip is 120 of about 200 square metres.
    assert_between(in_far_strip, 520, 660);
    nav_query_destroy(query);
    world_free(world);
}

TEST(a_route_keeps_to_the_stairs)
{
    char json[4096];
    int length = sprintf(json, "{\"boxes\": [{\"min\": [-9, -1, -9], \"max\": [9, 0, 9]}");
    for (int step = 0; step < 15; step++) {
        length +=
            sprintf(json + length, ", {\"min\": [%f, 0, 0], \"max\": [9, %f, 1.2]}", 0.28 * step, 0.2 * (step + 1));
    }
    sprintf(json + length, "]}");
    LoadedWorld *world = test_world(json, WORLD_NAVMESH);
    NavQuery *query = nav_query_create(&world->level);
    NavPoint from;
    NavRoute route = {0};
    assert_true(nav_nearest(query, vec3(7, 0, 3), 1, &from));
    assert_true(nav_route(query, from, vec3(7, 3, 0.6F), &route));
    for (uint32_t i = 1; i < route.count; i++) {
        for (int tenth = 0; tenth <= 10; tenth++) {
            Vec3 at = vec3_lerp(route.items[i - 1], route.items[i], (float)tenth / 10);
            // A line up one step of full height passes that far from the floor.
            assert_true(rays_blocked(world->level.rays, vec3_raised(at, 0.45F), vec3_raised(at, -0.45F), STOPS_BODIES));
        }
    }
    assert_between(nav_detour_path_m(query, vec3(7, 1.5F, 3), vec3(7, 4.5F, 0.6F)), 14, 18);
    ARRAY_FREE(&route);
    nav_query_destroy(query);
    world_free(world);
}

static bool passes_gap(float width_m, float offset_m, float yaw_deg)
{
    char json[1024];
    int length = sprintf(json, "{\"boxes\": [{\"min\": [-4, -1, -4], \"max\": [4, 0, 4]}");
    for (int side = -1; side <= 1; side += 2) {
        Vec3 at =
            vec3_turned_about_y(vec3(0, 0, offset_m + (float)side * (4 + width_m / 2)), radians_from_degrees(yaw_deg));
        length += sprintf(json + length, ", {\"min\": [%f, 0, %f], \"max\": [%f, 3, %f], \"yaw_deg\": %f}", at.x - 0.15,
                          at.z - 4, at.x + 0.15, at.z + 4, yaw_deg);
    }
    sprintf(json + length, "]}");
    LoadedWorld *world = test_world(json, WORLD_NAVMESH);
    NavQuery *query = nav_query_create(&world->level);
    Vec3 across = vec3_turned_about_y(vec3(2, 0, 0), radians_from_degrees(yaw_deg));
    bool passes = isfinite(nav_detour_path_m(query, across, vec3_scale(across, -1)));
    nav_query_destroy(query);
    world_free(world);
    return passes;
}

TEST(an_ordinary_doorway_is_open_wherever_it_lies_on_the_grid)
{
    for (int i = 0; i < 10; i++) {
        assert_true(passes_gap(0.75F, 0.013F * (float)i, 0));
        assert_true(passes_gap(0.75F, 0.013F * (float)i, 9 * (float)i));
        assert_false(passes_gap(0.45F, 0.013F * (float)i, 9 * (float)i));
    }
}

TEST(a_level_with_nothing_to_walk_on_is_empty_and_not_an_error)
{
    const char *const worlds[] = {"{}", JSON({"boxes": [{"min": [0, 0, 0], "max": [0.1, 3, 9]}]})};
    for (size_t i = 0; i < COUNT_OF(worlds); i++) {
        LoadedWorld *world = test_world(worlds[i], WORLD_NAVMESH);
        assert_int_equal(navmesh_summary(world->level.navmesh).polygon_count, 0);
        NavQuery *query = nav_query_create(&world->level);
        NavPoint point;
        assert_false(nav_random_point(query, &(Random){0}, &point));
        assert_false(nav_nearest(query, vec3(0, 0, 0), 100, &point));
        assert_true(isinf(nav_detour_path_m(query, vec3(0, 0, 0), vec3(1, 0, 0))));
        nav_query_destroy(query);
        world_free(world);
    }
}

TEST(coarse_and_fine_tiles_join_up_far_from_the_origin)
{
    LoadedWorld *world =
        test_world(JSON({"boxes": [{"min": [15000.3, 699, -9100], "max": [15150, 700, -9020.7]}]}), WORLD_NAVMESH);
    NavQuery *query = nav_query_create(&world->level);
    assert_between(navmesh_summary(world->level.navmesh).main_area_m2, 148.5 * 78, 149.7 * 79.3);
    assert_between(nav_detour_path_m(query, vec3(15002, 700, -9030), vec3(15148, 700, -9040)), 146, 160);
    nav_query_destroy(query);
    world_free(world);
}

static Baked bake(const LoadedWorld *world, Workers *workers)
{
    const NavSettings *settings = &world->def->navigation.body;
    Baked baked;
    Error error;
    assert_true(navmesh_bake(&world->level, settings, &(BakeContext){.workers = workers}, &baked, &error));
    return baked;
}

TEST(the_bytes_are_the_same_on_any_number_of_threads)
{
    LoadedWorld *world = test_world(HALL, WORLD_RAYS);
    Workers *workers = workers_create(3);
    Baked alone = bake(world, NULL);
    Baked shared = bake(world, workers);
    assert_int_equal(alone.size, shared.size);
    assert_memory_equal(alone.bytes, shared.bytes, alone.size);
    free(alone.bytes);
    free(shared.bytes);
    workers_destroy(workers);
    world_free(world);
}

// Hills, with a hut that has a door, and whatever `more` adds to the boxes.
static LoadedWorld *hills(float size_m, const char *more)
{
    char json[1024];
    snprintf(json, sizeof json,
             "{\"boxes\": [{\"min\": [2, -9, 2], \"max\": [2.3, 5, 8]}, {\"min\": [2, 5, 2], \"max\": [9, 5.2, 8]}%s], "
             "\"doors\": [{\"name\": \"a\", \"min\": [2, 0, 8], \"max\": [2.1, 4, 9]}]}",
             more);
    LoadedWorld *boxes = test_world(json, WORLD_DEFINITIONS);
    Mesh mesh = {0};
    int cells = (int)(size_m / 4);
    for (int i = 0; i < cells * cells; i++) {
        Vec3 corners[4];
        for (int corner = 0; corner < 4; corner++) {
            int row = i / cells + corner / 2;
            Vec3 at = vec3(4 * (float)(i % cells + corner % 2) - size_m / 2, 0, 4 * (float)row - size_m / 2);
            corners[corner] = vec3_raised(at, 4 * sinf(at.x / 17) * cosf(at.z / 21));
        }
        mesh_add_triangle(&mesh, corners[0], corners[2], corners[1], 0);
        mesh_add_triangle(&mesh, corners[1], corners[2], corners[3], 0);
    }
    mesh_append(&mesh, &boxes->def->level.mesh, NULL);
    world_free(boxes);
    char *doors = strstr(json, " \"doors\"");
    *doors = '{';
    LoadedWorld *world = test_world(doors, WORLD_DEFINITIONS);
    Error error;
    assert_true(world_adopt_meshes(world, &mesh, &error));
    assert_true(world_add_bakes(world, &(WorldOptions){.bakes = WORLD_NAVMESH, .no_cache = true}, &error));
    return world;
}

TEST(open_hills_take_few_polygons_that_keep_to_the_ground_and_join_the_detailed_ones)
{
    LoadedWorld *world = hills(160, "");
    assert_between(navmesh_summary(world->level.navmesh).main_area_m2, 159 * 159 - 50, 160 * 160);
    assert_in_range(navmesh_summary(world->level.navmesh).polygon_count, 25, 400);
    NavQuery *query = nav_query_create(&world->level);
    Random random = random_stream(3, 0);
    NavRoute route = {0};
    for (int i = 0; i < 40; i++) {
        NavPoint from;
        NavPoint on_navmesh;
        assert_true(nav_random_point(query, &random, &from));
        assert_true(nav_nearest_reachable(query, from, from.at, nav_on_foot(PASSAGE_SHUT), &on_navmesh));
        assert_near(on_navmesh.at.y, from.at.y, 0.4);
        assert_true(nav_route(query, from, vec3(5, 1.1F, 5), &route));
    }
    ARRAY_FREE(&route);
    nav_query_destroy(query);
    world_free(world);
}

// Each lies between the points at which the heights of open ground are taken.
TEST(nothing_small_is_lost_in_open_ground)
{
    LoadedWorld *world = test_world(JSON({"boxes": [
        {"min": [-30, -1, -30], "max": [110, 0, 10.3]}, {"min": [-30, -1, 10.9], "max": [110, 0, 60]},
        {"min": [-30, -1, 10.3], "max": [10.3, 0, 10.9]}, {"min": [10.9, -1, 10.3], "max": [110, 0, 10.9]},
        {"min": [36.2, 0, 10.5], "max": [36.22, 2, 10.52]}, {"min": [62, 1.2, 10.4], "max": [62.1, 1.21, 10.5]}
    ]}),
                                            WORLD_NAVMESH);
    NavQuery *query = nav_query_create(&world->level);
    const Vec3 hole_pole_and_rail[] = {{10.6F, 0, 10.6F}, {36.2F, 0, 10.5F}, {62, 0, 10.45F}};
    for (size_t i = 0; i < COUNT_OF(hole_pole_and_rail); i++) {
        NavPoint from;
        assert_true(nav_nearest(query, vec3_add(hole_pole_and_rail[i], vec3(-2, 0, 0)), 0.1F, &from));
        assert_false(nav_line_is_clear(query, from, vec3_add(from.at, vec3(4, 0, 0)), nav_on_foot(PASSAGE_SHUT)));
    }
    nav_query_destroy(query);
    world_free(world);
}

static bool steps_out_of_loading_bay(const char *doors)
{
    char json[512];
    snprintf(json, sizeof json, "{\"doors\": [%s], \"boxes\": %s}", doors,
             JSON([{"min": [-4, -1, -2], "max": [4, 0, 2]}, {"min": [-4, 0, -2], "max": [0, 0.8, 2]}]));
    LoadedWorld *world = test_world(json, WORLD_NAVMESH);
    NavQuery *query = nav_query_create(&world->level);
    NavPoint from;
    NavPoint end;
    assert_true(nav_nearest(query, vec3(-2, 0.8F, 0), 0.1F, &from));
    assert_true(nav_nearest_reachable(query, from, vec3(3, 0, 0),
                                      (NavRights){PASSAGE_SHUT, .links = 1U << LINK_STEP_DOWN}, &end));
    nav_query_destroy(query);
    world_free(world);
    return end.at.x > 0;
}

TEST(no_ledge_leads_through_a_door)
{
    assert_true(steps_out_of_loading_bay(""));
    assert_false(
        steps_out_of_loading_bay(JSON({"name": "shutter", "min": [0, 0.8, -2], "max": [0.05, 3, 2], "locked": true})));
}

static void assert_bakes_as_if_cold(const LoadedWorld *world, Baked cold, Baked earlier)
{
    Baked again;
    assert_true(navmesh_bake(&world->level, &world->def->navigation.body, &(BakeContext){.earlier = earlier}, &again,
                             &(Error){0}));
    assert_int_equal(again.size, cold.size);
    assert_memory_equal(again.bytes, cold.bytes, cold.size);
    free(again.bytes);
}

TEST(an_earlier_bake_changes_no_byte_whatever_it_holds)
{
    LoadedWorld *before = hills(64, "");
    LoadedWorld *after = hills(64, JSON(, {"min": [-7, -3, 12], "max": [-5.5, -0.5, 13]}));
    Baked earlier = bake(before, NULL);
    Baked cold = bake(after, NULL);
    assert_bakes_as_if_cold(after, cold, earlier);
    assert_bakes_as_if_cold(before, earlier, cold);
    Random random = random_stream(4, 0);
    for (int trial = 0; trial < 10; trial++) {
        ((uint8_t *)earlier.bytes)[random_below(&random, (uint32_t)earlier.size)] ^= 0x10;
        assert_bakes_as_if_cold(after, cold, (Baked){earlier.bytes, earlier.size - 100 * (size_t)trial});
    }
    NavChanges changes;
    navmesh_find_changes(before->level.navmesh, after->level.navmesh, &changes);
    assert_true(nav_changes_touch_walk(&changes, vec3(-9, 0, 12), vec3(-3, 0, 12), 6));
    assert_false(nav_changes_touch_walk(&changes, vec3(9, 0, -12), vec3(20, 0, -12), 15));
    free(earlier.bytes);
    free(cold.bytes);
    world_free(before);
    world_free(after);
}

TEST(a_level_with_too_much_detail_is_refused_before_any_is_baked)
{
    LoadedWorld *world = test_world("{}", WORLD_DEFINITIONS);
    LevelDef def = world->def->level;
    for (int wall = 0; wall < 800; wall++) {
        float z = 5 * (float)wall;
        mesh_add_triangle(&def.mesh, vec3(0, 0, z), vec3(4000, 0, z), vec3(0, 3, z), 0);
    }
    NavSettings body = world->def->navigation.body;
    Error error;
    assert_false(navmesh_check(&def, &body, &error));
    assert_non_null(strstr(error.message, "navigation.cell_m"));
    body.cell_m = 0.2F;
    assert_true(navmesh_check(&def, &body, &error));
    mesh_free(&def.mesh);
    world_free(world);
}

// Returns whether the bytes were accepted.
static bool open_and_use(const LoadedWorld *world, const void *bytes, size_t size, Random *random)
{
    Error error;
    Level level = world->level;
    level.navmesh = navmesh_open(level.def, bytes, size, &error);
    if (!level.navmesh) {
        return false;
    }
    NavQuery *query = nav_query_create(&level);
    NavRoute route = {0};
    NavPoint from;
    NavPoint to;
    for (int i = 0; i < 3 && nav_random_point(query, random, &from) && nav_random_point(query, random, &to); i++) {
        nav_route(query, from, to.at, &route);
    }
    ARRAY_FREE(&route);
    nav_query_destroy(query);
    navmesh_close(level.navmesh);
    return true;
}

TEST(damaged_bytes_are_refused_or_harmless)
{
    LoadedWorld *world = test_world(HALL, WORLD_RAYS);
    Baked baked = bake(world, NULL);
    Random random = random_stream(2, 0);
    assert_true(open_and_use(world, baked.bytes, baked.size, &random));
    for (size_t size = 0; size < baked.size; size += 7) {
        assert_false(open_and_use(world, baked.bytes, size, &random));
    }
    uint8_t *damaged = NEW_ARRAY(uint8_t, baked.size);
    int refused = 0;
    for (int trial = 0; trial < 1000; trial++) {
        memcpy(damaged, baked.bytes, baked.size);
        for (int i = 0; i <= trial % 4; i++) {
            damaged[random_below(&random, (uint32_t)baked.size)] = (uint8_t)random_below(&random, trial % 2 ? 256 : 8);
        }
        refused += !open_and_use(world, damaged, baked.size, &random);
    }
    assert_between(refused, 100, 999);
    free(damaged);
    free(baked.bytes);
    world_free(world);
}

static void damage_each_polygon(Baked baked, void (*damage)(NavPolygon *polygon, uint16_t number))
{
    ByteRange rest = {baked.bytes, baked.size};
    NavHeader header;
    NavTile tile;
    assert_true(nav_header_unpack(&rest, &header));
    for (NavBlock block; header.block_count-- > 0 && nav_block_unpack(&rest, &header, &block);) {
        while (nav_tile_unpack(&block.tiles, &tile)) {
            for (uint32_t i = 0; i < tile.header.polygon_count; i++) {
                damage((NavPolygon *)&tile.polygons[i], (uint16_t)i);
            }
        }
    }
}

static void add_corner_after_padding(NavPolygon *polygon, uint16_t number)
{
    (void)number;
    polygon->corners[NAV_CORNERS - 2] = NAV_UNUSED;
    polygon->corners[NAV_CORNERS - 1] = NAV_UNUSED - 1;
}

TEST(a_corner_after_the_padding_is_refused)
{
    LoadedWorld *world = test_world(HALL, WORLD_RAYS);
    Baked baked = bake(world, NULL);
    damage_each_polygon(baked, add_corner_after_padding);
    assert_null(navmesh_open(world->level.def, baked.bytes, baked.size, &(Error){0}));
    free(baked.bytes);
    world_free(world);
}

static void link_to_itself(NavPolygon *polygon, uint16_t number)
{
    for (int i = 0; i < NAV_CORNERS; i++) {
        polygon->neighbours[i] = number;
    }
}

TEST(links_that_lead_in_a_circle_hold_nobody)
{
    LoadedWorld *world = test_world(HALL, WORLD_RAYS);
    Baked baked = bake(world, NULL);
    damage_each_polygon(baked, link_to_itself);
    Level level = world->level;
    level.navmesh = navmesh_open(level.def, baked.bytes, baked.size, &(Error){0});
    NavQuery *query = nav_query_create(&level);
    NavPoint from;
    assert_true(nav_nearest(query, vec3(7, 0, 7), 1, &from));
    assert_false(nav_line_is_clear(query, from, vec3(50, 0, 7), nav_on_foot(PASSAGE_NONE)));
    nav_query_destroy(query);
    navmesh_close(level.navmesh);
    free(baked.bytes);
    world_free(world);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(scatters_over_the_floor_and_not_roofs_lofts_or_the_inside_of_blocks),
        cmocka_unit_test(a_route_keeps_to_the_stairs),
        cmocka_unit_test(an_ordinary_doorway_is_open_wherever_it_lies_on_the_grid),
        cmocka_unit_test(a_level_with_nothing_to_walk_on_is_empty_and_not_an_error),
        cmocka_unit_test(coarse_and_fine_tiles_join_up_far_from_the_origin),
        cmocka_unit_test(the_bytes_are_the_same_on_any_number_of_threads),
        cmocka_unit_test(open_hills_take_few_polygons_that_keep_to_the_ground_and_join_the_detailed_ones),
        cmocka_unit_test(nothing_small_is_lost_in_open_ground),
        cmocka_unit_test(no_ledge_leads_through_a_door),
        cmocka_unit_test(an_earlier_bake_changes_no_byte_whatever_it_holds),
        cmocka_unit_test(a_level_with_too_much_detail_is_refused_before_any_is_baked),
        cmocka_unit_test(damaged_bytes_are_refused_or_harmless),
        cmocka_unit_test(a_corner_after_the_padding_is_refused),
        cmocka_unit_test(links_that_lead_in_a_circle_hold_nobody),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
