// After each step of the simulation: works out what each client may know, and sends it.
#include "base/spatial_hash.h"
#include "match/connection.h"
#include "match/directory.h"
#include "match/event_index.h"
#include "match/fair_play.h"
#include "match/known_doors.h"
#include "match/placed_parts.h"
#include "match/prefetching.h"
#include "match/relevancy.h"
#include "match/replicate.h"
#include "match/session.h"

#include <assert.h>

#define JOIN_LIMIT_S 10.0
#define RESUME_LIMIT_S 15.0
#define SAVED_PLAYER_LIMIT_S 120.0 // from the load; its game has a level to load too

enum {
    TICKS_BETWEEN_SORTS = 32
};

// A host's actors are the match, so a saved host has all the time that it needs.
static double patience_s(const Session *session)
{
    return !session->is_unclaimed ? RESUME_LIMIT_S : is_player(session) ? SAVED_PLAYER_LIMIT_S : INFINITY;
}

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
        if (!session->connection && match->now_s - session->abandoned_s > patience_s(session)) {
            session_end(match, session);
        }
    }
}

static void watch_players(Match *match)
{
    for (uint32_t i = 0; i < match->sessions.count; i++) {
        if (is_player(match->sessions.items[i])) {
            fair_play_watch_life(match, match->sessions.items[i]);
            fair_play_watch_ride(match, match->sessions.items[i]);
            fair_play_watch_feet(match, match->sessions.items[i]);
        }
    }
}

static void add_the_spawned(Match *match, EventList events)
{
    for (const Event *event = events.items; event < END_OF(events); event++) {
        if (event->kind == EVENT_SPAWNED) {
            directory_add(match, event->spawned.actor);
        }
    }
}

static void replicate_all_events(const Match *match, Session *session, EventList events)
{
    assert(!is_player(session));
    for (uint32_t i = 0; i < events.count; i++) {
        if (events.items[i].kind != EVENT_LINE && events.items[i].kind != EVENT_PLAY) {
            replicate_event(match, session, &events.items[i]);
        }
    }
}

static void replicate_to_player(const Match *match, Session *session, PlayerView *view, const IndexedEvent *addressed)
{
    assert(is_player(session) && addressed->scope.addressee == session->actor);
    RelevantActor *subject = rows_find(&view->relevant, addressed->scope.subject);
    if (!event_scope_includes(addressed->scope, session->actor, relevancy_level(match, subject))) {
        return;
    }
    if (subject) {
        subject->urgent |= DUE_METER;
    }
    replicate_event(match, session, addressed->event);
}

static void replicate_addressed(const Match *match, Session *session, PlayerView *view)
{
    const EventsByActor *events = &match->event_index->addressed;
    for (const IndexedEvent *addressed = NULL; (addressed = event_index_next(events, (ActorId)view->key, addressed));) {
        const Event *event = addressed->event;
        if (event->kind == EVENT_PLAY) {
            if (event->play.door) {
                known_door_hear(match, view, (int32_t)event->play.door - 1);
            }
            snapshot_add_sound(match, session, view, &event->play);
        } else if (is_player(session)) {
            replicate_to_player(match, session, view, addressed);
        } else if (event->kind == EVENT_LINE) { // a host gets the rest with all other events
            replicate_event(match, session, event);
        }
    }
}

static void replicate_session(const Match *match, Session *session, ViewScratch *scratch)
{
    placed_parts_replicate(match, session);
    for (uint32_t i = 0; i < session->views.count; i++) {
        PlayerView *view = rows_at(&session->views, i);
        relevancy_look(match, session, view, scratch);
        if (actor_snapshot_find(match, (ActorId)view->key)) {
            replicate_addressed(match, session, view);
            replicate_view(match, session, view, scratch);
        }
        known_doors_replicate(match, session, view, scratch);
    }
    if (is_player(session)) {
        replicate_events_about(match, session, session->actor, RELEVANCY_IN_VIEW);
    } else {
        replicate_all_events(match, session, sim_events(match->sim));
        replicate_everything(match, session);
    }
}

// Small enough that no worker is left with much to do when the others have finished.
static uint32_t batch_size(const Match *match)
{
    uint32_t share = match->sessions.count / (4 * workers_count(sim_config(match->sim)->workers));
    return min_u32(max_u32(share, 1), MAX_SESSIONS_IN_BATCH);
}

static void prepare_batch(void *context, uint32_t item, uint32_t worker)
{
    const Match *match = context;
    uint32_t first = item * batch_size(match);
    uint32_t count = min_u32(batch_size(match), match->sessions.count - first);
    prefetch_sessions(match, &match->sessions.items[first], count);
    for (uint32_t i = first; i < first + count; i++) {
        Connection *connection = match->sessions.items[i]->connection;
        if (connection) {
            replicate_session(match, connection->session, &match->relevancy->scratch[worker]);
            replica_plan(&connection->replica, &connection->delivered);
            connection_seal_queued(connection);
            snapshot_seal(match, connection);
        }
    }
}

// Neighbours see the same actors past the same walls, so one leaves the cache warm for the next. Players move slowly,
// and an insertion sort has little to do.
static void sort_sessions_by_place(Match *match)
{
    Session **sessions = match->sessions.items;
    for (uint32_t next = 0; next < match->sessions.count; next++) {
        Session *held = sessions[next];
        held->place_key = spatial_hash_place_key(match->relevancy->snapshots[actor_index(held->actor)].at);
        uint32_t place = next;
        for (; place > 0 && sessions[place - 1]->place_key > held->place_key; place--) {
            sessions[place] = sessions[place - 1];
        }
        sessions[place] = held;
    }
}

static uint32_t count_listeners(const Match *match)
{
    uint32_t count = 0;
    for (uint32_t i = 0; i < match->sessions.count; i++) {
        count += match->sessions.items[i]->views.count;
    }
    return count;
}

static void post_prepared(Match *match)
{
    for (uint32_t i = 0; i < match->sessions.count; i++) {
        prefetch_for_posting(match, i);
        Connection *connection = match->sessions.items[i]->connection;
        if (connection && !connection_post(match, connection)) {
            connection_refuse(match, connection, EARSHOT_READS_TOO_SLOWLY);
        }
    }
}

static void note_events(Match *match, EventList events)
{
    for (uint32_t i = 0; i < events.count; i++) {
        const Event *event = &events.items[i];
        if (event->kind == EVENT_INTENT) {
            directory_add(match, event->intent.npc)->intent = event->intent;
        }
        if (event->kind == EVENT_REMOVED) {
            directory_drop(match, event->removed.actor);
        }
    }
}

void match_publish(Match *match, const TickReport *report)
{
    EventList events = sim_events(match->sim);
    match->report = *report;
    match->tick = (uint32_t)sim_tick(match->sim);
    add_the_spawned(match, events);
    event_index_build(match);
    placed_parts_forget_doors(match);
    known_doors_note_changes(match);
    if (match->counts.clients) {
        actor_snapshots_take(match);
        if (match->tick % TICKS_BETWEEN_SORTS == 0) {
            sort_sessions_by_place(match);
        }
        match->relevancy->listener_count = count_listeners(match);
        uint32_t batches = (match->sessions.count + batch_size(match) - 1) / batch_size(match);
        workers_run(sim_config(match->sim)->workers, batches, prepare_batch, match);
        post_prepared(match);
    }
    note_events(match, events);
    watch_players(match);
    end_overdue(match);
}
