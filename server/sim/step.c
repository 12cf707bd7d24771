// What a simulation is made of, and what happens in a tick.
#include "sim/crowd.h"
#include "sim/mix/mix.h"
#include "sim/npcs/npcs.h"
#include "sim/parts.h"
#include "sim/props/props.h"
#include "sim/senses/lighting.h"
#include "sim/senses/senses.h"
#include "sim/senses/zones.h"
#include "sim/sound/carrier.h"
#include "sim/sound/footsteps.h"
#include "sim/sound/pool.h"

// clang-format off
static const SimPart *const PARTS[] = {
    &SHARING_PART,
    &ROSTER_PART,
    &CROWD_PART,
    &DOORS_PART,
    &ZONES_PART,
    &LIGHTING_PART,
    &SOUNDS_PART,
    &CARRIER_PART,
    &MIX_PART, // before the props, which may sound as they spawn
    &PROPS_PART,
    &SENSES_PART,
    &NPCS_PART,
};

static void (*const PHASES[])(Sim *sim) = {
    actors_wake,    // those whose time of being knocked out is over
    footsteps_step, // movement becomes velocity and footsteps
    props_step,     // contacts become blame and sounds
    npcs_bark,      // NPCs say what they chose to in the last tick
    crowd_step,     // who is where
    lighting_step,  // lamps follow their actors
    carrier_step,   // each sound reaches its listeners, NPCs and players alike
    hearing_step,   // NPCs judge what reached them
    looking_step,   // a tenth of a second's worth of NPCs look
    thinking_step,  // minds lose, forget, calm down and shout
    npcs_move,      // they act on what they believe
    mix_step,       // players get their hints
    sounds_expire,
};
// clang-format on

void sim_step(Sim *sim)
{
    sim->tick++;
    sim->now_s = (double)sim->tick / sim->config.tick_hz;
    for (size_t i = 0; i < COUNT_OF(PHASES); i++) {
        PHASES[i](sim);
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

void parts_destroy(Sim *sim)
{
    for (size_t i = COUNT_OF(PARTS); i-- > 0;) {
        if (PARTS[i]->destroy) {
            PARTS[i]->destroy(sim);
        }
    }
}

uint64_t parts_digest(const Sim *sim)
{
    uint64_t digest = sim->tick;
    for (size_t i = 0; i < COUNT_OF(PARTS); i++) {
        digest = PARTS[i]->digest ? PARTS[i]->digest(sim, digest) : digest;
    }
    return digest;
}
