// Settings that change while a match runs.
#include "skirmish.h"

#include "base/random.h"
#include "content/settings/tables.h"
#include "content/tuning.h"
#include "sim/state.h"
#include "support/fixture.h"
#include "support/scratch_files.h"
#include "support/testing.h"

#include <string.h>

typedef void RowVisitor(void *context, const Setting *row, char *field, const char *key);

// Visits every value of the world that a running match is said to take up.
static void visit_values(const SettingTable *table, char *filled, const char *outer, RowVisitor *visit, void *context)
{
    for (const Setting *row = table->rows; row < table->rows + table->row_count; row++) {
        char key[128];
        snprintf(key, sizeof key, "%s%s%s", outer, row->key ? "." : "", row->key ? row->key : "");
        if (row->needs_restart || world_file_is_geometry(table, row) || row->table == &WORLD_INCLUDE_SETTINGS) {
            continue;
        }
        if (row->type == SETTING_GROUP) {
            visit_values(row->table, filled + row->offset, key, visit, context);
        } else if (row->table) {
            AnyList *list = (AnyList *)(filled + row->offset);
            for (uint32_t i = 0; i < list->count; i++) {
                visit_values(row->table, list->items + i * row->table->struct_size, key, visit, context);
            }
        } else if (row->type != SETTING_TEXT && row->type != SETTING_GIVEN) {
            visit(context, row, filled + row->offset, key);
        }
    }
}

typedef struct Value {
    const Setting *row;
    char *field;
    const char *key;
    char original[sizeof(Box)];
} Value;

typedef ARRAY(Value) Values;

static void collect(void *values, const Setting *row, char *field, const char *key)
{
    Value value = {row, field, .key = text_format(scratch_arena(), "%s", key)};
    memcpy(value.original, field, setting_size(row));
    ARRAY_PUSH((Values *)values, value);
}

static double other_number(const Setting *row, double number)
{
    double lower = number * 0.6 - 0.3;
    return lower >= row->min ? lower : fmin(number * 1.4 + 0.3, row->max);
}

static void alter(const Value *value, const WorldDef *world)
{
    const Setting *row = value->row;
    memcpy(value->field, value->original, setting_size(row));
    int32_t *whole = (void *)value->field;
    float *numbers = (void *)value->field;
    if (row->type == SETTING_BOOL) {
        *(bool *)value->field ^= true;
    } else if (row->type == SETTING_INT) {
        *whole = *whole > row->min ? *whole / 2 : *whole + 1;
    } else if (row->type == SETTING_CHOICE) {
        *whole = row->choices[*whole + 1] ? *whole + 1 : 0;
    } else if (row->type == SETTING_NAME) {
        *whole = (*whole + 1) % (int32_t)world_names(world, row->among).count;
    } else if (row->type == SETTING_DIRECTION) {
        *(Vec3 *)numbers = vec3_turned_about_y(*(Vec3 *)numbers, 1);
    } else if (row->type == SETTING_POINT || row->type == SETTING_BOX) {
        numbers[0] += 1.5F;
    } else {
        for (uint32_t i = 0; i < max_u32(row->length, 1); i++) {
            numbers[i] = (float)other_number(row, numbers[i]);
        }
    }
}

static void fold(void *digest, const Setting *row, char *field, const char *key)
{
    (void)key;
    for (size_t i = 0; i < setting_size(row); i++) {
        *(uint64_t *)digest = *(uint64_t *)digest * 1000003 + (uint8_t)field[i];
    }
}

static void fold_event(const SettingTable *table, char *fields, uint64_t *digest)
{
    for (const Setting *row = table->rows; row < table->rows + table->row_count; row++) {
        if (row->type == SETTING_GROUP) {
            fold_event(row->table, fields + row->offset, digest);
        } else {
            fold(digest, row, fields + row->offset, NULL);
        }
    }
}

// Of all that the match does and says. It destroys the simulation.
static uint64_t outcome_of(Sim *sim)
{
    uint64_t digest = 0;
    while (sim_tick(sim) < SKIRMISH_TICKS) {
        skirmish_step(sim);
        for (uint32_t i = 0; i < sim_events(sim).count; i++) {
            Event event = sim_events(sim).items[i];
            if (event.kind != EVENT_SOUND || sim_tick(sim) > 1) { // a prop's own sound began before the change
                fold_event(event_table(event.kind), &event.fields, &digest);
            }
        }
        digest = sim_tick(sim) % (SKIRMISH_HZ / 2) == 0 ? hash_chain(digest, sim_digest(sim)) : digest;
    }
    sim_destroy(sim);
    return digest;
}

typedef struct Sweep {
    LoadedWorld *running, *changed;
    Values values;
    uint64_t usual;
    uint32_t tried, telling, failed;
} Sweep;

// Values that contradict each other could not have come from a file.
static void try_altered(Sweep *sweep, const char *key)
{
    Tuning *tuning = tuning_create(sweep->running, NULL, sweep->changed);
    assert_int_equal(tuning->waiting_count, 0);
    if (tuning->applied_count > 0) {
        const WorldDef *def = &tuning->file.def;
        LoadedWorld fresh = {.def = def, .level = sweep->running->level};
        fresh.level.def = &def->level;
        Sim *retuned = skirmish_create(sweep->running);
        sim_retune(retuned, def);
        uint64_t outcome = outcome_of(skirmish_create(&fresh));
        sweep->tried++;
        sweep->telling += outcome != sweep->usual;
        if (outcome_of(retuned) != outcome) {
            print_error("%s is not taken up: refresh it in a `retuned` hook, or mark its row NEEDS_RESTART\n", key);
            sweep->failed++;
        }
    }
    tuning_free(tuning);
}

static void sweep_row(Sweep *sweep, const Value *first)
{
    for (const Value *value = first; value < END_OF(sweep->values); value++) {
        if (value->row == first->row) {
            alter(value, sweep->changed->def);
        }
    }
    try_altered(sweep, first->key + 1);
    for (const Value *value = first; value < END_OF(sweep->values); value++) {
        memcpy(value->field, value->original, setting_size(value->row));
    }
}

TEST(with_any_setting_changed_a_match_behaves_like_one_that_started_so)
{
    Sweep sweep = {test_world(SKIRMISH_WORLD, WORLD_ALL), .changed = test_world(SKIRMISH_WORLD, WORLD_DEFINITIONS)};
    sweep.usual = outcome_of(skirmish_create(sweep.running));
    visit_values(&WORLD_FILE_SETTINGS, (char *)sweep.changed->names.filled, "", collect, &sweep.values);
    for (const Value *value = sweep.values.items; value < END_OF(sweep.values); value++) {
        const Value *first = sweep.values.items;
        while (first->row != value->row) {
            first++;
        }
        if (first == value) {
            sweep_row(&sweep, first);
        }
    }
    print_message("%u rows were changed, and %u of them changed the match\n", sweep.tried, sweep.telling);
    assert_int_equal(sweep.failed, 0);
    assert_true(sweep.tried > 150 && sweep.telling > sweep.tried / 2);
    ARRAY_FREE(&sweep.values);
    world_free(sweep.running);
    world_free(sweep.changed);
}

static void assert_account(const char *running_json, const char *changed_json, const char *expected)
{
    LoadedWorld *running = test_world(running_json, WORLD_DEFINITIONS);
    LoadedWorld *changed = test_world(changed_json, WORLD_DEFINITIONS);
    Tuning *tuning = tuning_create(running, NULL, changed);
    world_free(changed);
    assert_string_equal(tuning->account, expected);
    tuning_free(tuning);
    world_free(running);
}

// clang-format off
TEST(the_account_names_each_key_once_and_says_which_need_a_restart)
{
    assert_account(SKIRMISH_WORLD, SKIRMISH_WORLD, "");
    assert_account(
        JSON({"npcs": [{"name": "a", "at": [0, 0, 0]}, {"name": "b", "at": [1, 0, 0]}, {"name": "c", "at": [2, 0, 0]}]}),
        JSON({"archetypes": {"guard": {"sight": {"range_m": 20}}, "dog": {}}, "noise": {"max_sounds": 9},
              "npcs": [{"name": "b", "at": [1, 0, 5], "sight": {"range_m": 5}}, {"name": "a", "at": [0, 0, 0]}]}),
        "changed archetypes.guard.sight.range_m: 40 -> 20\n"
        "changed npcs.b.sight.range_m: 40 -> 5\n"
        "needs a restart: noise.max_sounds: 8192 -> 9\n"
        "needs a restart: archetypes.dog: added\n"
        "needs a restart: npcs.b.at: [1, 0, 0] -> [1, 0, 5]\n"
        "needs a restart: npcs.c: removed");
    assert_account(
        JSON({"boxes": [{"min": [0, 0, 0], "max": [1, 1, 1]}], "lights": [{"range_m": 1}, {"range_m": 2}]}),
        JSON({"boxes": [{"min": [0, 0, 0], "max": [1, 2, 1]}], "lights": [{"range_m": 1}, {"range_m": 3}],
              "materials": {"glass": {"opaque": true}}}),
        "changed lights[1].range_m: 2 -> 3\n"
        "changed mesh: 12 -> 12 triangles, with those of the boxes\n"
        "needs a restart: materials.glass.opaque: false -> true");
    assert_account(
        JSON({"boxes": [{"min": [0, 0, 0], "max": [1, 1, 1]}], "doors": [{"name": "gate", "min": [2, 0, 0], "max": [3, 2, 0]}],
              "parts": {"cell": {"boxes": [{"min": [0, 0, 0], "max": [1, 1, 1]}], "lights": [{"name": "lamp"}]}},
              "placed": [{"name": "a", "part": "cell", "at": [4, 0, 0]}, {"name": "b", "part": "cell", "at": [6, 0, 0]}]}),
        JSON({"boxes": [{"min": [0, 0, 0], "max": [1, 1, 1], "material": "ice"}], "materials": {"ice": {}},
              "doors": [{"name": "gate", "min": [2, 0, 1], "max": [3, 2, 1]}],
              "parts": {"cell": {"boxes": [{"min": [0, 0, 0], "max": [1, 2, 1]}], "lights": [{"name": "lamp"}]},
                        "hall": {"boxes": [{"min": [0, 0, 0], "max": [1, 1, 1]}]}},
              "placed": [{"name": "c", "part": "cell", "at": [8, 0, 0]}, {"name": "a", "part": "cell", "at": [5, 0, 0]},
                         {"name": "d", "part": "hall", "at": [9, 0, 0]}]}),
        "changed doors.gate: moved\n"
        "changed parts.cell.mesh: 12 -> 12 triangles, with those of the boxes\n"
        "changed placed.c: added\n"
        "changed placed.a: moved\n"
        "changed placed.b: removed\n"
        "needs a restart: materials.ice: added\n"
        "needs a restart: parts.hall: added\n"
        "needs a restart: mesh: it uses the new material \"ice\"\n"
        "needs a restart: placed.d: its part is new");
}

TEST(a_value_that_names_something_new_waits_for_it)
{
    assert_account(
        JSON({"factions": {"guards": {"allies": ["civilians"]}}}),
        JSON({"factions": {"guards": {"allies": ["civilians", "wolves"]}, "wolves": {}},
              "archetypes": {"player": {"faction": "wolves"}}}),
        "needs a restart: factions.guards.allies: 1 -> 2 items\n"
        "needs a restart: factions.wolves: added\n"
        "needs a restart: archetypes.player.faction: \"players\" -> \"wolves\"");
    // Half of this change would leave a line that waits for no cue.
    assert_account(
        JSON({}), JSON({"cues": {"dawn": {}}, "lines": {"banter": {"when": "cue", "cue": "dawn"}}}),
        "needs a restart: cues.dawn: added\n"
        "needs a restart: lines.banter.cue: null -> \"dawn\"");
    // The same names in another order are no change.
    assert_account(
        JSON({"factions": {"a": {}, "b": {}}, "archetypes": {"guard": {"faction": "b"}}}),
        JSON({"factions": {"b": {}, "a": {}}, "archetypes": {"guard": {"faction": "b"}}}), "");
}

#define YARD(guard, lamp) \
    "{\"lights\": [{\"name\": \"lamp\", " lamp "}], \"ambient_light\": 1, \"archetypes\": {\"guard\": " guard "}," \
    " \"npcs\": [{\"name\": \"guard\", \"at\": [0, 0, 0], \"moves\": \"never\"}]}"
// clang-format on

static Tuning *retune(const SimFixture *fixture, const Tuning *previous, const char *json)
{
    LoadedWorld *changed = test_world(json, WORLD_DEFINITIONS);
    Tuning *tuning = tuning_create(fixture->world, previous, changed);
    world_free(changed);
    sim_retune(fixture->sim, &tuning->file.def);
    return tuning;
}

TEST(a_change_takes_effect_in_mid_match_and_spares_what_the_game_has_set)
{
    SimFixture fixture = fixture_open(YARD("{\"sight\": {\"range_m\": 5}}", "\"range_m\": 1"), NULL);
    ActorId ada = fixture_player(&fixture, "ada", vec3(0, 0, 10));
    fixture_apply(&fixture, (Command){COMMAND_TEAM, .team = {id_of_world_npc(0), 3}});
    fixture_apply(&fixture, (Command){COMMAND_DETECTABLE, .detectable = {ada, EARSHOT_HEARING, false}});
    assert_true(isinf(fixture_await(&fixture, EVENT_SEEN, 10)));

    Tuning *first = retune(&fixture, NULL, YARD("{\"sight\": {\"range_m\": 30}}", "\"range_m\": 1"));
    assert_between(fixture_await(&fixture, EVENT_SEEN, 10), 10, 20);
    Tuning *second = retune(&fixture, first, YARD("{\"sight\": {\"range_m\": 30}}", "\"range_m\": 2"));
    assert_string_equal(second->account, "changed lights.lamp.range_m: 1 -> 2");
    assert_int_equal(sim_mind(fixture.sim, id_of_world_npc(0))->level, EARSHOT_ALERT);
    assert_int_equal(sim_actor(fixture.sim, id_of_world_npc(0))->team, 3);
    assert_false(sim_actor(fixture.sim, ada)->detectable[EARSHOT_HEARING]);
    fixture_close(&fixture);
    tuning_free(first);
    tuning_free(second);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(with_any_setting_changed_a_match_behaves_like_one_that_started_so),
        cmocka_unit_test(the_account_names_each_key_once_and_says_which_need_a_restart),
        cmocka_unit_test(a_value_that_names_something_new_waits_for_it),
        cmocka_unit_test(a_change_takes_effect_in_mid_match_and_spares_what_the_game_has_set),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
