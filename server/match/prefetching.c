#include "match/prefetching.h"

#include "match/event_index.h"
#include "match/relevancy.h"
#include "sim/mix/mix.h"

enum {
    USUAL_RANKED_HINTS = 8,
    USUAL_SEALED_BYTES = 512,
    POSTS_AHEAD = 2,
};

static void prefetch_slots(const Rows *rows)
{
    prefetch(rows->slots, 2 * (size_t)rows->capacity * sizeof *rows->slots);
}

static void prefetch_tables(const Match *match, const Session *player, uint32_t hint_count)
{
    const Connection *connection = player->connection;
    const PlayerView *view = rows_at(&player->views, 0);
    prefetch(view->relevant.bytes, (size_t)view->relevant.count * view->relevant.row_size);
    prefetch_slots(&view->relevant);
    prefetch_slots(&connection->replica.tables[state_kind(RECORD_HINT)]);
    prefetch(connection->sounds.items, (connection->sounds.count + 2) * sizeof(WaitingSound));
    prefetch(connection->sealed.items, USUAL_SEALED_BYTES);
    prefetch(connection->outbox.items, 1);
    for (uint32_t place = 0; place < min_u32(hint_count, USUAL_RANKED_HINTS); place++) {
        prefetch(mix_hint(match->sim, player->actor, place), offsetof(Hint, acoustics));
    }
    if (hint_count) {
        prefetch(mix_hint(match->sim, player->actor, hint_count - 1), sizeof(Hint));
    }
    const EventsByActor *events = &match->event_index->addressed;
    for (const IndexedEvent *addressed = NULL; (addressed = event_index_next(events, player->actor, addressed));) {
        prefetch(addressed->event, sizeof(Event));
    }
}

void prefetch_sessions(const Match *match, Session *const *sessions, uint32_t count)
{
    assert(count <= MAX_SESSIONS_IN_BATCH);
    for (uint32_t i = 0; i < count; i++) {
        prefetch(sessions[i], sizeof(Session));
    }
    const Session *players[MAX_SESSIONS_IN_BATCH];
    uint32_t player_count = 0;
    for (uint32_t i = 0; i < count; i++) {
        const Session *session = sessions[i];
        if (session->connection && is_player(session) && session->views.count) {
            players[player_count++] = session;
            prefetch(session->connection, sizeof(Connection));
            prefetch_row(&session->views, 0);
            sim_prefetch(match->sim, session->actor);
        }
    }
    uint32_t hint_counts[MAX_SESSIONS_IN_BATCH];
    for (uint32_t i = 0; i < player_count; i++) {
        hint_counts[i] = mix_hint_count(match->sim, players[i]->actor);
    }
    for (uint32_t i = 0; i < player_count; i++) {
        prefetch_tables(match, players[i], hint_counts[i]);
    }
}

void prefetch_for_posting(const Match *match, uint32_t place)
{
    if (place + 3 * POSTS_AHEAD >= match->sessions.count) {
        return;
    }
    Session *const *sessions = &match->sessions.items[place];
    prefetch(sessions[3 * POSTS_AHEAD], offsetof(Session, pass));
    const Connection *later = sessions[2 * POSTS_AHEAD]->connection, *sooner = sessions[POSTS_AHEAD]->connection;
    if (later && sooner) {
        prefetch(later, 1);
        prefetch(&later->session, 1);
        prefetch(&later->sealed, offsetof(Connection, replica) - offsetof(Connection, sealed));
        prefetch(sooner->sealed.items, sooner->sealed.count);
    }
}

void match_expect(const Match *match, const uint32_t *connections, uint32_t count)
{
    for (uint32_t i = 0; i < count; i++) {
        const Connection *connection = match->connections[connections[i]];
        prefetch(connection, connection ? offsetof(Connection, outbox) : 0);
    }
    for (uint32_t i = 0; i < count; i++) {
        const Connection *connection = match->connections[connections[i]];
        if (connection && connection->session) {
            prefetch(connection->session, sizeof(Session));
            prefetch_row(&connection->poses.rows, 0);
        }
    }
    for (uint32_t i = 0; i < count; i++) {
        const Connection *connection = match->connections[connections[i]];
        if (connection && connection->session && is_player(connection->session)) {
            prefetch_row(&connection->session->own_ids, 0);
            sim_prefetch(match->sim, connection->session->actor);
        }
    }
}
