// A save keeps what the game has placed, moved and removed, with the state of all that the parts hold.
#include "saves.h"

#include "sim/environment/placements.h"
#include "sim/level_bakes.h"
#include "support/fixture.h"
#include "support/test_parts.h"
#include "support/testing.h"

static void place(SimFixture *fixture, PlaceCommand command)
{
    fixture_apply(fixture, (Command){COMMAND_PLACE, .place = command});
}

static ActorId actor_named(const Sim *sim, PartList list, const char *name)
{
    return sim_placed_actor(sim, list, sim_find_name(sim, PART_LIST_KEYS[list], name));
}

static void change_the_level(SimFixture *fixture)
{
    const Sim *sim = fixture->sim;
    const MeshTriangle wall = {{0, -1, -9}, {0, -1, 9}, {0, 9, 0}, 1};
    fixture_apply(fixture, (Command){COMMAND_MESH, .mesh = {5, {&wall, 1}}});
    place(fixture, (PlaceCommand){"screen", .part = NO_NAME, .mesh = 5, .at = {9, 0, 0}});
    place(fixture, (PlaceCommand){.id = 1, .part = 0, .at = {0, 0, 3}});
    place(fixture, (PlaceCommand){.id = 2, .part = 0, .at = {4, 0, 0}, .yaw_deg = 10});
    place(fixture, (PlaceCommand){"west", .part = NO_NAME, .at = {-7, 0, 1}});
    fixture_run(fixture, 1);
    fixture_apply(fixture, (Command){COMMAND_DOOR, .door = {sim_find_name(sim, "doors", "#2/gate"), .open = 0.5F}});
    fixture_apply(fixture,
                  (Command){COMMAND_SWITCH_LIGHT, .switch_light = {sim_find_name(sim, "lights", "west/lamp"), false}});
    fixture_apply(fixture,
                  (Command){COMMAND_SWITCH_ZONE, .switch_zone = {sim_find_name(sim, "zones", "#2/smoke"), true}});
    fixture_apply(fixture, (Command){COMMAND_REMOVE, .remove = {actor_named(sim, PART_PROPS, "#2/pail")}});
    fixture_apply(fixture, (Command){COMMAND_UNPLACE, .unplace.id = 1});
    fixture_apply(fixture, (Command){COMMAND_UNPLACE, .unplace.name = "far"});
}

#define FAR_AND_WEST \
    ", " JSON("placed": [{"name": "far", "part": "gatehouse", "at": [-11, 0, 0]}, {"name": "west", "part": "gatehouse", "at": [-8, 0, 0]}])

TEST(a_loaded_match_has_its_parts_and_goes_on_the_same)
{
    SimFixture fixture = fixture_open(PARTS_YARD(FAR_AND_WEST), NULL);
    change_the_level(&fixture);
    Bytes save = save_of(fixture.sim, fixture.world);
    Sim *loaded = load(save, fixture.world, sim_config(fixture.sim));
    assert_int_equal(sim_placement_count(loaded), 3);
    assert_true(sim_placement_by(loaded, 0, "west")->pose.at.x == -7);
    assert_false(sim_placement_by(loaded, 0, "west")->contents.lights.items[0].lamp.on);
    assert_true(sim_door(loaded, (uint32_t)sim_door_number(loaded, sim_find_name(loaded, "doors", "#2/gate"))).open ==
                0.5F);
    assert_true(sim_clear_view(loaded, vec3(8, 1, 0), vec3(10, 1, 0)) == 0);
    assert_true(sim_is_obscured(loaded, vec3(5, 1, 0), vec3(8, 1, 0)));
    assert_int_equal(actor_named(loaded, PART_PROPS, "#2/pail"), NO_ACTOR);
    ActorId warder = actor_named(loaded, PART_NPCS, "#2/warder");
    assert_non_null(sim_actor(loaded, warder));

    for (int tick = 0; tick < 60; tick++) {
        assert_true(sim_digest(loaded) == sim_digest(fixture.sim));
        if (tick == 30) {
            fixture_apply(&fixture, (Command){COMMAND_UNPLACE, .unplace.id = 2});
            assert_true(sim_apply(loaded, &(Command){COMMAND_UNPLACE, .unplace.id = 2}, &(Error){0}));
        }
        sim_step(loaded);
        sim_step(fixture.sim);
    }
    assert_null(sim_actor(loaded, warder));
    sim_destroy(loaded);
    ARRAY_FREE(&save);
    fixture_close(&fixture);
}

TEST(a_match_that_has_new_routes_and_not_yet_their_reflections_is_loaded_so)
{
    SimFixture fixture = fixture_open(PARTS_YARD(FAR_AND_WEST), NULL);
    change_the_level(&fixture);
    fixture_run(&fixture, 0.3);
    sim_begin_bake(fixture.sim, LANE_ACOUSTICS);
    sim_end_routes(fixture.sim);
    Bytes save = save_of(fixture.sim, fixture.world);
    Sim *sims[] = {fixture.sim, load(save, fixture.world, sim_config(fixture.sim))};
    for (int stage = 0; stage < 2; stage++) {
        assert_true(sim_digest(sims[0]) == sim_digest(sims[1]));
        for (int x = -12; x <= 12; x++) {
            Propagation heard[2];
            for (int i = 0; i < 2; i++) {
                Vec3 ear = vec3((float)x, 1.5F, 2);
                heard[i] = sim_audibility(sims[i], SOUND_GUNSHOT, vec3(3, 1, -2), ARCHETYPE_GUARD, ear).propagation;
            }
            assert_memory_equal(&heard[0], &heard[1], sizeof *heard);
        }
        for (int i = 0; i < 2 && stage == 0; i++) {
            assert_true(sim_end_bake(sims[i], LANE_ACOUSTICS, &(Error){0}));
        }
    }
    sim_destroy(sims[1]);
    ARRAY_FREE(&save);
    fixture_close(&fixture);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_loaded_match_has_its_parts_and_goes_on_the_same),
        cmocka_unit_test(a_match_that_has_new_routes_and_not_yet_their_reflections_is_loaded_so),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
