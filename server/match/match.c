// A match's life, and the way in for every message.
#include "match/admission.h"
#include "match/connection.h"
#include "match/directory.h"
#include "match/fair_play.h"
#include "match/session.h"

// A client sends state at most twice a tick. A whole second's worth can arrive at once after an outage.
static const Rate PLAYER_MESSAGES = {.per_s = 500, .burst = 1500};
static const Rate HOST_MESSAGES = {.per_s = 20000, .burst = 40000};
#define BAD_MESSAGE_COST 10.0F
#define ACKNOWLEDGEMENT_BYTES 40.0F // ENet's own, for each control message

MatchOptions match_default_options(void)
{
    return (MatchOptions){.max_connections = 1024 + 64,
                          .max_clients = 1024,
                          .name = "",
                          .withholds = true,
                          .view_range_m = 80,
                          .heard_step_deg = 20,
                          .bytes_per_s = 16000,
                          .max_speed_m_per_s = 10,
                          .max_climb_m = 3,
                          .reach_m = 40,
                          .loudest_impact = LOUDNESS_VERY_LOUD};
}

Match *match_create(Sim *sim, const MatchOptions *options, Outlet outlet)
{
    Match *match = NEW(Match);
    match->sim = sim;
    match->options = *options;
    match->outlet = outlet;
    crypto_random(&match->run, sizeof match->run);
    match->connections = NEW_ARRAY(Connection *, options->max_connections);
    match->first_event = NEW_ARRAY(uint32_t, SIM_MAX_ACTORS);
    match->entries = rows_create((Allocator){0}, sizeof(Entry), UINT32_MAX);
    match->server_ids = rows_create((Allocator){0}, sizeof(IdRow), UINT32_MAX);
    match->nav = sim_level(sim)->navmesh ? nav_query_create(sim_level(sim)) : NULL;
    match->random = random_stream(sim_config(sim)->seed, UINT64_MAX);
    match->portraits = NEW_ARRAY(Portrait, sim_config(sim)->max_actors);
    match->reminders = NEW_ARRAY(uint8_t, sim_config(sim)->max_actors);
    match->scratch = NEW_ARRAY(ViewScratch, workers_count(sim_config(sim)->workers));
    for (const Actor *actor = NULL; (actor = sim_next_actor(sim, actor));) {
        directory_add(match, actor->id);
    }
    return match;
}

void match_destroy(Match *match)
{
    if (!match) {
        return;
    }
    for (uint32_t i = 0; i < match->options.max_connections; i++) {
        if (match->connections[i]) {
            connection_refuse(match, match->connections[i], EARSHOT_SERVER_STOPPED);
        }
    }
    while (match->sessions.count) {
        session_end(match, match->sessions.items[0]);
    }
    for (uint32_t i = 0; i < workers_count(sim_config(match->sim)->workers); i++) {
        ARRAY_FREE(&match->scratch[i].nearby);
        ARRAY_FREE(&match->scratch[i].due);
    }
    if (match->nav) {
        nav_query_destroy(match->nav);
    }
    free(match->scratch);
    free(match->portraits);
    free(match->reminders);
    free(match->first_event);
    free(match->connections);
    rows_free(&match->entries);
    rows_free(&match->server_ids);
    ARRAY_FREE(&match->sessions);
    ARRAY_FREE(&match->next_event);
    ARRAY_FREE(&match->door_events);
    ARRAY_FREE(&match->news);
    ARRAY_FREE(&match->letters);
    ARRAY_FREE(&match->route);
    fair_play_forget_departures(match);
    crypto_wipe(match, sizeof *match);
    free(match);
}

void match_set_keys(Match *match, const Keyring *keys)
{
    match->keys = *keys;
}

void match_set_time(Match *match, double now_s, uint64_t unix_s)
{
    match->now_s = now_s;
    match->unix_s = unix_s;
}

const MatchCounts *match_counts(const Match *match)
{
    return &match->counts;
}

void match_connect(Match *match, uint32_t connection, size_t max_message_size)
{
    connection_create(match, connection, max_message_size);
}

void match_lend_actor(Match *match, uint32_t connection, ActorId actor)
{
    match->connections[connection]->lent = actor;
}

ActorId match_actor_of(const Match *match, uint32_t connection, EarshotId id)
{
    const Connection *found = match->connections[connection];
    return found && found->session ? actor_for(match, found->session, id) : NO_ACTOR;
}

void match_disconnect(Match *match, uint32_t connection, bool left)
{
    if (!match->connections[connection]) {
        return;
    }
    Session *session = match->connections[connection]->session;
    connection_destroy(match, match->connections[connection]);
    if (session && left) {
        session_end(match, session);
    }
}

static void count_bad_message(Connection *connection, uint64_t *count)
{
    ++*count;
    connection->messages.spent += BAD_MESSAGE_COST;
}

static EarshotStatus read_join(Match *match, Connection *connection, Channel channel, Reader payload)
{
    uint32_t type;
    Reader body;
    Join join;
    if (channel != CHANNEL_CONTROL || !read_record(&payload, &type, &body) || type != RECORD_JOIN ||
        !layout_read(record_info(RECORD_JOIN)->layout, body, &join)) {
        match->counts.malformed_messages++;
        return EARSHOT_MALFORMED;
    }
    return admit_join(match, connection, &join);
}

static EarshotStatus read_sealed(Match *match, Connection *connection, Channel channel, Reader message)
{
    uint8_t bytes[MESSAGE_MAX_SIZE];
    Writer payload = writer_into(bytes, sizeof bytes);
    switch (envelope_open(&connection->envelope, channel, message, &payload)) {
    case OPENING_STALE:
        match->counts.stale_messages++;
        return EARSHOT_OK;
    case OPENING_FORGED:
        count_bad_message(connection, &match->counts.forged_messages);
        return connection->session ? EARSHOT_OK : EARSHOT_TOKEN_INVALID;
    case OPENING_GAP:
        return EARSHOT_CONNECTION_LOST;
    case OPENING_OK:
        break;
    }
    if (!connection->session) {
        return read_join(match, connection, channel, reader_of(bytes, payload.size));
    }
    connection->downstream.spent += channel == CHANNEL_CONTROL ? ACKNOWLEDGEMENT_BYTES : 0;
    if (!ingest(match, connection, channel, reader_of(bytes, payload.size))) {
        count_bad_message(connection, &match->counts.malformed_messages);
    }
    return EARSHOT_OK;
}

static EarshotStatus read_message(Match *match, Connection *connection, Channel channel, Reader message)
{
    bool is_host = connection->session && connection->session->join.role == EARSHOT_ROLE_HOST;
    if (!allowance_take(&connection->messages, is_host ? HOST_MESSAGES : PLAYER_MESSAGES, match->now_s, 1)) {
        return EARSHOT_FLOODING;
    }
    if (channel >= CHANNEL_COUNT || (channel == CHANNEL_STATE && !connection->session)) {
        count_bad_message(connection, &match->counts.malformed_messages);
        return EARSHOT_OK;
    }
    return connection->greeted ? read_sealed(match, connection, channel, message)
                               : admit_hello(match, connection, message);
}

void match_receive(Match *match, uint32_t connection, Channel channel, Reader message)
{
    Connection *from = match->connections[connection];
    EarshotStatus status = from ? read_message(match, from, channel, message) : EARSHOT_OK;
    if (status != EARSHOT_OK) {
        Session *session = from->session;
        connection_refuse(match, from, status);
        if (session && status == EARSHOT_FLOODING) {
            session_end(match, session);
        }
    }
}
