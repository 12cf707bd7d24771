// Finds out who would hear a sound by trying it: a simulation of its own gets listeners, makes the sound by the usual
// commands, and runs one tick. So no rule about levels, propagation or hearing is repeated here.
#pragma once

#include "plan/plan.h"
#include "plan/sandbox.h"

// A character as far as a probe cares.
typedef struct ProbeActor {
    const Traits *traits;
    int32_t faction, team;
    AlertLevel level;
} ProbeActor;

typedef struct ProbeSound {
    int32_t kind;
    Vec3 at;
    Gait gait; // a footstep is a player's, at this gait, on the floor under `at`
} ProbeSound;

// One of the world's own NPCs has its own settings, until the game gives it another archetype. Null for a prop.
const Traits *probe_traits_of(const WorldDef *world, ActorId id, int32_t archetype);
// Idle, and in no team.
ProbeActor probe_listener(const Traits *traits);

// Makes it in any simulation, and steps that once. Gives the sound as it came out: its level, place and surface.
SoundEvent probe_make_sound(Sim *sim, const ProbeSound *sound);
// The same in the sandbox.
SoundEvent probe_describe_sound(const Sandbox *sandbox, const ProbeSound *sound);

// As field_measure(): the decibels at which the listener would hear the sound on each cell, or 0; and then the
// hundredths of that which are reflected.
uint8_t *probe_reach(const Sandbox *sandbox, const ProbeSound *sound, const ProbeActor *listener, const Grid *grid,
                     const Storey *storey);
// What the listener, standing at `feet`, makes of a sound from a match. `maker` may be null. Where the sound does not
// carry that far at all, the verdict is HEARING_TOO_FAR, the route is straight, and the level is not a number.
HearingReport probe_repeat(const Sandbox *sandbox, const SoundEvent *sound, const ProbeActor *maker,
                           const ProbeActor *listener, Vec3 feet);
