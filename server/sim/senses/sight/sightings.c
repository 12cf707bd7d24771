#include "sim/senses/sight/sightings.h"

#include "sim/saving/hooks.h"
#include "sim/senses/bodies.h"

#include <assert.h>

enum {
    USUAL_SIGHTINGS = 8
};

Sighting *sightings_find(Eyes *eyes, ActorId target)
{
    for (Sighting *sighting = eyes->sightings; sighting < eyes->sightings + eyes->sighting_count; sighting++) {
        if (sighting->target == target) {
            return sighting;
        }
    }
    return NULL;
}

void sightings_set_awareness(const Actor *npc, Sighting *sighting, float awareness, EventArray *events)
{
    assert(awareness >= 0 && awareness <= 1);
    if (awareness == sighting->awareness) {
        return;
    }
    // Rounding up gives the first trace of awareness an event, and its last.
    bool same_tenth =
        ceilf(sighting->awareness * 10) == ceilf(awareness * 10) && (sighting->awareness < 1) == (awareness < 1);
    sighting->awareness = awareness;
    if (!same_tenth) {
        ARRAY_PUSH(events, (Event){EVENT_AWARENESS, .awareness = {npc->id, sighting->target, awareness}});
    }
}

// No ray is cast: the enemy may have dropped behind cover, been removed or respawned since the last look.
void sightings_witness_falls(const Sim *sim, const Actor *npc, EventArray *events)
{
    Eyes *eyes = eyes_of(sim, npc);
    for (Sighting *sighting = eyes->sightings; sighting < eyes->sightings + eyes->sighting_count; sighting++) {
        const Actor *target = actor_slot(sim, sighting->target);
        if (sighting->in_view && sighting->awareness >= 1 && target->fell_tick > eyes->looked_tick &&
            sim_relation(sim, npc, target) == RELATION_ENEMY) {
            sightings_set_awareness(npc, sighting, 0, events);
            bodies_witness_fall(sim, npc, sighting->target);
        }
    }
    eyes->looked_tick = sim->tick;
}

// The meter of a target that the NPC is sure of stays full until the target is lost.
void sightings_fade(const Sim *sim, const Actor *npc, uint32_t refreshed, EventArray *events)
{
    Eyes *eyes = eyes_of(sim, npc);
    uint32_t kept = 0;
    for (uint32_t i = 0; i < eyes->sighting_count; i++) {
        Sighting *sighting = &eyes->sightings[i];
        sighting->in_view = refreshed >> i & 1;
        if (!sighting->in_view && !mind_detects(actor_mind(sim, npc), sighting->target, EARSHOT_SIGHT)) {
            float awareness = max_f(sighting->awareness - LOOK_EVERY_S / npc->traits->sight.fade_s, 0);
            sightings_set_awareness(npc, sighting, awareness, events);
        }
        if (sighting->in_view || sighting->awareness > 0) {
            eyes->sightings[kept++] = *sighting;
        }
    }
    eyes->sighting_count = kept;
}

void sightings_clear(Sim *sim, const Actor *npc, ActorId target)
{
    Eyes *eyes = eyes_of(sim, npc);
    for (uint32_t i = eyes->sighting_count; i-- > 0;) {
        if (target == NO_ACTOR || eyes->sightings[i].target == target) {
            sim_emit(sim, &(Event){EVENT_AWARENESS, .awareness = {npc->id, eyes->sightings[i].target, 0}});
            eyes->sightings[i] = eyes->sightings[--eyes->sighting_count];
        }
    }
}

void sim_prefetch_sightings(const Sim *sim, ActorId npc)
{
    __builtin_prefetch(actor_slot(sim, npc));
    prefetch(&sim->sight->eyes[actor_index(npc)], offsetof(Eyes, sightings[USUAL_SIGHTINGS]));
}

SightingList sim_sightings(const Sim *sim, ActorId npc)
{
    const Actor *actor = npc_find(sim, npc);
    if (!actor) {
        return (SightingList){0};
    }
    const Eyes *eyes = eyes_of(sim, actor);
    return (SightingList){eyes->sightings, eyes->sighting_count};
}

float sim_awareness(const Sim *sim, ActorId npc, ActorId target)
{
    const Actor *actor = npc_find(sim, npc);
    const Sighting *sighting = actor ? sightings_find(eyes_of(sim, actor), target) : NULL;
    return sighting ? sighting->awareness : 0;
}

static void archive_sighting(Archive *archive, void *sighting)
{
    typedef Sighting Self;
    static const SavedField ROWS[] = {SAVED(target, AS_ACTOR), SAVED(awareness, AS_SHARE), SAVED(in_view, AS_FLAG)};
    ARCHIVE_FIELDS(archive, ROWS, sighting);
}

static void archive_eyes(Sim *sim, Actor *npc, Archive *archive)
{
    typedef Eyes Self;
    static const SavedField ROWS[] = {
        SAVED(looked_tick, AS_TICK),
        NOT_SAVED(blockers),
        SAVED_LIST(sightings, sighting_count, AS_GROUP(archive_sighting)),
    };
    ARCHIVE_FIELDS(archive, ROWS, eyes_of(sim, npc));
    ARCHIVE_VALUE(archive, "next_look_s", sim->sight->next_look_s[actor_index(npc->id)], AS_TIME);
}

void sightings_archive(Sim *sim, Archive *archive)
{
    typedef SightState Self;
    static const SavedField ROWS[] = {SAVED_APART(eyes), SAVED_APART(next_look_s), NOT_SAVED(looking)};
    ARCHIVE_FIELDS(archive, ROWS, sim->sight);
    saving_actors(sim, archive, "npcs", KIND_NPC, archive_eyes);
}
