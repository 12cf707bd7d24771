// What a simulation is made of, and what happens in a tick.
#include "sim/carrying.h"
#include "sim/crowd.h"
#include "sim/environment/lighting.h"
#include "sim/environment/placement_state.h"
#include "sim/environment/zones.h"
#include "sim/factions.h"
#include "sim/mix/mix.h"
#include "sim/modules.h"
#include "sim/npcs/npcs.h"
#include "sim/props/props.h"
#include "sim/saving/hooks.h"
#include "sim/senses/senses.h"
#include "sim/sound/dispatch.h"
#include "sim/sound/footsteps.h"
#include "sim/sound/pool.h"
#include "sim/sound/seeds.h"

#include <assert.h>

#define MODULE_OF_SENSE(UPPER, lower, Name, about) &UPPER##_SENSE.module,

enum {
    BODIES_AHEAD = 6
};

// One pass, since fetching an actor costs more than all that is done with it here.
static void follow_bodies(Sim *sim)
{
    for (uint32_t slot = 0; slot < sim->slot_count; slot++) {
        if (slot + BODIES_AHEAD < sim->slot_count) {
            prefetch(&sim->actors[slot + BODIES_AHEAD], offsetof(Actor, surface));
        }
        Actor *actor = &sim->actors[slot];
        if (actor->id != NO_ACTOR) {
            actor_wake_if_due(sim, actor);
            carrying_follow(sim, actor);
            footsteps_follow(sim, actor);
        }
    }
}

// clang-format off
static const SimModule *const MODULES[] = {
    &LEVEL_BAKES_MODULE,
    &SHARING_MODULE,
    &MESHES_MODULE,
    &PLACEMENTS_MODULE, // before the actors that they bring
    &SAVED_LEVEL_MODULE, // before the actors, who stand on it
    &ROSTER_MODULE,
    &PENDING_EVENTS_MODULE,
    &FACTIONS_MODULE,
    &CROWD_MODULE,
    &DOORS_MODULE,
    &ZONES_MODULE,
    &LIGHTING_MODULE,
    &SEEDS_MODULE,
    &SOUNDS_MODULE,
    &DISPATCH_MODULE,
    &MIX_MODULE, // before the props, which may sound as they spawn
    &PROPS_MODULE,
    &SENSES_MODULE,
    SENSES(MODULE_OF_SENSE)
    &NPCS_MODULE,
};

static const struct {
    const char *name;
    void (*steps[2])(Sim *sim);
} PHASES[SIM_PHASE_COUNT] = {
    [PHASE_BODIES]   = {"bodies",   {follow_bodies, props_step}}, // movement and contacts become sounds
    [PHASE_CROWD]    = {"crowd",    {npcs_bark, crowd_step}},   // barks are voiced; who is where
    [PHASE_LIGHTING] = {"lighting", {lighting_step}},           // lamps follow their actors
    [PHASE_CARRYING] = {"carrying", {dispatch_step}},           // each sound reaches NPCs and players alike
    [PHASE_HEARING]  = {"hearing",  {NULL}},                    // senses only: NPCs judge what reached them
    [PHASE_LOOKING]  = {"looking",  {NULL}},                    // senses only: those NPCs look whose turn it is
    [PHASE_THINKING] = {"thinking", {thinking_step}},           // minds lose, forget, calm down and shout
    [PHASE_MOVING]   = {"moving",   {npcs_move}},               // they act on what they believe
    [PHASE_MIXING]   = {"mixing",   {mix_step, sounds_expire}}, // players get their hints
};
// clang-format on

static_assert(PHASE_MIXING + 1 == SIM_PHASE_COUNT, "sim.h counts the phases");

const char *sim_phase_name(uint32_t phase)
{
    assert(phase < SIM_PHASE_COUNT);
    return PHASES[phase].name;
}

void sim_step(Sim *sim)
{
    sim_step_watched(sim, (PhaseWatcher){0});
}

void sim_step_watched(Sim *sim, PhaseWatcher watcher)
{
    sim->tick++;
    sim->now_s = (double)sim->tick / sim->config.tick_hz;
    level_bakes_step(sim);
    for (uint32_t phase = 0; phase < SIM_PHASE_COUNT; phase++) {
        for (size_t i = 0; i < COUNT_OF(PHASES->steps) && PHASES[phase].steps[i]; i++) {
            PHASES[phase].steps[i](sim);
        }
        senses_step(sim, phase);
        if (watcher.phase_ended) {
            watcher.phase_ended(watcher.user, phase);
        }
    }
    EventArray spare = sim->published;
    sim->published = sim->events;
    sim->events = spare;
    sim->events.count = 0;
}

#define CALL_EACH_MODULE(hook, ...)                  \
    for (size_t i = 0; i < COUNT_OF(MODULES); i++) { \
        if (MODULES[i]->hook) {                      \
            MODULES[i]->hook(__VA_ARGS__);           \
        }                                            \
    }

void modules_create(Sim *sim)
{
    CALL_EACH_MODULE(create, sim)
}

void modules_spawned(Sim *sim, Actor *actor)
{
    CALL_EACH_MODULE(spawned, sim, actor)
}

void modules_removing(Sim *sim, Actor *actor)
{
    CALL_EACH_MODULE(removing, sim, actor)
}

void modules_changed(Sim *sim, Actor *actor)
{
    CALL_EACH_MODULE(changed, sim, actor)
}

void modules_retuned(Sim *sim, const WorldDef *before)
{
    CALL_EACH_MODULE(retuned, sim, before)
}

void modules_destroy(Sim *sim)
{
    for (size_t i = COUNT_OF(MODULES); i-- > 0;) {
        if (MODULES[i]->destroy) {
            MODULES[i]->destroy(sim);
        }
    }
}

void modules_archive(Sim *sim, Archive *archive)
{
    Error error;
    for (size_t i = 0; i < COUNT_OF(MODULES) && archive_check(archive, &error); i++) {
        if (MODULES[i]->archive) {
            ArchiveGroup outer = archive_enter(archive, MODULES[i]->saved_as);
            archive_scope(archive)->revision = obstacles_revision(sim->obstacles); // a load changes it
            MODULES[i]->archive(sim, archive);
            archive_leave(archive, outer);
        }
    }
}
