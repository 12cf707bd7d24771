// A table of settings as a JSON Schema for editors, and as a page for people.
#pragma once

#include "base/settings.h"
#include "content/text/json.h"

// Draft 7. It allows all that the reader does; only the reader knows which names exist, and what contradicts what.
Json *settings_schema(const SettingTable *table, const char *title, Arena *arena);

// Markdown: a section for each key that holds others, after one for the rest.
void settings_write_reference(FILE *out, const SettingTable *table);
