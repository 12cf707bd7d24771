// One row describes one field of a match's state. The same row saves it, loads it, and adds it to the digest.
//
//     static void archive_masker(Archive *archive, void *masker)
//     {
//         typedef Masker Self;
//         static const SavedField ROWS[] = {
//             SAVED(level_db, AS_FLOAT(-INFINITY, 400)),
//             SAVED(from, AS_DIRECTION),
//             SAVED(until_s, AS_TIME),
//         };
//         ARCHIVE_FIELDS(archive, ROWS, masker);
//     }
//
// The key in the save is the member's name, so a member that is renamed or moved needs SAVED_AS() with its old one. A
// field that a save lacks keeps the value that it had, and a list is emptied. A number is clamped to its range, which
// therefore has to hold all that the simulation can reach, and nothing that it cannot survive.
#pragma once

#include "base/vec3.h"

#include <stddef.h>

typedef struct Archive Archive;
typedef void Archiver(Archive *archive, void *value);

typedef enum SavedType {
    SAVED_NOTHING,
    SAVED_FLAG,
    SAVED_BITS,
    SAVED_INTEGER,
    SAVED_FLOATS,
    SAVED_TIME,
    SAVED_PAST,
    SAVED_TICK,
    SAVED_REVISION,
    SAVED_TEXT,
    SAVED_CHOICE,
    SAVED_NAME,
    SAVED_ACTOR,
    SAVED_SLOT,
    SAVED_GROUP,
} SavedType;

typedef enum SavedShape {
    SAVED_ONE,
    SAVED_FIXED,
    SAVED_KEYED,
    SAVED_COUNTED,
    SAVED_OWNED,
} SavedShape;

// What a load does about a name that the world lacks, or an actor that has gone.
typedef enum IfGone {
    IF_GONE_CLEAR,
    IF_GONE_KEEP,
    IF_GONE_DROP,
} IfGone;

typedef struct SavedField {
    const char *key;
    SavedType type;
    SavedShape shape;
    uint32_t offset, size; // of the member
    uint32_t item_size;    // or its own, if it has no items
    uint32_t count_offset;
    const char *const *keys;
    double min, max;
    const char *const *choices;
    const char *among;
    unsigned kinds;
    IfGone if_gone;
    Archiver *archiver;
} SavedField;

// ---- Rows: a member of `Self`, and then what it or each of its items is ----

#define SAVED_MEMBER(member) .offset = offsetof(Self, member), .size = sizeof(((Self *)0)->member)
#define SAVED_ITEMS(member, items, how) \
    .key = #member, SAVED_MEMBER(member), .shape = (how), .item_size = sizeof(((Self *)0)->items[0])

// clang-format off
#define SAVED_AS(name, member, ...) {.key = (name), SAVED_MEMBER(member), .item_size = sizeof(((Self *)0)->member), __VA_ARGS__}
#define SAVED(member, ...) SAVED_AS(#member, member, __VA_ARGS__)
// An array whose unused items are all zeroes.
#define SAVED_ARRAY(member, ...) {SAVED_ITEMS(member, member, SAVED_FIXED), __VA_ARGS__}
// An array with an item for each member of an enum.
#define SAVED_BY(member, names, ...) {SAVED_ITEMS(member, member, SAVED_KEYED), .keys = (names), __VA_ARGS__}
// An array beside its uint32_t count.
#define SAVED_LIST(member, count, ...) \
    {SAVED_ITEMS(member, member, SAVED_COUNTED), .count_offset = offsetof(Self, count), __VA_ARGS__}, SAVED_APART(count)
// An ARRAY().
#define SAVED_GROWING(member, ...) {SAVED_ITEMS(member, member.items, SAVED_OWNED), __VA_ARGS__}

// Every other member needs one of these, or a test fails. The first is for what is worked out again, or is only scratch.
#define NOT_SAVED(member) {.offset = offsetof(Self, member)}
#define SAVED_APART(member) NOT_SAVED(member)
// clang-format on

// ---- What a value is ----

#define AS_FLAG .type = SAVED_FLAG
// An integer of which any value will do, such as a serial or the state of a random stream.
#define AS_BITS .type = SAVED_BITS
#define AS_INTEGER(low, high) .type = SAVED_INTEGER, .min = (low), .max = (high)
#define AS_COUNT AS_INTEGER(0, INT32_MAX)
// One float, or a struct or an array of nothing else.
#define AS_FLOAT(low, high) .type = SAVED_FLOATS, .min = (low), .max = (high)
#define AS_NUMBER AS_FLOAT(-1e12, 1e12)
#define AS_NUMBER_OR_INFINITY AS_FLOAT(-INFINITY, INFINITY)
#define AS_SHARE AS_FLOAT(0, 1)
// Where a sound seems to be may lie outside the world.
#define AS_POINT AS_FLOAT(-2 * WORLD_LIMIT_M, 2 * WORLD_LIMIT_M)
#define AS_DIRECTION AS_FLOAT(-2, 2)
#define AS_VELOCITY AS_FLOAT(-10000, 10000)
// A double on the simulation's clock: any time, or never; or one from the start until now.
#define AS_TIME .type = SAVED_TIME, .min = -INFINITY, .max = INFINITY
#define AS_TIME_WITHIN(low, high) .type = SAVED_TIME, .min = (low), .max = (high)
#define AS_PAST .type = SAVED_PAST
// It follows a change of the tick rate.
#define AS_TICK .type = SAVED_TICK
// A uint64_t that says which obstacles_revision() something was worked out for. Only whether that still holds is saved.
#define AS_REVISION .type = SAVED_REVISION
// An array of char.
#define AS_TEXT .type = SAVED_TEXT
// An enum, saved as one of `names`, which ends with null.
#define AS_CHOICE(names) .type = SAVED_CHOICE, .choices = (names)
// An int32_t place in one of the world's lists, saved as its name. For a name that is gone, these give NO_NAME, leave
// the field as it was, and drop the item of the enclosing list. Only the first takes NO_NAME.
#define AS_NAME(list) .type = SAVED_NAME, .among = (list)
#define AS_NAME_OR_DEFAULT(list) AS_NAME(list), .if_gone = IF_GONE_KEEP
#define AS_NEEDED_NAME(list) AS_NAME(list), .if_gone = IF_GONE_DROP
// As `list`: the value is the obstacles' number for a door, and not its name in commands.
#define DOORS_BY_NUMBER "door numbers"
// An ActorId, which may be stale; unless it is needed, when the item of the enclosing list goes with it. `mask` has a
// bit for each ActorKind that it may be, or is 0 for any.
#define AS_ACTOR .type = SAVED_ACTOR
#define AS_ACTOR_OF(mask) AS_ACTOR, .kinds = (mask)
#define AS_NEEDED_ACTOR(mask) AS_ACTOR_OF(mask), .if_gone = IF_GONE_DROP
// An actor_index().
#define AS_SLOT .type = SAVED_SLOT
#define AS_GROUP(function) .type = SAVED_GROUP, .archiver = (function)
