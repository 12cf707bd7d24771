#include "sim/crowd.h"
#include "sim/modules.h"
#include "sim/retune.h"

#include <assert.h>

enum {
    SPARE_ACTORS = 8192
};

static bool settle_config(SimConfig *config, const WorldDef *world, Error *error)
{
    if (config->tick_hz < SIM_MIN_TICK_HZ || config->tick_hz > SIM_MAX_TICK_HZ) {
        return FAIL(error, "the tick rate must be from %d to %d Hz, not %u", SIM_MIN_TICK_HZ, SIM_MAX_TICK_HZ,
                    config->tick_hz);
    }
    if (config->max_actors == 0) {
        config->max_actors = min_u32(world->npcs.count + world->props.count + SPARE_ACTORS, SIM_MAX_ACTORS);
    }
    return config->max_actors <= SIM_MAX_ACTORS ||
           FAIL(error, "a match holds at most %d actors, not %u", SIM_MAX_ACTORS, config->max_actors);
}

Sim *sim_allocate(const WorldDef *world, const SimConfig *config, Error *error)
{
    SimConfig settled = *config;
    if (!settle_config(&settled, world, error)) {
        return NULL;
    }
    Sim *sim = NEW(Sim);
    *sim = (Sim){.world = world, .config = settled, .tick_s = 1.0F / (float)settled.tick_hz};
    return sim;
}

void sim_create_modules(Sim *sim, const Level *level)
{
    retune_borrow_level(sim, level);
    sim->obstacles = obstacles_create(sim->level);
    obstacles_touch(sim->obstacles); // so that what was never worked out, at revision 0, is stale from the start
    level_bakes_create(sim, level);
    modules_create(sim);
}

Sim *sim_create(const WorldDef *world, const Level *level, const SimConfig *config, Error *error)
{
    Sim *sim = sim_allocate(world, config, error);
    if (!sim) {
        return NULL;
    }
    sim_create_modules(sim, level);
    if (!roster_populate(sim, error)) {
        sim_destroy(sim);
        return NULL;
    }
    crowd_step(sim);
    return sim;
}

void sim_destroy(Sim *sim)
{
    if (sim) {
        modules_destroy(sim);
        obstacles_destroy(sim->obstacles);
        level_bakes_destroy(sim);
        ARRAY_FREE(&sim->explained);
        retune_return_level(sim);
        ARRAY_FREE(&sim->events);
        ARRAY_FREE(&sim->published);
        free(sim);
    }
}

void sim_emit(Sim *sim, const Event *event)
{
    assert(!sim->is_shared);
    ARRAY_PUSH(&sim->events, *event);
}

EventList sim_events(const Sim *sim)
{
    return (EventList){sim->published.items, sim->published.count};
}

static void forget_the_explained(Sim *sim, ActorId also)
{
    uint32_t kept = 0;
    for (const ActorId *id = sim->explained.items; id < END_OF(sim->explained); id++) {
        const Actor *npc = actor_find(sim, *id);
        if (npc && *id != also && sim->now_s < npc->explained_until_s) {
            sim->explained.items[kept++] = *id;
        }
    }
    sim->explained.count = kept;
}

void sim_explain_until(Sim *sim, ActorId npc, double until_s)
{
    Actor *actor = npc_find(sim, npc);
    if (actor && until_s > actor->explained_until_s) {
        forget_the_explained(sim, npc);
        actor->explained_until_s = until_s;
        ARRAY_PUSH(&sim->explained, npc);
    }
}

void sim_give_reasons_until(Sim *sim, double until_s)
{
    sim->reasons_until_s = fmax(sim->reasons_until_s, until_s);
}

uint64_t sim_tick(const Sim *sim)
{
    return sim->tick;
}

uint64_t sim_steps(const Sim *sim)
{
    return sim->tick - sim->loaded_tick;
}

bool sim_is_loaded(const Sim *sim)
{
    return sim->is_loaded;
}

double sim_time_s(const Sim *sim)
{
    return sim->now_s;
}

const SimConfig *sim_config(const Sim *sim)
{
    return &sim->config;
}

const WorldDef *sim_world(const Sim *sim)
{
    return sim->world;
}

const Level *sim_level(const Sim *sim)
{
    return sim->level;
}

const Obstacles *sim_obstacles(const Sim *sim)
{
    return sim->obstacles;
}
