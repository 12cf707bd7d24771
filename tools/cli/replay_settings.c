#include "replay_settings.h"

#include "base/spelling.h"
#include "content/text/text.h"
#include "recording/format/shapes.h"

#include <string.h>

// A bare word is text, so that a shell needs no quotes round it.
static const Json *value_of(const char *text, Arena *arena)
{
    const Json *value = json_parse("--set", text, strlen(text), arena, &(Error){0});
    return value ? value : json_new_text(arena, text);
}

// "a.b=1" gives {"a": {"b": 1}}.
static const Json *nested(const char *key, const Json *value, Arena *arena)
{
    const char *dot = strchr(key, '.');
    Json *object = json_new(arena, JSON_OBJECT);
    object->file = "--set";
    json_add(arena, object, dot ? arena_copy_text(arena, key, (size_t)(dot - key)) : key,
             dot ? nested(dot + 1, value, arena) : value);
    return object;
}

// Gives what comes before the first `separator`. `*rest` moves past that, or becomes null where there is none.
static char *cut_at(char **rest, char separator)
{
    char *start = *rest;
    *rest = strchr(start, separator);
    if (*rest) {
        *(*rest)++ = '\0';
    }
    return start;
}

bool replay_settings_parse(const ArgumentValues *texts, const Json **overrides, Arena *arena, Error *error)
{
    for (uint32_t i = 0; i < texts->count; i++) {
        for (char *rest = text_format(arena, "%s", texts->items[i]); rest;) {
            char *pair = cut_at(&rest, ';');
            char *key = text_trimmed(cut_at(&pair, '='));
            if (!pair || !*key || strlen(key) > TEXT_MAX_BYTES) {
                return FAIL(error, "--set takes KEY=VALUE, as in archetypes.guard.sight.range_m=20, not \"%s\"", key);
            }
            *overrides = json_merged(arena, *overrides, nested(key, value_of(text_trimmed(pair), arena), arena));
        }
    }
    return true;
}

static bool refers_to(const Json *value, const char *name)
{
    bool does = value->type == JSON_TEXT && strcmp(value->text, name) == 0;
    for (const Json *child = json_first(value); child && !does; child = child->next) {
        does = refers_to(child, name);
    }
    return does;
}

static bool refuse_name(const char *list, const char *name, NameList names, Error *error)
{
    Suggestion best = {.typed = name};
    for (int32_t place = 0; place < (int32_t)names.count; place++) {
        if (name_list_at(names, place)) {
            spelling_consider(&best, name_list_at(names, place));
        }
    }
    error_set(error, "--set: nothing in %s is named \"%s\"", list, name);
    return best.nearest && FAIL(error, "%s; did you mean \"%s\"?", error->message, best.nearest);
}

bool replay_settings_check_names(const Json *overrides, const WorldDef *without, Error *error)
{
    for (const Json *list = json_first(overrides); list; list = list->next) {
        NameList names = world_names(without, list->key);
        const Json *first = list->type == JSON_OBJECT && names.stride > 0 ? list->first : NULL;
        for (const Json *item = first; item; item = item->next) {
            if (name_list_find(names, item->key, &(uint32_t){0}) == NO_NAME && !refers_to(overrides, item->key)) {
                return refuse_name(list->key, item->key, names, error);
            }
        }
    }
    return true;
}
