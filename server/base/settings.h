// One row describes one key of a file: its type, default, range and meaning. A table of rows sits beside the struct
// that it fills, and drives parsing, validation, the JSON Schema and the reference page.
//
//     static const Setting ROWS[] = {
//         FLOAT_SETTING(Sight, range_m, 40, 0, 500, "How far a fully lit target can be seen."),
//         BOOL_SETTING(Sight, x_ray, false, "Sees through walls."),
//     };
//     const SettingTable SIGHT_SETTINGS = SETTING_TABLE(Sight, ROWS);
//
// The key is the field's name, so it carries the unit. A default is JSON text, or REQUIRED; a default of null makes
// the key optional, and leaves the field zero (NO_NAME for a name). Where a list's first row is the text "name", its
// items' names must differ. For a row that no macro fits, write the designated initialiser.
//
// content/settings/reader.h reads a file by such a table.
#pragma once

#include "base/scalar.h"

#include <stdbool.h>
#include <stddef.h>
#include <string.h>

typedef enum SettingType {
    SETTING_BOOL,      // bool
    SETTING_INT,       // int32_t
    SETTING_FLOAT,     // float
    SETTING_FLOATS,    // float[length], each within the range
    SETTING_POINT,     // Vec3 within the world's limits
    SETTING_DIRECTION, // Vec3, made unit length
    SETTING_BOX,       // Box, from the enclosing object's keys "min", "max", "yaw_deg", "pitch_deg" and "roll_deg"
    SETTING_TEXT,      // const char *
    SETTING_PATH,      // const char *: written relative to its file, and read as a path that can be opened
    SETTING_JSON,      // const struct Json *: any value, for the caller to read
    SETTING_GIVEN,     // bool: whether the object has the key `key`, which another row reads
    SETTING_CHOICE,    // an enum, spelt as one of `choices`
    SETTING_NAME,      // int32_t: the place of a name in the list or catalogue `among`; null gives NO_NAME
    SETTING_GROUP,     // a struct of `table`; with a null key, its keys sit in the enclosing object
    SETTING_LIST,      // LIST of `table` from an array, replaced whole; one row with a null key makes items bare values
    SETTING_CATALOGUE, // LIST of `table` from an object of names, merged over the default's entries, which come first
} SettingType;

enum {
    NO_NAME = -1
};

// A default of REQUIRED means that the key has to be given.
#define REQUIRED required

// In place of a row's sentence, where the value is baked, sizes a table or only says how the match starts.
#define NEEDS_RESTART(sentence) sentence, .needs_restart = true

typedef struct SettingTable SettingTable;

typedef struct Setting {
    const char *key;
    SettingType type;
    size_t offset;
    const char *fallback; // JSON text, or "required"
    double min, max;      // of a number, or of a list's length
    uint32_t length;
    const char *const *choices; // ends with null
    const char *among;          // a top-level key of the world, such as "materials", whose items start with `name`
    const SettingTable *table;
    // For a group: the key of a SETTING_NAME row of the same table. The group starts as a copy of the entry that the
    // key names, as an NPC starts from its archetype, and the object's own keys override that.
    const char *inherits;
    const char *about;
    bool needs_restart; // a running match cannot take up a change, in this row or any below it
} Setting;

struct SettingTable {
    const Setting *rows;
    uint32_t row_count;
    size_t struct_size;
    // Optional. Explains what is contradictory in a filled struct, or returns null.
    const char *(*objection)(const void *filled);
    // Inside such an object, a name is sought in its own lists first. Their rows come before those that name them.
    bool is_scope;
};

static inline bool setting_is_required(const Setting *row)
{
    return row->fallback && strcmp(row->fallback, "required") == 0;
}

static inline bool setting_is_optional(const Setting *row)
{
    return !row->fallback || strcmp(row->fallback, "null") == 0;
}

#define SETTING_ROWS(Struct, table_rows) \
    .rows = (table_rows), .row_count = COUNT_OF(table_rows), .struct_size = sizeof(Struct)
#define SETTING_TABLE(Struct, table_rows) \
    {                                     \
        SETTING_ROWS(Struct, table_rows)  \
    }

// A long default, written without quotes.
#define JSON_TEXT(...) #__VA_ARGS__

#define SETTING_QUOTE(text) #text
// Before C23, true and false are macros for 1 and 0.
#define SETTING_TRUTH(value) SETTING_TRUTH_##value
#define SETTING_TRUTH_0 "false"
#define SETTING_TRUTH_1 "true"
#define SETTING_TRUTH_null "null"
#define SETTING_TRUTH_required "required"
#define SETTING_ROW(Struct, field, kind, default_json, sentence, ...)                                 \
    {                                                                                                 \
        .key = #field, .type = (kind), .offset = offsetof(Struct, field), .fallback = (default_json), \
        .about = (sentence), __VA_ARGS__                                                              \
    }

// These take the default bare: 40, true, REQUIRED.
#define BOOL_SETTING(Struct, field, value, about) \
    SETTING_ROW(Struct, field, SETTING_BOOL, SETTING_TRUTH(value), about, .max = 1)
#define INT_SETTING(Struct, field, value, low, high, about) \
    SETTING_ROW(Struct, field, SETTING_INT, SETTING_QUOTE(value), about, .min = (low), .max = (high))
#define FLOAT_SETTING(Struct, field, value, low, high, about) \
    SETTING_ROW(Struct, field, SETTING_FLOAT, SETTING_QUOTE(value), about, .min = (low), .max = (high))
// These too: "concrete", null, REQUIRED.
#define TEXT_SETTING(Struct, field, value, about) \
    SETTING_ROW(Struct, field, SETTING_TEXT, SETTING_QUOTE(value), about, .max = 0)
#define PATH_SETTING(Struct, field, value, about) \
    SETTING_ROW(Struct, field, SETTING_PATH, SETTING_QUOTE(value), about, .max = 0)
#define CHOICE_SETTING(Struct, field, value, names, about) \
    SETTING_ROW(Struct, field, SETTING_CHOICE, SETTING_QUOTE(value), about, .choices = (names))
#define NAME_SETTING(Struct, field, value, list_key, about) \
    SETTING_ROW(Struct, field, SETTING_NAME, SETTING_QUOTE(value), about, .among = (list_key))

// These take it as a string of JSON: "[0, 0, 1]", "required".
#define FLOATS_SETTING(Struct, field, json, low, high, about)                            \
    SETTING_ROW(Struct, field, SETTING_FLOATS, json, about, .min = (low), .max = (high), \
                .length = COUNT_OF(((Struct *)0)->field))
#define POINT_SETTING(Struct, field, json, about) SETTING_ROW(Struct, field, SETTING_POINT, json, about, .max = 0)
#define DIRECTION_SETTING(Struct, field, json, about) \
    SETTING_ROW(Struct, field, SETTING_DIRECTION, json, about, .max = 0)
#define LIST_SETTING(Struct, field, json, item_table, most, about) \
    SETTING_ROW(Struct, field, SETTING_LIST, json, about, .table = &(item_table), .max = (most))
// An entry's struct starts with `const char *name`, which needs no row. Its key "like" copies an earlier entry.
#define CATALOGUE_SETTING(Struct, field, json, entry_table, most, about) \
    SETTING_ROW(Struct, field, SETTING_CATALOGUE, json, about, .table = &(entry_table), .max = (most))

#define JSON_SETTING(Struct, field, json, about) SETTING_ROW(Struct, field, SETTING_JSON, json, about, .max = 0)

// GIVEN_SETTING(Step, has_at, "at")
#define GIVEN_SETTING(Struct, field, other_key)                                      \
    {                                                                                \
        .key = (other_key), .type = SETTING_GIVEN, .offset = offsetof(Struct, field) \
    }
#define BOX_SETTING(Struct, field, about) SETTING_ROW(Struct, field, SETTING_BOX, "required", about, .max = 0)
#define GROUP_SETTING(Struct, field, group_table, about) \
    SETTING_ROW(Struct, field, SETTING_GROUP, "{}", about, .table = &(group_table))
// The same, but the group's keys sit in the enclosing object.
#define INLINE_SETTINGS(Struct, field, group_table)                                                         \
    {                                                                                                       \
        .type = SETTING_GROUP, .offset = offsetof(Struct, field), .fallback = "{}", .table = &(group_table) \
    }
