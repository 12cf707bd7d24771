// A tick's events, sorted out once by whom they concern, so that no player has to search through them all.
#pragma once

#include "match/state.h"
#include "proto/event_scope.h"

typedef struct IndexedEvent {
    const Event *event;
    EventScope scope; // in ActorIds
    uint32_t next;    // in the list of its actor's slot: a place plus 1, or 0
} IndexedEvent;

// A list for each actor, in the order of the events.
typedef struct EventsByActor {
    ARRAY(IndexedEvent) all;
    uint32_t first[SIM_MAX_ACTORS]; // by actor_index(): a place in `all` plus 1, or 0
} EventsByActor;

typedef struct EventIndex {
    ARRAY(const DoorEvent *) doors;
    ARRAY(const PlacementEvent *) unplaced; // of the world's parts, since a mesh has no names
    IdArray placed;                         // the ids of those that are still there
    EventsByActor addressed;                // each for one player
    EventsByActor about;                    // each for those who know of one actor
} EventIndex;

// It points into the simulation's events, and so lasts until the next step.
void event_index_build(Match *match);
void event_index_destroy(EventIndex *index);

// for (const IndexedEvent *about = NULL; (about = event_index_next(&index->about, actor, about));)
const IndexedEvent *event_index_next(const EventsByActor *events, ActorId actor, const IndexedEvent *previous);
