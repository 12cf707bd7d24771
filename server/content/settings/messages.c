#include "content/settings/reading.h"

#include <stdarg.h>
#include <string.h>

static void spell_key_path(const KeyPath *key_path, char *out, size_t size)
{
    if (!key_path) {
        return;
    }
    spell_key_path(key_path->up, out, size);
    size_t used = strlen(out);
    if (key_path->key) {
        snprintf(out + used, size - used, "%s%.60s", used ? "." : "", key_path->key);
    } else {
        snprintf(out + used, size - used, "[%u]", key_path->index);
    }
}

bool settings_refuse(SettingsParse *reading, SettingSlot slot, const char *format, ...)
{
    char problem[sizeof reading->error->message];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(problem, sizeof problem, format, arguments);
    va_end(arguments);

    char key_path[200] = "";
    spell_key_path(slot.key_path, key_path, sizeof key_path);
    const Json *at = slot.json ? slot.json : reading->root.json;
    return JSON_FAIL(at ? at : &(Json){0}, reading->error, "%s%s%s", key_path, *key_path ? ": " : "", problem);
}

bool settings_refuse_kind(SettingsParse *reading, SettingSlot slot, const char *wanted)
{
    if (slot.json->type == JSON_TEXT) {
        return settings_refuse(reading, slot, "must be %s, not the text \"%.60s\"", wanted, slot.json->text);
    }
    return settings_refuse(reading, slot, "must be %s, not %s", wanted, json_kind(slot.json));
}

void settings_add_alternative(Alternatives *alternatives, const char *word)
{
    spelling_consider(&alternatives->suggestion, word);
    size_t used = strlen(alternatives->listed);
    size_t room = sizeof alternatives->listed - used;
    if (strlen(word) + sizeof ", \"\"" > room) {
        alternatives->left_out++;
    } else {
        snprintf(alternatives->listed + used, room, "%s\"%s\"", used ? ", " : "", word);
    }
}

bool settings_refuse_word(SettingsParse *reading, SettingSlot slot, const char *what, const Alternatives *alternatives)
{
    char guess[96] = ".";
    if (alternatives->suggestion.nearest) {
        snprintf(guess, sizeof guess, "; did you mean \"%s\"?", alternatives->suggestion.nearest);
    }
    char more[32] = "";
    if (alternatives->left_out > 0) {
        snprintf(more, sizeof more, " and %u more", alternatives->left_out);
    }
    const char *heading = *alternatives->listed || *more ? "Allowed: " : "There are none";
    return settings_refuse(reading, slot, "\"%.60s\" is not %s%s %s%s%s", alternatives->suggestion.typed, what, guess,
                           heading, alternatives->listed, more);
}
