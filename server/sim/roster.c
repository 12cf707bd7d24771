// Who exists: slots, ids, spawning and removing.
#include "sim/roster.h"

#include "base/id_map.h"
#include "base/random.h"
#include "sim/retune.h"
#include "sim/saving/hooks.h"

#include <assert.h>
#include <string.h>

// Minds remember those who have left, and events go on naming them, so a slot rests before it is used again.
#define SLOT_REST_S 120

static bool take_slot(Sim *sim, uint32_t *index)
{
    Roster *roster = sim->roster;
    bool has_fresh = sim->slot_count < sim->config.max_actors;
    const RosterSlot *oldest = &roster->slots[roster->first_free];
    if (roster->free_count > 0 && (!has_fresh || sim->now_s - oldest->freed_s >= SLOT_REST_S)) {
        *index = roster->first_free;
        roster->first_free = oldest->next_free;
        roster->free_count--;
        return true;
    }
    *index = sim->slot_count;
    sim->slot_count += has_fresh;
    return has_fresh;
}

void roster_free_slot(Sim *sim, uint32_t index)
{
    Roster *roster = sim->roster;
    *(roster->free_count++ > 0 ? &roster->slots[roster->last_free].next_free : &roster->first_free) = index;
    roster->last_free = index;
}

static ActorId next_id(ActorId previous, uint32_t index)
{
    uint32_t generation = previous / SIM_MAX_ACTORS % UINT16_MAX + 1;
    return generation * SIM_MAX_ACTORS + index;
}

static uint64_t luck_of(const Sim *sim, const char *name, ActorId id)
{
    uint64_t bits = *name ? 0 : id;
    for (; *name; name++) {
        bits = hash_chain(bits, (unsigned char)*name);
    }
    return random_stream(sim->config.seed, bits).state;
}

Actor *roster_fill_slot(Sim *sim, ActorId id, const char *name, ActorKind kind, Vec3 at)
{
    uint32_t index = actor_index(id);
    Actor *actor = &sim->actors[index];
    assert(actor->id == NO_ACTOR);
    *actor = (Actor){.id = id,
                     .kind = kind,
                     .faction = NO_NAME,
                     .character = NO_NAME,
                     .listed = NO_NAME,
                     .at = at,
                     .facing = vec3(0, 0, 1),
                     .anchor = at,
                     .strayed_s = sim->now_s,
                     .stepped_from = at,

                     .derives_steps = kind != EARSHOT_KIND_PROP,
                     .surface = NO_NAME,
                     .given_light = -1,
                     .light = 1,
                     .luck = luck_of(sim, name, id)};
    // Those who set off together do not march in step.
    actor->stride_share = kind == EARSHOT_KIND_NPC ? random_unit(&(Random){~actor->luck}) : 0.5F;
    memcpy(actor->name, name, strlen(name));
    if (kind == EARSHOT_KIND_NPC) {
        sim->minds[index] = (Mind){0};
    }
    return actor;
}

// The caller fills in the rest, and announces it. `index` is its slot, or NO_ID for any.
static Actor *enrol(Sim *sim, const char *name, ActorKind kind, Vec3 at, uint32_t index, Error *error)
{
    name = name ? name : "";
    if (strnlen(name, ACTOR_NAME_SIZE) == ACTOR_NAME_SIZE) {
        error_set(error, "a name takes at most %d bytes", ACTOR_NAME_SIZE - 1);
        return NULL;
    }
    if (index == NO_ID ? !take_slot(sim, &index) : index >= sim->config.max_actors) {
        error_set(error, "the match is full: it holds %u actors", sim->config.max_actors);
        error->is_full = true;
        return NULL;
    }
    RosterSlot *slot = &sim->roster->slots[index];
    *slot = (RosterSlot){.latest_id = next_id(slot->latest_id, index), .place = sim->of_kind[kind].count};
    ARRAY_PUSH(&sim->of_kind[kind], slot->latest_id);
    sim->slot_count = max_u32(sim->slot_count, index + 1);
    return roster_fill_slot(sim, slot->latest_id, name, kind, at);
}

static void announce(Sim *sim, Actor *actor)
{
    sim_emit(sim, &(Event){EVENT_SPAWNED, .spawned = {actor->id, actor->kind}});
    modules_spawned(sim, actor);
    sim->roster->newest = actor->id;
}

void roster_dress(Actor *actor, int32_t archetype, const Traits *traits)
{
    actor->archetype = archetype;
    actor->traits = traits;
    actor->detectable[EARSHOT_SIGHT] = traits->body.visible;
    actor->detectable[EARSHOT_HEARING] = traits->body.audible;
}

static bool is_in_world_file(int32_t listed)
{
    return listed != NO_NAME && listed < FIRST_PLACED_NAME;
}

static bool spawn_character(Sim *sim, const SpawnCommand *spawn, int32_t listed, Error *error)
{
    const NpcDef *def = retune_npc_def(sim, sim->world, listed);
    uint32_t index = is_in_world_file(listed) ? (uint32_t)listed : NO_ID;
    Actor *actor = enrol(sim, spawn->name, spawn->kind, spawn->at, index, error);
    if (!actor) {
        return false;
    }
    int32_t usual = spawn->kind == EARSHOT_KIND_PLAYER ? ARCHETYPE_PLAYER : ARCHETYPE_GUARD;
    int32_t archetype = spawn->archetype == NO_NAME ? usual : spawn->archetype;
    roster_dress(actor, archetype, def ? &def->traits : &sim->world->archetypes.items[archetype].traits);
    actor->listed = listed;
    actor->def = def;
    actor->faction = spawn->faction == NO_NAME ? actor->traits->faction : spawn->faction;
    actor->team = spawn->team;
    actor->facing = spawn->facing;
    actor->hosted = spawn->hosted && spawn->kind == EARSHOT_KIND_NPC;
    announce(sim, actor);
    return true;
}

void roster_dress_prop(const Sim *sim, Actor *prop, int32_t kind, int32_t listed)
{
    prop->archetype = kind == NO_NAME ? 0 : kind;
    prop->listed = listed;
    prop->prop = retune_prop_traits(sim, sim->world, prop);
    prop->detectable[EARSHOT_SIGHT] = prop->prop->visible;
    prop->detectable[EARSHOT_HEARING] = prop->prop->detectable;
}

static bool spawn_prop(Sim *sim, const SpawnPropCommand *spawn, int32_t listed, Error *error)
{
    uint32_t index = is_in_world_file(listed) ? sim->world->npcs.count + (uint32_t)listed : NO_ID;
    Actor *actor = enrol(sim, spawn->name, EARSHOT_KIND_PROP, spawn->at, index, error);
    if (!actor) {
        return false;
    }
    roster_dress_prop(sim, actor, spawn->kind, listed);
    announce(sim, actor);
    return true;
}

bool apply_spawn(Sim *sim, const SpawnCommand *command, Error *error)
{
    return spawn_character(sim, command, NO_NAME, error);
}

bool apply_spawn_prop(Sim *sim, const SpawnPropCommand *command, Error *error)
{
    return spawn_prop(sim, command, NO_NAME, error);
}

static bool spawn_listed_npc(Sim *sim, const NpcDef *def, int32_t listed, Error *error)
{
    SpawnCommand spawn = {def->name, EARSHOT_KIND_NPC, def->archetype, NO_NAME, def->team, def->at, def->facing, false};
    return spawn_character(sim, &spawn, listed, error);
}

static bool spawn_listed_prop(Sim *sim, const PropDef *def, int32_t listed, Error *error)
{
    return spawn_prop(sim, &(SpawnPropCommand){def->name, def->kind, def->at}, listed, error);
}

ActorId roster_latest_id(const Sim *sim, uint32_t index)
{
    return index < sim->slot_count ? sim->roster->slots[index].latest_id : NO_ACTOR;
}

// After a load, most have been spawned before, and some may have gone with their part.
static bool is_due(const Sim *sim, const char *list_key, uint32_t place, uint32_t slot)
{
    return roster_latest_id(sim, slot) == NO_ACTOR && sim_has_name(sim, list_key, (int32_t)place);
}

bool roster_populate(Sim *sim, Error *error)
{
    bool fits = true;
    for (uint32_t i = 0; fits && i < sim->world->npcs.count; i++) {
        fits = !is_due(sim, "npcs", i, i) || spawn_listed_npc(sim, &sim->world->npcs.items[i], (int32_t)i, error);
    }
    for (uint32_t i = 0; fits && i < sim->world->props.count; i++) {
        fits = !is_due(sim, "props", i, sim->world->npcs.count + i) ||
               spawn_listed_prop(sim, &sim->world->props.items[i], (int32_t)i, error);
    }
    return fits;
}

uint32_t roster_free_slots(const Sim *sim)
{
    return sim->config.max_actors - sim->slot_count + sim->roster->free_count;
}

void roster_add_placed(Sim *sim, Placement *placement)
{
    const PartContents *contents = &placement->contents;
    ActorId *next = placement->actors;
    for (int32_t i = 0; i < (int32_t)contents->npcs.count; i++) {
        int32_t listed = placement_first_name(sim->world, placement->id, PART_NPCS) + i;
        *next++ = spawn_listed_npc(sim, &contents->npcs.items[i], listed, &(Error){0}) ? sim->roster->newest : NO_ACTOR;
    }
    for (int32_t i = 0; i < (int32_t)contents->props.count; i++) {
        int32_t listed = placement_first_name(sim->world, placement->id, PART_PROPS) + i;
        *next++ =
            spawn_listed_prop(sim, &contents->props.items[i], listed, &(Error){0}) ? sim->roster->newest : NO_ACTOR;
    }
}

bool apply_remove(Sim *sim, const RemoveCommand *command, Error *error)
{
    (void)error;
    Actor *actor = actor_get(sim, command->who);
    modules_removing(sim, actor);
    sim_emit(sim, &(Event){EVENT_REMOVED, .removed = {actor->id, actor->kind}});

    IdArray *kin = &sim->of_kind[actor->kind];
    uint32_t place = sim->roster->slots[actor_index(actor->id)].place;
    assert(place < kin->count && kin->items[place] == actor->id);
    kin->items[place] = kin->items[--kin->count];
    sim->roster->slots[actor_index(kin->items[place])].place = place;
    RosterSlot *slot = &sim->roster->slots[actor_index(actor->id)];
    slot->place = sim->roster->removals++;
    slot->freed_s = sim->now_s;
    roster_free_slot(sim, actor_index(actor->id));
    actor->id = NO_ACTOR;
    return true;
}

ActorId sim_newest_actor(const Sim *sim)
{
    return sim->roster->newest;
}

const Actor *sim_actor(const Sim *sim, ActorId id)
{
    return actor_find(sim, id);
}

const Mind *sim_mind(const Sim *sim, ActorId npc)
{
    const Actor *actor = npc_find(sim, npc);
    return actor ? actor_mind(sim, actor) : NULL;
}

void sim_prefetch(const Sim *sim, ActorId id)
{
    actor_prefetch(sim, id);
    __builtin_prefetch(&sim->minds[actor_index(id)].level);
}

const char *sim_actor_name(const Sim *sim, ActorId id)
{
    uint32_t index = actor_index(id);
    return index < sim->slot_count && sim->roster->slots[index].latest_id == id ? sim->actors[index].name : NULL;
}

const Actor *sim_next_actor(const Sim *sim, const Actor *previous)
{
    for (const Actor *actor = previous ? previous + 1 : sim->actors; actor < sim->actors + sim->slot_count; actor++) {
        if (actor->id != NO_ACTOR) {
            return actor;
        }
    }
    return NULL;
}

static void create(Sim *sim)
{
    sim->actors = NEW_ARRAY(Actor, sim->config.max_actors);
    sim->minds = NEW_ARRAY(Mind, sim->config.max_actors);
    sim->roster = NEW(Roster);
    sim->roster->slots = NEW_ARRAY(RosterSlot, sim->config.max_actors);
}

static void destroy(Sim *sim)
{
    for (size_t kind = 0; kind < COUNT_OF(sim->of_kind); kind++) {
        ARRAY_FREE(&sim->of_kind[kind]);
    }
    free(sim->roster->slots);
    free(sim->roster);
    free(sim->minds);
    free(sim->actors);
}

const SimModule ROSTER_MODULE = {.create = create, .destroy = destroy, .saved_as = "roster", .archive = saving_roster};
