// Everything that a simulation reports. proto/src/schema/events.def describes each event: its kind, its struct, its
// member of the union and its name. Its table prints the event, and matches it against a scene's expectations.
#pragma once

#include "level/ways.h"
#include "mind/mind.h"
#include "motion/intent.h"
#include "sim/ids.h"
#include "sim/mix/events.h"

typedef enum HearingVerdict {
    HEARING_HEARD,
    HEARING_OCCUPIED, // heard, but something greater keeps its attention
    HEARING_DEAF,
    HEARING_TOO_FAR,
    HEARING_TOO_QUIET,
    HEARING_DROWNED, // by ambient noise
    HEARING_MASKED,
    HEARING_UNDETECTABLE,
    HEARING_SETTLING,
    HEARING_FRIENDLY,
    HEARING_BLAMED,
    HEARING_TAKEN_FOR_ALLY,
    HEARING_HABITUAL,
    HEARING_MERGED,
    HEARING_FLOODED,
    HEARING_SHED, // it could have been made out, but for the strain
} HearingVerdict;

typedef enum SightVerdict {
    SIGHT_SURE,
    SIGHT_NOTICING,
    SIGHT_BLIND,
    SIGHT_INVISIBLE,
    SIGHT_TOO_FAR,
    SIGHT_OUT_OF_VIEW,
    SIGHT_HIDDEN,
    SIGHT_OBSCURED,
    SIGHT_TOO_DARK,
    SIGHT_SETTLING,
    SIGHT_BLAMED,
    SIGHT_SHED, // it could have been noticed, but for the strain
} SightVerdict;

static inline bool verdict_is_heard(HearingVerdict verdict)
{
    return verdict == HEARING_HEARD || verdict == HEARING_OCCUPIED;
}

static inline bool verdict_is_in_view(SightVerdict verdict)
{
    return verdict == SIGHT_SURE || verdict == SIGHT_NOTICING;
}

#define ON_STRUCT(Type, ...) \
    typedef struct Type {    \
        __VA_ARGS__          \
    } Type;
#define ON_FIELD(Type, name, ...) Type name;
#define ON_UNLISTED(Type, name) Type name;
#include "schema/events.def"

typedef enum EventKind {
#define ON_KIND(UPPER, ...) EVENT_##UPPER,
#include "schema/events.def"
    EVENT_KIND_COUNT
} EventKind;

typedef struct Event {
    EventKind kind;
    union {
        char fields; // where every member starts
#define ON_KIND(UPPER, lower, Type, ...) Type lower;
#include "schema/events.def"
    };
} Event;

// By EventKind, and ending with null.
extern const char *const EVENT_NAMES[];
const SettingTable *event_table(EventKind kind);
