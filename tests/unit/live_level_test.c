// A level that is baked again as the game adds, moves and removes boxes and parts.
#include "base/random.h"
#include "library/rebaker.h"
#include "os/cancellable.h"
#include "support/fixture.h"
#include "support/scratch_files.h"
#include "support/testing.h"

#include <glob.h>
#include <string.h>
#include <sys/stat.h>

// clang-format off
// Two rooms with doorways at z = 0 and z = 2.5.
#define TWO_ROOMS(more_boxes, more_json) \
    "{\"boxes\": [{\"min\": [-4.3, 0, -2.3], \"max\": [-4, 2.5, 3.8]}, {\"min\": [4, 0, -2.3], \"max\": [4.3, 2.5, 3.8]}," \
    "{\"min\": [-4, 0, -2.3], \"max\": [4, 2.5, -2]}, {\"min\": [-4, 0, 3.5], \"max\": [4, 2.5, 3.8]}," \
    "{\"min\": [-4.3, -0.3, -2.3], \"max\": [4.3, 0, 3.8]}, {\"min\": [-4.3, 2.5, -2.3], \"max\": [4.3, 2.8, 3.8]}," \
    "{\"min\": [-0.1, 0, -2], \"max\": [0.1, 2.5, -0.5]}, {\"min\": [-0.1, 0, 0.5], \"max\": [0.1, 2.5, 2]}," \
    "{\"min\": [-0.1, 0, 3], \"max\": [0.1, 2.5, 3.5]}" more_boxes "]" more_json "}"
#define NEAR_BLOCK ", {\"min\": [-0.5, 0, -0.75], \"max\": [0.5, 2.5, 0.75]}"
#define PARTS ", \"parts\": " JSON({ \
    "gate": {"boxes": [{"min": [-0.1, 2, -0.5], "max": [0.1, 2.5, 0.5]}], \
             "doors": [{"name": "leaf", "min": [-0.03, 0, -0.5], "max": [0.03, 2, 0.5], "material": "wood"}]}, \
    "screen": {"boxes": [{"min": [-0.05, 0, -1], "max": [0.05, 2, 1], "material": "wood"}]}})
#define VAN_AND(more_json) "{\"parts\": " JSON({"van": { \
    "boxes": [{"min": [-2, 0.3, -1], "max": [2, 0.4, 1], "material": "metal"}, \
              {"min": [-2, 2.4, -1], "max": [2, 2.5, 1], "material": "metal"}, \
              {"min": [-2, 0.4, -1], "max": [2, 2.4, -0.9], "material": "metal"}, \
              {"min": [-2, 0.4, 0.9], "max": [2, 2.4, 1], "material": "metal"}, \
              {"min": [1.9, 0.4, -0.9], "max": [2, 2.4, 0.9], "material": "metal"}], \
    "doors": [{"name": "back", "min": [-2, 0.4, -0.9], "max": [-1.95, 2.4, 0.9], "material": "metal"}]}}) ", " more_json "}"
// clang-format on

static const Vec3 WEST = {-3, 1.5F, 0};
static const Vec3 EAST = {3, 1.5F, 0};
static const Bounds NEAR_DOORWAY = {{-0.5F, 0, -0.75F}, {0.5F, 2.5F, 0.75F}};
static const Bounds FAR_DOORWAY = {{-0.5F, 0, 1.75F}, {0.5F, 2.5F, 3.25F}};

static SimFixture open_walkable(const char *world_json)
{
    SimFixture fixture = {.world = test_world(world_json, WORLD_ALL)};
    fixture_restart(&fixture, NULL);
    return fixture;
}

static void step(SimFixture *fixture, double seconds)
{
    for (long tick = lround(seconds * 30); tick > 0; tick--) {
        assert_true(sim_bake_in_step(fixture->sim, &(Error){0}));
        sim_step(fixture->sim);
    }
}

static int32_t name_of(const SimFixture *fixture, const char *list, const char *name)
{
    return name_list_find(world_names(fixture->world->def, list), name, &(uint32_t){0});
}

static void set_box(SimFixture *fixture, int32_t id, Bounds bounds, Vec3 shift)
{
    Box box = box_from_bounds(bounds);
    box.centre = vec3_add(box.centre, shift);
    fixture_apply(fixture, (Command){COMMAND_BOX, .box = {id, box, name_of(fixture, "materials", "concrete")}});
}

static void remove_box(SimFixture *fixture, int32_t id)
{
    fixture_apply(fixture, (Command){COMMAND_REMOVE_BOX, .remove_box = {id}});
}

static void place(SimFixture *fixture, int32_t id, const char *part, Vec3 at, float yaw_deg)
{
    PlaceCommand command = {.id = id, .part = name_of(fixture, "parts", part), .at = at, .yaw_deg = yaw_deg};
    fixture_apply(fixture, (Command){COMMAND_PLACE, .place = command});
}

static Propagation hear(const SimFixture *fixture, Vec3 source, Vec3 ear)
{
    return sim_audibility(fixture->sim, SOUND_GUNSHOT, source, ARCHETYPE_GUARD, ear).propagation;
}

static float loss_db(const SimFixture *fixture, Vec3 source, Vec3 ear)
{
    return hear(fixture, source, ear).loss_db.total[BAND_MID];
}

TEST(a_box_blocks_the_straight_line_at_once_and_soon_is_as_if_it_had_been_baked)
{
    SimFixture whole = fixture_open(TWO_ROOMS(NEAR_BLOCK, ""), NULL);
    SimFixture game = fixture_open(TWO_ROOMS("", ""), NULL);
    float open_db = loss_db(&game, WEST, EAST);
    set_box(&game, 1, NEAR_DOORWAY, vec3(0, 0, 0));
    assert_near(sim_clear_view(game.sim, WEST, EAST), 0, 0);
    assert_true(loss_db(&game, WEST, EAST) > open_db + 1);
    assert_near(loss_db(&game, WEST, EAST), loss_db(&whole, WEST, EAST), 2.5);

    step(&game, 0.4);
    assert_true(hear(&game, WEST, EAST).last_corner.z > 1.9F);
    assert_near(hear(&game, WEST, EAST).path_m, hear(&whole, WEST, EAST).path_m, 0.02);
    assert_near(loss_db(&game, WEST, EAST), loss_db(&whole, WEST, EAST), 1);

    set_box(&game, 2, FAR_DOORWAY, vec3(0, 0, 0));
    step(&game, 0.4);
    assert_true(isinf(hear(&game, WEST, EAST).path_m));
    assert_true(loss_db(&game, WEST, EAST) > open_db + 40);

    remove_box(&game, 1);
    remove_box(&game, 2);
    assert_near(sim_clear_view(game.sim, WEST, EAST), 1, 0);
    assert_near(hear(&game, WEST, EAST).path_m, 6, 0.001);
    assert_near(hear(&game, WEST, EAST).loss_db.transmission[BAND_MID], 0, 0);
    step(&game, 0.2);
    assert_ptr_equal(sim_level(game.sim)->acoustic_graph, game.world->level.acoustic_graph);
    assert_near(loss_db(&game, WEST, EAST), open_db, 0);
    fixture_close(&game);
    fixture_close(&whole);
}

// clang-format off
#define PLUGS ", \"parts\": " JSON({ \
    "plug": {"boxes": [{"min": [-0.5, 0, -0.75], "max": [0.5, 2.5, 0.75]}]}, \
    "long": {"boxes": [{"min": [-1.5, 0, -0.75], "max": [1.5, 2.5, 0.75]}]}})
// clang-format on

TEST(a_part_that_plugs_a_doorway_is_as_good_as_a_box_before_it_is_baked)
{
    SimFixture game = fixture_open(TWO_ROOMS(", {\"min\": [-0.1, 0, 1.9], \"max\": [0.1, 2.5, 3.1]}", PLUGS), NULL);
    float open_db = loss_db(&game, WEST, EAST);
    set_box(&game, 1, NEAR_DOORWAY, vec3(0, 0, 0));
    float boxed_db = loss_db(&game, WEST, EAST);
    assert_true(boxed_db > open_db + 30);
    set_box(&game, 1, NEAR_DOORWAY, vec3(0, 0, 0.6F)); // which leaves a gap
    assert_between(loss_db(&game, WEST, EAST), open_db, open_db + 15);
    remove_box(&game, 1);
    place(&game, 1, "plug", vec3(0, 0, 0), 0);
    assert_between(loss_db(&game, WEST, EAST), boxed_db - 1, boxed_db + 5);
    place(&game, 2, "long", vec3(0, 0, 0), 0);
    fixture_apply(&game, (Command){COMMAND_UNPLACE, .unplace.id = 1});
    assert_true(loss_db(&game, WEST, EAST) > boxed_db - 1);
    fixture_close(&game);
}

static void count_swap(void *swaps, const Command *command)
{
    *(uint32_t *)swaps += command->kind == COMMAND_BAKE && command->bake.lane == LANE_ACOUSTICS && command->bake.ends;
}

TEST(what_shivers_or_keeps_moving_is_not_baked_over_and_over)
{
    SimFixture game = fixture_open(TWO_ROOMS("", ""), NULL);
    uint32_t swaps = 0;
    sim_watch_commands(game.sim, count_swap, &swaps);
    Random random = {1};
    const Bounds crate = {{-3, 0, -1.5F}, {-2.5F, 0.5F, -1}};
    for (int tick = 0; tick < 300; tick++) {
        set_box(&game, 1, NEAR_DOORWAY, vec3(random_between(&random, -0.01F, 0.01F), 0, 0));
        set_box(&game, 2, crate, vec3(0, 0, (float)tick / 100));
        step(&game, 1.0 / 30);
    }
    assert_int_equal(swaps, 1);
    assert_true(hear(&game, WEST, EAST).last_corner.z > 1.9F);

    remove_box(&game, 2);
    set_box(&game, 1, NEAR_DOORWAY, vec3(0, 0, 0));
    step(&game, 2.5);
    assert_int_equal(swaps, 2); // where it has ended up
    for (int pause = 0; pause < 20; pause++) {
        set_box(&game, 2, crate, vec3(0, 0, 0.2F * (float)(pause % 2)));
        step(&game, 0.5);
    }
    assert_in_range(swaps, 3, 2 + 6);
    fixture_close(&game);
}

TEST(a_level_that_comes_back_is_not_baked_again)
{
    SimFixture game = fixture_open(TWO_ROOMS("", ""), NULL);
    const struct AcousticGraph *first = NULL;
    for (int round = 0; round < 3; round++) {
        set_box(&game, round, NEAR_DOORWAY, vec3(0, 0, 0));
        step(&game, 0.5);
        first = first ? first : sim_level(game.sim)->acoustic_graph;
        assert_ptr_equal(sim_level(game.sim)->acoustic_graph, first);
        remove_box(&game, round);
        step(&game, 0.5);
        assert_ptr_not_equal(sim_level(game.sim)->acoustic_graph, first);
    }
    fixture_close(&game);
}

// Gives what is heard with only the routes swapped in, and then with the reflections too.
static void bake_routes_first(SimFixture *game, Vec3 source, Vec3 ear, Propagation heard[2])
{
    fixture_run(game, 0.2);
    sim_begin_bake(game->sim, LANE_ACOUSTICS);
    sim_end_routes(game->sim);
    heard[0] = hear(game, source, ear);
    assert_true(sim_end_bake(game->sim, LANE_ACOUSTICS, &(Error){0}));
    heard[1] = hear(game, source, ear);
    assert_near(fminf(heard[0].path_m, 1000), fminf(heard[1].path_m, 1000), 0.01);
}

TEST(routes_can_come_before_the_reflections_and_what_is_sealed_stays_sealed_meanwhile)
{
    SimFixture game = fixture_open(TWO_ROOMS("", PARTS), NULL);
    Vec3 corner = vec3(-3, 1.5F, -1.5F); // from which most comes by reflection
    float open_db = loss_db(&game, corner, EAST);
    float same_room_db = loss_db(&game, corner, vec3(-1, 1.5F, 3));
    Propagation heard[2];
    set_box(&game, 1, NEAR_DOORWAY, vec3(0, 0, 0));
    bake_routes_first(&game, corner, EAST, heard);
    assert_true(heard[0].last_corner.z > 1.9F && heard[0].loss_db.reflections[BAND_MID] < -10);
    assert_near(heard[0].loss_db.total[BAND_MID], heard[1].loss_db.total[BAND_MID], 3);

    set_box(&game, 2, FAR_DOORWAY, vec3(0, 0, 0));
    fixture_run(&game, 0.2);
    sim_begin_bake(game.sim, LANE_ACOUSTICS);
    sim_end_routes(game.sim);
    Random random = {1};
    for (int pair = 0; pair < 100; pair++) {
        Vec3 west = vec3(random_between(&random, -3.9F, -0.6F), 1.5F, random_between(&random, -1.9F, 3.4F));
        Vec3 east = vec3(random_between(&random, 0.6F, 3.9F), 1.5F, random_between(&random, -1.9F, 3.4F));
        assert_true(loss_db(&game, west, east) > open_db + 30);
    }
    assert_near(loss_db(&game, corner, vec3(-1, 1.5F, 3)), same_room_db, 1.5);
    assert_true(sim_end_bake(game.sim, LANE_ACOUSTICS, &(Error){0}));

    // A way that opens is taken at once, and is too quiet until its reflections come.
    remove_box(&game, 2);
    place(&game, 1, "gate", vec3(0, 0, 2.5F), 0);
    obstacles_set_door((Obstacles *)sim_obstacles(game.sim), 0, 1);
    bake_routes_first(&game, corner, EAST, heard);
    assert_true(heard[0].path_m < 10 && heard[0].loss_db.total[BAND_MID] > heard[1].loss_db.total[BAND_MID]);

    // What a door passes is kept while another is numbered before it, and sealed with it.
    place(&game, 2, "gate", vec3(-2, 0, 2), 90);
    bake_routes_first(&game, corner, EAST, heard);
    assert_near(heard[0].loss_db.total[BAND_MID], heard[1].loss_db.total[BAND_MID], 2);
    set_box(&game, 2, (Bounds){{0.1F, 0, 1.5F}, {0.9F, 2.5F, 3.5F}}, vec3(0, 0, 0));
    bake_routes_first(&game, corner, EAST, heard);
    assert_true(heard[0].loss_db.total[BAND_MID] > open_db + 30);
    fixture_close(&game);
}

static void run_job(void *job, Workers *workers)
{
    level_job_run(job, (BakeContext){.workers = workers});
}

static void abandon_job(void *job)
{
    level_job_abandon(job);
}

TEST(routes_that_are_in_use_outlast_reflections_that_are_given_up)
{
    SimFixture game = fixture_open(TWO_ROOMS("", ""), NULL);
    set_box(&game, 1, NEAR_DOORWAY, vec3(0, 0, 0));
    fixture_run(&game, 0.2);
    LevelJob *job = sim_begin_bake(game.sim, LANE_ACOUSTICS);
    sim_end_routes(game.sim);
    float interim_db = loss_db(&game, WEST, EAST);
    atomic_bool is_cancelled = true;
    assert_false(cancellable_run(&(CancellableWork){run_job, abandon_job, job}, NULL, &is_cancelled));
    assert_near(loss_db(&game, WEST, EAST), interim_db, 0);
    fixture_close(&game);
}

TEST(a_box_round_a_point_muffles_it_alike_before_and_after_it_is_baked)
{
    SimFixture game = fixture_open(TWO_ROOMS("", ""), NULL);
    Vec3 source = vec3(-3, 0.6F, -1);
    Vec3 ear = vec3(3, 1.5F, -1.5F); // round two corners
    float open_db = loss_db(&game, source, ear);
    Box box = box_from_bounds((Bounds){{-3.5F, 0, -1.5F}, {-2.5F, 1, -0.5F}});
    fixture_apply(&game, (Command){COMMAND_BOX, .box = {1, box, name_of(&game, "materials", "wood")}});
    float unbaked_db = loss_db(&game, source, ear);
    assert_between(unbaked_db, open_db + 20, open_db + 50);
    step(&game, 0.5);
    assert_near(loss_db(&game, source, ear), unbaked_db, 2);
    assert_near(loss_db(&game, ear, source), unbaked_db, 2);
    assert_near(loss_db(&game, source, vec3_raised(source, 0.2F)), 0, 0.1);
    fixture_close(&game);
}

TEST(boxes_too_large_or_too_far_to_bake_still_block)
{
    SimFixture game = fixture_open(TWO_ROOMS("", ""), NULL);
    set_box(&game, 1, (Bounds){{-2000, -3000, -2000}, {2000, -8, 2000}}, vec3(0, 0, 0));
    set_box(&game, 2, NEAR_DOORWAY, vec3(9000, 0, 0));
    set_box(&game, 3, NEAR_DOORWAY, vec3(0, 0, 0));
    step(&game, 0.5);
    assert_int_equal(sim_level(game.sim)->def->pieces.count, 1);
    assert_true(hear(&game, WEST, EAST).last_corner.z > 1.9F);
    assert_near(sim_clear_view(game.sim, vec3(8997, 1, 0), vec3(9003, 1, 0)), 0, 0);
    assert_true(hear(&game, vec3(8997, 1, 0), vec3(9003, 1, 0)).loss_db.diffraction[BAND_MID] > 5);
    fixture_close(&game);
}

TEST(a_large_floor_is_walked_on_and_parts_beyond_the_limits_are_refused)
{
    SimFixture game = open_walkable(
        JSON({
        "boxes": [{"min": [-2, -1, -2], "max": [2, 0, 2]}], "npcs": [{"name": "guard", "at": [0, 0, 0]}],
        "parts": {"cliff": {"boxes": [{"min": [-1500, 0, 0], "max": [1500, 300, 1]}]}}}));
    const Actor *guard = sim_next_actor(game.sim, NULL);
    set_box(&game, 1, (Bounds){{-180, -1, -180}, {180, 0, 180}}, vec3(0, 0, 0));
    step(&game, 0.5);
    fixture_apply(&game, (Command){COMMAND_POST, .post = {guard->id, .at = vec3(6, 0, 0)}});
    step(&game, 6);
    assert_near(guard->at.x, 6, 0.3);

    Error error;
    Command cliff = {COMMAND_PLACE, .place = {.id = 1, .part = 0}};
    while (sim_apply(game.sim, &cliff, &error) && cliff.place.id < 100) {
        cliff.place.at.z = (float)(10 * cliff.place.id++);
    }
    assert_int_equal(cliff.place.id, 1 + (int)(LEVEL_MAX_WALL_KM2 / 1.8));
    assert_non_null(strstr(error.message, "of them walls"));
    fixture_apply(&game, (Command){COMMAND_UNPLACE, .unplace = {.id = 1}});
    fixture_apply(&game, cliff);
    fixture_close(&game);
}

// ---- Any order ----

typedef struct Thing {
    const char *part; // or null for a box
    Vec3 at;
    float yaw_deg;
} Thing;

enum {
    THING_COUNT = 5,
    KEPT_COUNT = 3, // the others are removed again
};

static void put_thing(SimFixture *game, int32_t id, const Thing *thing, Vec3 shift)
{
    if (thing->part) {
        place(game, id, thing->part, vec3_add(thing->at, shift), thing->yaw_deg);
    } else {
        set_box(game, id, (Bounds){{-0.4F, 0, -0.4F}, {0.4F, 1.8F, 0.4F}}, vec3_add(thing->at, shift));
    }
}

// Each thing is put down somewhere, and later moved to its place or removed. Ids and pauses are left to chance.
static void build_in_any_order(SimFixture *game, const Thing *things, Random *random)
{
    int stages[THING_COUNT] = {0};
    int32_t first_id = 1 + (int32_t)random_below(random, 100);
    int32_t stride = 1 + (int32_t)random_below(random, THING_COUNT - 1);
    for (int done = 0; done < 2 * THING_COUNT;) {
        uint32_t i = random_below(random, THING_COUNT);
        int32_t id = first_id + (int32_t)i * stride % THING_COUNT;
        if (stages[i] == 2) {
            continue;
        }
        if (stages[i] == 0) {
            put_thing(game, id, &things[i], vec3(random_below(random, 2) ? 0.01F : 0.7F, 0, 0));
        } else if (i < KEPT_COUNT) {
            put_thing(game, id, &things[i], vec3(0, 0, 0));
        } else if (things[i].part) {
            fixture_apply(game, (Command){COMMAND_UNPLACE, .unplace = {.id = id}});
        } else {
            remove_box(game, id);
        }
        stages[i]++;
        done++;
        step(game, random_below(random, 5) == 0 ? 0.3 : 0);
    }
    step(game, 2.5);
    // Whichever number it got.
    for (uint32_t door = 0; door < obstacles_door_count(sim_obstacles(game->sim)); door++) {
        const DoorDef *def = obstacles_door(sim_obstacles(game->sim), door);
        if (def && def->box.centre.z > 1) {
            obstacles_set_door((Obstacles *)sim_obstacles(game->sim), door, 0.3F);
        }
    }
}

static Vec3 point_in_rooms(Random *random)
{
    return vec3(random_between(random, -3.9F, 3.9F), random_between(random, 0.2F, 2.3F),
                random_between(random, -1.9F, 3.4F));
}

TEST(any_order_of_placing_and_removing_that_ends_in_the_same_level_gives_the_same_acoustics)
{
    const char *asked = getenv("EARSHOT_SEEDS");
    SimFixture one = fixture_open(TWO_ROOMS("", PARTS), NULL);
    SimFixture other = fixture_open(TWO_ROOMS("", PARTS), NULL);
    for (long seed = 0; seed < (asked ? strtol(asked, NULL, 10) : 2); seed++) {
        Random random = random_stream((uint64_t)seed, 0);
        Thing things[THING_COUNT] = {{"gate", .at = {0, 0, 0}}, {"gate", {0, 0, 2.5F}, .yaw_deg = 180}};
        for (Thing *thing = things + 2; thing < things + THING_COUNT; thing++) {
            static const char *const KINDS[] = {"screen", "gate", NULL};
            *thing = (Thing){KINDS[random_below(&random, 3)], vec3_flat(point_in_rooms(&random)),
                             random_between(&random, 0, 360)};
        }
        fixture_restart(&one, NULL);
        fixture_restart(&other, NULL);
        build_in_any_order(&one, things, &random);
        build_in_any_order(&other, things, &random);
        assert_int_equal(sim_level(one.sim)->def->pieces.count, KEPT_COUNT);
        for (int pair = 0; pair < 200; pair++) {
            Vec3 source = point_in_rooms(&random);
            Vec3 ear = point_in_rooms(&random);
            Propagation results[] = {hear(&one, source, ear), hear(&other, source, ear)};
            assert_memory_equal(&results[0], &results[1], sizeof *results);
        }
    }
    fixture_close(&one);
    fixture_close(&other);
}

// ---- Things that move ----

static void drive(SimFixture *game, Vec3 *at, float *yaw_deg, int ticks, float turn_deg)
{
    for (int tick = 0; tick < ticks; tick++) {
        *yaw_deg += turn_deg;
        *at = vec3_add(*at, vec3_turned_about_y(vec3(0.2F, 0, 0), radians_from_degrees(*yaw_deg)));
        place(game, 1, "van", *at, *yaw_deg);
        step(game, 1.0 / 30);
    }
}

TEST(those_in_a_van_hear_each_other_and_are_muffled_from_outside_unless_its_door_is_open)
{
    SimFixture game = fixture_open(VAN_AND(
        JSON("boxes": [{"min": [-9, -1, -6], "max": [15, 0, 6]},
                                                          {"min": [5.9, 0, -6], "max": [6.1, 4, 6]}])), NULL);
    Vec3 at = vec3(0, 0, 0);
    float yaw_deg = 0;
    place(&game, 1, "van", at, 0);
    step(&game, 0.5);
    const Vec3 seat = vec3(-1, 1.5F, 0);
    const Vec3 behind = vec3(-6, 1.5F, 0.5F);
    const Vec3 beside = vec3(-1, 1.5F, 5);
    float parked_db = loss_db(&game, seat, behind);

    drive(&game, &at, &yaw_deg, 15, 0);
    assert_near(loss_db(&game, vec3_add(at, seat), vec3_add(at, behind)), parked_db, 6);
    float shut_db[] = {loss_db(&game, vec3_add(at, seat), vec3_add(at, behind)),
                       loss_db(&game, vec3_add(at, seat), vec3_add(at, beside))};
    assert_between(shut_db[0], 14 + 15, 14 + 50);
    assert_near(loss_db(&game, vec3_add(at, behind), vec3_add(at, seat)), shut_db[0], 2);
    obstacles_set_door((Obstacles *)sim_obstacles(game.sim), 0, 1);
    assert_between(loss_db(&game, vec3_add(at, seat), vec3_add(at, behind)), 10, 15);
    assert_between(loss_db(&game, vec3_add(at, seat), vec3_add(at, beside)), 15, shut_db[1] - 5);
    Propagation entering = hear(&game, vec3_add(at, beside), vec3_add(at, seat));
    assert_true(entering.arrives_from.x < -0.5F); // by the door

    // Those outside hear each other round it.
    Propagation across = hear(&game, vec3_add(at, beside), vec3_add(at, vec3(-1, 1.5F, -5)));
    assert_between(across.loss_db.diffraction[BAND_MID], 5, 25);
    assert_near(across.loss_db.transmission[BAND_MID], 0, 0);

    drive(&game, &at, &yaw_deg, 15, 0); // half way through the wall
    Propagation inside = hear(&game, vec3_add(at, seat), vec3_add(at, vec3(1, 1.5F, 0)));
    assert_near(inside.path_m, 2, 0.001);
    assert_between(inside.loss_db.total[BAND_MID], -12, 6);
    fixture_close(&game);
}

TEST(an_ear_with_a_limit_misses_nothing_from_a_van_that_is_within_it)
{
    SimFixture game = fixture_open(VAN_AND(JSON("boxes": [{"min": [-9, -1, -9], "max": [15, 0, 9]}])), NULL);
    Vec3 at = vec3(0, 0, 0);
    float yaw_deg = 0;
    drive(&game, &at, &yaw_deg, 12, 0);
    Propagator *propagator = propagator_create(sim_level(game.sim), sim_obstacles(game.sim));
    propagator_set_source(propagator, vec3_raised(at, 1.5F), PROPAGATION_MAX_RANGE_M);
    for (int turn_deg = 0; turn_deg < 360; turn_deg += 30) {
        Vec3 ear = vec3_add(at, vec3_turned_about_y(vec3(5, 1.5F, 0), radians_from_degrees((float)turn_deg)));
        Propagation whole, limited;
        propagator_reach(propagator, ear, &whole);
        float most_db[BAND_COUNT] = {whole.loss_db.total[BAND_LOW] - 1e-4F, 0, 0};
        assert_true(propagator_reach_within(propagator, path_end(ear), most_db, &limited));
        assert_near(limited.loss_db.total[BAND_MID], whole.loss_db.total[BAND_MID], 0);
        most_db[BAND_LOW] -= 1;
        assert_false(propagator_reach_within(propagator, path_end(ear), most_db, &limited));
    }
    propagator_destroy(propagator);
    fixture_close(&game);
}

// As a server does it. Gives the loss between two seats.
static float drive_with_a_rebaker(SimFixture *game)
{
    fixture_restart(game, NULL);
    Rebaker *rebaker = rebaker_create(game->sim, game->world, 1, true, (LogSink){0});
    for (int tick = 0; tick <= 20; tick++) {
        place(game, 1, "van", vec3(0.1F * (float)tick, 0, 0), 0);
        rebaker_before_tick(rebaker);
        sim_step(game->sim);
    }
    rebaker_destroy(rebaker);
    Propagation heard = hear(game, vec3(1, 1.5F, 0), vec3(3, 1.5F, 0));
    assert_true(heard.loss_db.reflections[BAND_MID] < -3);
    return heard.loss_db.total[BAND_MID];
}

// An entry that is stored again is another file.
static uint64_t sum_of_cached_files(size_t expected)
{
    glob_t found = {0};
    glob(scratch_path("interiors/*"), 0, NULL, &found);
    assert_int_equal(found.gl_pathc, expected);
    uint64_t sum = 0;
    for (size_t i = 0; i < found.gl_pathc; i++) {
        struct stat status;
        assert_int_equal(stat(found.gl_pathv[i], &status), 0);
        sum += hash_u64(status.st_ino + i);
    }
    globfree(&found);
    return sum;
}

TEST(the_acoustics_of_a_part_that_moves_are_baked_once_and_cached)
{
    SimFixture game = fixture_open(VAN_AND(JSON("boxes": [{"min": [-3, -1, -2], "max": [6, 0, 2]}])), NULL);
    game.world->cache_folder = scratch_path("interiors");
    game.world->no_cache = true;
    float baked_db = drive_with_a_rebaker(&game);
    sum_of_cached_files(0);
    game.world->no_cache = false;
    assert_near(drive_with_a_rebaker(&game), baked_db, 0);
    uint64_t files = sum_of_cached_files(2);
    assert_near(drive_with_a_rebaker(&game), baked_db, 0);
    assert_true(sum_of_cached_files(2) == files);
    fixture_close(&game);
}

// Its mast makes its bounds hold both rooms.
#define DECK \
    ", \"parts\": " JSON({"deck": {"boxes": [{"min": [-6, -0.6, -4], "max": [6, -0.4, 5]}, {"min": [5, -0.4, 0], "max": [5.2, 4, 0.2]}]}})

TEST(walls_and_cargo_stand_between_two_who_are_merely_over_one_part)
{
    SimFixture game =
        fixture_open(TWO_ROOMS(NEAR_BLOCK ", " JSON({"min": [-0.5, 0, 1.75], "max": [0.5, 2.5, 3.25]}), DECK), NULL);
    float walled_db = loss_db(&game, WEST, EAST);
    for (int tick = 0; tick < 12; tick++) {
        place(&game, 1, "deck", vec3(0.05F * (float)tick, 0, 0), 0);
        assert_near(loss_db(&game, WEST, EAST), walled_db, 1);
        step(&game, 1.0 / 30);
    }
    fixture_close(&game);

    game = fixture_open(VAN_AND(JSON("boxes": [{"min": [-3, -1, -2], "max": [6, 0, 2]}])), NULL);
    Vec3 at = vec3(0, 0, 0);
    float yaw_deg = 0;
    drive(&game, &at, &yaw_deg, 12, 0);
    Vec3 ends[] = {vec3_add(at, vec3(-1.5F, 1.5F, 0)), vec3_add(at, vec3(1.5F, 1.5F, 0))};
    float clear_db = loss_db(&game, ends[0], ends[1]);
    set_box(&game, 1, (Bounds){{-0.2F, 0.4F, -0.9F}, {0.2F, 2.4F, 0.9F}}, at);
    assert_true(loss_db(&game, ends[0], ends[1]) > clear_db + 30);
    fixture_close(&game);
}

TEST(npcs_and_props_ride_along_in_silence_and_bystanders_stay_behind)
{
    SimFixture game = open_walkable(VAN_AND(JSON(
        "boxes": [{"min": [-9, -1, -16], "max": [20, 0, 6]}], "placed": [{"name": "van", "part": "van", "at": [0, 0, 0]}],
        "npcs": [{"name": "rider", "at": [1, 0.4, 0], "facing": [1, 0, 0]}, {"name": "bystander", "at": [5, 0, -0.5]}],
        "props": [{"name": "crate", "at": [-1, 0.4, 0.3]}])));
    const Actor *rider = sim_next_actor(game.sim, NULL);
    const Actor *bystander = sim_next_actor(game.sim, rider);
    const Actor *crate = sim_next_actor(game.sim, bystander);
    PlaceCommand van = {.id = FIRST_WORLD_PLACEMENT, .part = NO_NAME};
    for (int tick = 0; tick < 90; tick++) {
        van.yaw_deg += 1;
        van.at = vec3_add(van.at, vec3_turned_about_y(vec3(0.2F, 0, 0), radians_from_degrees(van.yaw_deg)));
        fixture_apply(&game, (Command){COMMAND_PLACE, .place = van});
        step(&game, 1.0 / 30);
        assert_int_equal(fixture_count(&game, EVENT_SOUND), 0);
    }
    assert_near(vec3_length(rider->velocity), 6, 0.3);
    step(&game, 5);
    assert_near(vec3_distance(rider->at, vec3_add(van.at, vec3(0, 0.4F, -1))), 0, 0.01);
    assert_near(vec3_distance(crate->at, vec3_add(van.at, vec3(0.3F, 0.4F, 1))), 0, 0.01);
    assert_near(rider->facing.z, -1, 0.01);
    assert_near(vec3_length(rider->velocity), 0, 0);
    assert_near(vec3_distance(bystander->at, vec3(5, 0, -0.5F)), 0, 0.01);
    fixture_close(&game);
}

TEST(a_parts_guard_patrols_its_deck_under_way_and_a_passenger_waits_to_get_off)
{
    SimFixture game = open_walkable(JSON({
        "boxes": [{"min": [-9, -1.3, -4], "max": [50, -0.3, 6]}],
        "parts": {"ship": {"boxes": [{"min": [-5, -0.3, -2], "max": [5, 0, 2]}],
                           "npcs": [{"name": "mate", "at": [-3, 0, 0], "patrol": [{"at": [-3, 0, 0]}, {"at": [3, 0, 0]}]}]}},
        "placed": [{"name": "ship", "part": "ship", "at": [0, 0, 0]}], "npcs": [{"name": "passenger", "at": [0, 0, 1.5]}]}));
    const Actor *passenger = sim_next_actor(game.sim, NULL);
    const Actor *mate = sim_next_actor(game.sim, passenger);
    PlaceCommand ship = {.id = FIRST_WORLD_PLACEMENT, .part = NO_NAME};
    float foremost_m = 0;
    for (int tick = 0; tick < 400; tick++) {
        ship.at.x += 0.1F;
        fixture_apply(&game, (Command){COMMAND_PLACE, .place = ship});
        if (tick == 10) {
            fixture_apply(&game, (Command){COMMAND_POST, .post = {passenger->id, .at = vec3(40, -0.3F, 5)}});
        }
        step(&game, 1.0 / 30);
        foremost_m = max_f(foremost_m, mate->at.x - ship.at.x);
    }
    assert_near(foremost_m, 3, 0.3);
    assert_near(vec3_distance(passenger->at, vec3_add(ship.at, vec3(0, 0, 1.5F))), 0, 0.2);
    step(&game, 5);
    assert_near(vec3_distance(passenger->at, vec3(40, -0.3F, 5)), 0, 0.3);
    fixture_close(&game);
}

TEST(a_box_that_follows_a_player_about_does_not_silence_her)
{
    SimFixture game = fixture_open(JSON({"boxes": [{"min": [-2, -1, -2], "max": [9, 0, 2]}]}), NULL);
    ActorId ada = fixture_player(&game, "ada", vec3(0, 0, 0));
    uint32_t steps = 0;
    for (int tick = 0; tick < 90; tick++) {
        Vec3 at = vec3(0.05F * (float)tick, 0, 0);
        set_box(&game, 1, (Bounds){{-0.4F, 0, -0.4F}, {0.4F, 1.8F, 0.4F}}, at);
        fixture_apply(&game, (Command){COMMAND_POSE, .pose = {ada, at, .facing = vec3(1, 0, 0)}});
        step(&game, 1.0 / 30);
        steps += fixture_count(&game, EVENT_SOUND);
    }
    assert_in_range(steps, 4, 7);
    fixture_close(&game);
}

TEST(an_npc_whose_floor_is_removed_carries_on_from_the_ground)
{
    SimFixture game = open_walkable(
        JSON({
        "boxes": [{"min": [-6, -1, -3], "max": [9, 0, 3]}],
        "parts": {"stage": {"boxes": [{"min": [-2, 0, -2], "max": [2, 3, 2]}]}},
        "placed": [{"name": "stage", "part": "stage", "at": [0, 0, 0]}], "npcs": [{"name": "guard", "at": [0, 3, 0]}]}));
    const Actor *guard = sim_next_actor(game.sim, NULL);
    fixture_apply(&game, (Command){COMMAND_UNPLACE, .unplace = {.id = FIRST_WORLD_PLACEMENT}});
    step(&game, 2);
    fixture_apply(&game, (Command){COMMAND_POST, .post = {guard->id, .at = vec3(6, 0, 0)}});
    step(&game, 8);
    assert_near(vec3_distance(guard->at, vec3(6, 0, 0)), 0, 0.3);
    fixture_close(&game);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_box_blocks_the_straight_line_at_once_and_soon_is_as_if_it_had_been_baked),
        cmocka_unit_test(a_part_that_plugs_a_doorway_is_as_good_as_a_box_before_it_is_baked),
        cmocka_unit_test(what_shivers_or_keeps_moving_is_not_baked_over_and_over),
        cmocka_unit_test(a_level_that_comes_back_is_not_baked_again),
        cmocka_unit_test(routes_can_come_before_the_reflections_and_what_is_sealed_stays_sealed_meanwhile),
        cmocka_unit_test(routes_that_are_in_use_outlast_reflections_that_are_given_up),
        cmocka_unit_test(a_box_round_a_point_muffles_it_alike_before_and_after_it_is_baked),
        cmocka_unit_test(boxes_too_large_or_too_far_to_bake_still_block),
        cmocka_unit_test(any_order_of_placing_and_removing_that_ends_in_the_same_level_gives_the_same_acoustics),
        cmocka_unit_test(those_in_a_van_hear_each_other_and_are_muffled_from_outside_unless_its_door_is_open),
        cmocka_unit_test(an_ear_with_a_limit_misses_nothing_from_a_van_that_is_within_it),
        cmocka_unit_test(the_acoustics_of_a_part_that_moves_are_baked_once_and_cached),
        cmocka_unit_test(walls_and_cargo_stand_between_two_who_are_merely_over_one_part),
        cmocka_unit_test(a_large_floor_is_walked_on_and_parts_beyond_the_limits_are_refused),
        cmocka_unit_test(npcs_and_props_ride_along_in_silence_and_bystanders_stay_behind),
        cmocka_unit_test(a_parts_guard_patrols_its_deck_under_way_and_a_passenger_waits_to_get_off),
        cmocka_unit_test(a_box_that_follows_a_player_about_does_not_silence_her),
        cmocka_unit_test(an_npc_whose_floor_is_removed_carries_on_from_the_ground),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
