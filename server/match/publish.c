// After each step of the simulation: works out what each client may know, and sends it.
#include "match/connection.h"
#include "match/directory.h"
#include "match/interest.h"
#include "match/session.h"
#include "match/telling.h"

#define JOIN_LIMIT_S 10.0
#define RESUME_LIMIT_S 15.0

static void end_overdue(Match *match)
{
    for (uint32_t i = 0; i < match->options.max_connections; i++) {
        Connection *connection = match->connections[i];
        if (connection && !connection->session && match->now_s - connection->opened_s > JOIN_LIMIT_S) {
            connection_refuse(match, connection, EARSHOT_JOIN_TOO_SLOW);
        }
    }
    for (uint32_t i = match->sessions.count; i-- > 0;) {
        Session *session = match->sessions.items[i];
        if (!session->connection && match->now_s - session->abandoned_s > RESUME_LIMIT_S) {
            session_end(match, session);
        }
    }
}

static void hand_to_listener(const Match *match, ActorId listener, uint32_t event)
{
    const Entry *entry = directory_find(match, listener);
    if (entry && entry->listens && entry->owner->connection && sim_actor(match->sim, listener)) {
        ARRAY_PUSH(&entry->owner->connection->inbox, event);
    }
}

// Sorts the events out once, so that no player has to search through them all.
static void sort_events(Match *match, EventList events)
{
    match->door_events.count = 0;
    for (uint32_t i = 0; i < events.count; i++) {
        const Event *event = &events.items[i];
        if (event->kind == EVENT_SPAWNED) {
            directory_add(match, event->spawned.actor);
        } else if (event->kind == EVENT_DOOR) {
            ARRAY_PUSH(&match->door_events, i);
        } else if (event->kind == EVENT_PLAY || event->kind == EVENT_LINE) {
            hand_to_listener(match, event->kind == EVENT_PLAY ? event->play.listener : event->line.listener, i);
        }
    }
    ARRAY_RESERVE(&match->next_event, events.count);
    for (uint32_t i = events.count; i-- > 0;) {
        Entry *subject = directory_find(match, event_subject(&events.items[i]));
        if (subject) {
            match->next_event.items[i] = subject->first_event;
            subject->first_event = i + 1;
        }
    }
}

static void tell_own_events(const Match *match, Session *session, EventList events)
{
    for (uint32_t i = 0; i < match->door_events.count; i++) {
        tell_event(match, session, &events.items[match->door_events.items[i]]);
    }
    const Entry *self = directory_find(match, session->actor);
    for (uint32_t next = self ? self->first_event : 0; next; next = match->next_event.items[next - 1]) {
        tell_event(match, session, &events.items[next - 1]);
    }
}

static void tell_all_events(const Match *match, Session *session, EventList events)
{
    for (uint32_t i = 0; i < events.count; i++) {
        if (events.items[i].kind != EVENT_LINE && events.items[i].kind != EVENT_PLAY) {
            tell_event(match, session, &events.items[i]);
        }
    }
}

static void empty_inbox(const Match *match, Session *session, EventList events)
{
    IdArray *inbox = &session->connection->inbox;
    for (uint32_t i = 0; i < inbox->count; i++) {
        const Event *event = &events.items[inbox->items[i]];
        if (event->kind == EVENT_PLAY) {
            snapshot_add_sound(match, session, &event->play);
        } else {
            tell_event(match, session, event);
        }
    }
    inbox->count = 0;
}

static void prepare_session(void *context, uint32_t item, uint32_t worker)
{
    const Match *match = context;
    Session *session = match->sessions.items[item];
    if (!session->connection) {
        return;
    }
    EventList events = sim_events(match->sim);
    for (uint32_t i = 0; i < session->views.count; i++) {
        view_update(match, rows_at(&session->views, i), &match->nearby[worker]);
    }
    empty_inbox(match, session, events);
    for (uint32_t i = 0; i < session->views.count; i++) {
        tell_view(match, session, rows_at(&session->views, i));
    }
    if (is_player(session)) {
        tell_own_events(match, session, events);
    } else {
        tell_all_events(match, session, events);
        tell_everything(match, session);
    }
    replica_remove_unset(&session->connection->replica);
    replica_plan(&session->connection->replica, &session->connection->delivered);
}

static void send_prepared(Match *match, const TickReport *report)
{
    for (uint32_t i = 0; i < match->sessions.count; i++) {
        Connection *connection = match->sessions.items[i]->connection;
        if (connection && connection_send_queued(match, connection)) {
            snapshot_send(match, connection, report);
        } else if (connection) {
            connection_refuse(match, connection, EARSHOT_READS_TOO_SLOWLY);
        }
    }
}

static void note_events(Match *match, EventList events)
{
    for (const Event *event = events.items; event < events.items + events.count; event++) {
        Entry *entry = directory_find(match, event->kind == EVENT_INTENT ? event->intent.npc : event_subject(event));
        if (entry) {
            entry->first_event = 0;
            entry->intent = event->kind == EVENT_INTENT ? event->intent : entry->intent;
        }
        if (event->kind == EVENT_REMOVED) {
            directory_drop(match, event->removed.actor);
        }
    }
}

void match_publish(Match *match, const TickReport *report)
{
    EventList events = sim_events(match->sim);
    sort_events(match, events);
    if (match->counts.clients) {
        describe_actors(match);
        workers_run(sim_config(match->sim)->workers, match->sessions.count, prepare_session, match);
        send_prepared(match, report);
    }
    note_events(match, events);
    end_overdue(match);
}
