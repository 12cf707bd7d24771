// Finding placements, and what they hold.
#include "sim/environment/placement_state.h"

#include <string.h>

static_assert(FIRST_PLACED_NAME >= (int)WORLD_MAX_NPCS, "the world's longest list ends before them");
static_assert(FIRST_WORLD_PLACEMENT == EARSHOT_MAX_PLACEMENT_ID + 1, "the game's ids come first");

uint32_t placements_place_of(const Placements *placements, int32_t id)
{
    uint32_t low = 0;
    for (uint32_t high = placements->all.count; low < high;) {
        uint32_t middle = (low + high) / 2;
        if (placements->all.items[middle]->id < id) {
            low = middle + 1;
        } else {
            high = middle;
        }
    }
    return low;
}

static Placement *find(const Placements *placements, int32_t id)
{
    uint32_t place = placements_place_of(placements, id);
    return place < placements->all.count && placements->all.items[place]->id == id ? placements->all.items[place]
                                                                                   : NULL;
}

const Placement *sim_placement(const Sim *sim, int32_t id)
{
    return find(sim->placements, id);
}

const Placement *sim_placement_by(const Sim *sim, int32_t id, const char *name)
{
    for (uint32_t place = 0; !id && name && place < sim_placement_count(sim); place++) {
        if (strcmp(sim_placement_at(sim, place)->name, name) == 0) {
            return sim_placement_at(sim, place);
        }
    }
    return sim_placement(sim, id);
}

uint32_t sim_placement_count(const Sim *sim)
{
    return sim->placements->all.count;
}

const Placement *sim_placement_at(const Sim *sim, uint32_t place)
{
    return sim->placements->all.items[place];
}

// ---- Their contents ----

int32_t placement_first_name(const WorldDef *world, int32_t id, PartList list)
{
    return id >= FIRST_WORLD_PLACEMENT ? (int32_t)world->placed.items[id - FIRST_WORLD_PLACEMENT].first[list]
                                       : FIRST_PLACED_NAME + (id - 1) * EARSHOT_MAX_PART_NAMES;
}

int32_t placement_of_name(int32_t name)
{
    int32_t id = name < FIRST_PLACED_NAME ? 0 : 1 + (name - FIRST_PLACED_NAME) / EARSHOT_MAX_PART_NAMES;
    return id <= EARSHOT_MAX_PLACEMENT_ID ? id : 0;
}

static bool holds(const WorldDef *world, const Placement *placement, PartList list, int32_t name, uint32_t *index)
{
    *index = (uint32_t)name - (uint32_t)placement_first_name(world, placement->id, list);
    return *index < part_names(&placement->contents, list).count;
}

Placement *placements_holder(const Sim *sim, PartList list, int32_t name, uint32_t *index)
{
    const Placements *placements = sim->placements;
    if (placement_of_name(name)) {
        Placement *placement = find(placements, placement_of_name(name));
        return placement && holds(sim->world, placement, list, name, index) ? placement : NULL;
    }
    for (uint32_t i = placements_place_of(placements, FIRST_WORLD_PLACEMENT); i < placements->all.count; i++) {
        if (holds(sim->world, placements->all.items[i], list, name, index)) {
            return placements->all.items[i];
        }
    }
    return NULL;
}

static uint32_t own_count(const Sim *sim, const char *list_key, PartList list)
{
    return list < PART_LIST_COUNT ? world_own_count(sim->world, list) : world_names(sim->world, list_key).count;
}

bool sim_has_name(const Sim *sim, const char *list_key, int32_t name)
{
    PartList list = part_list_of(list_key);
    return (uint32_t)name < own_count(sim, list_key, list) ||
           (list < PART_LIST_COUNT && placements_holder(sim, list, name, &(uint32_t){0}));
}

const char *sim_name_text(const Sim *sim, const char *list_key, int32_t name)
{
    PartList list = part_list_of(list_key);
    if (list == PART_LIST_COUNT || !placement_of_name(name)) {
        return name_list_at(world_names(sim->world, list_key), name);
    }
    uint32_t index;
    const Placement *holder = placements_holder(sim, list, name, &index);
    return holder ? name_list_at(part_names(&holder->contents, list), (int32_t)index) : NULL;
}

int32_t sim_find_name(const Sim *sim, const char *list_key, const char *text)
{
    PartList list = part_list_of(list_key);
    NameList own = world_names(sim->world, list_key);
    own.count = own_count(sim, list_key, list);
    int32_t name = name_list_find(own, text, &(uint32_t){0});
    for (uint32_t i = 0; name == NO_NAME && list < PART_LIST_COUNT && i < sim_placement_count(sim); i++) {
        const Placement *placement = sim_placement_at(sim, i);
        int32_t index = name_list_find(part_names(&placement->contents, list), text, &(uint32_t){0});
        name = index == NO_NAME ? NO_NAME : placement_first_name(sim->world, placement->id, list) + index;
    }
    return name;
}

ActorId *placements_actor(const Sim *sim, PartList list, int32_t name)
{
    uint32_t index;
    const Placement *holder = placements_holder(sim, list, name, &index);
    return holder ? &holder->actors[index + (list == PART_PROPS ? holder->contents.npcs.count : 0)] : NULL;
}

ActorId sim_placed_actor(const Sim *sim, PartList list, int32_t name)
{
    const ActorId *id = placements_actor(sim, list, name);
    return id && actor_find(sim, *id) ? *id : NO_ACTOR;
}

const NpcDef *sim_npc_def(const Sim *sim, int32_t name)
{
    uint32_t index;
    const Placement *holder = (uint32_t)name < world_own_count(sim->world, PART_NPCS)
                                  ? NULL
                                  : placements_holder(sim, PART_NPCS, name, &index);
    return holder ? &holder->contents.npcs.items[index] : &sim->world->npcs.items[name];
}

void sim_spawns(const Sim *sim, SpawnArray *spawns)
{
    spawns->count = 0;
    for (uint32_t i = 0; i < world_own_count(sim->world, PART_SPAWNS); i++) {
        ARRAY_PUSH(spawns, sim->world->spawns.items[i]);
    }
    for (uint32_t place = 0; place < sim_placement_count(sim); place++) {
        const PartContents *contents = &sim_placement_at(sim, place)->contents;
        for (uint32_t i = 0; i < contents->spawns.count; i++) {
            ARRAY_PUSH(spawns, contents->spawns.items[i]);
        }
    }
}

static bool is_on(const PartContents *contents, PartList list, uint32_t index)
{
    return list == PART_LIGHTS ? contents->lights.items[index].lamp.on : contents->zones.items[index].zone.on;
}

void placements_add_switches(const Sim *sim, PartList list, CommandArray *commands)
{
    for (uint32_t place = 0; place < sim_placement_count(sim); place++) {
        const Placement *placement = sim_placement_at(sim, place);
        for (uint32_t i = 0; i < part_names(&placement->contents, list).count; i++) {
            int32_t name = placement_first_name(sim->world, placement->id, list) + (int32_t)i;
            bool on = is_on(&placement->contents, list, i);
            if (on != is_on(&sim->world->parts.items[placement->part].contents, list, i)) {
                ARRAY_PUSH(commands, list == PART_LIGHTS ? (Command){COMMAND_SWITCH_LIGHT, .switch_light = {name, on}}
                                                         : (Command){COMMAND_SWITCH_ZONE, .switch_zone = {name, on}});
            }
        }
    }
}
