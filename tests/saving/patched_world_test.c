// A save opens after a patch of its world.
#include "saving/saves.h"
#include "saving/workload.h"
#include "sim/environment/placements.h"
#include "sim/level_bakes.h"
#include "support/fixture.h"
#include "support/testing.h"

// clang-format off
static const char BEFORE[] = JSON({
    "boxes": [{"min": [-12, -1, -12], "max": [12, 0, 12]}],
    "materials": {"felt": {"like": "wood"}, "slate": {"like": "concrete"}},
    "sounds": {"hum": {"like": "engine"}, "buzz": {"like": "engine"}},
    "archetypes": {"dog": {"like": "guard"}, "cat": {"like": "guard"}},
    "doors": [{"name": "gone", "min": [-9, 0, 9], "max": [-8, 2, 9.1]},
              {"name": "used", "min": [-6, 0, 9], "max": [-5, 2, 9.1]},
              {"name": "untouched", "min": [-3, 0, 9], "max": [-2, 2, 9.1]}],
    "parts": {"tent": {"boxes": [{"min": [0, 0, 0], "max": [1, 1, 1]}]}, "hut": {"boxes": [{"min": [0, 0, 0], "max": [1, 2, 1]}]}},
    "npcs": [{"name": "sacked", "at": [9, 0, -9]},
             {"name": "hunter", "at": [-9, 0, 0]},
             {"name": "moved", "at": [9, 0, -6], "moves": "never"}]
});

// A wall stands where the hunter was going, and a block where it was.
static const char AFTER[] = JSON({
    "boxes": [{"min": [-12, -1, -12], "max": [12, 0, 12]}, {"min": [0, 0, -4], "max": [0.4, 3, 4]},
              {"min": [-9.5, 0, -1], "max": [-5, 3, 1]}],
    "materials": {"moss": {"like": "wood"}, "slate": {"like": "concrete"}},
    "sounds": {"chirp": {"like": "engine"}, "whine": {"like": "engine"}, "hum": {"like": "engine"}},
    "archetypes": {"owl": {"like": "guard"}, "rat": {"like": "guard"}, "dog": {"like": "guard", "hearing": {"gain_db": 9}}},
    "doors": [{"name": "untouched", "min": [-3, 0, 9], "max": [-2, 2, 9.1], "locked": true},
              {"name": "new", "min": [0, 0, 9], "max": [1, 2, 9.1]},
              {"name": "another", "min": [3, 0, 9], "max": [4, 2, 9.1]},
              {"name": "used", "min": [-6, 0, 9], "max": [-5, 2, 9.1]}],
    "parts": {"hut": {"boxes": [{"min": [0, 0, 0], "max": [1, 3, 1]}]}},
    "npcs": [{"name": "hunter", "at": [-9, 0, 3]},
             {"name": "moved", "at": [6, 0, -6], "moves": "never"},
             {"name": "hired", "at": [9, 0, -11]}]
});

// It shares a few names with the workload's world, two of them for other kinds of thing.
static const char STRANGER[] = JSON({
    "boxes": [{"min": [-6, -1, -6], "max": [6, 0, 6]}], "noise": {"max_sounds": 16},
    "npcs": [{"name": "rounds", "at": [0, 0, 0]}, {"name": "can", "at": [2, 0, 0], "patrol": [[2, 0, 2], [2, 0, -2]]}],
    "props": [{"name": "idler", "at": [1, 0, 1]}]
});
// clang-format on

static LoadedWorld *patched;
static Sim *loaded;
static Bytes save;
static double saved_s;

static const Actor *actor_named(const Sim *sim, const char *name)
{
    const Actor *actor = NULL;
    while ((actor = sim_next_actor(sim, actor)) && strcmp(actor->name, name) != 0) {
    }
    return actor;
}

static void spawn(SimFixture *fixture, const char *archetype)
{
    SpawnCommand command = {archetype, EARSHOT_KIND_NPC,    sim_find_name(fixture->sim, "archetypes", archetype),
                            NO_NAME,   .at = {-10, 0, -10}, .facing = {0, 0, -1}};
    fixture_apply(fixture, (Command){COMMAND_SPAWN, .spawn = command});
}

static void add_box(SimFixture *fixture, int32_t id, const char *material)
{
    Box box = box_from_bounds((Bounds){{9, 0, (float)id}, {10, 1, (float)id + 1}});
    fixture_apply(fixture,
                  (Command){COMMAND_BOX, .box = {id, box, sim_find_name(fixture->sim, "materials", material)}});
}

static int save_and_patch(void **unused)
{
    (void)unused;
    SimFixture fixture = fixture_open(BEFORE, NULL);
    const Sim *sim = fixture.sim;
    ActorId thief = fixture_player(&fixture, "thief", vec3(6, 0, 0));
    spawn(&fixture, "dog");
    spawn(&fixture, "cat");
    add_box(&fixture, 5, "felt");
    add_box(&fixture, 7, "slate");
    const Command commands[] = {
        {COMMAND_DOOR, .door = {sim_find_name(sim, "doors", "used"), .open = 0.5F}},
        {COMMAND_DOOR, .door = {sim_find_name(sim, "doors", "gone"), .open = 1}},
        {COMMAND_START_SOUND, .start_sound = {thief, sim_find_name(sim, "sounds", "buzz"), -60, 1}},
        {COMMAND_START_SOUND, .start_sound = {thief, sim_find_name(sim, "sounds", "hum"), -60, 2}},
        {COMMAND_PLACE, .place = {"tent", .part = sim_find_name(sim, "parts", "tent"), .at = {3, 0, -10}}},
        {COMMAND_PLACE, .place = {"hut", .part = sim_find_name(sim, "parts", "hut"), .at = {-3, 0, -10}}},
        {COMMAND_SOUND, .sound = {thief, .kind = sim_find_name(sim, "sounds", "gunshot")}},
    };
    for (size_t i = 0; i < COUNT_OF(commands); i++) {
        fixture_apply(&fixture, commands[i]);
    }
    fixture_run(&fixture, 0.7);
    assert_between(actor_named(sim, "hunter")->at.x, -8.9, -5.5);
    save = save_of(sim, fixture.world);
    saved_s = sim_time_s(sim);
    fixture_close(&fixture);
    patched = test_world(AFTER, WORLD_ALL);
    loaded = load(save, patched, &(SimConfig){.tick_hz = 20});
    return 0;
}

static int free_all(void **unused)
{
    (void)unused;
    sim_destroy(loaded);
    world_free(patched);
    ARRAY_FREE(&save);
    return 0;
}

TEST(the_clock_goes_on_at_another_tick_rate)
{
    assert_near(sim_time_s(loaded), saved_s, 0.05);
}

TEST(the_worlds_npcs_follow_the_patch)
{
    assert_null(actor_named(loaded, "sacked"));
    assert_non_null(actor_named(loaded, "hired"));
    assert_near(actor_named(loaded, "moved")->at.x, 6, 0.01);
}

TEST(an_archetype_is_found_by_name_and_retuned_or_gives_way_to_the_usual)
{
    assert_int_equal(actor_named(loaded, "dog")->archetype, sim_find_name(loaded, "archetypes", "dog"));
    assert_near(actor_named(loaded, "dog")->traits->hearing.gain_db, 9, 0);
    assert_int_equal(actor_named(loaded, "cat")->archetype, sim_find_name(loaded, "archetypes", "guard"));
}

TEST(a_door_keeps_what_the_game_did_to_it_and_otherwise_follows_the_patch)
{
    assert_near(sim_door(loaded, (uint32_t)sim_find_name(loaded, "doors", "used")).open, 0.5, 0);
    DoorState untouched = sim_door(loaded, (uint32_t)sim_find_name(loaded, "doors", "untouched"));
    assert_true(untouched.locked && untouched.open == 0);
}

TEST(a_running_sound_goes_on_unless_its_kind_is_gone)
{
    SoundEvent sound;
    uint32_t cursor = 0;
    assert_true(sim_next_running_sound(loaded, &cursor, &sound));
    assert_int_equal(sound.kind, sim_find_name(loaded, "sounds", "hum"));
    assert_false(sim_next_running_sound(loaded, &cursor, &sound));
}

TEST(what_the_game_built_is_there_and_baked_unless_its_part_is_gone)
{
    const Obstacles *obstacles = sim_obstacles(loaded);
    assert_int_equal(obstacles_box_count(obstacles), 2);
    assert_int_equal(obstacles_box(obstacles, 1).material, sim_find_name(loaded, "materials", "slate"));
    assert_null(sim_placement_by(loaded, 0, "tent"));
    assert_non_null(sim_placement_by(loaded, 0, "hut"));
    assert_int_equal(sim_walking_level(loaded)->def->pieces.count, 3);
    assert_int_equal(sim_level(loaded)->def->pieces.count, 3);
}

TEST(a_hunter_remembers_its_target_leaves_a_new_block_and_goes_round_a_new_wall)
{
    const Actor *hunter = actor_named(loaded, "hunter");
    const Mind *mind = sim_mind(loaded, hunter->id);
    assert_true(mind->belief_count == 1 && mind->beliefs->source == actor_named(loaded, "thief")->id);
    for (int tick = 0; tick < 400 && hunter->at.x < 1; tick++) {
        sim_step(loaded);
        assert_false(hunter->at.x < -5 && fabsf(hunter->at.z) < 1 && hunter->at.x > -9.5F && hunter->at.y < 1);
        assert_false(fabsf(hunter->at.x - 0.2F) < 0.4F && fabsf(hunter->at.z) < 4);
    }
    assert_true(hunter->at.x >= 1);
}

TEST(a_busy_match_goes_on_in_a_world_that_has_next_to_nothing_of_its_own)
{
    SimFixture fixture = fixture_open(WORKLOAD_WORLD, NULL);
    Workload workload = {.random = random_stream(1, 0)};
    workload_run(&workload, fixture.sim, 100);
    workload_restore_level(fixture.sim);
    workload_give(&workload, fixture.sim);
    Bytes busy = save_of(fixture.sim, fixture.world);
    fixture_close(&fixture);

    LoadedWorld *stranger = test_world(STRANGER, WORLD_ALL);
    Sim *sim = load(busy, stranger, &(SimConfig){.tick_hz = 60, .max_actors = 8});
    assert_int_equal(actor_named(sim, "can")->kind, EARSHOT_KIND_NPC);
    assert_int_equal(actor_named(sim, "idler")->kind, EARSHOT_KIND_PROP);
    assert_null(actor_named(sim, "kiosk/clerk"));
    workload_run(&workload, sim, 100);
    sim_destroy(sim);
    world_free(stranger);
    ARRAY_FREE(&busy);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_clock_goes_on_at_another_tick_rate),
        cmocka_unit_test(the_worlds_npcs_follow_the_patch),
        cmocka_unit_test(an_archetype_is_found_by_name_and_retuned_or_gives_way_to_the_usual),
        cmocka_unit_test(a_door_keeps_what_the_game_did_to_it_and_otherwise_follows_the_patch),
        cmocka_unit_test(a_running_sound_goes_on_unless_its_kind_is_gone),
        cmocka_unit_test(what_the_game_built_is_there_and_baked_unless_its_part_is_gone),
        cmocka_unit_test(a_hunter_remembers_its_target_leaves_a_new_block_and_goes_round_a_new_wall),
        cmocka_unit_test(a_busy_match_goes_on_in_a_world_that_has_next_to_nothing_of_its_own),
    };
    return cmocka_run_group_tests(tests, save_and_patch, free_all);
}
