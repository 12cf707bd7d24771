#include "content/settings/reading.h"

#include <stdarg.h>
#include <string.h>

static void spell_trail(const Trail *trail, char *out, size_t size)
{
    if (!trail) {
        return;
    }
    spell_trail(trail->up, out, size);
    size_t used = strlen(out);
    if (trail->key) {
        snprintf(out + used, size - used, "%s%.60s", used ? "." : "", trail->key);
    } else {
        snprintf(out + used, size - used, "[%u]", trail->index);
    }
}

bool refuse(Reading *reading, Slot slot, const char *format, ...)
{
    char problem[sizeof reading->error->message];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(problem, sizeof problem, format, arguments);
    va_end(arguments);

    char trail[200] = "";
    spell_trail(slot.trail, trail, sizeof trail);
    const Json *at = slot.json ? slot.json : reading->root.json;
    return JSON_FAIL(at ? at : &(Json){0}, reading->error, "%s%s%s", trail, *trail ? ": " : "", problem);
}

bool refuse_kind(Reading *reading, Slot slot, const char *wanted)
{
    if (slot.json->type == JSON_TEXT) {
        return refuse(reading, slot, "must be %s, not the text \"%.60s\"", wanted, slot.json->text);
    }
    return refuse(reading, slot, "must be %s, not %s", wanted, json_kind(slot.json));
}

void alternatives_add(Alternatives *alternatives, const char *word)
{
    suggestion_consider(&alternatives->suggestion, word);
    size_t used = strlen(alternatives->listed);
    size_t room = sizeof alternatives->listed - used;
    if (strlen(word) + sizeof ", \"\"" > room) {
        alternatives->left_out++;
    } else {
        snprintf(alternatives->listed + used, room, "%s\"%s\"", used ? ", " : "", word);
    }
}

bool refuse_word(Reading *reading, Slot slot, const char *what, const Alternatives *alternatives)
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
    return refuse(reading, slot, "\"%.60s\" is not %s%s %s%s%s", alternatives->suggestion.typed, what, guess, heading,
                  alternatives->listed, more);
}
