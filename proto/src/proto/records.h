// Every record that can be inside a sealed message. Commands and events are described in ../schema. For the others, one
// row here gives the number, the struct and who may send it, and that struct's fields are in layouts_*.c. Numbers are
// never reused, and fields are only appended.
#pragma once

#include "proto/acks.h"
#include "proto/fields.h"

#include <assert.h>
#include <earshot/commands.h>
#include <earshot/events.h>

// As bits 1 << EarshotRole.
typedef enum Senders {
    FROM_SERVER = 0,
    FROM_HOST = 1 << EARSHOT_ROLE_HOST,
    FROM_ACTORS = FROM_HOST | 1 << EARSHOT_ROLE_PLAYER,
    FROM_TRUSTED = FROM_HOST | 1 << EARSHOT_ROLE_OBSERVER,
    FROM_ANYONE = FROM_ACTORS | FROM_TRUSTED,
} Senders;

// X(number, UPPER, lower, Struct, senders)
#define SESSION_RECORDS(X)                                     \
    X(1, ACK, ack, Ack, FROM_ANYONE)                           \
    X(2, JOIN, join, Join, FROM_ANYONE)                        \
    X(3, NAME, name, NameEntry, FROM_SERVER)                   \
    X(4, MIX_CATEGORY, mix_category, MixCategory, FROM_SERVER) \
    X(5, RECIPE_LAYER, recipe_layer, RecipeLayer, FROM_SERVER) \
    X(6, SOUND, sound, SoundRecord, FROM_SERVER)               \
    X(7, OWN_HINT, own_hint, EarshotHint, FROM_SERVER)         \
    X(8, TICK, tick, EarshotTick, FROM_SERVER)                 \
    X(9, SERIAL, serial, Serial, FROM_ANYONE)                  \
    X(10, RECEIPT, receipt, Serial, FROM_ANYONE)               \
    X(11, RENEWAL, renewal, Renewal, FROM_ANYONE)

// Sent as deltas on the state channel. The numbers run without a gap from FIRST_STATE_RECORD, and 16 are reserved.
// X(number, UPPER, lower, Struct, senders, how many fields make the key)
#define STATE_RECORDS(X)                                 \
    X(16, POSE, pose, EarshotPose, FROM_ACTORS, 1)       \
    X(17, ACTOR, actor, EarshotActor, FROM_SERVER, 1)    \
    X(18, HINT, hint, EarshotHint, FROM_SERVER, 2)       \
    X(19, METER, meter, EarshotMeter, FROM_SERVER, 2)    \
    X(20, BELIEF, belief, EarshotBelief, FROM_SERVER, 2) \
    X(21, KNOWN, known, EarshotKnown, FROM_SERVER, 2)    \
    X(22, INTENT, intent, EarshotIntent, FROM_SERVER, 1) \
    X(23, KNOWN_DOOR, known_door, EarshotKnownDoor, FROM_SERVER, 2)

typedef enum RecordType {
#define X(number, UPPER, ...) RECORD_##UPPER = (number),
    SESSION_RECORDS(X)
    STATE_RECORDS(X)
#undef X
#define ON_RECORD(number, UPPER, ...) RECORD_##UPPER = (number),
#include "schema/records.def"
        RECORD_LIMIT = 128
} RecordType;

enum {
    FIRST_STATE_RECORD = 16,
#define X(...) +1
    STATE_KINDS = 0 STATE_RECORDS(X),
#undef X
    STATE_MAX_ROWS = 1 << 20,
    NAME_TABLES = EARSHOT_PLACEMENTS + 1,
    NAME_MAX_SIZE = 256,
};

// For a host that cannot tell whether the server has had the command: a spawn's flag, and a removal's `if_there`.
enum {
    SPAWN_UNLESS_THERE = 1 << 30,
    REMOVE_IF_THERE = 1,
};

// An id that stands for whichever NPC or prop has a name now. The name is in the bits below these.
#define ACTOR_BY_NAME 0xC0000000U
#define PROP_BY_NAME 0xE0000000U
#define NAME_OF_ACTOR(id) ((id) & ~PROP_BY_NAME)

// The first sealed message of a client, and so its proof that it knows the secret.
typedef struct Join {
    uint32_t size;
    uint8_t identity[16]; // random, and the same when a client connects again to resume
    uint32_t wants;       // EarshotWant
    // A token overrides these.
    uint32_t role, team;
    char name[EARSHOT_TEXT_SIZE];
} Join;

// As `serial`, the number of the host's command that comes next, or that the next rejection answers. As `receipt`, the
// last command that the server has dealt with, or the last whose answer the host has had.
typedef struct Serial {
    uint32_t size;
    uint32_t number;
} Serial;

// The client keeps the latest, and shows it when it joins again.
typedef struct Renewal {
    uint32_t size;
    uint32_t issued_unix_s, run;
    uint8_t proof[32];
} Renewal;

typedef struct NameEntry {
    uint32_t size;
    uint32_t table; // EarshotTable
    EarshotName name;
    char text[NAME_MAX_SIZE];
} NameEntry;

typedef struct MixCategory {
    uint32_t size;
    uint32_t category;
    float ally_ultimate_gain_db, wall_loss_share; // the same in each
    EarshotCategoryMix mix;
    float room_gain_share; // the same in each
} MixCategory;

static inline MixCategory mix_category_of(const EarshotMixTable *table, uint32_t category)
{
    return (MixCategory){.category = category,
                         .ally_ultimate_gain_db = table->ally_ultimate_gain_db,
                         .wall_loss_share = table->wall_loss_share,
                         .mix = table->categories[category],
                         .room_gain_share = table->room_gain_share};
}

typedef struct RecipeLayer {
    uint32_t size;
    EarshotName recipe;
    uint32_t index;
    EarshotLayer layer;
} RecipeLayer;

// Repeated in a few messages unless it is acknowledged; `serial` tells the copies apart. A detached sound
// comes straight after its OWN_HINT. The end of a running sound comes once, on the control channel.
typedef struct SoundRecord {
    uint32_t size;
    uint32_t serial;
    uint32_t age_ms; // when this copy was sent
    EarshotSound sound;
} SoundRecord;

// The record of a call that takes no struct holds its arguments: `struct set_life_arguments`.
#define ON_ARGUMENTS(lower, ...) \
    struct lower##_arguments {   \
        uint32_t size;           \
        __VA_ARGS__              \
    };
#define ON_WIRE(position, name, Type, member, ...) Type member;
#include "schema/commands.def"

// Each item of a command's list is a record of its own, which comes before the command: `struct triangle_item`.
#define ON_ITEM(UPPER, lower, Type, Item, ...) \
    struct lower##_item {                      \
        uint32_t size;                         \
        Item item;                             \
    };
#include "schema/commands.def"

// Room for any record.
typedef union AnyRecord {
#define X(number, UPPER, lower, ...) RECORD_STRUCT(__VA_ARGS__, ) lower;
#define RECORD_STRUCT(Struct, ...) Struct
    SESSION_RECORDS(X) STATE_RECORDS(X)
#undef X
#define ON_RECORD(number, UPPER, lower, Struct, ...) Struct lower;
#include "schema/records.def"
} AnyRecord;

typedef enum RestoreKind {
    RESTORE_KIND_NEVER,  // it is about a moment, such as a shot
    RESTORE_KIND_LATEST, // it lasts until a later command replaces it
    RESTORE_KIND_UNDO,   // it ends something, and so is of no use to a server that has restarted
} RestoreKind;

// How a host's SDK keeps a command, to send it again. The last five are offsets in the record, or 0 for none.
typedef struct RestoreRule {
    RestoreKind kind;
    RecordType replaces; // besides its own type
    uint16_t thing;      // the id or name of what it changes, unless that is the actor in its first field
    uint16_t carrier;    // the actor with whom that thing ends
    uint16_t variant;    // tells apart the settings that one actor can have at once
    uint16_t seconds;    // until it wears off; 0 seconds is never
    uint16_t name;       // that may have come with a part, and then ends with that
} RestoreRule;

typedef struct RecordInfo {
    const char *name;
    const Layout *layout;
    Senders senders;
    uint32_t key_count;  // 0 for all but state
    uint32_t event_type; // the EarshotEventType that it becomes, or 0
    RestoreRule restore;
} RecordInfo;

// Null for a number that this revision does not know.
const RecordInfo *record_info(uint32_t type);
// What a command's list holds. The record's last field is its length.
typedef struct ListInfo {
    RecordType item;    // 0 for a command that has no list
    uint32_t item_size; // without the record's `size`
} ListInfo;

ListInfo record_list(RecordType type);
// The record for one of the items of that command.
AnyRecord record_list_item(RecordType type, const void *items, uint32_t place);
// False, with nothing written, where it does not fit.
bool record_write(Writer *writer, RecordType type, const void *value);

// A command's first field, which says whom or what it is about.
uint32_t record_subject(RecordType type, const AnyRecord *command);

// The number or the id at `offset`.
static inline uint32_t record_number_at(const AnyRecord *record, size_t offset)
{
    return *(const uint32_t *)((const char *)record + offset);
}

static inline uint32_t record_list_length(RecordType type, const AnyRecord *command)
{
    const Layout *layout = record_info(type)->layout;
    return record_number_at(command, layout->fields[layout->field_count - 1].offset);
}

static inline RestoreKind restore_kind(RecordType type)
{
    return record_info(type)->restore.kind;
}

static inline uint32_t state_kind(RecordType type)
{
    assert(type >= (RecordType)FIRST_STATE_RECORD && type < FIRST_STATE_RECORD + STATE_KINDS);
    return type - FIRST_STATE_RECORD;
}

static inline RecordType state_type(uint32_t kind)
{
    assert(kind < STATE_KINDS);
    return (RecordType)(FIRST_STATE_RECORD + kind);
}
