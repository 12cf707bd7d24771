// An NPC's detection meters, one for each target that it is noticing or has lately noticed.
#pragma once

#include "sim/senses/senses.h"

#include <assert.h>

// Every NPC looks this often, at any tick rate and however many there are.
#define LOOK_EVERY_S 0.1F

enum {
    MAX_SIGHTINGS = MIND_MAX_BELIEFS,
    BLOCKERS = 16,
};

typedef struct Eyes {
    uint64_t looked_tick;
    RayBlocker blockers[BLOCKERS]; // what last hid a target, by its index
    uint32_t sighting_count;
    Sighting sightings[MAX_SIGHTINGS];
} Eyes;

typedef struct SightState {
    Eyes *eyes;          // by actor
    double *next_look_s; // likewise
    IdArray looking;     // in this tick
} SightState;

static inline Eyes *eyes_of(const Sim *sim, const Actor *npc)
{
    assert(npc->kind == EARSHOT_KIND_NPC);
    return &sim->sight->eyes[actor_index(npc->id)];
}

Sighting *sightings_find(Eyes *eyes, ActorId target);
void sightings_set_awareness(const Actor *npc, Sighting *sighting, float awareness, EventArray *events);
// Before a look: gives up the enemies who went down while the NPC was watching them.
void sightings_witness_falls(const Sim *sim, const Actor *npc, EventArray *events);
// After a look. `refreshed` has a bit for each sighting that is in view.
void sightings_fade(const Sim *sim, const Actor *npc, uint32_t refreshed, EventArray *events);
// Empties the meter for the target, or with NO_ACTOR all of them.
void sightings_clear(Sim *sim, const Actor *npc, ActorId target);
void sightings_archive(Sim *sim, Archive *archive);
