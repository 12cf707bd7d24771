#include "sim/factions.h"

typedef struct Factions {
    uint32_t allies[WORLD_MAX_FACTIONS], enemies[WORLD_MAX_FACTIONS]; // a bit for each faction
} Factions;

Groups factions_enemies_of(const Sim *sim, const Actor *character)
{
    return sim->factions->enemies[character->faction] | GROUP_TEAMED_NPCS;
}

Groups factions_allies_of(const Sim *sim, const Actor *character)
{
    return sim->factions->allies[character->faction] | GROUP_TEAMED_NPCS;
}

Relation sim_relation(const Sim *sim, const Actor *a, const Actor *b)
{
    if (a->team != NO_TEAM && b->team != NO_TEAM) {
        return a->team == b->team ? RELATION_ALLY : RELATION_ENEMY;
    }
    if (a->faction == NO_NAME || b->faction == NO_NAME) {
        return RELATION_NEUTRAL;
    }
    if (sim->factions->allies[a->faction] >> b->faction & 1) {
        return RELATION_ALLY;
    }
    return sim->factions->enemies[a->faction] >> b->faction & 1 ? RELATION_ENEMY : RELATION_NEUTRAL;
}

static bool is_named(const NamedFaction *named, uint32_t count, uint32_t faction)
{
    for (uint32_t i = 0; i < count; i++) {
        if ((uint32_t)named[i].faction == faction) {
            return true;
        }
    }
    return false;
}

static Relation declared_relation(const Faction *faction, uint32_t other)
{
    if (is_named(faction->allies.items, faction->allies.count, other)) {
        return RELATION_ALLY;
    }
    bool ignores = faction->peaceful || is_named(faction->neutrals.items, faction->neutrals.count, other);
    return ignores ? RELATION_NEUTRAL : RELATION_ENEMY;
}

static void relate_factions(Sim *sim, const WorldDef *before)
{
    (void)before;
    const Faction *factions = sim->world->factions.items;
    for (uint32_t a = 0; a < sim->world->factions.count; a++) {
        sim->factions->allies[a] = sim->factions->enemies[a] = 0;
        for (uint32_t b = 0; b < sim->world->factions.count; b++) {
            // The friendlier word of the two stands.
            uint32_t relation = min_u32(declared_relation(&factions[a], b), declared_relation(&factions[b], a));
            sim->factions->allies[a] |= (uint32_t)(a == b || relation == RELATION_ALLY) << b;
            sim->factions->enemies[a] |= (uint32_t)(a != b && relation == RELATION_ENEMY) << b;
        }
    }
}

static void create(Sim *sim)
{
    sim->factions = NEW(Factions);
    relate_factions(sim, NULL);
}

static void destroy(Sim *sim)
{
    free(sim->factions);
}

const SimModule FACTIONS_MODULE = {.create = create, .destroy = destroy, .retuned = relate_factions};
