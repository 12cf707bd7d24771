// What the files of the settings reader share.
#pragma once

#include "base/memory.h"
#include "base/spelling.h"
#include "content/settings/reader.h"
#include "content/settings/tables.h"

// A step on the way to a value, so that an error can say "npcs[2].sight.range_m".
typedef struct Trail {
    const struct Trail *up;
    const char *key; // null for an item of an array
    uint32_t index;
} Trail;

// A value to read, and the field that it fills.
typedef struct Slot {
    const Json *json; // for an object, null is an empty one
    void *field;
    const Trail *trail;
    bool fresh; // false where the field holds values already, which stand wherever no key is given
} Slot;

typedef struct ParsedDefault {
    const Setting *row;
    const Json *json;
} ParsedDefault;

typedef struct Reading {
    const SettingsReader *reader;
    Error *error;
    const SettingTable *root_table;
    Slot root;
    ARRAY(const void *) begun_lists; // of the root. A name makes its list be read ahead of its turn.
    ParsedDefault defaults[509];     // a cache, by the row's address
} Reading;

bool read_object(Reading *reading, const SettingTable *table, Slot slot, const char *const *other_keys);
// The same, but keys that have no row are no error.
bool read_rows(Reading *reading, const SettingTable *table, Slot slot);
bool read_value(Reading *reading, const Setting *row, Slot slot);
// Reads the row's key, or its default, from the object in `owner`.
bool read_member(Reading *reading, const Setting *row, Slot owner, void *field);
const Json *default_of(Reading *reading, const Setting *row);

bool read_scalar(Reading *reading, const Setting *row, Slot slot);
bool read_box(Reading *reading, Slot slot);
bool read_list(Reading *reading, const Setting *row, Slot slot);
bool read_catalogue(Reading *reading, const Setting *row, Slot slot);
bool read_name(Reading *reading, const Setting *row, Slot slot);

// The items of a list or catalogue that start with their names.
typedef struct Named {
    AnyList list;
    const SettingTable *table;
} Named;

bool find_named(Reading *reading, const char *key, Named *named);

// These return false.
__attribute__((format(printf, 3, 4))) bool refuse(Reading *reading, Slot slot, const char *format, ...);
bool refuse_kind(Reading *reading, Slot slot, const char *wanted);

// Gathers the words that would have been right, for a message.
typedef struct Alternatives {
    Suggestion suggestion;
    char listed[420];
    uint32_t left_out;
} Alternatives;

void alternatives_add(Alternatives *alternatives, const char *word);
// `what` completes "is not ...".
bool refuse_word(Reading *reading, Slot slot, const char *what, const Alternatives *alternatives);
