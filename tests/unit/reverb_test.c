// The reflected field: its level, its decay, and what doors, walls and floors do to it.
#include "base/random.h"
#include "level/acoustics/reverb/bake/solver.h"
#include "support/scratch_files.h"
#include "support/test_acoustics.h"
#include "support/testing.h"
#include "support/traced_field.h"

// The six walls, 20 cm thick, of a room with one corner at the origin.
static const char *shell(Vec3 size)
{
    const char *boxes = "";
    for (int wall = 0; wall < 6; wall++) {
        float low[] = {-0.2F, -0.2F, -0.2F};
        float high[] = {size.x + 0.2F, size.y + 0.2F, size.z + 0.2F};
        low[wall / 2] = wall % 2 ? high[wall / 2] - 0.2F : low[wall / 2];
        high[wall / 2] = low[wall / 2] + 0.2F;
        boxes = text_format(scratch_arena(), "%s{\"min\": [%g, %g, %g], \"max\": [%g, %g, %g]},", boxes, low[0], low[1],
                            low[2], high[0], high[1], high[2]);
    }
    return boxes;
}

static Acoustics room_with(Vec3 size, const char *boxes, const char *keys)
{
    return acoustics_open(text_format(scratch_arena(), "{\"boxes\": [%s %s], %s}", shell(size), boxes, keys));
}

static const char *absorbing(double share)
{
    return text_format(scratch_arena(), "\"materials\": {\"concrete\": {\"absorption\": [%g, %g, %g]}}", share, share,
                       share);
}

static float reflected_loss_db(const Propagation *heard)
{
    return heard->loss_db.total[BAND_MID] - db_from_power(losses_reflected_share(&heard->loss_db, BAND_MID));
}

TEST(a_plain_room_rings_as_eyring_says_and_is_as_loud_as_traced)
{
    static const struct {
        Vec3 size;
        float absorption;
    } ROOMS[] = {{{3, 2.5F, 4}, 0.05F}, {{5, 3, 6}, 0.2F}, {{12, 5, 15}, 0.4F}, {{30, 14, 40}, 0.1F}};
    for (size_t i = 0; i < COUNT_OF(ROOMS); i++) {
        Vec3 size = ROOMS[i].size;
        float absorption = ROOMS[i].absorption;
        float volume_m3 = size.x * size.y * size.z;
        float area_m2 = 2 * (size.x * size.y + size.y * size.z + size.z * size.x);
        Acoustics room = room_with(size, "", absorbing(absorption));
        Vec3 source = vec3(0.3F * size.x, 1.5F, 0.3F * size.z);
        Vec3 listener = vec3(0.6F * size.x, 1.5F, 0.7F * size.z);
        Propagation heard = acoustics_hear(&room, source, listener);
        for (int band = 0; band < BAND_COUNT; band++) {
            float air_m2 = 4 * volume_m3 * room.world->level.def->acoustics.air_db_per_km[band] / 4343;
            float eyring_s = 0.161F * volume_m3 / (air_m2 - area_m2 * logf(1 - absorption));
            assert_near(heard.listener_decay_s[band], eyring_s, 0.1 * eyring_s);
            assert_near(heard.source_decay_s[band], eyring_s, 0.1 * eyring_s);
        }
        float traced_db;
        traced_field(room.obstacles, source, 4000, &listener, 1, &traced_db);
        assert_near(reflected_loss_db(&heard), traced_db, 1);
        acoustics_close(&room);
    }
}

TEST(with_no_markup_a_room_rings_briefly_a_hall_for_seconds_and_a_field_not_at_all)
{
    Acoustics room = room_with(vec3(5, 3, 6), "", "");
    assert_between(acoustics_hear(&room, vec3(1, 1.5F, 1), vec3(3, 1.5F, 4)).listener_decay_s[BAND_MID], 0.5, 0.8);
    const LevelDef *def = room.world->level.def;
    // Whatever a wall may be made of. Soft ground is only ever a floor.
    for (const Material *material = def->materials.items; material < END_OF(def->materials); material++) {
        float decay_s = 0.161F * 90 / (-126 * logf(1 - material->absorption[BAND_MID]));
        assert_between(decay_s, material->absorption[BAND_HIGH] > 0.5F ? 0 : 0.4, 1);
    }
    acoustics_close(&room);

    Acoustics hall = room_with(vec3(20, 12, 35), "", "");
    assert_between(acoustics_hear(&hall, vec3(5, 1.5F, 5), vec3(9, 1.5F, 25)).listener_decay_s[BAND_MID], 2, 5);
    acoustics_close(&hall);

    Acoustics field = acoustics_open(JSON({"boxes": [{"min": [-60, -1, -60], "max": [60, 0, 60]}]}));
    for (int distance_m = 1; distance_m < 64; distance_m *= 2) {
        Vec3 listener = vec3((float)distance_m - 20, 1.6F, 3);
        Propagation heard = acoustics_hear(&field, vec3(-20, 1, 3), listener);
        assert_near(heard.listener_decay_s[BAND_LOW] + heard.source_decay_s[BAND_LOW], 0, 0);
        float traced_db;
        traced_field(field.obstacles, vec3(-20, 1, 3), 100000, &listener, 1, &traced_db);
        assert_near(reflected_loss_db(&heard), traced_db, 1);
    }
    acoustics_close(&field);
}

TEST(a_zone_makes_a_place_deader_or_livelier)
{
    static const float SCALES[] = {1, 3, 0.5F};
    Propagation heard[COUNT_OF(SCALES)];
    for (size_t i = 0; i < COUNT_OF(SCALES); i++) {
        Acoustics room =
            room_with(vec3(5, 3, 6), "",
                      text_format(scratch_arena(),
                                  "\"zones\": [{\"min\": [0.1, 0, 0], \"max\": [5, 2.9, 6], \"absorption_scale\": %g}]",
                                  SCALES[i]));
        heard[i] = acoustics_hear(&room, vec3(1, 1.5F, 1), vec3(3, 1.5F, 4));
        assert_near(heard[i].listener_decay_s[BAND_LOW] * SCALES[i], heard[0].listener_decay_s[BAND_LOW], 0.05);
        acoustics_close(&room);
    }
    assert_between(heard[1].loss_db.total[BAND_MID] - heard[0].loss_db.total[BAND_MID], 4, 7);
    assert_between(heard[2].loss_db.total[BAND_MID] - heard[0].loss_db.total[BAND_MID], -4, -2);
}

// Two rooms of 6 by 6 m. The wall between them, at x = 6, has an opening from z = 1 to 2.
#define TWO_ROOMS vec3(12.2F, 3, 6)
#define PARTY_WALL \
    JSON({"min": [6, 0, 0], "max": [6.2, 3, 1]}, {"min": [6, 2.1, 1], "max": [6.2, 3, 2]}, {"min": [6, 0, 2], "max": [6.2, 3, 6]})
#define DOOR "\"doors\": [" JSON({"name": "door", "min": [6.08, 0, 1], "max": [6.125, 2.1, 2]}) "]"
#define WEST vec3(2, 1.5F, 4.5F)
#define EAST vec3(9, 1.5F, 4.5F)

TEST(a_door_couples_two_rooms_by_how_far_it_stands_open)
{
    Acoustics doorway = room_with(TWO_ROOMS, PARTY_WALL, "");
    Acoustics rooms = room_with(TWO_ROOMS, PARTY_WALL, DOOR);
    Propagation shut = acoustics_hear(&rooms, WEST, EAST);
    Propagation before = shut;
    for (int twentieths = 1; twentieths <= 20; twentieths++) {
        obstacles_set_door(rooms.obstacles, 0, (float)twentieths / 20);
        Propagation heard = acoustics_hear(&rooms, WEST, EAST);
        for (int band = 0; band < BAND_COUNT; band++) {
            assert_true(heard.loss_db.total[band] < before.loss_db.total[band]);
        }
        before = heard;
    }
    assert_near(before.loss_db.total[BAND_MID], acoustics_loss_db(&doorway, WEST, EAST), 1);
    assert_near(shut.loss_db.total[BAND_MID] - before.loss_db.total[BAND_MID], 30, 1.5);
    assert_between(before.source_decay_s[BAND_MID] / shut.source_decay_s[BAND_MID], 0.97, 1.03); // the two ring alike
    assert_between(acoustics_largest_step_db(&rooms, WEST, vec3(3, 1.5F, 1.5F), vec3(10, 1.5F, 1.5F)), 0.1, 3);
    assert_between(acoustics_largest_step_db(&doorway, WEST, vec3(3, 1.5F, 1.5F), vec3(10, 1.5F, 1.5F)), 0.1, 3);
    acoustics_close(&rooms);
    acoustics_close(&doorway);
}

TEST(a_curtain_in_a_doorway_dulls_the_reflections_too)
{
    Acoustics open = room_with(TWO_ROOMS, PARTY_WALL, "");
    Acoustics curtained = room_with(TWO_ROOMS, PARTY_WALL
                                    "," JSON({"min": [6.1, 0, 1], "max": [6.12, 2.1, 2], "material": "curtain"}), "");
    Losses without = acoustics_hear(&open, WEST, EAST).loss_db;
    Losses with = acoustics_hear(&curtained, WEST, EAST).loss_db;
    assert_between(with.total[BAND_MID] - without.total[BAND_MID], 2.5, 5.5);
    assert_near(with.total[BAND_HIGH] - with.total[BAND_LOW] - (without.total[BAND_HIGH] - without.total[BAND_LOW]), 5,
                1);
    acoustics_close(&open);
    acoustics_close(&curtained);
}

TEST(more_absorption_never_makes_a_sound_louder)
{
    static const double SHARES[] = {0, 0.03, 0.1, 0.2, 0.22, 0.5, 0.9, 1};
    const Vec3 listeners[] = {EAST, {5, 1.6F, 1}, {11, 0.3F, 1.5F}, {20, 1.5F, 3}};
    Losses before[COUNT_OF(listeners)];
    for (size_t i = 0; i < COUNT_OF(SHARES); i++) {
        Acoustics rooms = room_with(TWO_ROOMS, PARTY_WALL, absorbing(SHARES[i]));
        for (size_t listener = 0; listener < COUNT_OF(listeners); listener++) {
            Losses losses = acoustics_hear(&rooms, WEST, listeners[listener]).loss_db;
            for (int band = 0; i > 0 && band < BAND_COUNT; band++) {
                assert_between(losses.total[band], before[listener].total[band] - 0.001, 200);
            }
            before[listener] = losses;
        }
        acoustics_close(&rooms);
    }
    assert_near(before[0].reflections[BAND_MID], 0, 0.1);
}

TEST(a_wall_passes_what_building_acoustics_says_and_a_sealed_one_nothing_else)
{
    static const char WALL[] = JSON({"min": [6, 0, 0], "max": [6.2, 3, 6], "material": "wall"});
    static const double LOSSES_DB[] = {20, 40, 52, 180};
    for (size_t i = 0; i < COUNT_OF(LOSSES_DB); i++) {
        Acoustics rooms = room_with(TWO_ROOMS, WALL,
                                    text_format(scratch_arena(),
                                                "\"materials\": {\"concrete\": {\"loss_db\": [180, 180, 180]}, "
                                                "\"wall\": {\"loss_db\": [%g, %g, %g]}}",
                                                LOSSES_DB[i], LOSSES_DB[i], LOSSES_DB[i]));
        float same_room_db = acoustics_loss_db(&rooms, WEST, vec3(5, 1.5F, 1));
        float next_room_db = acoustics_loss_db(&rooms, WEST, EAST);
        if (LOSSES_DB[i] == 52) { // masonry costs about its loss on top of the distance
            assert_between(next_room_db - db_from_amplitude(vec3_distance(WEST, EAST)), 45, 56);
        } else if (LOSSES_DB[i] < 100) {
            // The wall's loss, less 10 log10 of a quarter plus its area over the far room's absorption.
            assert_near(next_room_db - same_room_db, LOSSES_DB[i] - db_from_power(0.25F + 18 / (0.16F * 144)), 1.5);
        }
        for (int step = 0; LOSSES_DB[i] > 100 && step < 60; step++) {
            Vec3 on_wall = vec3(6.21F, 0.05F + 0.7F * (float)(step % 5), 0.05F + 0.1F * (float)step);
            assert_between(acoustics_loss_db(&rooms, vec3(5.99F, on_wall.y, on_wall.z), on_wall), 150, 200);
            assert_between(acoustics_loss_db(&rooms, WEST, vec3(-0.21F, on_wall.y, on_wall.z)), 150, 200);
        }
        acoustics_close(&rooms);
    }
}

TEST(an_unmarked_pane_is_the_way_out_wherever_the_listener_stands)
{
    Acoustics house = acoustics_open(JSON({"boxes": [
        {"min": [-30, -1, -30], "max": [30, 0, 30]}, {"min": [-0.5, 3, -0.5], "max": [6.5, 3.5, 6.5]},
        {"min": [-0.5, 0, -0.5], "max": [6.5, 3, 0]}, {"min": [-0.5, 0, 6], "max": [6.5, 3, 6.5]},
        {"min": [-0.5, 0, 0], "max": [0, 3, 6]}, {"min": [6, 0, 0], "max": [6.5, 3, 2.4]},
        {"min": [6, 0, 3.6], "max": [6.5, 3, 6]}, {"min": [6, 0, 2.4], "max": [6.5, 1, 3.6]},
        {"min": [6, 2.2, 2.4], "max": [6.5, 3, 3.6]},
        {"min": [6.2, 1, 2.4], "max": [6.21, 2.2, 3.6], "material": "partition"}]}));
    Vec3 source = vec3(2, 1.5F, 3);
    Propagation round_the_corner = acoustics_hear(&house, source, vec3(3, 1.6F, 10));
    assert_true(isinf(round_the_corner.path_m));
    assert_between(round_the_corner.loss_db.transmission[BAND_MID], 5, 13);
    assert_between(round_the_corner.loss_db.diffraction[BAND_MID], 15, 35);
    assert_near(round_the_corner.last_corner.x, 6.5, 0.1);
    assert_between(acoustics_largest_step_db(&house, source, vec3(10, 1.6F, -4), vec3(10, 1.6F, 10)), 0.1, 3);
    acoustics_close(&house);
}

TEST(a_route_passes_any_number_of_open_doors)
{
    enum {
        DOORS = 70
    };
    const char *boxes = "";
    const char *doors = "";
    for (int door = 1; door <= DOORS; door++) {
        boxes = text_format(scratch_arena(), "%s{\"min\": [%d, 0, 1], \"max\": [%d.1, 2.4, 2]},", boxes, 2 * door,
                            2 * door);
        doors = text_format(scratch_arena(),
                            "%s{\"name\": \"d%d\", \"min\": [%d, 0, 0], \"max\": [%d.05, 2.4, 1], \"open\": 1},", doors,
                            door, 2 * door, 2 * door);
    }
    Acoustics rooms =
        room_with(vec3(2 * DOORS + 2, 2.4F, 2), boxes, text_format(scratch_arena(), "\"doors\": [%s]", doors));
    Propagation heard = acoustics_hear(&rooms, vec3(1, 1.5F, 1.7F), vec3(2 * DOORS + 1, 1.5F, 1.7F));
    assert_near(heard.path_m, 2 * DOORS + 0.5, 0.3);
    assert_near(heard.loss_db.transmission[BAND_MID], 0, 0);
    obstacles_set_door(rooms.obstacles, DOORS / 2, 0);
    assert_near(
        acoustics_hear(&rooms, vec3(1, 1.5F, 1.7F), vec3(2 * DOORS + 1, 1.5F, 1.7F)).loss_db.transmission[BAND_MID], 32,
        1);
    acoustics_close(&rooms);
}

TEST(a_sound_bends_over_a_crest_smoothly_and_round_a_house_from_far_off)
{
    const char *obj = "";
    for (int x = -40; x <= 40; x += 2) {
        double y = 4 * exp(-x * x / 200.0);
        obj = text_format(scratch_arena(), "%sv %d %f -30\nv %d %f 30\n%s", obj, x, y, x, y,
                          x > -40 ? "f -4 -3 -1 -2\n" : "");
    }
    Acoustics hill =
        acoustics_open(text_format(scratch_arena(), "{\"mesh\": {\"file\": \"%s\"}}", scratch_file("hill.obj", obj)));
    float before_db = 0;
    for (int step = 0; step < 300; step++) {
        float x = 0.1F * (float)step;
        float loss_db = acoustics_loss_db(&hill, vec3(-20, 2, -3), vec3(x, 1.6F + 4 * expf(-x * x / 200), 0.3F * x));
        assert_true(step == 0 || fabsf(loss_db - before_db) < 2.5F);
        before_db = loss_db;
    }
    assert_between(before_db, 34 + 10, 34 + 35);
    acoustics_close(&hill);

    Acoustics plain = acoustics_open(
        JSON({"boxes": [{"min": [-10, -1, -12], "max": [950, 0, 12]}, {"min": [5, 0, -3], "max": [10, 4, 3]},
        {"min": [890, 0, -3], "max": [895, 4, 3]}]}));
    Propagation heard = acoustics_hear(&plain, vec3(0, 1.5F, 0), vec3(900, 1.5F, 0));
    assert_near(heard.path_m, 901.2, 0.6);
    assert_near(heard.loss_db.transmission[BAND_MID], 0, 0);
    acoustics_close(&plain);
}

static float error_against_tracing_db(const Acoustics *acoustics, Vec3 source, Vec3 listener, uint32_t path_count)
{
    float traced_db;
    traced_field(acoustics->obstacles, source, path_count, &listener, 1, &traced_db);
    Propagation heard = acoustics_hear(acoustics, source, listener);
    return reflected_loss_db(&heard) - traced_db;
}

TEST(the_probe_at_a_thin_wall_does_not_speak_for_the_room_before_it)
{
    for (int depth_m = 7; depth_m <= 12; depth_m++) {
        Acoustics hall = room_with(vec3(14, 3, (float)depth_m),
                                   "{\"min\": [0, 0, 1.5], \"max\": [14, 3, 1.6], \"material\": \"wood\"}", "");
        Vec3 middle = vec3(7, 1.6F, (float)depth_m / 2 + 0.8F);
        for (int x_m = 2; x_m <= 12; x_m++) {
            Vec3 at = vec3((float)x_m, 1.6F, 3.5F);
            assert_near(acoustics_loss_db(&hall, at, at), acoustics_loss_db(&hall, middle, middle), 2);
        }
        acoustics_close(&hall);
    }
}

TEST(the_field_falls_off_up_a_shaft_and_smoothly_along_a_crawlway)
{
    Acoustics shaft = room_with(vec3(2.5F, 30, 2.5F), "", "");
    assert_near(error_against_tracing_db(&shaft, vec3(1, 1.5F, 1), vec3(1.2F, 12, 1.2F), 5000), 0, 4);
    assert_near(error_against_tracing_db(&shaft, vec3(1, 1.5F, 1), vec3(1.2F, 25, 1.2F), 20000), 0, 4);
    acoustics_close(&shaft);

    Acoustics crawlway = room_with(vec3(25, 1, 1), "", "");
    assert_between(acoustics_largest_step_db(&crawlway, vec3(1, 0.5F, 0.5F), vec3(2, 0.5F, 0.4F), vec3(24, 0.5F, 0.4F)),
                   0.1, 3);
    acoustics_close(&crawlway);
}

TEST(a_buildings_doorway_is_heard_from_far_off_alike_with_an_open_door_and_with_none)
{
    static const char HOUSE[] =
        JSON({"min": [-10, -1, -20], "max": [260, -0.2, 20]}, {"min": [6, 0, 0], "max": [6.2, 3, 1]},
        {"min": [6, 2.1, 1], "max": [6.2, 3, 2]}, {"min": [6, 0, 2], "max": [6.2, 3, 6]},
        {"min": [-0.2, -0.2, -0.2], "max": [6.2, 0, 6.2]}, {"min": [-0.2, 3, -0.2], "max": [6.2, 3.2, 6.2]},
        {"min": [-0.2, 0, -0.2], "max": [0, 3, 6.2]}, {"min": [0, 0, -0.2], "max": [6.2, 3, 0]}, {"min": [0, 0, 6], "max": [6.2, 3, 6.2]});
    static const char *const DOORS[] = {
        "", JSON({"name": "door", "min": [5.9, 0, 0.6], "max": [6.3, 2.5, 2.4], "open": 1})};
    for (size_t i = 0; i < COUNT_OF(DOORS); i++) {
        Acoustics house =
            acoustics_open(text_format(scratch_arena(), "{\"boxes\": [%s], \"doors\": [%s]}", HOUSE, DOORS[i]));
        for (int distance_m = 25; distance_m <= 200; distance_m *= 2) {
            assert_near(error_against_tracing_db(&house, WEST, vec3((float)distance_m, 1.6F, 1.5F), 20000), 0, 3.5);
        }
        acoustics_close(&house);
    }
}

TEST(boxes_in_a_doorway_stop_the_reflections_by_how_much_of_it_they_cover)
{
    Acoustics rooms = room_with(TWO_ROOMS, PARTY_WALL, "");
    float open_db = acoustics_loss_db(&rooms, WEST, EAST);
    Box wall = box_from_bounds((Bounds){{5.7F, 0, 0.5F}, {6.5F, 3, 2.5F}});
    obstacles_set_box(rooms.obstacles, 1, &wall, 0);
    assert_between(acoustics_loss_db(&rooms, WEST, EAST) - open_db, 35, 70);
    assert_between(acoustics_loss_db(&rooms, WEST, vec3(5, 1.5F, 4)), -5, 0);
    Box crate = box_from_bounds((Bounds){{5.7F, 0, 0.5F}, {6.5F, 1, 2.5F}});
    obstacles_set_box(rooms.obstacles, 1, &crate, 0);
    assert_between(acoustics_loss_db(&rooms, vec3(2, 0.2F, 4.5F), vec3(9, 0.2F, 4.5F)) - open_db, 1.5, 4.5);
    acoustics_close(&rooms);
}

static float struck_loss_db(const char *floor)
{
    Acoustics storeys = room_with(vec3(5, 5.7F, 6), floor, "");
    propagator_set_source(storeys.propagator, vec3(2, 3.05F, 3), PROPAGATION_MAX_RANGE_M);
    assert_true(propagator_strike_floor(storeys.propagator, 0));
    Propagation heard;
    propagator_reach(storeys.propagator, vec3(3, 1.6F, 3), &heard);
    acoustics_close(&storeys);
    return heard.loss_db.total[BAND_MID];
}

#define FLOOR_OF(material) "{\"min\": [0, 2.7, 0], \"max\": [5, 2.95, 6], \"material\": \"" material "\"},"
#define RUG JSON({"min": [1, 2.95, 1], "max": [4, 2.96, 5], "material": "carpet"})

TEST(a_rug_softens_a_blow_and_makes_no_slab_of_the_boards_under_it)
{
    float timber_db = struck_loss_db(FLOOR_OF("wood_floor"));
    float slab_db = struck_loss_db(FLOOR_OF("concrete"));
    float carpeted_slab_db = struck_loss_db(FLOOR_OF("carpet"));
    assert_between(slab_db - timber_db, 15, 25);
    assert_between(carpeted_slab_db - slab_db, 5, 15);
    assert_between(struck_loss_db(FLOOR_OF("wood_floor") RUG), timber_db + 5, carpeted_slab_db - 5);
}

TEST(giving_up_early_changes_no_result_that_is_heard)
{
    Acoustics rooms = room_with(TWO_ROOMS, PARTY_WALL, DOOR);
    int given_up = 0;
    for (int step = 0; step < 400; step++) {
        Vec3 listener = vec3(0.3F + 0.06F * (float)step, 1.5F, 0.5F + (float)(step % 5));
        obstacles_set_door(rooms.obstacles, 0, (float)(step % 3) / 2);
        Propagation whole = acoustics_hear(&rooms, WEST, listener);
        float most_db = 10 * (float)(step % 7);
        Propagation quick;
        if (propagator_reach_within(rooms.propagator, path_end(listener), (float[]){most_db, most_db, most_db},
                                    &quick)) {
            assert_memory_equal(&quick.loss_db, &whole.loss_db, sizeof whole.loss_db);
            continue;
        }
        given_up++;
        for (int band = 0; band < BAND_COUNT; band++) {
            assert_true(whole.loss_db.total[band] > most_db);
        }
    }
    assert_in_range(given_up, 50, 350);
    acoustics_close(&rooms);
}

static Transfers some_transfers(Random *random, uint32_t surface_count, float sum)
{
    Transfers row = {0};
    for (uint32_t count = random_below(random, 9); row.count < count;) {
        Bands weights = {random_unit(random), random_unit(random), random_unit(random), 0};
        ARRAY_PUSH(&row, transfer_to(random_below(random, surface_count), weights * (sum / (float)count)));
    }
    return row;
}

TEST(the_solver_gives_the_same_bits_on_any_processor)
{
    Random random = {1};
    Surface surfaces[300];
    for (Surface *surface = surfaces; surface < surfaces + COUNT_OF(surfaces); surface++) {
        *surface = (Surface){{0.9F, random_unit(&random), 0.5F, 0}, .area_m2 = random_between(&random, 0.1F, 900)};
        surface->lost_share = random_between(&random, 0.05F, 0.8F);
        surface->form_factors = some_transfers(&random, COUNT_OF(surfaces), 1);
        surface->through_wall = some_transfers(&random, COUNT_OF(surfaces), 0.01F);
    }
    Transfers views[CLUSTER_MAX_PROBES];
    for (Transfers *view = views; view < views + COUNT_OF(views); view++) {
        *view = some_transfers(&random, COUNT_OF(surfaces), 1);
    }
    ReverbDraft draft = {.clusters.items = (Cluster[]){{0, 0}, {CLUSTER_MAX_PROBES, 0}},
                         .surface_count = COUNT_OF(surfaces),
                         .surfaces = surfaces,
                         .probe_views = views,
                         .cluster_views = views};
    Solver fastest = solver_create(&draft);
    Solver portable = solver_create(&draft);
    portable.loops = &SOLVER_PORTABLE_LOOPS;
    solver_run(&fastest, 0);
    solver_run(&portable, 0);
    assert_true(portable.lit.count > COUNT_OF(surfaces) / 2);
    assert_memory_equal(fastest.exitance, portable.exitance, COUNT_OF(surfaces) * sizeof(Lanes));
    for (Transfers *view = views; view < views + COUNT_OF(views); view++) {
        Lanes seen[] = {solver_gather(&fastest, view), solver_gather(&portable, view)};
        assert_memory_equal(&seen[0], &seen[1], sizeof(Lanes));
        ARRAY_FREE(view);
    }
    for (Surface *surface = surfaces; surface < surfaces + COUNT_OF(surfaces); surface++) {
        ARRAY_FREE(&surface->form_factors);
        ARRAY_FREE(&surface->through_wall);
    }
    solver_free(&fastest);
    solver_free(&portable);
}

TEST(a_step_on_boards_is_not_taken_for_one_in_the_gap_under_them)
{
    Acoustics hall = room_with(vec3(20, 4, 12), JSON({"min": [0, 0.3, 0], "max": [20, 0.32, 12]}), absorbing(0.1));
    for (int step = 0; step < 60; step++) {
        Vec3 foot = vec3(1 + 0.29F * (float)step, 0.4F, 1 + (float)(step % 10));
        Propagation low = acoustics_hear(&hall, foot, vec3(19, 1.9F, 11));
        Propagation high = acoustics_hear(&hall, vec3_raised(foot, 1.4F), vec3(19, 1.9F, 11));
        assert_near(reflected_loss_db(&low), reflected_loss_db(&high), 2);
    }
    acoustics_close(&hall);
}

TEST(a_rough_end_has_its_own_rooms_field_and_keeping_sites_changes_nothing)
{
    Acoustics rooms = room_with(TWO_ROOMS, PARTY_WALL, DOOR);
    Propagator *keeping = propagator_create(&rooms.world->level, rooms.obstacles);
    propagator_keep_sites(keeping, 64);
    Random random = {1};
    for (int i = 0; i < 2000; i++) {
        Vec3 ear = vec3(random_between(&random, 0.1F, TWO_ROOMS.x - 0.1F), 1.5F,
                        random_between(&random, 0.1F, TWO_ROOMS.z - 0.1F));
        PathEnd end = {ear, .is_rough = true};
        Propagation exact = acoustics_hear(&rooms, WEST, ear), rough, kept;
        propagator_reach_within(rooms.propagator, end, NULL, &rough);
        propagator_set_source(keeping, WEST, PROPAGATION_MAX_RANGE_M);
        propagator_reach_within(keeping, end, NULL, &kept);
        assert_memory_equal(&kept, &rough, sizeof rough);
        assert_near(rough.loss_db.total[BAND_MID], exact.loss_db.total[BAND_MID], 2.5);
    }
    propagator_destroy(keeping);
    acoustics_close(&rooms);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_plain_room_rings_as_eyring_says_and_is_as_loud_as_traced),
        cmocka_unit_test(with_no_markup_a_room_rings_briefly_a_hall_for_seconds_and_a_field_not_at_all),
        cmocka_unit_test(a_zone_makes_a_place_deader_or_livelier),
        cmocka_unit_test(a_door_couples_two_rooms_by_how_far_it_stands_open),
        cmocka_unit_test(a_curtain_in_a_doorway_dulls_the_reflections_too),
        cmocka_unit_test(more_absorption_never_makes_a_sound_louder),
        cmocka_unit_test(a_wall_passes_what_building_acoustics_says_and_a_sealed_one_nothing_else),
        cmocka_unit_test(an_unmarked_pane_is_the_way_out_wherever_the_listener_stands),
        cmocka_unit_test(a_route_passes_any_number_of_open_doors),
        cmocka_unit_test(a_sound_bends_over_a_crest_smoothly_and_round_a_house_from_far_off),
        cmocka_unit_test(the_probe_at_a_thin_wall_does_not_speak_for_the_room_before_it),
        cmocka_unit_test(the_field_falls_off_up_a_shaft_and_smoothly_along_a_crawlway),
        cmocka_unit_test(a_buildings_doorway_is_heard_from_far_off_alike_with_an_open_door_and_with_none),
        cmocka_unit_test(boxes_in_a_doorway_stop_the_reflections_by_how_much_of_it_they_cover),
        cmocka_unit_test(a_rug_softens_a_blow_and_makes_no_slab_of_the_boards_under_it),
        cmocka_unit_test(giving_up_early_changes_no_result_that_is_heard),
        cmocka_unit_test(the_solver_gives_the_same_bits_on_any_processor),
        cmocka_unit_test(a_step_on_boards_is_not_taken_for_one_in_the_gap_under_them),
        cmocka_unit_test(a_rough_end_has_its_own_rooms_field_and_keeping_sites_changes_nothing),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
