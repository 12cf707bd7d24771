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

static ActorId filed_under(const IndexedEvent *indexed)
{
    return indexed->scope.addressee ? indexed->scope.addressee : indexed->scope.subject;
}

static void clear(EventsByActor *events)
{
    for (const IndexedEvent *indexed = events->all.items; indexed < END_OF(events->all); indexed++) {
        events->first[actor_index(filed_under(indexed))] = 0;
    }
    events->all.count = 0;
}

// Backwards, so that each list is in the order of the events.
static void link_by_actor(EventsByActor *events)
{
    for (uint32_t place = events->all.count; place-- > 0;) {
        uint32_t *first = &events->first[actor_index(filed_under(&events->all.items[place]))];
        events->all.items[place].next = *first;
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
    clear(&index->addressed);
    clear(&index->about);
    index->doors.count = index->placed.count = index->unplaced.count = 0;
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
            ARRAY_PUSH(&index->addressed.all, indexed);
        } else if (indexed.scope.subject) {
            ARRAY_PUSH(&index->about.all, indexed);
        }
    }
    link_by_actor(&index->addressed);
    link_by_actor(&index->about);
}

void event_index_destroy(EventIndex *index)
{
    ARRAY_FREE(&index->doors);
    ARRAY_FREE(&index->addressed.all);
    ARRAY_FREE(&index->about.all);
    ARRAY_FREE(&index->placed);
    ARRAY_FREE(&index->unplaced);
    free(index);
}

const IndexedEvent *event_index_next(const EventsByActor *events, ActorId actor, const IndexedEvent *previous)
{
    uint32_t next = previous ? previous->next : events->first[actor_index(actor)];
    while (next && filed_under(&events->all.items[next - 1]) != actor) { // an earlier holder of the slot
        next = events->all.items[next - 1].next;
    }
    return next ? &events->all.items[next - 1] : NULL;
}
