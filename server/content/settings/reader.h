// Fills a struct from JSON by its table of settings (base/settings.h). An error names the file, the line, the key and
// what is allowed.
//
//     SettingScope scene_names = {&SCENE_SETTINGS, &scene, .outer = &world->names};
//     SettingsReader reader = {.arena = &arena, .scope = &scene_names, .other_keys = STEP_KEYS};
//     if (!settings_read(&reader, &MOVE_SETTINGS, step, &move, error)) ...
#pragma once

#include "base/settings.h"
#include "content/text/json.h"

// A filled struct, among whose lists and catalogues a SETTING_NAME can be looked up.
typedef struct SettingScope {
    const SettingTable *table;
    const void *filled;
    const struct SettingScope *outer; // or null
} SettingScope;

typedef struct SettingsReader {
    Arena *arena; // gets the lists. Texts point into the JSON, which has to live as long.
    // Optional. Names are sought first in the struct being read, whatever the order of its rows, and then here.
    const SettingScope *scope;
    // Optional, ending with null. Keys of the outermost object that somebody else reads.
    const char *const *other_keys;
    bool any_other_keys;
} SettingsReader;

// Sets every field that has a row, and leaves the others alone. A null `object` gives the defaults.
bool settings_read(const SettingsReader *reader, const SettingTable *table, const Json *object, void *filled,
                   Error *error);

// The place of `value` among `choices`, which end with null; or NO_NAME, and an error such as
// `scene.json:7: do: "mvoe" is not known; did you mean "move"? Allowed: "move", "sound"`.
int32_t settings_choose(const Json *value, const char *const *choices, Error *error);

// Refuses a file whose "version" is above `newest`. Call it first: a newer file's keys would be taken for slips.
bool settings_check_version(const Json *file, int newest, Error *error);
// Refuses an array in which two objects have the same "name". Each list that is read gets this check by itself.
bool settings_check_names_differ(const Json *items, Error *error);
