#include "recording/format/records.h"

#include <assert.h>

#define NUMBER(Struct, field) FLOAT_SETTING(Struct, field, 0, -1e9, 1e9, NULL)
#define WHOLE(Struct, field) INT_SETTING(Struct, field, 0, INT32_MIN, INT32_MAX, NULL)
#define FLAG(Struct, field) BOOL_SETTING(Struct, field, false, NULL)
#define POINT(Struct, field) POINT_SETTING(Struct, field, "required", NULL)
#define CHOICE(Struct, field, names) CHOICE_SETTING(Struct, field, REQUIRED, names, NULL)
#define ACTOR(Struct, field) ACTOR_SETTING(Struct, field, null, NULL)
#define STATE_TABLE(UPPER, Struct, ...)                  \
    static const Setting UPPER##_ROWS[] = {__VA_ARGS__}; \
    static const SettingTable UPPER##_STATE = SETTING_TABLE(Struct, UPPER##_ROWS)

static const SettingTable STEP_STATE = {.struct_size = sizeof(TickRecord)};
static const SettingTable SCENERY_STATE = {.struct_size = sizeof(TickRecord)};

// clang-format off
STATE_TABLE(NEWEST, NewestRecord, ACTOR(NewestRecord, id));
STATE_TABLE(PLACED_ACTOR, PlacedActorRecord,
    ACTOR(PlacedActorRecord, id), WHOLE(PlacedActorRecord, placement), WHOLE(PlacedActorRecord, index));
STATE_TABLE(ACTOR, RecordedActor,
    ACTOR(RecordedActor, id),
    {.key = "name", .type = SETTING_TEXT, .offset = offsetof(RecordedActor, name), .length = ACTOR_NAME_SIZE},
    CHOICE(RecordedActor, kind, ACTOR_KIND_NAMES), CHOICE(RecordedActor, life, LIFE_NAMES), WHOLE(RecordedActor, team),
    NAME_SETTING(RecordedActor, faction, null, "factions", NULL),
    NAME_SETTING(RecordedActor, archetype, null, "archetypes", NULL),
    POINT(RecordedActor, at), POINT(RecordedActor, gaze), NUMBER(RecordedActor, eye_m),
    CHOICE(RecordedActor, gait, GAIT_NAMES), CHOICE(RecordedActor, stance, STANCE_NAMES),
    CHOICE(RecordedActor, level, ALERT_LEVEL_NAMES), CHOICE(RecordedActor, cause, CAUSE_NAMES),
    ACTOR(RecordedActor, focus), POINT(RecordedActor, focus_at),
    CHOICE(RecordedActor, activity, ACTIVITY_NAMES), POINT(RecordedActor, goal),
    NUMBER(RecordedActor, awareness), NUMBER(RecordedActor, sight_range_m),
    NUMBER(RecordedActor, fov_deg), NUMBER(RecordedActor, focus_fov_deg));
STATE_TABLE(BELIEF, RecordedBelief,
    ACTOR(RecordedBelief, source), POINT(RecordedBelief, at),
    NUMBER(RecordedBelief, certainty), NUMBER(RecordedBelief, importance), NUMBER(RecordedBelief, age_s),
    CHOICE(RecordedBelief, sight, TRACKING_NAMES), CHOICE(RecordedBelief, hearing, TRACKING_NAMES));
STATE_TABLE(SIGHTING, Sighting, ACTOR(Sighting, target), NUMBER(Sighting, awareness), FLAG(Sighting, in_view));
STATE_TABLE(HINT, RecordedHint,
    ACTOR(RecordedHint, emitter), CHOICE(RecordedHint, bucket, BUCKET_NAMES),
    NUMBER(RecordedHint, importance), NUMBER(RecordedHint, loss_db), POINT(RecordedHint, apparent_at),
    // With choices, each number is a field of its own: "points.near".
    SETTING_ROW(RecordedHint, points, SETTING_FLOATS, NULL, NULL, .length = FACTOR_COUNT, .choices = FACTOR_NAMES));
STATE_TABLE(POSE, PoseRecord,
    ACTOR(PoseRecord, id), POINT(PoseRecord, at), POINT(PoseRecord, gaze), NUMBER(PoseRecord, eye_m),
    CHOICE(PoseRecord, gait, GAIT_NAMES), CHOICE(PoseRecord, stance, STANCE_NAMES));
STATE_TABLE(DOOR_PARTS, DoorState, NUMBER(DoorState, open), FLAG(DoorState, locked), FLAG(DoorState, destroyed));
STATE_TABLE(DOOR, DoorRecord,
    NAME_SETTING(DoorRecord, name, REQUIRED, "doors", NULL), INLINE_SETTINGS(DoorRecord, state, DOOR_PARTS_STATE));
STATE_TABLE(BOX, RecordedBox,
    WHOLE(RecordedBox, id), BOX_SETTING(RecordedBox, box, NULL),
    NAME_SETTING(RecordedBox, material, REQUIRED, "materials", NULL));
STATE_TABLE(PLACEMENT, RecordedPlacement,
    INT_SETTING(RecordedPlacement, id, REQUIRED, 1, EARSHOT_MAX_PLACEMENT_ID + WORLD_MAX_PLACED, NULL),
    {.key = "name", .type = SETTING_TEXT, .offset = offsetof(RecordedPlacement, name), .length = ACTOR_NAME_SIZE},
    NAME_SETTING(RecordedPlacement, part, null, "parts", NULL), WHOLE(RecordedPlacement, mesh),
    INLINE_SETTINGS(RecordedPlacement, pose, PART_POSE_SETTINGS));
STATE_TABLE(TICK_END, DigestRecord, WHOLE(DigestRecord, low), WHOLE(DigestRecord, high));
STATE_TABLE(DIGEST, DigestRecord, WHOLE(DigestRecord, low), WHOLE(DigestRecord, high));
// clang-format on

static const struct {
    const char *name;
    const SettingTable *table;
} STATES[] = {
#define X(UPPER, lower, Type) {#lower, &UPPER##_STATE},
    STATE_RECORDS(X)
#undef X
};

const char *record_family(RecordKind kind)
{
    if (is_command_record(kind)) {
        return "command";
    }
    return is_event_record(kind) ? "event" : "state";
}

const char *record_kind_name(RecordKind kind)
{
    assert((uint32_t)kind < RECORD_KIND_COUNT);
    if (is_command_record(kind)) {
        return COMMAND_VERBS[kind];
    }
    return is_event_record(kind) ? EVENT_NAMES[kind - FIRST_EVENT_RECORD] : STATES[kind - STATE_STEP].name;
}

const SettingTable *record_table(RecordKind kind)
{
    assert((uint32_t)kind < RECORD_KIND_COUNT);
    if (is_command_record(kind)) {
        return command_table((CommandKind)kind);
    }
    return is_event_record(kind) ? event_table(kind - FIRST_EVENT_RECORD) : STATES[kind - STATE_STEP].table;
}

static size_t offset_of_fields(RecordKind kind)
{
    if (is_command_record(kind)) {
        return offsetof(Record, command.fields);
    }
    return is_event_record(kind) ? offsetof(Record, event.fields) : offsetof(Record, fields);
}

void *record_begin(Record *record, RecordKind kind)
{
    record->kind = kind;
    if (is_command_record(kind)) {
        record->command.kind = (CommandKind)kind;
    } else if (is_event_record(kind)) {
        record->event.kind = (EventKind)(kind - FIRST_EVENT_RECORD);
    }
    return (char *)record + offset_of_fields(kind);
}

const void *record_fields(const Record *record)
{
    return (const char *)record + offset_of_fields(record->kind);
}
