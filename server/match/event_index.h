// A tick's events, sorted out once by whom they concern, so that no player has to search through them all.
#pragma once

#include "match/state.h"
#include "proto/event_scope.h"

typedef struct IndexedEvent {
    const Event *event;
    EventScope scope; // in ActorIds
    uint32_t next;    // in the list of its subject's slot: a place plus 1, or 0
} IndexedEvent;

typedef struct EventIndex {
    ARRAY(const DoorEvent *) doors;
    ARRAY(const PlacementEvent *) unplaced; // of the world's parts, since a mesh has no names
    IdArray placed;                         // the ids of those that are still there
    ARRAY(IndexedEvent) addressed;          // each for one player
    ARRAY(IndexedEvent) about;              // each for those who know of one actor
    uint32_t first_about[SIM_MAX_ACTORS];   // by actor_index(): a place in `about` plus 1, or 0
} EventIndex;

// It points into the simulation's events, and so lasts until the next step.
void event_index_build(Match *match);
void event_index_destroy(EventIndex *index);

// for (const IndexedEvent *about = NULL; (about = event_index_next_about(index, actor, about));)
const IndexedEvent *event_index_next_about(const EventIndex *index, ActorId actor, const IndexedEvent *previous);
