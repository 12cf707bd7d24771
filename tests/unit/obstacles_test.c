// A level that changes with no new bake: doors, windows, walls that fall, and boxes that move.
#include "base/random.h"
#include "support/scratch_files.h"
#include "support/test_acoustics.h"
#include "support/testing.h"

enum {
    WEST_DOOR,
    EAST_DOOR,
    WEAK_WALL
};

// Three rooms in a row along X, each 8 m square. The doors are at z = 2 and z = -2, and a second way between the
// last two rooms is walled up.
static Acoustics three_rooms(void)
{
    return acoustics_open(JSON({
        "boxes": [
            {"min": [-13, -1, -5], "max": [13, 0, 5]}, {"min": [-13, 3, -5], "max": [13, 4, 5]},
            {"min": [-13, 0, -5], "max": [13, 3, -4]}, {"min": [-13, 0, 4], "max": [13, 3, 5]},
            {"min": [-13, 0, -4], "max": [-12, 3, 4]}, {"min": [12, 0, -4], "max": [13, 3, 4]},
            {"min": [-4.2, 0, -4], "max": [-3.8, 3, 1.5]}, {"min": [-4.2, 0, 2.5], "max": [-3.8, 3, 4]},
            {"min": [-4.2, 2.1, 1.5], "max": [-3.8, 3, 2.5]},
            {"min": [3.8, 0, -4], "max": [4.2, 3, -2.5]}, {"min": [3.8, 0, -1.5], "max": [4.2, 3, 0]},
            {"min": [3.8, 2.1, -2.5], "max": [4.2, 3, -1.5]}],
        "doors": [
            {"name": "west", "min": [-4.02, 0.01, 1.51], "max": [-3.975, 2.09, 2.49], "material": "wood"},
            {"name": "east", "min": [3.98, 0, -2.5], "max": [4.025, 2.1, -1.5], "material": "wood"},
            {"name": "weak", "min": [3.8, 0, 0], "max": [4.2, 3, 4], "material": "concrete", "kind": "wall"}]}));
}

TEST(a_door_on_a_bent_route_loses_by_how_far_it_stands_open)
{
    Acoustics rooms = three_rooms();
    Vec3 source = vec3(-8, 1.5F, 0.5F);
    Vec3 listener = vec3(0, 1.5F, 1.5F);
    Propagation shut = acoustics_hear(&rooms, source, listener);
    assert_true(isinf(shut.path_m));
    assert_near(shut.loss_db.transmission[BAND_MID], 31, 0.1); // the gap under it is no way through
    assert_true(shut.bend_count > 0);

    obstacles_set_door(rooms.obstacles, WEST_DOOR, 0.1F);
    assert_near(acoustics_hear(&rooms, source, listener).loss_db.transmission[BAND_MID], 10, 0.1);
    obstacles_set_door(rooms.obstacles, WEST_DOOR, 1);
    Propagation open = acoustics_hear(&rooms, source, listener);
    assert_near(open.path_m, hypotf(3.8F, 1) + 4.2, 0.05);
    assert_near(open.loss_db.total[BAND_MID], shut.loss_db.total[BAND_MID] - 31, 1);
    acoustics_close(&rooms);
}

TEST(sound_passes_one_door_after_another_and_takes_a_breach_when_there_is_one)
{
    Acoustics rooms = three_rooms();
    Vec3 source = vec3(-8, 1.5F, 3.5F);
    Vec3 listener = vec3(8, 1.5F, 3.5F);
    obstacles_set_door(rooms.obstacles, WEST_DOOR, 1);
    assert_true(isinf(acoustics_hear(&rooms, source, listener).path_m));
    obstacles_set_door(rooms.obstacles, EAST_DOOR, 1);
    float by_doors_m = hypotf(3.8F, 1) + 0.4F + hypotf(7.6F, 4) + 0.4F + hypotf(3.8F, 5);
    assert_near(acoustics_hear(&rooms, source, listener).path_m, by_doors_m, 0.1);
    obstacles_set_door(rooms.obstacles, WEAK_WALL, 1);
    assert_near(acoustics_hear(&rooms, source, listener).path_m, hypotf(3.8F, 1) + 0.4F + hypotf(11.8F, 1), 0.05);
    acoustics_close(&rooms);
}

TEST(a_door_is_heard_on_both_sides_and_a_listener_in_it_hears_both)
{
    Acoustics rooms = three_rooms();
    Vec3 in_door = vec3(-4, 1, 2);
    static const Vec3 EARS[] = {{-8, 1.6F, 2}, {0, 1.6F, 2}, {-5, 1.6F, -3}, {-3, 1.6F, -3}};
    for (size_t i = 0; i < COUNT_OF(EARS); i++) {
        Propagation heard = acoustics_hear(&rooms, in_door, EARS[i]);
        assert_between(heard.path_m, heard.direct_m, heard.direct_m + 0.1);
        assert_near(heard.loss_db.transmission[BAND_MID], 0, 0);
        assert_near(acoustics_loss_db(&rooms, EARS[i], in_door), heard.loss_db.total[BAND_MID], 0.1);
    }
    acoustics_close(&rooms);
}

TEST(loudness_is_continuous_past_an_open_door_and_through_it)
{
    Acoustics rooms = three_rooms();
    obstacles_set_door(rooms.obstacles, WEST_DOOR, 1);
    assert_between(acoustics_largest_step_db(&rooms, vec3(-10, 1.5F, 1), vec3(2, 1.5F, -3.5F), vec3(2, 1.5F, 3.5F)),
                   0.1, 3);
    assert_between(acoustics_largest_step_db(&rooms, vec3(-10, 1.5F, 1), vec3(-7, 1.5F, 2), vec3(3, 1.5F, 2)), 0.1, 3);
    acoustics_close(&rooms);
}

// Two rooms with a gap between them from z = -1 to 1, and these doors.
static Acoustics two_rooms(const char *doors)
{
    return acoustics_open(text_format(
        scratch_arena(), "%s, \"doors\": [%s]}",
        "{\"boxes\": " JSON([
        {"min": [-9, -1, -6], "max": [9, 0, 6]}, {"min": [-9, 3, -6], "max": [9, 4, 6]},
        {"min": [-9, 0, -6], "max": [9, 3, -5]}, {"min": [-9, 0, 5], "max": [9, 3, 6]},
        {"min": [-9, 0, -5], "max": [-8, 3, 5]}, {"min": [8, 0, -5], "max": [9, 3, 5]},
        {"min": [0, 0, -5], "max": [0.3, 3, -1]}, {"min": [0, 0, 1], "max": [0.3, 3, 5]}]),
                                                                          doors));
}

TEST(an_open_door_much_larger_than_its_opening_is_as_good_as_none)
{
    Acoustics plain = two_rooms("");
    Acoustics rooms = two_rooms(JSON({"name": "gate", "min": [-0.3, -1, -1.2], "max": [0.6, 4, 4.6], "open": 1}));
    for (int step = 0; step < 40; step++) {
        Vec3 listener = vec3(0.4F + 0.1F * (float)step, 1.5F, step % 2 ? 3 : -2);
        float path_m = acoustics_hear(&plain, vec3(-5, 1.5F, 4), listener).path_m;
        assert_near(acoustics_hear(&rooms, vec3(-5, 1.5F, 4), listener).path_m, path_m, 0.025 * path_m);
        assert_near(acoustics_hear(&rooms, listener, vec3(-5, 1.5F, 4)).path_m, path_m, 0.025 * path_m);
    }
    acoustics_close(&plain);
    acoustics_close(&rooms);
}

TEST(sound_bends_round_the_shut_leaf_of_a_double_door)
{
    Acoustics rooms =
        two_rooms(JSON({"name": "left", "min": [0.1, 0, -1], "max": [0.15, 3, 0], "open": 1},
                                     {"name": "right", "min": [0.1, 0, 0], "max": [0.15, 3, 1]}));
    assert_near(acoustics_hear(&rooms, vec3(-4, 1.5F, 2), vec3(4.25F, 1.5F, 2)).path_m, 2 * hypotf(4.125F, 2), 0.1);
    // The leaves overlap by their seals, so the shadow starts a little late and a little abruptly.
    assert_between(acoustics_largest_step_db(&rooms, vec3(-5, 1.5F, 0), vec3(4, 1.5F, -1), vec3(4, 1.5F, 4)), 0.1, 5.5);
    acoustics_close(&rooms);
}

TEST(the_same_doors_give_the_same_result_however_they_came_about)
{
    Acoustics used = three_rooms();
    Acoustics fresh = three_rooms();
    Random random = random_stream(1, 0);
    for (int change = 0; change < 50; change++) {
        obstacles_set_door(used.obstacles, random_below(&random, 3), random_unit(&random));
        acoustics_hear(&used, vec3(random_between(&random, -11, 11), 1, 3), vec3(0, 1, -3));
    }
    for (uint32_t door = 0; door < 3; door++) {
        obstacles_set_door(used.obstacles, door, door == EAST_DOOR ? 0.5F : 0);
        obstacles_set_door(fresh.obstacles, door, door == EAST_DOOR ? 0.5F : 0);
    }
    Propagation a = acoustics_hear(&used, vec3(-9, 1, 0), vec3(9, 1, 0));
    Propagation b = acoustics_hear(&fresh, vec3(-9, 1, 0), vec3(9, 1, 0));
    assert_memory_equal(&a, &b, sizeof a);
    acoustics_close(&used);
    acoustics_close(&fresh);
}

TEST(a_door_ajar_is_seen_past_on_one_side_only)
{
    Acoustics rooms = three_rooms();
    obstacles_set_door(rooms.obstacles, EAST_DOOR, 0.5F);
    RayHit hit;
    assert_true(obstacles_first_hit(rooms.obstacles, vec3(0, 1, -2.3F), vec3(8, 1, -2.3F), STOPS_SIGHT, &hit, NULL));
    assert_int_equal(hit.door, EAST_DOOR);
    assert_near(hit.distance_m, 3.98, 0.001);
    assert_near(hit.normal.x, -1, 0);
    assert_false(obstacles_blocked(rooms.obstacles, vec3(0, 1, -1.7F), vec3(8, 1, -1.7F), STOPS_SIGHT));
    acoustics_close(&rooms);
}

TEST(a_truck_blocks_sight_and_damps_sound_until_it_leaves)
{
    Acoustics road = acoustics_open(JSON({"boxes": [{"min": [-20, -1, -20], "max": [20, 0, 20]}]}));
    Vec3 source = vec3(-5, 0.5F, 0);
    Vec3 listener = vec3(5, 0.5F, 0);
    Box truck = box_from_bounds((Bounds){{-1, 0, -3}, {1, 2.5F, 3}});
    assert_true(obstacles_set_box(road.obstacles, 7, &truck, 0));
    assert_true(obstacles_blocked(road.obstacles, source, listener, STOPS_SIGHT));
    assert_between(acoustics_route_loss_db(&road, source, listener), 20 + 18, 20 + 25); // over it, not under it
    assert_between(acoustics_largest_step_db(&road, source, vec3(5, 0.5F, -12), vec3(5, 0.5F, 12)), 0.1, 3);

    truck.centre.z += 10;
    assert_true(obstacles_set_box(road.obstacles, 7, &truck, 0));
    assert_near(acoustics_route_loss_db(&road, source, listener), 20, 0.1);
    assert_true(obstacles_remove_box(road.obstacles, 7));
    assert_false(obstacles_remove_box(road.obstacles, 7));
    acoustics_close(&road);
}

static Box random_box(Random *random)
{
    Vec3 low = vec3(random_between(random, -600, 600), 0, random_between(random, -100, 100));
    Box box = box_from_bounds((Bounds){low, vec3_add(low, vec3(random_between(random, 1, 12), 2, 1))});
    return box_turned_about_y(&box, random_between(random, 0, PI_F));
}

TEST(sound_takes_the_other_doorway_at_once_when_a_box_seals_the_near_one)
{
    Acoustics rooms = acoustics_open(JSON({"boxes": [
        {"min": [-8.3, -0.3, -12.3], "max": [8.3, 0, 12.3]}, {"min": [-8.3, 3, -12.3], "max": [8.3, 3.3, 12.3]},
        {"min": [-8.3, 0, -12.3], "max": [-8, 3, 12.3]}, {"min": [8, 0, -12.3], "max": [8.3, 3, 12.3]},
        {"min": [-8, 0, -12.3], "max": [8, 3, -12]}, {"min": [-8, 0, 12], "max": [8, 3, 12.3]},
        {"min": [-0.1, 0, -12], "max": [0.1, 3, -0.5]}, {"min": [-0.1, 2.1, -0.5], "max": [0.1, 3, 0.5]},
        {"min": [-0.1, 0, 0.5], "max": [0.1, 3, 9]}, {"min": [-0.1, 2.1, 9], "max": [0.1, 3, 10]},
        {"min": [-0.1, 0, 10], "max": [0.1, 3, 12]}]}));
    Box block = box_from_bounds((Bounds){{-0.5F, 0, -0.6F}, {0.5F, 2.2F, 0.6F}});
    assert_true(obstacles_set_box(rooms.obstacles, 1, &block, 0));
    Random random = random_stream(1, 0);
    int diverted_count = 0;
    for (int pair = 0; pair < 50; pair++) {
        float z_m = pair > 0 ? random_between(&random, -8, 3) : 0;
        Vec3 source = vec3(random_between(&random, -7, -1), 1.5F, z_m);
        Vec3 listener = vec3(random_between(&random, 1, 7), 1.5F, pair > 0 ? random_between(&random, -8, 3) : 0);
        Propagation heard;
        propagator_set_source(rooms.propagator, source, 100);
        propagator_reach(rooms.propagator, listener, &heard);
        Vec3 jamb = vec3(0, 1.5F, 9);
        bool is_diverted = fabsf(heard.last_corner.z - jamb.z) < 0.6F &&
                           fabsf(heard.route_m - vec3_distance(source, jamb) - vec3_distance(jamb, listener)) < 1;
        // Otherwise it comes through the wall, and never through the block.
        assert_true(is_diverted || (pair > 0 && heard.loss_db.transmission[BAND_MID] > 50));
        diverted_count += is_diverted;
    }
    assert_in_range(diverted_count, 47, 50);
    acoustics_close(&rooms);
}

// Half of them are removed again.
static void compare_with_a_search_of_all(uint32_t count)
{
    Acoustics field = acoustics_open("{\"boxes\": []}");
    static Box boxes[OBSTACLES_MAX_BOXES];
    Random random = random_stream(2, 0);
    for (uint32_t i = 0; i < 2 * count; i++) {
        boxes[i % count] = random_box(&random);
        assert_true(obstacles_set_box(field.obstacles, i % count, &boxes[i % count], 0));
    }
    assert_true(count < OBSTACLES_MAX_BOXES || !obstacles_set_box(field.obstacles, count, boxes, 0));
    for (uint32_t id = 0; id < count; id += 2) {
        assert_true(obstacles_remove_box(field.obstacles, id));
    }
    int blocked_count = 0;
    for (int ray = 0; ray < 300; ray++) {
        Vec3 line = vec3_turned_about_y(vec3(25, 0, 0), (float)ray);
        Vec3 from = ray % 2 ? random_box(&random).centre
                            : vec3_add_scaled(boxes[random_below(&random, count)].centre, line, -0.7F);
        Vec3 to = vec3_add(from, line);
        bool blocked = false;
        for (uint32_t id = 1; id < count; id += 2) {
            blocked |= box_clip_segment(&boxes[id], from, to, &(Span){0});
        }
        assert_int_equal(obstacles_blocked(field.obstacles, from, to, STOPS_SIGHT), blocked);
        blocked_count += blocked;
    }
    assert_in_range(blocked_count, 50, 290);
    acoustics_close(&field);
}

// In trees of one, two and three levels.
TEST(rays_find_just_the_boxes_that_a_search_of_all_finds)
{
    compare_with_a_search_of_all(10);
    compare_with_a_search_of_all(150);
    compare_with_a_search_of_all(OBSTACLES_MAX_BOXES);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_door_on_a_bent_route_loses_by_how_far_it_stands_open),
        cmocka_unit_test(sound_passes_one_door_after_another_and_takes_a_breach_when_there_is_one),
        cmocka_unit_test(a_door_is_heard_on_both_sides_and_a_listener_in_it_hears_both),
        cmocka_unit_test(loudness_is_continuous_past_an_open_door_and_through_it),
        cmocka_unit_test(an_open_door_much_larger_than_its_opening_is_as_good_as_none),
        cmocka_unit_test(sound_bends_round_the_shut_leaf_of_a_double_door),
        cmocka_unit_test(the_same_doors_give_the_same_result_however_they_came_about),
        cmocka_unit_test(a_door_ajar_is_seen_past_on_one_side_only),
        cmocka_unit_test(a_truck_blocks_sight_and_damps_sound_until_it_leaves),
        cmocka_unit_test(sound_takes_the_other_doorway_at_once_when_a_box_seals_the_near_one),
        cmocka_unit_test(rays_find_just_the_boxes_that_a_search_of_all_finds),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
