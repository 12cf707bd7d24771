// Looking up the names in a world's lists.
#include "sim/world_def.h"

#include <string.h>

#define NAMES_OF(list) ((NameList){(const char *)(list).items, (list).count, sizeof *(list).items})

static bool find_names(const SettingTable *table, const char *filled, const char *key, NameList *found)
{
    for (const Setting *row = table->rows; row < table->rows + table->row_count; row++) {
        bool is_list = row->type == SETTING_LIST || row->type == SETTING_CATALOGUE;
        if (is_list && strcmp(row->key, key) == 0) {
            LIST(const char) list;
            memcpy(&list, filled + row->offset, sizeof list);
            *found = (NameList){list.items, list.count, row->table->struct_size};
            return true;
        }
        if (row->type == SETTING_GROUP && !row->key && find_names(row->table, filled + row->offset, key, found)) {
            return true;
        }
    }
    return false;
}

NameList world_names(const WorldDef *world, const char *key)
{
    if (strcmp(key, "materials") == 0) {
        return NAMES_OF(world->level.materials);
    }
    if (strcmp(key, "doors") == 0) {
        return NAMES_OF(world->level.doors);
    }
    if (strcmp(key, "parts") == 0) {
        return NAMES_OF(world->parts);
    }
    NameList found = {0};
    find_names(&WORLD_SETTINGS, (const char *)world, key, &found);
    return found;
}

uint32_t world_own_count(const WorldDef *world, PartList list)
{
    const uint32_t counts[] = {
#define X(UPPER, key, Type, world_list, ...) world->world_list.count,
        PART_LISTS(X)
#undef X
    };
    return counts[list] - world->of_placed[list];
}

const char *name_list_at(NameList list, int32_t place)
{
    return (uint32_t)place < list.count ? *(const char *const *)(list.items + (size_t)place * list.stride) : NULL;
}

int32_t name_list_find(NameList list, const char *name, uint32_t *guess)
{
    for (uint32_t i = 0; name && i < list.count; i++) {
        uint32_t place = (*guess + i) % list.count;
        const char *candidate = name_list_at(list, (int32_t)place);
        if (strcmp(candidate ? candidate : "", name) == 0) {
            *guess = place + 1;
            return (int32_t)place;
        }
    }
    return NO_NAME;
}
