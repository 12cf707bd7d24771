// Who exists, and in which slot. The world's own actors are matched by name and take the slots that this world gives
// them; all other slots follow in their order. So every id stays as it was, unless those lists have changed.
#include "sim/roster.h"
#include "base/id_map.h"
#include "sim/environment/placement_state.h"
#include "sim/npcs/npcs.h"
#include "sim/retune.h"
#include "sim/saving/hooks.h"

static uint32_t world_actor_count(const WorldDef *world)
{
    return world->npcs.count + world->props.count;
}

// Null unless the world file placed this very prop.
static const PropDef *prop_def_of(const WorldDef *world, ActorId id)
{
    uint32_t place = id - id_of_world_npc(world->npcs.count);
    return place < world->props.count ? &world->props.items[place] : NULL;
}

// ---- Slots ----

// Whom the world file put in the slot, whoever has it by now. Returns that one's slot in this world, or NO_ID.
static uint32_t archive_first_holder(const WorldDef *world, Archive *archive, uint32_t slot)
{
    int32_t npc = slot < world->npcs.count ? (int32_t)slot : NO_NAME;
    int32_t prop = npc == NO_NAME && slot < world_actor_count(world) ? (int32_t)(slot - world->npcs.count) : NO_NAME;
    ARCHIVE_CHANGED(archive, "npc", npc, NO_NAME, AS_NAME("npcs"));
    ARCHIVE_CHANGED(archive, "prop", prop, NO_NAME, AS_NAME("props"));
    return npc != NO_NAME ? (uint32_t)npc : prop != NO_NAME ? world->npcs.count + (uint32_t)prop : NO_ID;
}

void saving_map_slots(Sim *sim, Archive *archive)
{
    IdArray *slots = &archive_scope(archive)->slots;
    uint32_t needed = world_actor_count(sim->world);
    bool *is_taken = NEW_ARRAY(bool, needed);
    ArchiveGroup outer = archive_enter(archive, ROSTER_MODULE.saved_as);
    for (ArchiveList list = archive_list(archive, "slots", 0, SIM_MAX_ACTORS); archive_next(&list);) {
        uint32_t slot = archive_first_holder(sim->world, archive, NO_ID);
        if (slot != NO_ID && !is_taken[slot]) {
            is_taken[slot] = true;
        } else {
            slot = needed++;
        }
        ARRAY_PUSH(slots, slot);
    }
    archive_leave(archive, outer);
    free(is_taken);
    if (needed > SIM_MAX_ACTORS) {
        archive_refuse(archive, "the save's actors and this world's are more than the %d that a match holds",
                       SIM_MAX_ACTORS);
    } else {
        sim->config.max_actors = max_u32(sim->config.max_actors, needed);
        sim->slot_count = needed;
    }
}

// Events go on naming one who has left, and an NPC may yet find that it saw them fall.
static void archive_departed(Archive *archive, Actor *actor)
{
    typedef Actor Self;
    static const SavedField ROWS[] = {
        SAVED(name, AS_TEXT),
        SAVED(kind, AS_CHOICE(ACTOR_KIND_NAMES)),
        SAVED(faction, AS_NAME("factions")),
        SAVED(team, AS_COUNT),
        SAVED(fell_tick, AS_TICK),
    };
    archive_fields(archive, ROWS, COUNT_OF(ROWS), actor);
}

static void restore_character(const Sim *sim, Actor *actor, int32_t archetype, int32_t listed)
{
    const WorldDef *world = sim->world;
    actor->listed = listed;
    actor->def = retune_npc_def(sim, world, listed);
    if (actor->def && archetype == NO_NAME) {
        roster_dress(actor, actor->def->archetype, &actor->def->traits);
    } else {
        int32_t usual = actor->kind == EARSHOT_KIND_PLAYER ? ARCHETYPE_PLAYER : ARCHETYPE_GUARD;
        archetype = archetype == NO_NAME ? usual : archetype;
        roster_dress(actor, archetype, &world->archetypes.items[archetype].traits);
    }
    actor->faction = actor->traits->faction;
    actor->team = actor->def ? actor->def->team : NO_TEAM;
}

// Gives one that came with a part of the game's back to that part. Returns its name there, or NO_NAME.
static int32_t claim_placed(Sim *sim, ActorId id, const Actor *saved)
{
    bool is_placed = saved->kind != EARSHOT_KIND_PLAYER && placement_of_name(saved->listed);
    ActorId *kept =
        is_placed ? placements_actor(sim, saved->kind == EARSHOT_KIND_PROP ? PART_PROPS : PART_NPCS, saved->listed)
                  : NULL;
    if (!kept || *kept != NO_ACTOR) {
        return NO_NAME;
    }
    *kept = id;
    return saved->listed;
}

static void restore(Sim *sim, Archive *archive, ActorId id, const Actor *saved)
{
    const PropDef *def = prop_def_of(sim->world, id);
    bool is_world_npc = id - id_of_world_npc(0) < sim->world->npcs.count;
    if ((is_world_npc && saved->kind != EARSHOT_KIND_NPC) || (def && saved->kind != EARSHOT_KIND_PROP)) {
        archive_refuse(archive, "the save is damaged: \"%s\" is not what the world makes it", saved->name);
        return;
    }
    Actor *actor = roster_fill_slot(sim, id, saved->name, saved->kind, saved->at);
    int32_t listed = is_world_npc ? (int32_t)actor_index(id)
                     : def        ? (int32_t)(def - sim->world->props.items)
                                  : claim_placed(sim, id, saved);
    if (actor->kind == EARSHOT_KIND_PROP) {
        roster_dress_prop(sim, actor, def ? def->kind : saved->archetype, listed);
    } else {
        restore_character(sim, actor, saved->archetype, listed);
    }
}

// As much as it takes to spawn it. An archetype that is gone gives way to the usual one.
static void archive_holder(Sim *sim, Archive *archive, ActorId id)
{
    Actor holder = *actor_slot(sim, id);
    holder.archetype = holder.def && holder.traits == &holder.def->traits ? NO_NAME : holder.archetype;
    ARCHIVE_VALUE(archive, "name", holder.name, AS_TEXT);
    ARCHIVE_VALUE(archive, "kind", holder.kind, AS_CHOICE(ACTOR_KIND_NAMES));
    ARCHIVE_VALUE(archive, "at", holder.at, AS_FLOAT(-WORLD_LIMIT_M, WORLD_LIMIT_M));
    ARCHIVE_VALUE(archive, "archetype", holder.archetype,
                  AS_NAME(holder.kind == EARSHOT_KIND_PROP ? "prop_kinds" : "archetypes"));
    holder.listed = placement_of_name(holder.listed) ? holder.listed : NO_NAME;
    ARCHIVE_CHANGED(archive, "of_part", holder.listed, NO_NAME,
                    AS_NAME(holder.kind == EARSHOT_KIND_PROP ? "props" : "npcs"));
    if (archive_has_loaded(archive)) {
        restore(sim, archive, id, &holder);
    }
}

static void archive_slot(Sim *sim, Archive *archive, uint32_t index)
{
    typedef RosterSlot Self;
    static const SavedField ROWS[] = {
        SAVED(place, AS_BITS),
        SAVED(freed_s, AS_TIME),
        SAVED_APART(latest_id),
        NOT_SAVED(next_free),
    };
    RosterSlot *slot = &sim->roster->slots[index];
    uint32_t generation = max_u32(slot->latest_id / SIM_MAX_ACTORS, 1);
    bool is_held = sim->actors[index].id != NO_ACTOR;
    archive_first_holder(sim->world, archive, index);
    ARCHIVE_VALUE(archive, "generation", generation, AS_INTEGER(1, UINT16_MAX));
    ARCHIVE_VALUE(archive, "is_held", is_held, AS_FLAG);
    ARCHIVE_FIELDS(archive, ROWS, slot);
    if (archive_is_loading(archive)) {
        slot->latest_id = generation * SIM_MAX_ACTORS + index;
    }
    if (is_held) {
        archive_holder(sim, archive, slot->latest_id);
    } else {
        archive_departed(archive, &sim->actors[index]);
    }
}

// Each list is put back in its order, on which the order of events depends.
static void relist(Sim *sim, const IdArray *slots)
{
    KeyArray by_place = {0};
    for (const uint32_t *index = slots->items; index < END_OF(*slots); index++) {
        ARRAY_PUSH(&by_place, (uint64_t)sim->roster->slots[*index].place << 32 | *index);
    }
    sort_keys(&by_place);
    for (uint32_t i = 0; i < by_place.count; i++) {
        uint32_t index = (uint32_t)by_place.items[i];
        Actor *actor = &sim->actors[index];
        if (actor->id == NO_ACTOR) {
            roster_free_slot(sim, index);
        } else {
            sim->roster->slots[index].place = sim->of_kind[actor->kind].count;
            ARRAY_PUSH(&sim->of_kind[actor->kind], actor->id);
            modules_spawned(sim, actor);
        }
    }
    ARRAY_FREE(&by_place);
}

// ---- Actors ----

static void archive_ride(Archive *archive, void *ride)
{
    typedef Ride Self;
    static const SavedField ROWS[] = {
        SAVED(carrier, AS_BITS),       SAVED(local, AS_POINT),      SAVED(settled, AS_POINT),
        SAVED(lag_s, AS_FLOAT(-1, 2)), SAVED(carried_m, AS_NUMBER),
    };
    ARCHIVE_FIELDS(archive, ROWS, ride);
}

static void archive_riding(Archive *archive, void *riding)
{
    typedef Riding Self;
    static const SavedField ROWS[] = {
        SAVED(ride, AS_GROUP(archive_ride)),
        SAVED(is_moved_along, AS_FLAG),
        SAVED(velocity, AS_VELOCITY),
        SAVED(given_at, AS_FLOAT(-WORLD_LIMIT_M, WORLD_LIMIT_M)),
        SAVED(given_s, AS_PAST),
    };
    ARCHIVE_FIELDS(archive, ROWS, riding);
}

static void archive_footing(Archive *archive, void *footing)
{
    typedef Footing Self;
    static const SavedField ROWS[] = {
        SAVED(is_off_floor, AS_FLAG), SAVED(is_held, AS_FLAG),
        SAVED(top_y, AS_POINT),       SAVED(rise_m_per_s, AS_NUMBER_OR_INFINITY),
        SAVED(probed_y, AS_POINT),    SAVED(probed_s, AS_PAST),
    };
    ARCHIVE_FIELDS(archive, ROWS, footing);
}

static void archive_posture(Archive *archive, void *posture)
{
    typedef Posture Self;
    static const SavedField ROWS[] = {
        SAVED(eye, AS_POINT),  SAVED(gaze, AS_POINT),  SAVED(head, AS_POINT), SAVED(chest, AS_POINT),
        SAVED(left, AS_POINT), SAVED(right, AS_POINT), SAVED(legs, AS_POINT),
    };
    ARCHIVE_FIELDS(archive, ROWS, posture);
}

static void archive_what_the_game_changed(Actor *actor, Archive *archive)
{
    bool is_visible = actor->prop ? actor->prop->visible : actor->traits->body.visible;
    bool is_audible = actor->prop ? actor->prop->detectable : actor->traits->body.audible;
    ARCHIVE_CHANGED(archive, "visible", actor->detectable[EARSHOT_SIGHT], is_visible, AS_FLAG);
    ARCHIVE_CHANGED(archive, "audible", actor->detectable[EARSHOT_HEARING], is_audible, AS_FLAG);
    ARCHIVE_CHANGED(archive, "team", actor->team, actor->def ? actor->def->team : NO_TEAM, AS_COUNT);
    if (actor->traits) {
        ARCHIVE_CHANGED(archive, "faction", actor->faction, actor->traits->faction, AS_NAME_OR_DEFAULT("factions"));
    }
}

static void archive_actor(Sim *sim, Actor *actor, Archive *archive)
{
    (void)sim;
    typedef Actor Self;
    static const SavedField ROWS[] = {
        SAVED(life, AS_CHOICE(LIFE_NAMES)),
        SAVED(hosted, AS_FLAG),
        SAVED(has_posture, AS_FLAG),
        SAVED(at, AS_FLOAT(-WORLD_LIMIT_M, WORLD_LIMIT_M)),
        SAVED(facing, AS_DIRECTION),
        SAVED(velocity, AS_VELOCITY),
        SAVED(gait, AS_CHOICE(GAIT_NAMES)),
        SAVED(stance, AS_CHOICE(STANCE_NAMES)),
        SAVED_BY(impaired_until_s, SENSE_NAMES, AS_TIME),
        SAVED(strayed_s, AS_PAST),
        SAVED(light, AS_SHARE),
        SAVED(anchor, AS_POINT),
        SAVED(stepped_from, AS_POINT),
        SAVED(stride_share, AS_NUMBER),
        SAVED(stride_m, AS_NUMBER),
        SAVED(stepped_s, AS_PAST),
        SAVED(footing, AS_GROUP(archive_footing)),
        SAVED(riding, AS_GROUP(archive_riding)),
        SAVED(derives_steps, AS_FLAG),
        SAVED(reports_steps, AS_FLAG),
        SAVED(surface, AS_NAME("materials")),
        SAVED(given_light, AS_FLOAT(-1, 1)),
        SAVED(wakes_s, AS_TIME),
        SAVED(fell_tick, AS_TICK),
        SAVED(luck, AS_BITS),
        SAVED(posture, AS_GROUP(archive_posture)),
        SAVED_APART(id),
        SAVED_APART(name),
        SAVED_APART(kind),
        SAVED_APART(archetype),
        SAVED_APART(character),
        SAVED_APART(listed),
        SAVED_APART(faction),
        SAVED_APART(team),
        SAVED_APART(detectable),
        NOT_SAVED(traits),
        NOT_SAVED(prop),
        NOT_SAVED(def),
        NOT_SAVED(explained_until_s),
    };
    ARCHIVE_FIELDS(archive, ROWS, actor);
    archive_what_the_game_changed(actor, archive);
    if (archive_is_loading(archive) && actor->prop) {
        actor->derives_steps = false;
        actor->life = EARSHOT_LIFE_AWAKE;
    }
}

void saving_roster(Sim *sim, Archive *archive)
{
    const IdArray *slots = &archive_scope(archive)->slots;
    for (ArchiveList list = archive_list(archive, "slots", sim->slot_count, slots->count); archive_next(&list);) {
        archive_slot(sim, archive, archive_is_loading(archive) ? slots->items[list.index] : list.index);
    }
    if (archive_has_loaded(archive)) {
        relist(sim, slots);
    }
    typedef Roster Self;
    static const SavedField ROWS[] = {
        SAVED(removals, AS_BITS), SAVED(newest, AS_ACTOR), SAVED_APART(slots),
        NOT_SAVED(free_count),    NOT_SAVED(first_free),   NOT_SAVED(last_free),
    };
    ARCHIVE_FIELDS(archive, ROWS, sim->roster);
    saving_actors(sim, archive, "actors", KIND_ANY, archive_actor);
}

// ---- What a patch has done to the world's own actors ----

typedef struct PlacedAt {
    Vec3 at, facing;
} PlacedAt;

static bool find_placing(const Sim *sim, const Actor *actor, PlacedAt *placed)
{
    const PropDef *prop = prop_def_of(sim->world, actor->id);
    const NpcDef *npc = placement_of_name(actor->listed) ? NULL : actor->def;
    *placed = npc ? (PlacedAt){npc->at, npc->facing} : (PlacedAt){0};
    placed->at = prop ? prop->at : placed->at;
    return npc || prop;
}

// One that is still where the world put it goes along. An NPC that is elsewhere gets the new post.
static void follow_move(Sim *sim, const Actor *actor, PlacedAt before, PlacedAt now)
{
    Error ignored;
    if (vec3_distance(actor->at, before.at) <= sim->world->navigation.snap_m && actor->life == EARSHOT_LIFE_AWAKE) {
        apply_teleport(sim, &(TeleportCommand){actor->id, now.at, now.facing, .keeps_post = true}, &ignored);
    }
    if (actor->def && npcs_routine_of(sim, actor) == (int32_t)actor_index(actor->id)) {
        apply_routine(sim, &(RoutineCommand){actor->id, npcs_routine_of(sim, actor)}, &ignored);
    }
}

static void archive_placing(Sim *sim, Actor *actor, Archive *archive)
{
    PlacedAt now;
    bool is_placed = find_placing(sim, actor, &now);
    bool was_placed = is_placed;
    PlacedAt before = now;
    if (is_placed || archive_is_loading(archive)) {
        ARCHIVE_VALUE(archive, "by_the_world", was_placed, AS_FLAG);
        ARCHIVE_VALUE(archive, "at", before.at, AS_POINT);
        ARCHIVE_VALUE(archive, "facing", before.facing, AS_DIRECTION);
    }
    if (!archive_has_loaded(archive) || !was_placed) {
        return;
    }
    if (!is_placed) {
        apply_remove(sim, &(RemoveCommand){actor->id}, &(Error){0});
    } else if (!vec3_equal(before.at, now.at) || !vec3_equal(before.facing, now.facing)) {
        follow_move(sim, actor, before, now);
    }
}

void saving_world_actors(Sim *sim, Archive *archive)
{
    saving_actors(sim, archive, "placings", KIND_NPC | KIND_PROP, archive_placing);
}
