// No command, whatever its bytes, can hurt a simulation; ids go stale; limits are kept.
#include "base/random.h"
#include "content/settings/tables.h"
#include "support/fixture.h"
#include "support/scratch_files.h"
#include "support/testing.h"

#include <string.h>

// clang-format off
static const char WORLD[] = JSON({
    "boxes": [{"min": [-9, -1, -9], "max": [9, 0, 9]}],
    "doors": [{"name": "gate", "min": [0, 0, 2], "max": [0.1, 2, 3]},
              {"name": "panel", "kind": "wall", "min": [3, 0, 2], "max": [3.1, 2, 3]}],
    "parts": {"ramp": {"boxes": [{"min": [-1, 0, -1], "max": [1, 0.2, 1]}]}},
    "noise": {"max_sounds": 24},
    "npcs": [{"name": "guard", "at": [0, 0, 0], "moves": "sight"}, {"name": "post", "at": [4, 0, 0], "moves": "never"}],
    "props": [{"name": "can", "at": [1, 0, 1]}, {"name": "bottle", "kind": "bottle", "at": [2, 0, 1], "settle_s": 0}],
    "lights": [{"name": "torch", "follows": "guard"}],
    "zones": [{"name": "fog", "min": [-3, 0, -3], "max": [-1, 2, 3], "obscurance_per_m": 0.5}]
});
// clang-format on

static const char *refusal(SimFixture *fixture, Command command)
{
    static Error error;
    uint64_t before = sim_digest(fixture->sim);
    assert_false(sim_apply(fixture->sim, &command, &error));
    assert_int_equal(sim_digest(fixture->sim), before);
    return error.message;
}

TEST(a_refusal_names_the_command_the_field_and_what_is_allowed)
{
    SimFixture fixture = fixture_open(WORLD, NULL);
    ActorId ada = fixture_player(&fixture, "ada", vec3(0, 0, 5));
    ActorId can = id_of_world_npc(2);
    assert_contains(refusal(&fixture, (Command){COMMAND_POSE, .pose = {ada, {NAN, 0, 0}, .gait = 0}}),
                    "pose: at: must be finite");
    assert_contains(refusal(&fixture, (Command){COMMAND_POSE, .pose = {ada, .gait = 7}}), "gait: must be from 0 to 2");
    assert_contains(refusal(&fixture, (Command){COMMAND_DOOR, .door = {.open = 2}}),
                    "open: must be from 0 to 1, not 2");
    assert_contains(refusal(&fixture, (Command){COMMAND_DOOR, .door = {1, .open = 1}}), "can only be destroyed");
    assert_contains(refusal(&fixture, (Command){COMMAND_SOUND, .sound = {ada, .kind = 999}}),
                    "sounds have no number 999");
    assert_contains(refusal(&fixture, (Command){COMMAND_FORGET, .forget = {.who = ada}}),
                    "\"ada\" is not among the NPC");
    assert_contains(refusal(&fixture, (Command){COMMAND_LIFE, .life = {can, .state = EARSHOT_LIFE_DEAD}}), "is a prop");
    assert_contains(refusal(&fixture, (Command){COMMAND_BOX, .box = {.id = 1}}), "axes must be of unit length");
    assert_contains(refusal(&fixture, (Command){COMMAND_POSTURE, .posture = {ada, {.eye = {9, 0, 0}}}}),
                    "offsets from the feet");
    assert_contains(refusal(&fixture, (Command){.kind = COMMAND_KIND_COUNT}), "no command number");
    fixture_close(&fixture);
}

TEST(an_id_goes_stale_and_a_full_match_says_so)
{
    SimFixture fixture = fixture_open(WORLD, &(SimConfig){.tick_hz = 30, .max_actors = 5});
    ActorId ada = fixture_player(&fixture, "ada", vec3(0, 0, 5));
    assert_contains(refusal(&fixture, (Command){COMMAND_SPAWN_PROP, .spawn_prop = {.name = "jug"}}), "holds 5 actors");
    fixture_apply(&fixture, (Command){COMMAND_REMOVE, .remove = {ada}});
    assert_string_equal(sim_actor_name(fixture.sim, ada), "ada");

    ActorId bo = fixture_player(&fixture, "bo", vec3(0, 0, 5));
    assert_int_equal(actor_index(bo), actor_index(ada));
    assert_null(sim_actor(fixture.sim, ada));
    assert_null(sim_actor_name(fixture.sim, ada));
    assert_contains(refusal(&fixture, (Command){COMMAND_REMOVE, .remove = {ada}}), "no such actor");
    fixture_close(&fixture);
}

TEST(a_player_who_leaves_is_lost_and_takes_her_running_sounds_along)
{
    SimFixture fixture = fixture_open(WORLD, NULL);
    ActorId ada = fixture_player(&fixture, "ada", vec3(4, 0, 2));
    for (int32_t game_id = 0; game_id < 16; game_id++) {
        fixture_apply(&fixture, (Command){COMMAND_START_SOUND, .start_sound = {ada, SOUND_RADIO, -60, game_id}});
    }
    assert_contains(refusal(&fixture, (Command){COMMAND_START_SOUND, .start_sound = {ada, .game_id = 16}}),
                    "at most 16");
    assert_between(fixture_await(&fixture, EVENT_SEEN, 5), 0, 5);

    fixture_apply(&fixture, (Command){COMMAND_REMOVE, .remove = {ada}});
    sim_step(fixture.sim);
    assert_int_equal(fixture_count(&fixture, EVENT_SOUND_STOPPED), 16);
    assert_false(sim_next_running_sound(fixture.sim, &(uint32_t){0}, &(SoundEvent){0}));
    assert_between(fixture_await(&fixture, EVENT_LOST, 2), 0, 9);
    fixture_close(&fixture);
}

TEST(a_full_pool_counts_what_it_drops_and_keeps_the_gunshot)
{
    SimFixture fixture = fixture_open(WORLD, NULL);
    ActorId ada = fixture_player(&fixture, "ada", vec3(0, 0, -5));
    for (int i = 0; i < 100; i++) {
        fixture_apply(&fixture,
                      (Command){COMMAND_SOUND, .sound = {ada, .kind = i == 50 ? SOUND_GUNSHOT : SOUND_DEBRIS}});
    }
    sim_step(fixture.sim);
    assert_int_equal(sim_counts(fixture.sim).sounds_dropped, 76);
    assert_int_equal(sim_mind(fixture.sim, id_of_world_npc(0))->level, EARSHOT_ALERT);
    fixture_close(&fixture);
}

TEST(asking_about_a_step_overhead_hears_it_through_the_floor)
{
    SimFixture fixture =
        fixture_open(JSON({"boxes": [{"min": [-4, -1, -4], "max": [4, 0, 4]},
        {"min": [-4, 2.7, -4], "max": [4, 2.95, 4], "material": "wood_floor"}]}),
                                      NULL);
    Audibility step = sim_audibility(fixture.sim, SOUND_FOOTSTEP, vec3(0, 3.1F, 0), ARCHETYPE_GUARD, vec3(0, 1.6F, 0));
    assert_true(step.heard);
    assert_between(step.level_db, 34, 42);
    assert_near(step.propagation.arrives_from.y, 1, 0.01);
    fixture_close(&fixture);
}

TEST(any_two_points_can_be_asked_about)
{
    SimFixture fixture = fixture_open(WORLD, NULL);
    assert_near(sim_clear_view(fixture.sim, vec3(5, 1, 0), vec3(1, 1, 0)), 1, 0);
    assert_near(sim_clear_view(fixture.sim, vec3(0, 1, 0), vec3(-5, 1, 0)), expf(-1), 0.001);
    assert_near(sim_clear_view(fixture.sim, vec3(1, 1, 2.5F), vec3(-0.5F, 1, 2.5F)), 0, 0);

    uint64_t before = sim_digest(fixture.sim);
    Audibility close = sim_audibility(fixture.sim, SOUND_FOOTSTEP, vec3(-5, 1, -5), ARCHETYPE_GUARD, vec3(5, 1, -5));
    assert_true(close.heard);
    assert_near(close.level_db + close.propagation.loss_db.reflections[BAND_MID], 38, 0.2);
    assert_false(sim_audibility(fixture.sim, SOUND_FOOTSTEP, vec3(-9, 1, -9), ARCHETYPE_GUARD, vec3(9, 1, -9)).heard);
    assert_int_equal(sim_digest(fixture.sim), before);
    fixture_close(&fixture);
}

typedef struct Fuzzer {
    Random random;
    const Sim *sim;
} Fuzzer;

// Mostly a likely value, so that commands get through to their handlers; sometimes a hostile one.
static float some_number(Fuzzer *fuzzer, double low, double high)
{
    const float odd[] = {NAN, INFINITY, -INFINITY, 0, 1e-40F, 3e38F, (float)low, (float)high, (float)low, (float)high};
    if (random_below(&fuzzer->random, 12) == 0) {
        return odd[random_below(&fuzzer->random, COUNT_OF(odd))];
    }
    return random_between(&fuzzer->random, (float)fmax(low, -6), (float)fmin(high, 6));
}

static Vec3 some_point(Fuzzer *fuzzer)
{
    float x = some_number(fuzzer, -WORLD_LIMIT_M, WORLD_LIMIT_M);
    float y = some_number(fuzzer, 0, 2);
    return vec3(x, y, some_number(fuzzer, -WORLD_LIMIT_M, WORLD_LIMIT_M));
}

static ActorId some_actor(Fuzzer *fuzzer)
{
    const Actor *actor = NULL;
    for (uint32_t skip = random_below(&fuzzer->random, 12); skip > 0; skip--) {
        actor = sim_next_actor(fuzzer->sim, actor);
    }
    return actor ? actor->id : random_below(&fuzzer->random, 2) * (ActorId)random_u64(&fuzzer->random);
}

static void fuzz_fields(Fuzzer *fuzzer, const SettingTable *table, char *fields)
{
    for (const Setting *row = table->rows; row < table->rows + table->row_count; row++) {
        void *field = fields + row->offset;
        if (row->type == SETTING_GROUP) {
            fuzz_fields(fuzzer, row->table, field);
        } else if (row->type == SETTING_FLOAT) {
            *(float *)field = some_number(fuzzer, row->min, row->max);
        } else if (row->type == SETTING_POINT || row->type == SETTING_DIRECTION) {
            *(Vec3 *)field = random_below(&fuzzer->random, 4) ? some_point(fuzzer) : vec3(0, 0, 0);
        } else if (row->type == SETTING_BOX) {
            Vec3 corner = some_point(fuzzer);
            *(Box *)field = box_from_bounds(bounds_grown((Bounds){corner, corner}, some_number(fuzzer, 0, 2048) / 4));
        } else if (row->type == SETTING_LIST) {
            static union {
                MeshTriangle triangle;
                Waypoint waypoint;
            } item;
            fuzz_fields(fuzzer, row->table, (char *)&item);
            *(AnyList *)field = (AnyList){(char *)&item, 1};
        } else if (row->type == SETTING_BOOL) {
            *(unsigned char *)field = (unsigned char)random_below(&fuzzer->random, 3);
        } else if (row->type != SETTING_TEXT) {
            *(uint32_t *)field = setting_actor_kinds(row) ? some_actor(fuzzer) : random_below(&fuzzer->random, 6) - 1;
        }
    }
}

static bool check_event_field(void *fields, const Setting *row, size_t offset)
{
    uint32_t floats = row->type == SETTING_POINT ? 3 : row->type == SETTING_FLOAT ? 1 : row->length;
    for (uint32_t i = 0; i < floats; i++) {
        if (!isfinite(((const float *)((const char *)fields + offset))[i])) {
            fail_msg("an event's \"%s\" is not finite", row->key);
        }
    }
    return false;
}

static void step_and_check(SimFixture *fixture)
{
    sim_step(fixture->sim);
    EventList events = sim_events(fixture->sim);
    for (uint32_t i = 0; i < events.count; i++) {
        Event event = events.items[i];
        settings_visit_keys(event_table(event.kind), check_event_field, (char *)&event + offsetof(Event, fields));
    }
    for (const Actor *actor = NULL; (actor = sim_next_actor(fixture->sim, actor));) {
        assert_true(vec3_in_world(actor->at) && vec3_in_world(actor->velocity));
        assert_near(vec3_length(actor->facing), 1, 0.001);
    }
}

// A bake takes as long as its boxes and parts are large, so only the first run has any, among small boxes.
static bool keep_bakes_short(Command *command, uint64_t seed)
{
    for (int axis = 0; axis < 3 && seed == 0 && command->kind == COMMAND_BOX; axis++) {
        command->box.box.half_m[axis] = fmodf(command->box.box.half_m[axis], 2);
    }
    return command->kind != (seed == 0 ? COMMAND_MESH : COMMAND_BAKE);
}

TEST(random_commands_never_bring_a_nan_or_a_crash)
{
    SimFixture fixture = fixture_open(WORLD, NULL);
    uint32_t accepted[COMMAND_KIND_COUNT] = {0};
    for (uint64_t seed = 0; seed < 60; seed++) {
        fixture_restart(&fixture, &(SimConfig){.tick_hz = 10 + (uint32_t)seed, .max_actors = 12, .explain = seed % 2});
        Fuzzer fuzzer = {random_stream(seed, 0), fixture.sim};
        for (int i = 0; i < 3000; i++) {
            Command command;
            memset(&command, 0, sizeof command);
            command.kind = (CommandKind)random_below(&fuzzer.random, COMMAND_KIND_COUNT);
            fuzz_fields(&fuzzer, command_table(command.kind), (char *)&command + offsetof(Command, fields));
            accepted[command.kind] += keep_bakes_short(&command, seed) && sim_apply(fixture.sim, &command, &(Error){0});
            if (i % 10 == 0) {
                step_and_check(&fixture);
            }
        }
    }
    for (int kind = 0; kind < COMMAND_KIND_COUNT; kind++) {
        if (accepted[kind] == 0) {
            fail_msg("no \"%s\" ever reached its handler", COMMAND_VERBS[kind]);
        }
    }
    fixture_close(&fixture);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_refusal_names_the_command_the_field_and_what_is_allowed),
        cmocka_unit_test(an_id_goes_stale_and_a_full_match_says_so),
        cmocka_unit_test(a_player_who_leaves_is_lost_and_takes_her_running_sounds_along),
        cmocka_unit_test(a_full_pool_counts_what_it_drops_and_keeps_the_gunshot),
        cmocka_unit_test(asking_about_a_step_overhead_hears_it_through_the_floor),
        cmocka_unit_test(any_two_points_can_be_asked_about),
        cmocka_unit_test(random_commands_never_bring_a_nan_or_a_crash),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
