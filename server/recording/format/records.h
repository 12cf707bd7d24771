// What a recording is made of: the simulation's commands and events, and the records of state below. Each has a table
// of settings, which names its fields in the file. A name or a key may be added or dropped, but never given another
// meaning.
#pragma once

#include "recording/world_snapshot.h"

#define STATE_RECORDS(X)                                                               \
    X(STEP, step, TickRecord)                        /* the simulation takes a step */ \
    X(NEWEST, newest, NewestRecord)                  /* after a command that spawns */ \
    X(PLACED_ACTOR, placed_actor, PlacedActorRecord) /* after one that places */       \
    X(ACTOR, actor, RecordedActor)                                                     \
    X(BELIEF, belief, RecordedBelief) /* these three: of the latest actor */           \
    X(SIGHTING, sighting, Sighting)                                                    \
    X(HINT, hint, RecordedHint)                                                        \
    X(POSE, pose, PoseRecord)                                                          \
    X(SCENERY, scenery, TickRecord) /* all doors, boxes and placements follow */       \
    X(DOOR, door, DoorRecord)                                                          \
    X(BOX, box, RecordedBox)                                                           \
    X(PLACEMENT, placement, RecordedPlacement) /* its doors follow */                  \
    X(TICK_END, tick_end, DigestRecord)        /* of every actor's place and facing */ \
    X(DIGEST, digest, DigestRecord)            /* of the whole simulation */

// It has no fields.
typedef struct TickRecord {
    char nothing;
} TickRecord;

typedef struct NewestRecord {
    ActorId id;
} NewestRecord;

typedef struct PlacedActorRecord {
    ActorId id;
    int32_t placement;
    int32_t index; // among its NPCs and then its props
} PlacedActorRecord;

typedef struct PoseRecord {
    ActorId id;
    Vec3 at, gaze;
    float eye_m;
    Gait gait;
    Stance stance;
} PoseRecord;

typedef struct DoorRecord {
    int32_t name;
    DoorState state;
} DoorRecord;

typedef struct DigestRecord {
    int32_t low, high;
} DigestRecord;

// This version's numbers, which no file holds. The commands come first.
typedef enum RecordKind {
    FIRST_EVENT_RECORD = COMMAND_KIND_COUNT,
    LAST_EVENT_RECORD = FIRST_EVENT_RECORD + EVENT_KIND_COUNT - 1,
#define X(UPPER, lower, Type) STATE_##UPPER,
    STATE_RECORDS(X)
#undef X
    RECORD_KIND_COUNT
} RecordKind;

typedef struct Record {
    RecordKind kind;
    union {
        Command command;
        Event event;
        union {
            char fields;
#define X(UPPER, lower, Type) Type lower;
            STATE_RECORDS(X)
#undef X
        };
    };
} Record;

static inline bool is_command_record(RecordKind kind)
{
    return kind < FIRST_EVENT_RECORD;
}

static inline bool is_event_record(RecordKind kind)
{
    return kind >= FIRST_EVENT_RECORD && kind <= LAST_EVENT_RECORD;
}

// The rest come too thick and fast, and the records of state hold their outcome.
static inline bool is_event_recorded(EventKind kind)
{
    return kind != EVENT_PLAY && kind != EVENT_MIX && kind != EVENT_AWARENESS;
}

static inline DigestRecord digest_record(uint64_t digest)
{
    return (DigestRecord){(int32_t)(uint32_t)digest, (int32_t)(uint32_t)(digest >> 32)};
}

// "command", "event" or "state", and the name within that.
const char *record_family(RecordKind kind);
const char *record_kind_name(RecordKind kind);
const SettingTable *record_table(RecordKind kind);
// Sets its kind, and returns the struct that its table describes.
void *record_begin(Record *record, RecordKind kind);
const void *record_fields(const Record *record);
