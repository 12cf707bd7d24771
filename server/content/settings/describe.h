// A table of settings as a JSON Schema for editors, and as a page for people.
#pragma once

#include "base/settings.h"
#include "content/text/json.h"

// Objects in which one key says which others there are, as "do" does in a scene's steps.
typedef struct Variants {
    const char *key;
    const char *const *names; // ends with null
    const SettingTable *(*table_of)(uint32_t place);
    const SettingTable *common; // the keys that all have; null for output, which has no ranges or defaults
} Variants;

// Draft 7. It allows all that the reader does; only the reader knows which names exist, and what contradicts what.
Json *settings_schema(const SettingTable *table, const char *title, Arena *arena);
// Describes the raw JSON under `key` as a list of variants, whose names are among those of the table `names`.
void settings_schema_add_variants(Json *root, const char *key, const Variants *variants, const SettingTable *names,
                                  Arena *arena);

// Markdown: a section for each key that holds others, after one for the rest.
void settings_write_reference(FILE *out, const SettingTable *table);
// A subsection for each. `introduce`, which may be null, writes what comes before its table.
void settings_write_variants(FILE *out, const Variants *variants, void (*introduce)(FILE *out, uint32_t place));
