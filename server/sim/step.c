// What a simulation is made of, and what happens in a tick.
#include "sim/carrying.h"
#include "sim/crowd.h"
#include "sim/environment/lighting.h"
#include "sim/environment/placement_state.h"
#include "sim/environment/zones.h"
#include "sim/factions.h"
#include "sim/mix/mix.h"
#include "sim/npcs/npcs.h"
#include "sim/parts.h"
#include "sim/props/props.h"
#include "sim/saving/parts.h"
#include "sim/senses/senses.h"
#include "sim/sound/dispatch.h"
#include "sim/sound/footsteps.h"
#include "sim/sound/pool.h"
#include "sim/sound/seeds.h"

#include <assert.h>

#define SENSE_PART(UPPER, lower, Name, about) &UPPER##_SENSE.part,

// clang-format off
static const SimPart *const PARTS[] = {
    &LEVEL_BAKES_PART,
    &SHARING_PART,
    &MESHES_PART,
    &PLACEMENTS_PART, // before the actors that they bring
    &SAVED_LEVEL_PART, // before the actors, who stand on it
    &ROSTER_PART,
    &PENDING_EVENTS_PART,
    &FACTIONS_PART,
    &CROWD_PART,
    &DOORS_PART,
    &ZONES_PART,
    &LIGHTING_PART,
    &SEEDS_PART,
    &SOUNDS_PART,
    &DISPATCH_PART,
    &MIX_PART, // before the props, which may sound as they spawn
    &PROPS_PART,
    &SENSES_PART,
    SENSES(SENSE_PART)
    &NPCS_PART,
};

static const struct {
    const char *name;
    void (*steps[4])(Sim *sim);
} PHASES[SIM_PHASE_COUNT] = {
    [PHASE_BODIES]   = {"bodies",   {actor_wake_all, carrying_step, footsteps_step, props_step}}, // movement and contacts become sounds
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

#define CALL_EACH_PART(hook, ...)                  \
    for (size_t i = 0; i < COUNT_OF(PARTS); i++) { \
        if (PARTS[i]->hook) {                      \
            PARTS[i]->hook(__VA_ARGS__);           \
        }                                          \
    }

void parts_create(Sim *sim)
{
    CALL_EACH_PART(create, sim)
}

void parts_spawned(Sim *sim, Actor *actor)
{
    CALL_EACH_PART(spawned, sim, actor)
}

void parts_removing(Sim *sim, Actor *actor)
{
    CALL_EACH_PART(removing, sim, actor)
}

void parts_changed(Sim *sim, Actor *actor)
{
    CALL_EACH_PART(changed, sim, actor)
}

void parts_retuned(Sim *sim, const WorldDef *before)
{
    CALL_EACH_PART(retuned, sim, before)
}

void parts_destroy(Sim *sim)
{
    for (size_t i = COUNT_OF(PARTS); i-- > 0;) {
        if (PARTS[i]->destroy) {
            PARTS[i]->destroy(sim);
        }
    }
}

void parts_archive(Sim *sim, Archive *archive)
{
    Error error;
    for (size_t i = 0; i < COUNT_OF(PARTS) && archive_check(archive, &error); i++) {
        if (PARTS[i]->archive) {
            ArchiveGroup outer = archive_enter(archive, PARTS[i]->saved_as);
            archive_scope(archive)->revision = obstacles_revision(sim->obstacles); // a load changes it
            PARTS[i]->archive(sim, archive);
            archive_leave(archive, outer);
        }
    }
}
