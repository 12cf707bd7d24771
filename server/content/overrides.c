#include "content/overrides.h"

#include <string.h>

static bool is_named(const Json *item, const char *name)
{
    const Json *own = json_member(item, "name");
    return own && own->text && strcmp(own->text, name) == 0;
}

static const Json *with_item_changed(const Json *list, const Json *change, Arena *arena, Error *error)
{
    Json *changed = json_new(arena, JSON_ARRAY);
    changed->file = list->file;
    changed->line = list->line;
    bool is_found = false;
    for (const Json *item = list->first; item; item = item->next) {
        is_found |= is_named(item, change->key);
        json_add(arena, changed, NULL, is_named(item, change->key) ? json_merged(arena, item, change) : item);
    }
    if (!is_found) {
        json_error(change, error, "nothing in that list is named \"%s\"", change->key);
    }
    return is_found ? changed : NULL;
}

const Json *overrides_apply(const Json *world, const Json *overrides, Arena *arena, Error *error)
{
    Json lists = {.type = JSON_OBJECT};
    for (const Json *changes = json_first(overrides); changes; changes = changes->next) {
        const Json *list = changes->type == JSON_OBJECT && changes->key ? json_member(world, changes->key) : NULL;
        if (!list || list->type != JSON_ARRAY) {
            continue;
        }
        for (const Json *change = changes->first; change && list; change = change->next) {
            list = with_item_changed(list, change, arena, error);
        }
        if (!list) {
            return NULL;
        }
        json_add(arena, &lists, changes->key, list);
    }
    return json_merged(arena, world, lists.count > 0 ? json_merged(arena, overrides, &lists) : overrides);
}
