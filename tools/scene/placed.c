#include "scene/placed.h"

#include "scene/script.h"
#include "sim/environment/placements.h"

#include <string.h>

static const char *text_of(const Json *step, const char *key)
{
    const Json *member = json_member(step, key);
    return member && member->text ? member->text : "";
}

static NameList cast_names(const Scene *scene, PartList list)
{
    return (NameList){(const char *)scene->cast.of_list[list].items, scene->cast.of_list[list].count,
                      sizeof(CastMember)};
}

static bool cast_contents(Scene *scene, const Json *step, const PartContents *contents, Error *error)
{
    const Json *id = json_member(step, "id");
    const char *placement = id ? text_format(&scene->arena, "#%.0f", id->number) : text_of(step, "name");
    for (PartList list = 0; list < PART_LIST_COUNT; list++) {
        NameList names = part_names(contents, list);
        for (int32_t i = 0; i < (int32_t)min_u32(names.count, EARSHOT_MAX_PART_NAMES) && list != PART_SPAWNS; i++) {
            const char *own = name_list_at(names, i);
            const char *name = own ? text_format(&scene->arena, "%s/%s", placement, own) : NULL;
            if (!name || name_list_find(cast_names(scene, list), name, &(uint32_t){0}) != NO_NAME) {
                continue;
            }
            ARRAY_PUSH(&scene->cast.of_list[list], (CastMember){name});
            bool is_actor = list == PART_NPCS || list == PART_PROPS;
            if (is_actor &&
                !script_add_role(scene, step, name, list == PART_NPCS ? EARSHOT_KIND_NPC : EARSHOT_KIND_PROP, error)) {
                return false;
            }
        }
    }
    return true;
}

bool placed_cast(Scene *scene, Error *error)
{
    const WorldDef *world = scene->world->def;
    for (PartList list = 0; list < PART_LIST_COUNT; list++) {
        NameList names = world_names(world, PART_LIST_KEYS[list]);
        for (int32_t i = 0; i < (int32_t)names.count; i++) {
            ARRAY_PUSH(&scene->cast.of_list[list], (CastMember){name_list_at(names, i)});
        }
    }
    bool cast = true;
    for (const Json *step = json_first(scene->file.script); step && cast; step = step->next) {
        int32_t part = name_list_find(world_names(world, "parts"), text_of(step, "part"), &(uint32_t){0});
        if (part != NO_NAME && strcmp(text_of(step, "do"), "place") == 0) {
            cast = cast_contents(scene, step, &world->parts.items[part].contents, error);
        }
    }
    return cast;
}

bool placed_name(const Scene *scene, const Sim *sim, PartList list, int32_t *name)
{
    const char *key = PART_LIST_KEYS[list];
    bool is_the_worlds = (uint32_t)*name < world_names(scene->world->def, key).count && sim_has_name(sim, key, *name);
    int32_t found = is_the_worlds ? *name : sim_find_name(sim, key, name_list_at(cast_names(scene, list), *name));
    *name = found == NO_NAME ? *name : found;
    return found != NO_NAME;
}
