// Questions about tables of settings, for those who read or describe them.
#pragma once

#include "base/settings.h"
#include "base/vec3.h"
#include "content/text/json.h"

// What any LIST looks like.
typedef struct AnyList {
    char *items;
    uint32_t count;
} AnyList;

// A SETTING_BOX as it is written.
typedef struct BoxKeys {
    Vec3 min, max;
    float yaw_deg, pitch_deg, roll_deg;
} BoxKeys;

extern const SettingTable BOX_KEY_SETTINGS;

// The table whose keys this row brings into the enclosing object, or null where the row has a key of its own.
const SettingTable *setting_inline_table(const Setting *row);
// Null for a row that is required or optional.
const Json *setting_default(const Setting *row, Arena *arena);
// Of its field, in bytes.
size_t setting_size(const Setting *row);

// Visits each row that has a key in the table's object, with the offset of its field, until `visit` returns true.
typedef bool SettingVisitor(void *context, const Setting *row, size_t offset);
bool settings_visit_keys(const SettingTable *table, SettingVisitor *visit, void *context);
// Null where there is no such key. `offset` may be null.
const Setting *settings_find(const SettingTable *table, const char *key, size_t *offset);

// Whether a list of these holds bare values in place of objects.
bool settings_are_bare(const SettingTable *items);
// A list item whose only required key is a point may be written as that point. This gives the point's row, or null.
const Setting *settings_shorthand(const SettingTable *items);
// Whether the list or catalogue's items start with their name.
bool setting_has_names(const Setting *row);
