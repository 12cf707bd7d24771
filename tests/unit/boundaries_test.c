// Points that lie exactly on a surface, and doors that do not fit their openings.
#include "level/acoustics/propagation.h"
#include "support/scratch_files.h"
#include "support/test_world.h"
#include "support/testing.h"

// Two rooms, with an opening from z = 2 to 3 in the wall between them.
#define ROOMS \
    JSON("boxes": [{"min": [-1, -1, -1], "max": [9, 0, 7]}, {"min": [-1, 3, -1], "max": [9, 4, 7]}, \
        {"min": [-1, 0, -1], "max": [0, 3, 7]}, {"min": [8, 0, -1], "max": [9, 3, 7]}, \
        {"min": [0, 0, -1], "max": [8, 3, 0]}, {"min": [0, 0, 6], "max": [8, 3, 7]}, \
        {"min": [4, 0, 0], "max": [4.3, 3, 2]}, {"min": [4, 0, 3], "max": [4.3, 3, 6]}])

static LoadedWorld *rooms_with_door(const char *box)
{
    return test_world(text_format(scratch_arena(), "{%s, \"doors\": [{\"name\": \"d\", \"open\": 1, %s}]}", ROOMS, box),
                      WORLD_ACOUSTICS);
}

static float path_m(const LoadedWorld *world, Vec3 source, Vec3 listener)
{
    Obstacles *obstacles = obstacles_create(&world->level);
    Propagator *propagator = propagator_create(&world->level, obstacles);
    Propagation result;
    propagator_set_source(propagator, source, PROPAGATION_MAX_RANGE_M);
    propagator_reach(propagator, listener, &result);
    propagator_destroy(propagator);
    obstacles_destroy(obstacles);
    return result.path_m;
}

TEST(a_point_on_a_wall_or_a_ceiling_belongs_to_the_room_in_front)
{
    static const Vec3 POINTS[] = {{0, 1, 1}, {4, 1, 1}, {2, 1, 0}, {2, 3, 1}, {2, 2.997F, 1}};
    LoadedWorld *world = test_world(text_format(scratch_arena(), "{%s}", ROOMS), WORLD_ACOUSTICS);
    Vec3 inside = vec3(2, 1.5F, 4);
    for (size_t i = 0; i < COUNT_OF(POINTS); i++) {
        assert_near(path_m(world, POINTS[i], inside), vec3_distance(POINTS[i], inside), 0.02);
        assert_near(path_m(world, inside, POINTS[i]), vec3_distance(POINTS[i], inside), 0.02);
        assert_true(isinf(path_m(world, POINTS[i], vec3(-3, 6, -3))));
    }
    world_free(world);
}

TEST(a_door_larger_than_its_opening_carries_sound_to_its_faces_and_beyond)
{
    static const char *const BOXES[] = {
        JSON("min": [4.1, 0, 1], "max": [4.2, 2.9, 4]),
                     JSON("min": [4.1, 0, 0], "max": [4.2, 3, 6]),
                                  JSON("min": [3.8, 0, 1.8], "max": [4.5, 3, 3.2]),
                                  };
    for (size_t i = 0; i < COUNT_OF(BOXES); i++) {
        LoadedWorld *world = rooms_with_door(BOXES[i]);
        for (int tenths = 43; tenths < 50; tenths++) {
            Vec3 listener = vec3((float)tenths / 10, 1.5F, 2.2F);
            float exact_m = hypotf(1, 1.5F) + hypotf(listener.x - 4, 0.2F);
            assert_near(path_m(world, vec3(3, 1.5F, 0.5F), listener), exact_m, 0.15);
        }
        world_free(world);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_point_on_a_wall_or_a_ceiling_belongs_to_the_room_in_front),
        cmocka_unit_test(a_door_larger_than_its_opening_carries_sound_to_its_faces_and_beyond),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
