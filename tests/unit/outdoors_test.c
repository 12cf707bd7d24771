// Hills and trees: they cost a bake next to nothing, and sound still behaves among them.
#include "base/random.h"
#include "level/acoustics/layout.h"
#include "support/scratch_files.h"
#include "support/test_acoustics.h"
#include "support/testing.h"

#include <stdio.h>
#include <string.h>

#define HALF_M 100
#define CELL_M 2

static float ground_m(float x, float z)
{
    return 5 * sinf(x / 21) * cosf(z / 33) + sinf(x / 9 + z / 14);
}

static Vec3 over_ground(float x, float z)
{
    return vec3(x, ground_m(x, z) + 1.6F, z);
}

static Acoustics hills(const char *boxes)
{
    const char *path = scratch_path("hills.obj");
    FILE *out = fopen(path, "w");
    const int side = 2 * HALF_M / CELL_M + 1;
    for (int i = 0; i < side * side; i++) {
        int x = i / side * CELL_M - HALF_M;
        int z = i % side * CELL_M - HALF_M;
        fprintf(out, "v %d %f %d\n", x, ground_m((float)x, (float)z), z);
        if (x > -HALF_M && z > -HALF_M) {
            fprintf(out, "f %d %d %d %d\n", i - side, i - side + 1, i + 1, i);
        }
    }
    fclose(out);
    return acoustics_open(text_format(scratch_arena(), "{\"mesh\": {\"file\": \"%s\"}, \"boxes\": [%s]}", path, boxes));
}

// Of a string pulled over the ground in the vertical plane, found by wrapping.
static float detour_over_ground_m(Vec3 from, Vec3 to)
{
    enum {
        STEPS = 400
    };
    Vec3 at = from;
    float length_m = 0;
    for (int step = 0; step < STEPS;) {
        Vec3 steepest = to;
        int reached = STEPS;
        for (int next = step + 1; next < STEPS; next++) {
            Vec3 point = vec3_lerp(from, to, (float)next / STEPS);
            point.y = ground_m(point.x, point.z);
            if ((point.y - at.y) / (float)(next - step) > (steepest.y - at.y) / (float)(reached - step)) {
                steepest = point;
                reached = next;
            }
        }
        length_m += vec3_distance(at, steepest);
        at = steepest;
        step = reached;
    }
    return length_m - vec3_distance(from, to);
}

TEST(gentle_ground_has_next_to_no_edges_and_routes_still_hug_it)
{
    Acoustics land = hills("");
    assert_in_range(land.world->level.acoustic_graph->counts.edge_count, 0, 8 * 2 * HALF_M / CELL_M); // its rim
    Random random = random_stream(1, 0);
    int hidden_count = 0;
    for (int pair = 0; pair < 200; pair++) {
        float at_m[4];
        for (int i = 0; i < 4; i++) {
            at_m[i] = random_between(&random, -90, 90);
        }
        Vec3 source = over_ground(at_m[0], at_m[1]);
        Vec3 listener = over_ground(at_m[2], at_m[3]);
        float detour_m = detour_over_ground_m(source, listener);
        Propagation heard = acoustics_hear(&land, source, listener);
        assert_between(heard.path_m - heard.direct_m, -0.01, 1.15 * detour_m + 0.02);
        assert_true(detour_m < 0.1F || heard.loss_db.diffraction[BAND_MID] > 5);
        hidden_count += detour_m > 0.1F;
    }
    assert_in_range(hidden_count, 25, 200);
    for (int step = 1; step < 600; step++) {
        float x = 20 + 0.1F * (float)step;
        assert_near(acoustics_loss_db(&land, over_ground(0, 0), over_ground(x, x / 8)),
                    acoustics_loss_db(&land, over_ground(0, 0), over_ground(x - 0.1F, x / 8)), 3);
    }
    acoustics_close(&land);
}

TEST(a_route_goes_round_a_wall_and_then_over_a_hill)
{
    Acoustics land = hills(JSON({"min": [-2, -5, -3], "max": [-1.7, 30, 3]}));
    Vec3 source = over_ground(-4, 0);
    Vec3 listener = over_ground(70, 0);
    Vec3 corner = over_ground(-1.85F, 3);
    float about_m =
        vec3_distance(source, corner) + vec3_distance(corner, listener) + detour_over_ground_m(corner, listener);
    assert_near(acoustics_hear(&land, source, listener).path_m, about_m, 0.3);
    acoustics_close(&land);
}

// 21 posts 0.5 m thick, in a row across the origin.
static Acoustics posts(float apart_m, const char *more)
{
    const char *boxes = JSON({"min": [-30, -1, -60], "max": [30, 0, 60]});
    for (int i = -10; i <= 10; i++) {
        boxes = text_format(scratch_arena(), "%s, {\"min\": [0, 0, %f], \"max\": [0.5, 6, %f]}", boxes,
                            (float)i * apart_m - 0.25F, (float)i * apart_m + 0.25F);
    }
    return acoustics_open(text_format(scratch_arena(), "{\"boxes\": [%s%s]}", boxes, more));
}

TEST(a_lone_trunk_costs_little_and_still_hides_but_a_palisade_is_a_wall)
{
    const Vec3 source = {-4, 1.6F, 0};
    const Vec3 listener = {4, 1.6F, 0};
    Acoustics wood = posts(5, "");
    assert_in_range(wood.world->level.acoustic_graph->counts.edge_count, 0, 12); // the ground's
    assert_near(acoustics_route_loss_db(&wood, source, listener) - db_from_amplitude(8), 1.5, 0.2);
    assert_true(obstacles_blocked(wood.obstacles, source, listener, STOPS_SIGHT));
    assert_true(obstacles_blocked(wood.obstacles, source, listener, STOPS_BODIES));
    acoustics_close(&wood);

    Acoustics palisade = posts(0.51F, "");
    assert_between(acoustics_route_loss_db(&palisade, source, listener) - db_from_amplitude(8), 15, 40);
    acoustics_close(&palisade);

    Acoustics colonnade = posts(5, "," JSON({"min": [-1, 6, -55], "max": [2, 6.5, 55]}));
    assert_int_equal(acoustics_hear(&colonnade, source, listener).bend_count, 2);
    acoustics_close(&colonnade);
}

// Away from the rim.
static uint32_t anchors_between(const Acoustics *land, float low_y, float high_y)
{
    const AcousticGraph *graph = land->world->level.acoustic_graph;
    uint32_t count = 0;
    for (const Node *node = graph->nodes; node < graph->nodes + graph->counts.node_count; node++) {
        count +=
            node->edge == NO_EDGE && vec3_length(vec3_flat(node->at)) < 40 && node->at.y > low_y && node->at.y < high_y;
    }
    return count;
}

// A bake's time goes with its anchors.
TEST(a_wide_box_that_stands_for_the_ground_is_no_room_and_no_thin_wall)
{
    const struct {
        float depth_m;
        uint32_t most_within;
    } grounds[] = {{0.2F, 0}, {1, 0}, {8, 30}};
    for (size_t i = 0; i < COUNT_OF(grounds); i++) {
        Acoustics land = acoustics_open(text_format(
            scratch_arena(), "{\"boxes\": [{\"min\": [-55, %f, -55], \"max\": [55, 0, 55], \"material\": \"wood\"}]}",
            -grounds[i].depth_m));
        assert_in_range(anchors_between(&land, -INFINITY, 0), 0, grounds[i].most_within);
        assert_in_range(anchors_between(&land, 0, INFINITY), 4, 30);
        assert_near(acoustics_route_loss_db(&land, vec3(-10, 1.6F, 0), vec3(10, 1.6F, 0)), db_from_amplitude(20), 0.5);
        acoustics_close(&land);
    }
}

TEST(a_level_with_too_much_surface_is_refused_at_once)
{
    const char *boxes = "";
    for (int i = 0; i < 12; i++) {
        boxes = text_format(scratch_arena(), "%s{\"min\": [0, %d, 0], \"max\": [2000, %d, 2000]},", boxes, 4 * i,
                            4 * i + 1);
    }
    LoadedWorld *world = test_world(text_format(scratch_arena(), "{\"boxes\": [%s]}", boxes), WORLD_DEFINITIONS);
    Error error;
    assert_false(world_can_be_baked(world, &error));
    assert_non_null(strstr(error.message, "96 square km"));
    world_free(world);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(gentle_ground_has_next_to_no_edges_and_routes_still_hug_it),
        cmocka_unit_test(a_route_goes_round_a_wall_and_then_over_a_hill),
        cmocka_unit_test(a_lone_trunk_costs_little_and_still_hides_but_a_palisade_is_a_wall),
        cmocka_unit_test(a_wide_box_that_stands_for_the_ground_is_no_room_and_no_thin_wall),
        cmocka_unit_test(a_level_with_too_much_surface_is_refused_at_once),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
