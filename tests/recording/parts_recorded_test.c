// A recording keeps the parts that a world lists and those that a game places: it verifies, and shows them at any tick.
#include "recording/recorder.h"
#include "recording/recording.h"
#include "sim/level_bakes.h"
#include "support/fixture.h"
#include "support/test_parts.h"
#include "support/test_tool.h"
#include "support/testing.h"

#include <string.h>

enum {
    TICKS = 150
};

static WorldSnapshot live[TICKS + 1];

static void send_wall(SimFixture *fixture, uint32_t triangle_count)
{
    const MeshTriangle triangles[] = {{{0, 0, -2}, {0, 0, 2}, {0, 3, 2}, 1}, {{0, 0, -2}, {0, 3, 2}, {0, 3, -2}, 2}};
    fixture_apply(fixture, (Command){COMMAND_MESH, .mesh = {5, {triangles, triangle_count}}});
    fixture_apply(fixture, (Command){COMMAND_PLACE, .place = {.id = 2, .part = NO_NAME, .mesh = 5, .at = {6, 0, 0}}});
}

static void give_commands(SimFixture *fixture, uint64_t tick)
{
    Sim *sim = fixture->sim;
    if (tick == 10 || (tick >= 50 && tick < 55)) {
        PlaceCommand place = {"east", .part = 0, .at = {(float)tick / 20, 0, 0}, .yaw_deg = 12.345F};
        fixture_apply(fixture, (Command){COMMAND_PLACE, .place = place});
    } else if (tick == 20) {
        send_wall(fixture, 1);
    } else if (tick == 30) {
        sim_begin_bake(sim, LANE_ACOUSTICS);
        sim_end_routes(sim);
    } else if (tick == 40) {
        fixture_apply(fixture, (Command){COMMAND_DOOR, .door = {sim_find_name(sim, "doors", "east/gate"), .open = 1}});
        ActorId warder = sim_placed_actor(sim, PART_NPCS, sim_find_name(sim, "npcs", "east/warder"));
        fixture_apply(fixture, (Command){COMMAND_LIFE, .life = {warder, .state = EARSHOT_LIFE_DEAD}});
    } else if (tick == 60) {
        assert_true(sim_end_bake(sim, LANE_ACOUSTICS, &(Error){0}));
    } else if (tick == 75) {
        fixture_apply(fixture, (Command){COMMAND_UNPLACE, .unplace.name = "west"});
        fixture_apply(fixture, (Command){COMMAND_UNPLACE, .unplace.id = 2});
        send_wall(fixture, 2);
    } else if (tick == 130) {
        fixture_apply(fixture, (Command){COMMAND_PLACE, .place = {"east", .part = 1}});
    }
}

static int record(void **unused)
{
    (void)unused;
    SimFixture fixture = {.world = test_world(PARTS_YARD(WITH_GATEHOUSE), WORLD_ALL)};
    fixture_restart(&fixture, NULL);
    Error error;
    Recorder *recorder = recorder_open(scratch_path("parts.earshot"), &error);
    recorder_start(recorder, fixture.sim, fixture.world, &(RecorderOptions){.is_offline = true});
    for (uint64_t tick = 1; tick <= TICKS; tick++) {
        give_commands(&fixture, tick);
        fixture_run(&fixture, 1.0 / 30);
        assert_int_equal(sim_tick(fixture.sim), tick);
        recorder_tick(recorder);
        world_snapshot_capture(&live[tick], fixture.sim, NULL);
    }
    assert_true(recorder_close(recorder, &error));
    fixture_close(&fixture);
    return 0;
}

static int forget(void **unused)
{
    (void)unused;
    for (size_t i = 0; i < COUNT_OF(live); i++) {
        world_snapshot_free(&live[i]);
    }
    return 0;
}

static void assert_shows(Recording *recording, uint64_t tick, WorldSnapshot *shown)
{
    assert_true(recording_snapshot(recording, tick, shown, &(Error){0}));
    assert_int_equal(shown->actors.count, live[tick].actors.count);
    assert_int_equal(shown->placements.count, live[tick].placements.count);
    for (uint32_t i = 0; i < shown->placements.count; i++) {
        const RecordedPlacement *seen = &shown->placements.items[i];
        const RecordedPlacement *truth = &live[tick].placements.items[i];
        assert_string_equal(seen->name, truth->name);
        assert_memory_equal(&seen->pose, &truth->pose, sizeof seen->pose);
        assert_true(seen->shape->key == truth->shape->key);
        for (uint32_t door = 0; door < truth->doors.count; door++) {
            DoorState state = live[tick].doors.items[truth->doors.first + door];
            assert_true(shown->doors.items[seen->doors.first + door].open == state.open);
            assert_true(shown->doors.items[seen->doors.first + door].locked == state.locked);
        }
    }
}

TEST(every_tick_shows_the_parts_that_were_there)
{
    Recording *recording = recording_open(scratch_path("parts.earshot"), &(Error){0});
    assert_int_equal(recording_world(recording)->def->level.mesh.triangles.count, 36);
    assert_int_equal(live[60].placements.count, 3);
    WorldSnapshot shown = {0};
    for (uint64_t i = 0; i < TICKS; i++) {
        assert_shows(recording, 1 + i, &shown);
    }
    for (uint64_t i = 0; i < TICKS; i++) {
        assert_shows(recording, 1 + i * 97 % TICKS, &shown);
    }
    world_snapshot_free(&shown);
    recording_close(recording);
}

TEST(it_verifies_and_its_geometry_cannot_be_overridden)
{
    Run run = earshot("replay parts.earshot --verify");
    assert_contains(run.status == 0 ? run.out : run.err, "verified: 150 ticks");
    assert_contains(earshot("replay parts.earshot --set parts.hatch.mesh.file=a.obj").err,
                    "cannot be changed by a key");
}

// At 0.2 s only the gatehouse at x = -8 stands; at 2 s a second one and a wall; at the end no warder is left.
TEST(its_map_has_the_parts_of_that_moment)
{
    Run early = earshot("map parts.earshot --time 0.2 --at 2.7,1,1 --out early.svg");
    assert_contains(early.status == 0 ? early.out : early.err, "west/warder hears it");
    assert_contains(earshot("map parts.earshot --time 2 --at -8,1,1.2 --out inside.svg").err, "inside a wall");
    assert_contains(earshot("map parts.earshot --time 2 --at 0,1,0 --out later.svg").out, "east/warder hears it");
    Run last = earshot("map parts.earshot --at -8,1,1.2 --out last.svg");
    assert_true(last.status == 0 && !strstr(last.out, "warder"));
    assert_contains(earshot("map parts.earshot --time 6 --out never.svg").err, "lasts only 5.0 s");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_tick_shows_the_parts_that_were_there),
        cmocka_unit_test(it_verifies_and_its_geometry_cannot_be_overridden),
        cmocka_unit_test(its_map_has_the_parts_of_that_moment),
    };
    return cmocka_run_group_tests(tests, record, forget);
}
