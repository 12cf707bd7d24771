// How sound gets round and through a level that stands still.
#include "level/acoustics/reflections.h"
#include "support/scratch_files.h"
#include "support/test_acoustics.h"
#include "support/testing.h"

#include <stdio.h>

#define GROUND JSON({"min": [-20, -1, -20], "max": [20, 0, 20]})

static Acoustics on_ground(const char *boxes)
{
    return acoustics_open(text_format(scratch_arena(), "{\"boxes\": [" GROUND ", %s]}", boxes));
}

// A hall 20 by 10 m and 3 m high, shut all round. Whatever stands across it stands at x = 0.
static Acoustics in_hall(const char *boxes)
{
    return on_ground(text_format(scratch_arena(), "%s, %s", boxes,
                                 JSON(
        {"min": [-11, 3, -6], "max": [11, 4, 6]},
        {"min": [-11, 0, -6], "max": [11, 3, -5]}, {"min": [-11, 0, 5], "max": [11, 3, 6]},
        {"min": [-11, 0, -5], "max": [-10, 3, 5]}, {"min": [10, 0, -5], "max": [11, 3, 5]})));
}

static Acoustics hall_with_wall(const char *material, double thickness_m)
{
    return in_hall(text_format(scratch_arena(), "{\"min\": [0, 0, -5], \"max\": [%g, 3, 5], \"material\": \"%s\"}",
                               thickness_m, material));
}

static float iso_screening_db(float detour_m, float spread_m, int band)
{
    float wavelength_m = 343 / band_hz(band);
    float ratio = square_f(5 * wavelength_m / spread_m);
    float c3 = spread_m > 0 ? (1 + ratio) / (1.0F / 3 + ratio) : 1;
    return 10 * log10f(3 + 40 * c3 * detour_m / wavelength_m);
}

TEST(open_air_costs_spreading_and_absorption_alone)
{
    Acoustics field = acoustics_open("{\"boxes\": []}");
    Propagation heard = acoustics_hear(&field, vec3(0, 60, 0), vec3(80, 0, 0));
    assert_near(heard.path_m, 100, 0.001);
    assert_near(heard.loss_db.total[BAND_LOW], 40.11, 0.01);
    assert_near(heard.loss_db.total[BAND_HIGH], 42.29, 0.01);
    assert_near(heard.delay_s, 100 / 343.0, 1e-4);
    assert_near(heard.arrives_from.y, 0.6, 0.001);
    assert_near(acoustics_loss_db(&field, vec3(1, 1, 1), vec3(1, 1, 1)), 0, 0.001);
    assert_near(acoustics_loss_db(&field, vec3(0, 0, 0), vec3(2000, 0, 0)), 76, 0.1);
    acoustics_close(&field);
}

TEST(a_screen_loses_what_the_standard_says_wherever_along_it_the_path_crosses)
{
    Acoustics yard = on_ground(JSON({"min": [0, 0, -18], "max": [0.02, 2, 18]}));
    for (int step = 0; step < 8; step++) {
        float z = 0.7F * (float)step;
        Propagation heard = acoustics_hear(&yard, vec3(-4, 1.2F, -1), vec3(6.02F, 1.2F, z));
        float path_m = hypotf(hypotf(4, 0.8F) + 0.02F + hypotf(6, 0.8F), z + 1);
        assert_near(heard.path_m, path_m, 0.02);
        for (int band = 0; band < BAND_COUNT; band++) {
            assert_near(heard.loss_db.diffraction[band], iso_screening_db(path_m - heard.direct_m, 0, band), 0.5);
        }
        assert_between(heard.arrives_from.y, 0.1, 0.14);
    }
    acoustics_close(&yard);
}

TEST(two_edges_far_apart_lose_more_than_one)
{
    Acoustics yard = on_ground(JSON({"min": [-4, 0, -18], "max": [4, 2, 18]}));
    Propagation heard = acoustics_hear(&yard, vec3(-9, 1.2F, 0), vec3(9, 1.2F, 0));
    assert_int_equal(heard.bend_count, 2);
    assert_near(heard.loss_db.diffraction[BAND_MID], iso_screening_db(2 * hypotf(5, 0.8F) - 10, 8, BAND_MID), 0.3);
    acoustics_close(&yard);
}

TEST(a_sealed_wall_loses_by_its_material_and_thickness)
{
    static const struct {
        const char *material;
        double thickness_m, loss_db;
    } WALLS[] = {{"concrete", 0.2, 52},
                 {"concrete", 0.4, 58},
                 {"concrete", 0.1, 46},
                 {"concrete", 0.002, 40},
                 {"wood", 0.045, 31}};
    for (size_t i = 0; i < COUNT_OF(WALLS); i++) {
        Acoustics hall = hall_with_wall(WALLS[i].material, WALLS[i].thickness_m);
        Propagation heard = acoustics_hear(&hall, vec3(-0.4F, 1, 0), vec3(0.6F, 1, 0));
        assert_true(isinf(heard.path_m));
        assert_near(losses_of_route_db(&heard.loss_db, BAND_MID), WALLS[i].loss_db, 0.1);
        assert_near(acoustics_route_loss_db(&hall, vec3(-0.4F, 1, 0), vec3(-1.4F, 1, 0)), 0, 0.1);
        acoustics_close(&hall);
    }
}

TEST(a_window_drawn_as_thick_as_a_wall_still_loses_less_than_wood_or_concrete)
{
    static const char *const MATERIALS[] = {"glass", "wood", "concrete"};
    Losses losses[COUNT_OF(MATERIALS)];
    for (size_t i = 0; i < COUNT_OF(MATERIALS); i++) {
        Acoustics hall = hall_with_wall(MATERIALS[i], 0.1);
        losses[i] = acoustics_hear(&hall, vec3(-2, 1, 0), vec3(2, 1, 0)).loss_db;
        acoustics_close(&hall);
    }
    for (int band = 0; band < BAND_COUNT; band++) {
        assert_between(losses[0].total[band], 15, min_f(losses[1].total[band], losses[2].total[band]));
    }
}

TEST(a_thin_wall_beats_a_long_way_round_and_the_path_is_still_the_way_round)
{
    Acoustics hall = in_hall(JSON({"min": [0, 0, -5], "max": [0.05, 3, 4], "material": "partition"}));
    Propagation heard = acoustics_hear(&hall, vec3(-1, 1.5F, -3), vec3(1.05F, 1.5F, -3));
    assert_near(heard.path_m, 2 * hypotf(1, 7) + 0.05, 0.05);
    assert_near(heard.loss_db.transmission[BAND_MID], 12, 0.1);
    assert_near(heard.arrives_from.x, -1, 0.001);
    acoustics_close(&hall);
}

TEST(glass_passes_sight_and_damps_sound_and_a_curtain_does_the_reverse)
{
    Vec3 source = vec3(-2, 1.5F, 0);
    Vec3 listener = vec3(2, 1.5F, 0);
    Acoustics glazed = hall_with_wall("glass", 0.01);
    assert_false(obstacles_blocked(glazed.obstacles, source, listener, STOPS_SIGHT));
    assert_between(acoustics_hear(&glazed, source, listener).loss_db.transmission[BAND_MID], 25, 45);
    acoustics_close(&glazed);

    Acoustics curtained = hall_with_wall("curtain", 0.02);
    assert_true(obstacles_blocked(curtained.obstacles, source, listener, STOPS_SIGHT));
    Propagation heard = acoustics_hear(&curtained, source, listener);
    assert_near(heard.loss_db.transmission[BAND_MID], 3, 0.1);
    assert_near(heard.path_m, 4, 0.001);
    acoustics_close(&curtained);
}

TEST(a_sound_overhead_is_lost_in_the_slab_unless_there_is_a_stairwell)
{
    static const char STOREYS[] =
        JSON(
        {"min": [-7, 6, -4], "max": [7, 7, 4]}, {"min": [-6, 2.8, -3], "max": [%g, 3.1, 3]},
        {"min": [-7, 0, -4], "max": [7, 6, -3]}, {"min": [-7, 0, 3], "max": [7, 6, 4]},
        {"min": [-7, 0, -3], "max": [-6, 6, 3]}, {"min": [6, 0, -3], "max": [7, 6, 3]});
    Vec3 step = vec3(0, 3.1F, 0);
    Vec3 ear = vec3(0, 1.6F, 0);
    Acoustics sealed = on_ground(text_format(scratch_arena(), STOREYS, 6.0));
    assert_between(acoustics_loss_db(&sealed, step, ear), 52, 62);
    acoustics_close(&sealed);

    Acoustics open = on_ground(text_format(scratch_arena(), STOREYS, 4.0));
    Propagation heard = acoustics_hear(&open, step, ear);
    assert_near(heard.path_m, 4 + 0.3 + hypotf(4, 1.2F), 0.05);
    assert_near(heard.arrives_from.x, 4 / hypotf(4, 1.2F), 0.01);
    assert_near(heard.arrives_from.y, 1.2 / hypotf(4, 1.2F), 0.01);
    assert_between(heard.loss_db.total[BAND_MID], 3, 15);
    acoustics_close(&open);
}

TEST(a_crate_or_a_railing_costs_a_few_decibels)
{
    Acoustics yard = on_ground(JSON(
        {"min": [-0.4, 0, -0.4], "max": [0.4, 0.9, 0.4], "material": "wood"},
        {"min": [0, 0.95, 5], "max": [0.05, 1.05, 15], "material": "metal"}));
    assert_between(acoustics_hear(&yard, vec3(-3, 0.05F, 0), vec3(3, 1.6F, 0)).loss_db.diffraction[BAND_MID], 1, 8);
    assert_between(acoustics_hear(&yard, vec3(-3, 1, 10), vec3(3, 1, 10)).loss_db.diffraction[BAND_MID], 0.1, 4);
    acoustics_close(&yard);
}

TEST(an_opening_of_forty_centimetres_carries_sound)
{
    Acoustics hall = in_hall(
        JSON(
        {"min": [0, 0, -5], "max": [0.5, 3, 2.13]}, {"min": [0, 0, 2.53], "max": [0.5, 3, 5]},
        {"min": [0, 0, 2], "max": [0.5, 2.3, 3]}, {"min": [0, 2.7, 2], "max": [0.5, 3, 3]}));
    Propagation heard = acoustics_hear(&hall, vec3(-6, 2.5F, -3), vec3(5.5F, 2.5F, -2));
    assert_near(heard.path_m, hypotf(6, 5.13F) + 0.5 + hypotf(5, 4.13F), 0.05);
    assert_true(isfinite(acoustics_hear(&hall, vec3(-9, 0.1F, 4), vec3(0.8F, 0.3F, -4.5F)).path_m));
    acoustics_close(&hall);
}

TEST(loudness_is_continuous_past_a_corner_a_pillar_and_a_doorway)
{
    Acoustics yard =
        on_ground(JSON({"min": [0, 0, 0], "max": [8, 9, 8]}, {"min": [-10.4, 0, -10.4], "max": [-9.6, 9, -9.6]}));
    assert_between(acoustics_largest_step_db(&yard, vec3(-1, 1.5F, 5), vec3(-2, 1.5F, -5), vec3(12, 1.5F, -5)), 0.1, 3);
    assert_between(acoustics_largest_step_db(&yard, vec3(-10, 1.5F, -5), vec3(-14, 1.5F, -16), vec3(-6, 1.5F, -16)),
                   0.1, 3);
    acoustics_close(&yard);

    Acoustics hall = in_hall(
        JSON(
        {"min": [0, 0, -5], "max": [0.3, 3, -0.6]}, {"min": [0, 0, 0.6], "max": [0.3, 3, 5]},
        {"min": [0, 2.1, -0.6], "max": [0.3, 3, 0.6]}));
    assert_between(acoustics_largest_step_db(&hall, vec3(-6, 1.5F, 1), vec3(5, 1.5F, -4.5F), vec3(5, 1.5F, 4.5F)), 0.1,
                   3);
    acoustics_close(&hall);
}

TEST(an_impact_on_a_wall_or_just_inside_it_is_clear_on_the_strikers_side)
{
    Acoustics hall = hall_with_wall("concrete", 0.2);
    static const Vec3 STRIKERS[] = {{-3, 1.6F, 0}, {-0.3F, 1.6F, 4}};
    static const Vec3 CONTACTS[] = {{0, 1, 0}, {0.01F, 1, 0}, {0.01F, -0.01F, 0}};
    for (size_t i = 0; i < COUNT_OF(STRIKERS) * COUNT_OF(CONTACTS); i++) {
        Vec3 origin = surfaces_impact_origin(hall.obstacles, CONTACTS[i / 2], STRIKERS[i % 2]);
        assert_between(vec3_distance(origin, CONTACTS[i / 2]), 0.01, 0.12);
        assert_near(acoustics_hear(&hall, origin, vec3(-4, 1.6F, -2)).loss_db.transmission[BAND_MID], 0, 0);
        assert_between(acoustics_hear(&hall, origin, vec3(4, 1.6F, -2)).loss_db.transmission[BAND_MID], 45, 60);
    }
    acoustics_close(&hall);
}

TEST(a_point_on_a_wall_a_floor_or_a_ceiling_belongs_to_the_room)
{
    static const Vec3 POINTS[] = {{0, 1, 0},   {-5, 0, 0}, {-5, 3, 0}, {-5, 2.997F, 0},
                                  {-10, 1, 2}, {0, 0, 5},  {0, 3, 0}};
    Acoustics hall = hall_with_wall("concrete", 0.2);
    for (size_t i = 0; i < COUNT_OF(POINTS); i++) {
        Propagation heard = acoustics_hear(&hall, POINTS[i], vec3(-4, 1.6F, -2));
        assert_near(heard.path_m, heard.direct_m, 0.001);
        assert_true(isinf(acoustics_hear(&hall, vec3(4, 1.6F, -2), POINTS[i]).path_m));
    }
    acoustics_close(&hall);
}

TEST(solids_that_overlap_are_one_wall)
{
    Acoustics hall = in_hall(JSON({"min": [-1, 0, -5], "max": [1, 3, 5]}, {"min": [-0.1, 0, 0], "max": [0.1, 3, 5]}));
    assert_near(acoustics_route_loss_db(&hall, vec3(-3, 1, 2), vec3(3, 1, 2)),
                acoustics_route_loss_db(&hall, vec3(-3, 1, -2), vec3(3, 1, -2)), 0.01);
    acoustics_close(&hall);
}

// A room of six loose sheets, each short of its neighbours by `crack_m` and each cut in two by another crack, inside
// a yard with something to bend round.
static Acoustics cracked_room(float crack_m, float offset_m)
{
    const char *obj = "";
    for (int piece = 0; piece < 12; piece++) {
        int axis = piece / 4;
        float far = 2 - crack_m / 2;
        float spans[2][2] = {{piece % 2 ? crack_m / 2 : -far, piece % 2 ? far : -crack_m / 2}, {-far, far}};
        for (int corner = 0; corner < 4; corner++) {
            float at[3];
            at[axis] = piece / 2 % 2 ? 2 : -2;
            at[(axis + 1) % 3] = spans[0][corner == 1 || corner == 2];
            at[(axis + 2) % 3] = spans[1][corner / 2];
            obj = text_format(scratch_arena(), "%sv %.4f %.4f %.4f\n", obj, at[0] + offset_m, at[1], at[2]);
        }
        obj = text_format(scratch_arena(), "%sf -4 -3 -2 -1\n", obj);
    }
    return acoustics_open(
        text_format(scratch_arena(), "{\"mesh\": {\"file\": \"%s\"}}", scratch_file("room.obj", obj)));
}

TEST(nothing_escapes_a_sealed_room_at_a_seam_and_sound_still_bends_round_it)
{
    static const float CRACKS_M[] = {0, 0.002F, 0.015F};
    for (size_t i = 0; i < 2 * COUNT_OF(CRACKS_M); i++) {
        Vec3 middle = vec3(i % 2 ? 5000 : 0, 0, 0);
        Acoustics room = cracked_room(CRACKS_M[i / 2], middle.x);
        // Straight at every face, edge and corner.
        for (int way = 0; way < 27; way++) {
            int row = way / 3;
            int layer = way / 9;
            Vec3 out = vec3((float)(way % 3 - 1), (float)(row % 3 - 1), (float)(layer - 1));
            Propagation heard = acoustics_hear(&room, middle, vec3_add_scaled(middle, out, 4));
            assert_true(vec3_length(out) == 0 || (isinf(heard.path_m) && heard.loss_db.transmission[BAND_MID] >= 39));
        }
        for (int step = -6; step <= 6; step++) { // and along each edge
            Vec3 from = vec3_add(middle, vec3(0.3F * (float)step, 0, 0));
            assert_true(isinf(acoustics_hear(&room, from, vec3_add(from, vec3(0, 3, step % 2 ? 3 : -3))).path_m));
        }
        float round_m =
            acoustics_hear(&room, vec3_add(middle, vec3(-5, 0.5F, 1)), vec3_add(middle, vec3(5, 0.5F, 1))).path_m;
        assert_between(round_m, 4 + 2 * hypotf(3, 1), 1.015 * (4 + 2 * hypotf(3, 1)));
        acoustics_close(&room);
    }
}

TEST(a_point_in_a_cranny_or_high_in_the_sky_still_has_a_path)
{
    Acoustics yard = on_ground(JSON(
        {"min": [0, 0.3, 0], "max": [6, 3, 6]}, {"min": [0, 0, 0], "max": [6, 0.3, 2.8]},
        {"min": [0, 0, 3.2], "max": [6, 0.3, 6]}, {"min": [5.8, 0, 2.8], "max": [6, 0.3, 3.2]}));
    assert_between(acoustics_hear(&yard, vec3(5.5F, 0.15F, 3), vec3(-3, 0.15F, 9)).path_m, 12, 12.3);
    assert_between(acoustics_hear(&yard, vec3(3, 120, 3), vec3(1, 0.15F, 3)).path_m, 120, 122);
    acoustics_close(&yard);
}

TEST(four_rays_give_the_echoes_clockwise_from_the_listeners_facing)
{
    Acoustics hall = in_hall(JSON({"min": [15, 0, -20], "max": [16, 4, 20]}));
    const Level *level = &hall.world->level;
    Reflections inside = reflections_measure(level, hall.obstacles, vec3(8, 1.5F, -1), vec3(0, 0.5F, -1));
    static const float WALLS_M[] = {2, 2, 6, 4};
    for (int quadrant = 0; quadrant < QUADRANT_COUNT; quadrant++) {
        assert_near(inside.wall_m[quadrant], WALLS_M[quadrant] * M_SQRT2, 0.001);
        assert_near(inside.delay_ms[quadrant], inside.wall_m[quadrant], 0.001);
    }
    assert_false(inside.outdoors);
    assert_between(inside.enclosure, 0.8, 1);

    Reflections outside = reflections_measure(level, hall.obstacles, vec3(19, 1.5F, 0), vec3(1, 0, 0));
    assert_true(outside.outdoors && isinf(outside.wall_m[QUADRANT_FRONT_LEFT]) &&
                outside.delay_ms[QUADRANT_FRONT_LEFT] == 0);
    assert_near(outside.wall_m[QUADRANT_BACK_RIGHT], 3 * M_SQRT2, 0.001);
    assert_between(outside.enclosure, 0.2, 0.4);
    acoustics_close(&hall);
}

TEST(echoes_can_take_the_time_that_sound_really_takes)
{
    Acoustics yard =
        acoustics_open(JSON({"acoustics": {"echo_ms_per_m": 0}, "boxes": [{"min": [10, 0, -30], "max": [11, 4, 30]}]}));
    Reflections walls = reflections_measure(&yard.world->level, yard.obstacles, vec3(0, 1, 0), vec3(1, 0, 0));
    assert_near(walls.delay_ms[QUADRANT_FRONT_RIGHT], 2 * 10 * M_SQRT2 / 0.343, 0.01);
    acoustics_close(&yard);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(open_air_costs_spreading_and_absorption_alone),
        cmocka_unit_test(a_screen_loses_what_the_standard_says_wherever_along_it_the_path_crosses),
        cmocka_unit_test(two_edges_far_apart_lose_more_than_one),
        cmocka_unit_test(a_sealed_wall_loses_by_its_material_and_thickness),
        cmocka_unit_test(a_window_drawn_as_thick_as_a_wall_still_loses_less_than_wood_or_concrete),
        cmocka_unit_test(a_thin_wall_beats_a_long_way_round_and_the_path_is_still_the_way_round),
        cmocka_unit_test(glass_passes_sight_and_damps_sound_and_a_curtain_does_the_reverse),
        cmocka_unit_test(a_sound_overhead_is_lost_in_the_slab_unless_there_is_a_stairwell),
        cmocka_unit_test(a_crate_or_a_railing_costs_a_few_decibels),
        cmocka_unit_test(an_opening_of_forty_centimetres_carries_sound),
        cmocka_unit_test(loudness_is_continuous_past_a_corner_a_pillar_and_a_doorway),
        cmocka_unit_test(an_impact_on_a_wall_or_just_inside_it_is_clear_on_the_strikers_side),
        cmocka_unit_test(a_point_on_a_wall_a_floor_or_a_ceiling_belongs_to_the_room),
        cmocka_unit_test(solids_that_overlap_are_one_wall),
        cmocka_unit_test(nothing_escapes_a_sealed_room_at_a_seam_and_sound_still_bends_round_it),
        cmocka_unit_test(a_point_in_a_cranny_or_high_in_the_sky_still_has_a_path),
        cmocka_unit_test(four_rays_give_the_echoes_clockwise_from_the_listeners_facing),
        cmocka_unit_test(echoes_can_take_the_time_that_sound_really_takes),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
