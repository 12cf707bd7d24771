#include "logbook.h"

#include <string.h>

enum {
    MAX_DEEDS = 1 << 20,
    TYPE_BITS = 7,
    VARIANT_BITS = 32 - TYPE_BITS,
};

#define X(number, UPPER, lower, Struct, senders) _Static_assert(sizeof(Struct) <= MEMBER_SIZE(Deed, record), #lower);
COMMAND_RECORDS(X)
#undef X

typedef struct Keeping {
    Span span;
    bool is_about_a_thing; // and not an actor
    RecordType replaces;   // besides its own type
} Keeping;

static const Keeping KEEPINGS[RECORD_LIMIT] = {
    [RECORD_SPAWN] = {.span = SPAN_LASTING},
    [RECORD_REMOVE] = {.span = SPAN_UNDOING},
    [RECORD_POSE] = {.span = SPAN_LASTING},
    [RECORD_TELEPORT] = {.span = SPAN_LASTING}, // it moves an NPC's post
    [RECORD_SET_ALERT] = {.span = SPAN_PASSING},
    [RECORD_SET_LIFE] = {.span = SPAN_TIMED},
    [RECORD_IMPAIR] = {.span = SPAN_TIMED},
    [RECORD_SET_FACTION] = {.span = SPAN_LASTING},
    [RECORD_SET_TEAM] = {.span = SPAN_LASTING},
    [RECORD_SET_ARCHETYPE] = {.span = SPAN_LASTING},
    [RECORD_SET_CHARACTER] = {.span = SPAN_LASTING},
    [RECORD_SET_DETECTABLE] = {.span = SPAN_LASTING},
    [RECORD_SET_LIGHT_LEVEL] = {.span = SPAN_LASTING},
    [RECORD_SET_FOOTWORK] = {.span = SPAN_LASTING},
    [RECORD_DRIVE] = {.span = SPAN_LASTING},
    [RECORD_START_SOUND] = {.span = SPAN_LASTING},
    [RECORD_STOP_SOUND] = {.span = SPAN_UNDOING, .replaces = RECORD_START_SOUND},
    [RECORD_SET_POST] = {.span = SPAN_LASTING},
    [RECORD_SET_ROUTINE] = {.span = SPAN_LASTING, .replaces = RECORD_SET_POST},
    [RECORD_MOVE_DOOR] = {.span = SPAN_PASSING, .is_about_a_thing = true},
    [RECORD_LOCK_DOOR] = {.span = SPAN_PASSING, .is_about_a_thing = true},
    [RECORD_SET_BOX] = {.span = SPAN_LASTING, .is_about_a_thing = true},
    [RECORD_SET_ZONE] = {.span = SPAN_LASTING, .is_about_a_thing = true},
    [RECORD_SET_LIGHT] = {.span = SPAN_LASTING, .is_about_a_thing = true},
    [RECORD_SWITCH_ZONE] = {.span = SPAN_LASTING, .is_about_a_thing = true},
    [RECORD_SWITCH_LIGHT] = {.span = SPAN_LASTING, .is_about_a_thing = true},
    [RECORD_REMOVE_BOX] = {SPAN_UNDOING, true, RECORD_SET_BOX},
    [RECORD_REMOVE_ZONE] = {SPAN_UNDOING, true, RECORD_SET_ZONE},
    [RECORD_REMOVE_LIGHT] = {SPAN_UNDOING, true, RECORD_SET_LIGHT},
};

Logbook logbook_create(Allocator allocator)
{
    return (Logbook){.deeds = rows_create(allocator, sizeof(Deed), MAX_DEEDS)};
}

void logbook_free(Logbook *logbook)
{
    rows_free(&logbook->deeds);
    *logbook = logbook_create(logbook->deeds.allocator);
}

bool logbook_keeps(RecordType type)
{
    return KEEPINGS[type].span != SPAN_MOMENT;
}

// `variant` tells apart the settings of one type that an actor has several of: its senses, its running sounds.
static uint64_t key_for(RecordType type, uint32_t subject, uint32_t variant)
{
    uint32_t setting = (uint32_t)(KEEPINGS[type].replaces ? KEEPINGS[type].replaces : type);
    return (uint64_t)((variant ^ variant >> VARIANT_BITS) << TYPE_BITS | setting) << 32 | subject;
}

static uint64_t key_of(RecordType type, const AnyRecord *record)
{
    switch (type) {
    case RECORD_MOVE_DOOR:
        return key_for(type, record->move_door.door, 0);
    case RECORD_TELEPORT:
        return key_for(type, record->teleport.actor, record->teleport.keeps_post);
    case RECORD_START_SOUND:
        return key_for(type, record->start_sound.actor, record->start_sound.game_id);
    case RECORD_STOP_SOUND:
    case RECORD_SET_DETECTABLE:
    case RECORD_IMPAIR:
        return key_for(type, record->impair.actor, record->impair.value);
    default:
        return key_for(type, record_subject(record), 0);
    }
}

const Deed *logbook_find(const Logbook *logbook, RecordType type, uint32_t subject)
{
    return rows_find(&logbook->deeds, key_for(type, subject, 0));
}

bool logbook_has_actor(const Logbook *logbook, EarshotId actor)
{
    return actor < EARSHOT_FIRST_SERVER_ID
               ? logbook_find(logbook, RECORD_SPAWN, actor) != NULL
               : actor <= logbook->last_placed && !logbook_find(logbook, RECORD_REMOVE, actor);
}

static EarshotId actor_of(RecordType type, const AnyRecord *record)
{
    if (KEEPINGS[type].is_about_a_thing) {
        return type == RECORD_SET_LIGHT ? record->set_light.follows : 0;
    }
    return type == RECORD_REMOVE ? 0 : record_subject(record);
}

static Deed *write_down(Logbook *logbook, RecordType type, const AnyRecord *record, Span span)
{
    uint64_t key = key_of(type, record);
    Deed *deed = rows_find_or_add(&logbook->deeds, key);
    logbook->has_gaps |= !deed;
    if (deed) {
        *deed = (Deed){key, ++logbook->serial, .type = type, .span = span, .actor = actor_of(type, record)};
        memcpy(deed->record, record, record_info(type)->layout->struct_size);
    }
    return deed;
}

static bool wears_off(RecordType type, const AnyRecord *record)
{
    return KEEPINGS[type].span == SPAN_TIMED && record->impair.amount > 0 &&
           (type != RECORD_SET_LIFE || record->set_life.value == EARSHOT_LIFE_UNCONSCIOUS);
}

void logbook_note(Logbook *logbook, RecordType type, const AnyRecord *record, double sent_s, double now_s)
{
    uint32_t subject = record_subject(record);
    bool is_second_spawn = type == RECORD_SPAWN && logbook_has_actor(logbook, subject);
    if (!logbook->is_open || !logbook_keeps(type) || is_second_spawn) {
        return;
    }
    Span span = type == RECORD_TELEPORT && record->teleport.keeps_post ? SPAN_PASSING : KEEPINGS[type].span;
    if (type == RECORD_REMOVE) {
        // A restart brings the world file's actors back.
        span = subject >= EARSHOT_FIRST_SERVER_ID && subject <= logbook->last_placed ? SPAN_LASTING : span;
        rows_remove(&logbook->deeds, key_for(RECORD_SPAWN, subject, 0));
    }
    Deed *deed = write_down(logbook, type, record, span);
    if (deed) {
        deed->sent_s = sent_s;
        deed->until_s = wears_off(type, record) ? now_s + record->impair.amount : 0;
    }
}

void logbook_observe(Logbook *logbook, RecordType type, const AnyRecord *record)
{
    const Deed *earlier = rows_find(&logbook->deeds, key_of(type, record));
    if (!earlier || earlier->sent_s < logbook->safe_s) {
        write_down(logbook, type, record, SPAN_OBSERVED);
    }
}

void logbook_strike(Logbook *logbook, const EarshotRejected *rejected)
{
    // That one is about the actor that the logbook already has.
    for (uint32_t type = 0; rejected->reason != EARSHOT_ID_IN_USE && type < RECORD_LIMIT; type++) {
        const Deed *deed = logbook_keeps(type) ? logbook_find(logbook, type, rejected->subject) : NULL;
        if (deed && deed->span == SPAN_LASTING && strcmp(record_info(deed->type)->name, rejected->command) == 0) {
            rows_remove(&logbook->deeds, deed->key);
        }
    }
}

// An id may be used again, so what came before the latest spawn was done to somebody else.
static bool has_outlived_its_actor(const Logbook *logbook, const Deed *deed)
{
    if (deed->actor >= EARSHOT_FIRST_SERVER_ID) {
        return !logbook_has_actor(logbook, deed->actor) && deed->sent_s < logbook->safe_s;
    }
    const Deed *spawn = logbook_find(logbook, RECORD_SPAWN, deed->actor);
    return deed->actor && (!spawn || spawn->serial > deed->serial);
}

bool logbook_still_matters(const Logbook *logbook, const Deed *deed)
{
    bool has_passed = (deed->span == SPAN_PASSING || deed->span == SPAN_UNDOING) && deed->sent_s < logbook->safe_s;
    return !has_passed && !has_outlived_its_actor(logbook, deed);
}

void logbook_tidy(Logbook *logbook, uint32_t count, double now_s)
{
    for (; count && logbook->deeds.count; count--) {
        logbook->tidied =
            (logbook->tidied && logbook->tidied <= logbook->deeds.count ? logbook->tidied : logbook->deeds.count) - 1;
        const Deed *deed = rows_at(&logbook->deeds, logbook->tidied);
        bool has_worn_off = deed->until_s != 0 && deed->until_s < now_s && deed->sent_s < logbook->safe_s;
        if (has_worn_off || deed->span == SPAN_OBSERVED || !logbook_still_matters(logbook, deed)) {
            rows_remove(&logbook->deeds, deed->key);
        }
    }
}
