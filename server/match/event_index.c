#include "match/event_index.h"

#include "match/translate.h"

// Sounds and detection meters travel on the state channel, and have no event's record.
static EventScope scope_of(const Event *event)
{
    if (event->kind == EVENT_PLAY) {
        return (EventScope){.addressee = event->play.listener};
    }
    if (event->kind == EVENT_AWARENESS) { // it is for whoever would be told that the NPC has seen it
        const AwarenessEvent *meter = &event->awareness;
        return event_scope_of(EARSHOT_EVENT_PERCEPT,
                              &(EarshotPercept){.what = EARSHOT_SEEN, .npc = meter->npc, .target = meter->target});
    }
    return translate_event_scope(event);
}

static void clear(EventIndex *index)
{
    for (const IndexedEvent *about = index->about.items; about < END_OF(index->about); about++) {
        index->first_about[actor_index(about->scope.subject)] = 0;
    }
    index->doors.count = index->addressed.count = index->about.count = index->placed.count = index->unplaced.count = 0;
}

// Backwards, so that each list is in the order of the events.
static void link_by_actor(EventIndex *index)
{
    for (uint32_t place = index->about.count; place-- > 0;) {
        uint32_t *first = &index->first_about[actor_index(index->about.items[place].scope.subject)];
        index->about.items[place].next = *first;
        *first = place + 1;
    }
}

static void note_unplaced(EventIndex *index, const PlacementEvent *gone)
{
    for (uint32_t i = index->placed.count; i-- > 0;) {
        if (index->placed.items[i] == (uint32_t)gone->id) {
            index->placed.items[i] = index->placed.items[--index->placed.count];
        }
    }
    if (gone->part != NO_NAME) {
        ARRAY_PUSH(&index->unplaced, gone);
    }
}

void event_index_build(Match *match)
{
    EventIndex *index = match->event_index;
    clear(index);
    EventList events = sim_events(match->sim);
    for (const Event *event = events.items; event < END_OF(events); event++) {
        IndexedEvent indexed = {event, .scope = scope_of(event)};
        if (event->kind == EVENT_DOOR) {
            ARRAY_PUSH(&index->doors, &event->door);
        } else if (event->kind == EVENT_PLACED) {
            ARRAY_PUSH(&index->placed, (uint32_t)event->placed.id);
        } else if (event->kind == EVENT_UNPLACED) {
            note_unplaced(index, &event->unplaced);
        } else if (indexed.scope.addressee) {
            ARRAY_PUSH(&index->addressed, indexed);
        } else if (indexed.scope.subject) {
            ARRAY_PUSH(&index->about, indexed);
        }
    }
    link_by_actor(index);
}

void event_index_destroy(EventIndex *index)
{
    ARRAY_FREE(&index->doors);
    ARRAY_FREE(&index->addressed);
    ARRAY_FREE(&index->about);
    ARRAY_FREE(&index->placed);
    ARRAY_FREE(&index->unplaced);
    free(index);
}

const IndexedEvent *event_index_next_about(const EventIndex *index, ActorId actor, const IndexedEvent *previous)
{
    uint32_t next = previous ? previous->next : index->first_about[actor_index(actor)];
    while (next && index->about.items[next - 1].scope.subject != actor) { // an earlier holder of the slot
        next = index->about.items[next - 1].next;
    }
    return next ? &index->about.items[next - 1] : NULL;
}
