// NPCs' senses: the only place where the true world becomes percepts for a mind. Each has a folder here and a row in
// list.h. The files beside this one hold what they share.
#pragma once

#include "sim/state.h"

// What a sense gives the simulation. Any function may be null.
typedef struct SenseModule {
    SimPhase phase; // in which it steps: PHASE_HEARING or PHASE_LOOKING
    void (*step)(Sim *sim);
    // The NPC is to lose all trace of the target, or with NO_ACTOR of everybody.
    void (*forget)(Sim *sim, const Actor *npc, ActorId target);
    SimModule module;
} SenseModule;

#define X(UPPER, lower, Name, about) extern const SenseModule UPPER##_SENSE;
SENSES(X)
#undef X

// What an NPC keeps that is no one sense's.
typedef struct Perceiver {
    double next_shout_s;
    KeyArray known_bodies; // sorted
} Perceiver;

typedef struct Senses {
    Perceiver *perceivers; // by actor

    // What workers leave for one thread to do, so that it need not read every NPC.
    bool *wants_to_shout; // beside the list of NPCs
} Senses;

static inline Perceiver *perceiver_of(const Sim *sim, const Actor *npc)
{
    return &sim->senses->perceivers[actor_index(npc->id)];
}

enum {
    NPCS_AHEAD = 2, // by which a phase fetches an NPC before its turn
};

// Once actor_prefetch_mind() has had its time.
static inline void senses_prefetch_beliefs(const Mind *mind)
{
    prefetch(mind->beliefs, mind->belief_count * sizeof(Belief));
}

extern const SimModule SENSES_MODULE;
// Steps the senses of that phase.
void senses_step(Sim *sim, SimPhase phase);
void thinking_step(Sim *sim);
