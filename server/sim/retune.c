#include "sim/retune.h"

#include "sim/environment/placement_state.h"
#include "sim/modules.h"

#include <assert.h>
#include <string.h>

typedef struct BorrowedLevel {
    Level level;
    LevelDef def;
    bool is_first; // and no later snapshot
} BorrowedLevel;

// In place, because obstacles and propagators point at these.
static void take_acoustics(BorrowedLevel *borrowed, const WorldDef *world)
{
    const LevelDef *def = &world->level;
    LevelDef *own = &borrowed->def;
    borrowed->level.reverb =
        borrowed->is_first && world->retuned_reverb ? world->retuned_reverb : borrowed->level.reverb;
    own->acoustics = def->acoustics;
    for (uint32_t i = 0; i < own->materials.count; i++) {
        own->materials.items[i] = def->materials.items[i];
    }
}

void retune_swap_level(Sim *sim, const Level *level, bool is_first)
{
    BorrowedLevel *borrowed = sim->borrowed;
    Material *materials = borrowed->def.materials.items;
    *borrowed = (BorrowedLevel){*level, *level->def, is_first};
    borrowed->level.def = &borrowed->def;
    borrowed->def.materials.items = materials;
    take_acoustics(borrowed, sim->world);
}

void retune_borrow_level(Sim *sim, const Level *level)
{
    sim->borrowed = NEW(BorrowedLevel);
    sim->borrowed->def.materials.items = NEW_ARRAY(Material, level->def->materials.count);
    retune_swap_level(sim, level, true);
    sim->level = &sim->borrowed->level;
}

void retune_return_level(Sim *sim)
{
    free(sim->borrowed->def.materials.items);
    free(sim->borrowed);
}

// The contents of the part that the game placed with this name in it.
static const PartContents *part_with(const Sim *sim, const WorldDef *world, PartList list, int32_t name,
                                     uint32_t *index)
{
    return &world->parts.items[placements_holder(sim, list, name, index)->part].contents;
}

const NpcDef *retune_npc_def(const Sim *sim, const WorldDef *world, int32_t listed)
{
    if (!placement_of_name(listed)) {
        return listed == NO_NAME ? NULL : &world->npcs.items[listed];
    }
    uint32_t index;
    const PartContents *contents = part_with(sim, world, PART_NPCS, listed, &index);
    return &contents->npcs.items[index];
}

static void retune_character(const Sim *sim, Actor *actor)
{
    const WorldDef *world = sim->world;
    const Traits *old = actor->traits;
    actor->traits = &world->archetypes.items[actor->archetype].traits;
    if (actor->def) {
        const NpcDef *def = retune_npc_def(sim, world, actor->listed);
        if (old == &actor->def->traits) {
            actor->traits = &def->traits;
            actor->archetype = def->archetype;
        }
        FOLLOW_SETTING(actor->team, actor->def->team, def->team);
        actor->def = def;
    }
    FOLLOW_SETTING(actor->faction, old->faction, actor->traits->faction);
    FOLLOW_SETTING(actor->detectable[EARSHOT_SIGHT], old->body.visible, actor->traits->body.visible);
    FOLLOW_SETTING(actor->detectable[EARSHOT_HEARING], old->body.audible, actor->traits->body.audible);
}

const PropTraits *retune_prop_traits(const Sim *sim, const WorldDef *world, const Actor *prop)
{
    if (!placement_of_name(prop->listed)) {
        return prop->listed == NO_NAME ? &world->prop_kinds.items[prop->archetype].traits
                                       : &world->props.items[prop->listed].traits;
    }
    uint32_t index;
    const PartContents *contents = part_with(sim, world, PART_PROPS, prop->listed, &index);
    return &contents->props.items[index].traits;
}

static void retune_prop(const Sim *sim, Actor *actor)
{
    const PropTraits *old = actor->prop;
    actor->prop = retune_prop_traits(sim, sim->world, actor);
    FOLLOW_SETTING(actor->detectable[EARSHOT_SIGHT], old->visible, actor->prop->visible);
    FOLLOW_SETTING(actor->detectable[EARSHOT_HEARING], old->detectable, actor->prop->detectable);
}

void sim_retune(Sim *sim, const WorldDef *world)
{
    const WorldDef *before = sim->world;
    assert(world->npcs.count == before->npcs.count && world->props.count == before->props.count);
    assert(world->sounds.count == before->sounds.count && world->archetypes.count == before->archetypes.count);
    assert(world->mix.recipes.count == before->mix.recipes.count &&
           world->noise.max_sounds == before->noise.max_sounds);
    sim->world = world;
    take_acoustics(sim->borrowed, world);
    obstacles_touch(sim->obstacles);
    for (Actor *actor = sim->actors; actor < sim->actors + sim->slot_count; actor++) {
        if (actor->id != NO_ACTOR && actor->prop) {
            retune_prop(sim, actor);
        } else if (actor->id != NO_ACTOR) {
            retune_character(sim, actor);
        }
    }
    modules_retuned(sim, before);
    for (Actor *actor = sim->actors; actor < sim->actors + sim->slot_count; actor++) {
        if (actor->id != NO_ACTOR) {
            modules_changed(sim, actor);
        }
    }
    placements_follow_edits(sim, before);
}
