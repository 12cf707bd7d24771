// NPCs on a level that changes under them, with the test in the place of the simulation's baking thread.
#include "level/part.h"
#include "support/test_walkers.h"
#include "support/testing.h"

#include <stdio.h>

// The world's level with one box in it.
typedef struct Rebaked {
    Arena arena;
    LevelDef def;
    Level level;
    Baked bytes;
} Rebaked;

static void rebake(Rebaked *rebaked, const LoadedWorld *world, const Box *box)
{
    Error error;
    *rebaked = (Rebaked){.def = world->def->level, .level.def = &rebaked->def};
    rebaked->def.mesh = (Mesh){0};
    mesh_append(&rebaked->def.mesh, &world->def->level.mesh, NULL);
    Piece piece = piece_of_box(1, box, 0);
    assert_true(level_add_pieces(&rebaked->def, &piece, 1, &rebaked->arena, &error));
    rebaked->level.rays = rays_create(&rebaked->def, &error);
    assert_true(
        navmesh_bake(&rebaked->level, &world->def->navigation.body, &(BakeContext){0}, &rebaked->bytes, &error));
    rebaked->level.navmesh = navmesh_open(&rebaked->def, rebaked->bytes.bytes, rebaked->bytes.size, &error);
}

static void rebaked_free(Rebaked *rebaked)
{
    navmesh_close(rebaked->level.navmesh);
    rays_destroy(rebaked->level.rays);
    mesh_free(&rebaked->def.mesh);
    arena_free(&rebaked->arena);
    free(rebaked->bytes.bytes);
}

static void add_resting_box(TestWalkers *walkers, const Box *box, Rebaked *rebaked)
{
    assert_true(obstacles_set_box(walkers->obstacles, 1, box, 0));
    obstacles_advance(walkers->obstacles, walkers->now_s + 1);
    obstacles_advance(walkers->obstacles, walkers->now_s + 2);
    rebake(rebaked, walkers->world, box);
    motion_level_destroy(motion_swap_level(walkers->motion, motion_level_create(&rebaked->level, 1)));
}

TEST(only_one_whose_way_may_have_changed_searches_again)
{
    TestWalkers *walkers = test_walkers(JSON({"boxes": [
        {"min": [-9, -1, -9], "max": [90, 0, 9]}, {"min": [0, 0, -3], "max": [0.2, 3, 9]}, {"min": [76, 0, -3], "max": [76.2, 3, 9]}
    ], "npcs": [
        {"name": "near", "at": [-6, 0, 0], "patrol": [{"at": [6, 0, 0], "wait_s": 60}]},
        {"name": "far", "at": [70, 0, 0], "patrol": [{"at": [82, 0, 0], "wait_s": 60}]}
    ]}),
                                                            30);
    test_walkers_run(walkers, 1);
    assert_int_equal(motion_counts(walkers->motion).path_searches, 2);
    Box box = box_from_bounds((Bounds){{-1, 0, -7}, {1, 2, -3}});
    Rebaked rebaked;
    add_resting_box(walkers, &box, &rebaked);
    test_walkers_run(walkers, 16);
    assert_int_equal(motion_counts(walkers->motion).path_searches, 3);
    assert_near(vec3_distance(walkers->npcs[0].pose.at, vec3(6, 0, 0)), 0, 0.15);
    assert_near(vec3_distance(walkers->npcs[1].pose.at, vec3(82, 0, 0)), 0, 0.15);
    test_walkers_free(walkers);
    rebaked_free(&rebaked);
}

TEST(a_crowd_finds_its_footing_over_several_ticks)
{
    enum {
        CROWD = 1000
    };
    TestWalkers *walkers = test_walkers(
        JSON({"boxes": [{"min": [-9, -1, -9], "max": [9, 0, 9]}], "npcs": [{"name": "a", "at": [0, 0, 0]}]}), 30);
    const WorldDef *def = walkers->world->def;
    const Traits *traits = &def->npcs.items[0].traits;
    motion_destroy(walkers->motion);
    Motion *motion = walkers->motion = motion_create(
        &(MotionDef){&walkers->world->level, walkers->obstacles, &def->navigation, 0.05F, CROWD, .worker_count = 1});
    NpcProfile profile = {&traits->motion, &traits->mind, &walkers->npcs[0].mind, MOVES_NAVMESH, 0, false};
    for (uint32_t i = 0; i < CROWD; i++) {
        motion_add(motion, i, &profile, (Pose){{0.001F * (float)i, 0, 0}, {0, 0, 1}}, i);
    }
    Box box = box_from_bounds((Bounds){{-1, 0, -1}, {2, 0.2F, 1}});
    Rebaked rebaked;
    add_resting_box(walkers, &box, &rebaked);
    uint32_t on_the_box = 0;
    for (int tick = 1; tick <= 4; tick++) {
        motion_begin_tick(motion, 0.05 * tick);
        uint32_t before = on_the_box;
        on_the_box = 0;
        for (uint32_t i = 0; i < CROWD; i++) {
            MotionUpdate update;
            motion_step(motion, i, 0, &update);
            on_the_box += update.pose.at.y > 0.19F;
        }
        motion_end_tick(motion);
        assert_in_range(on_the_box - before, 1, 300);
    }
    assert_int_equal(on_the_box, CROWD);
    test_walkers_free(walkers);
    rebaked_free(&rebaked);
}

static Piece place_slab(TestWalkers *walkers, Bounds bounds)
{
    LevelDef def = walkers->world->def->level;
    def.mesh = (Mesh){0};
    Box box = box_from_bounds(bounds);
    mesh_add_box(&def.mesh, &box, 0);
    Error error;
    Piece piece = {1, part_create(&def, &error), transform_identity(), .first_door = NO_DOOR};
    assert_true(obstacles_place_part(walkers->obstacles, &piece, &error));
    part_release(piece.part);
    mesh_free(&def.mesh);
    return piece;
}

// Every tick of the walkers checks that nobody has gone through anything.
TEST(a_part_that_is_in_no_navmesh_is_walked_round)
{
    TestWalkers *walkers = test_walkers(
        JSON({"boxes": [{"min": [-9, -1, -9], "max": [9, 0, 9]}],
        "npcs": [{"name": "a", "at": [-6, 0, 0], "patrol": [{"at": [6, 0, 0], "wait_s": 60}]}]}), 30);
    place_slab(walkers, (Bounds){{0, 0, -2}, {0.1F, 2, 3}});
    test_walkers_run(walkers, 16);
    assert_near(vec3_distance(walkers->npcs[0].pose.at, vec3(6, 0, 0)), 0, 0.15);
    test_walkers_free(walkers);
}

TEST(a_patrol_keeps_to_its_points_on_a_deck_that_moves_and_turns)
{
    TestWalkers *walkers = test_walkers(
        JSON({"boxes": [{"min": [-9, -1, -9], "max": [9, 0, 9]}],
        "npcs": [{"name": "a", "at": [-3, 0, 0], "patrol": [[3, 0.3, 0], [-3, 0.3, 0]]}]}), 30);
    Piece deck = place_slab(walkers, (Bounds){{-4, 0.1F, -1}, {4, 0.3F, 1}});
    motion_displace(walkers->motion, 0, (Pose){{-3, 0.3F, 0}, {1, 0, 0}});
    int ends_reached = 0;
    for (int tick = 1; tick <= 20 * 30; tick++) {
        Carriage carriage = {.from = deck.transform, .to = transform_identity(), .box = piece_box(&deck)};
        carriage.to.at = vec3(0.1F * (float)tick, 0.01F * (float)tick, 0);
        for (int axis = 0; axis < 3; axis++) {
            carriage.to.axes[axis] = vec3_turned_about_y(carriage.to.axes[axis], 0.01F * (float)tick);
        }
        deck.transform = carriage.to;
        assert_true(obstacles_place_part(walkers->obstacles, &deck, &(Error){0}));
        motion_carry(walkers->motion, 0, &carriage, false);
        test_walkers_tick(walkers);
        Vec3 aboard = transform_point_back(&deck.transform, walkers->npcs[0].pose.at);
        assert_near(aboard.y, 0.3, 0.01);
        assert_near(aboard.z, 0, 0.3);
        ends_reached += aboard.x * (ends_reached % 2 ? -1.0F : 1.0F) > 2.8F;
    }
    assert_int_equal(ends_reached, 4);
    assert_int_equal(walkers->npcs[0].stuck_count, 0);
    test_walkers_free(walkers);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(only_one_whose_way_may_have_changed_searches_again),
        cmocka_unit_test(a_crowd_finds_its_footing_over_several_ticks),
        cmocka_unit_test(a_part_that_is_in_no_navmesh_is_walked_round),
        cmocka_unit_test(a_patrol_keeps_to_its_points_on_a_deck_that_moves_and_turns),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
