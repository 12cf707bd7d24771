#include "scene/record.h"

#include "content/settings/tables.h"

typedef struct NpcState {
    ActorId npc;
    Vec3 at, facing;
    AlertLevel level;
    Life life;
} NpcState;

typedef struct BeliefState {
    ActorId npc, target;
    Vec3 believed_at;
    float age_s, certainty;
} BeliefState;

static const Setting NPC_ROWS[] = {
    NPC_SETTING(NpcState, npc, REQUIRED, "The NPC."),
    POINT_SETTING(NpcState, at, "required", "Its feet."),
    POINT_SETTING(NpcState, facing, "required", "Where it looks."),
    CHOICE_SETTING(NpcState, level, REQUIRED, ALERT_LEVEL_NAMES, "Its alert level."),
    CHOICE_SETTING(NpcState, life, REQUIRED, LIFE_NAMES, "Whether it is awake."),
};
static const SettingTable NPC_STATE = SETTING_TABLE(NpcState, NPC_ROWS);

static const Setting BELIEF_ROWS[] = {
    NPC_SETTING(BeliefState, npc, REQUIRED, "The NPC."),
    ACTOR_SETTING(BeliefState, target, REQUIRED, "Whom it remembers."),
    POINT_SETTING(BeliefState, believed_at, "required", "The last known position."),
    FLOAT_SETTING(BeliefState, age_s, REQUIRED, 0, 1e9, "How old that is."),
    FLOAT_SETTING(BeliefState, certainty, REQUIRED, 0, 1, "How sure of it the NPC still is."),
};
static const SettingTable BELIEF_STATE = SETTING_TABLE(BeliefState, BELIEF_ROWS);

static const Setting TIME_ROW = {.key = "t", .type = SETTING_FLOAT};

const char *const SCENE_RECORD_NAMES[RECORD_KIND_COUNT + 1] = {
#define ON_KIND(UPPER, lower, ...) #lower,
#include "schema/events.def"
    [RECORD_NPC] = "npc",
    [RECORD_BELIEF] = "belief",
};

const SettingTable *scene_record_table(uint32_t kind)
{
    return kind == RECORD_NPC ? &NPC_STATE : kind == RECORD_BELIEF ? &BELIEF_STATE : event_table(kind);
}

bool scene_record_field_is_text(const Setting *row)
{
    return row->type == SETTING_NAME || row->type == SETTING_CHOICE || row->type == SETTING_TEXT;
}

// Adding zero turns -0 into 0.
static double rounded(double value, double steps_per_unit)
{
    return round(value * steps_per_unit) / steps_per_unit + 0.0;
}

static const char *text_of(const Sim *sim, const Setting *row, const void *value)
{
    if (row->type == SETTING_TEXT) {
        return *(const char *const *)value;
    }
    int32_t place = *(const int32_t *)value;
    if (row->type == SETTING_CHOICE) {
        return row->choices[place];
    }
    return setting_actor_kinds(row) ? sim_actor_name(sim, (ActorId)place)
                                    : name_list_at(world_names(sim_world(sim), row->among), place);
}

static void fill_field(SceneField *field, const Sim *sim, const void *value)
{
    SettingType type = field->row->type;
    if (scene_record_field_is_text(field->row)) {
        field->text = text_of(sim, field->row, value);
    } else if (type == SETTING_BOOL || type == SETTING_INT) {
        field->numbers[0] = type == SETTING_BOOL ? *(const bool *)value : *(const int32_t *)value;
    } else {
        for (uint32_t i = 0; i < field->number_count; i++) {
            field->numbers[i] = rounded(((const float *)value)[i], 1e3);
        }
    }
}

typedef struct RecordBuilder {
    SceneRecord *record;
    const Sim *sim; // null for an outline
    const char *values;
} RecordBuilder;

static bool add_field(void *context, const Setting *row, size_t offset)
{
    RecordBuilder *recording = context;
    SceneField *field = &recording->record->fields[recording->record->field_count++];
    bool is_vector = row->type == SETTING_POINT || row->type == SETTING_DIRECTION;
    *field =
        (SceneField){.row = row, .number_count = is_vector ? 3 : min_u32(max_u32(row->length, 1), FIELD_MAX_NUMBERS)};
    if (recording->sim) {
        fill_field(field, recording->sim, recording->values + offset);
    }
    return recording->record->field_count == RECORD_MAX_FIELDS;
}

static void record_values(SceneRecord *record, uint32_t kind, const Sim *sim, const void *values)
{
    record->kind = kind;
    record->why = NULL;
    record->field_count = 1;
    record->fields[0] =
        (SceneField){&TIME_ROW, .number_count = 1, .numbers = {sim ? rounded(sim_time_s(sim), 1e4) : 0}};
    settings_visit_keys(scene_record_table(kind), add_field, &(RecordBuilder){record, sim, values});
}

void scene_record_outline(SceneRecord *record, uint32_t kind)
{
    record_values(record, kind, NULL, NULL);
}

void scene_record_event(SceneRecord *record, const Sim *sim, const Event *event)
{
    record_values(record, event->kind, sim, (const char *)event + offsetof(Event, fields));
}

void scene_record_npc(SceneRecord *record, const Sim *sim, const Actor *npc)
{
    record_values(record, RECORD_NPC, sim,
                  &(NpcState){npc->id, npc->at, npc->facing, sim_mind(sim, npc->id)->level, npc->life});
}

void scene_record_belief(SceneRecord *record, const Sim *sim, const Actor *npc, const Belief *belief)
{
    double now_s = sim_time_s(sim);
    BeliefState state = {npc->id, belief->source, belief->at, (float)(now_s - belief->updated_s),
                         memory_belief_certainty(belief, &npc->traits->mind, now_s)};
    record_values(record, RECORD_BELIEF, sim, &state);
}

static void field_print(FILE *out, const SceneField *field)
{
    if (scene_record_field_is_text(field->row)) {
        field->text ? json_write_text(out, field->text) : (void)fputs("null", out);
        return;
    }
    if (field->row->type == SETTING_BOOL) {
        fputs(field->numbers[0] != 0 ? "true" : "false", out);
        return;
    }
    for (uint32_t i = 0; i < field->number_count; i++) {
        fputs(i > 0 ? ", " : field->number_count > 1 ? "[" : "", out);
        fprintf(out, isfinite(field->numbers[i]) ? "%.13g" : "null", field->numbers[i]);
    }
    fputs(field->number_count > 1 ? "]" : "", out);
}

void scene_record_print(FILE *out, const SceneRecord *record)
{
    for (uint32_t i = 0; i < record->field_count; i++) {
        fprintf(out, "%s\"%s\": ", i > 0 ? ", " : "{", record->fields[i].row->key);
        field_print(out, &record->fields[i]);
        if (i == 0) {
            fprintf(out, ", \"event\": \"%s\"", SCENE_RECORD_NAMES[record->kind]);
        }
    }
    if (record->why) {
        fputs(", \"why\": ", out);
        json_write_text(out, record->why);
    }
    fputc('}', out);
}
