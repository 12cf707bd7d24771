// What the files of the settings reader share.
#pragma once

#include "base/memory.h"
#include "base/spelling.h"
#include "content/settings/reader.h"
#include "content/settings/tables.h"

enum {
    LONGEST_LIKE_CHAIN = 32
};

// A step on the way to a value, so that an error can say "npcs[2].sight.range_m".
typedef struct KeyPath {
    const struct KeyPath *up;
    const char *key; // null for an item of an array
    uint32_t index;
} KeyPath;

// A value to read, and the field that it fills.
typedef struct SettingSlot {
    const Json *json; // for an object, null is an empty one
    void *field;
    const KeyPath *key_path;
    bool fresh; // false where the field holds values already, which stand wherever no key is given
} SettingSlot;

typedef struct ParsedDefault {
    const Setting *row;
    const Json *json;
} ParsedDefault;

typedef struct SettingsParse {
    const SettingsReader *reader;
    Error *error;
    const SettingTable *root_table;
    SettingSlot root;
    SettingScope inner;              // the object being read, where its table is a scope
    ARRAY(const void *) begun_lists; // of the root. A name makes its list be read ahead of its turn.
    ParsedDefault defaults[509];     // a cache, by the row's address
} SettingsParse;

bool settings_read_object(SettingsParse *reading, const SettingTable *table, SettingSlot slot,
                          const char *const *other_keys);
// The same, but keys that have no row are no error.
bool settings_read_rows(SettingsParse *reading, const SettingTable *table, SettingSlot slot);
bool settings_read_value(SettingsParse *reading, const Setting *row, SettingSlot slot);
// Reads the row's key, or its default, from the object in `owner`.
bool settings_read_member(SettingsParse *reading, const Setting *row, SettingSlot owner, void *field);
const Json *settings_default_of(SettingsParse *reading, const Setting *row);

bool settings_read_scalar(SettingsParse *reading, const Setting *row, SettingSlot slot);
bool settings_read_box(SettingsParse *reading, SettingSlot slot);
bool settings_read_list(SettingsParse *reading, const Setting *row, SettingSlot slot);
bool settings_read_catalogue(SettingsParse *reading, const Setting *row, SettingSlot slot);
bool settings_read_name(SettingsParse *reading, const Setting *row, SettingSlot slot);

// The items of a list or catalogue that start with their names.
typedef struct Named {
    AnyList list;
    const SettingTable *table;
} Named;

bool settings_find_named(SettingsParse *reading, const char *key, Named *named);

// These return false.
__attribute__((format(printf, 3, 4))) bool settings_refuse(SettingsParse *reading, SettingSlot slot, const char *format,
                                                           ...);
bool settings_refuse_kind(SettingsParse *reading, SettingSlot slot, const char *wanted);

// Gathers the words that would have been right, for a message.
typedef struct Alternatives {
    Suggestion suggestion;
    char listed[420];
    uint32_t left_out;
} Alternatives;

void settings_add_alternative(Alternatives *alternatives, const char *word);
// `what` completes "is not ...".
bool settings_refuse_word(SettingsParse *reading, SettingSlot slot, const char *what, const Alternatives *alternatives);
