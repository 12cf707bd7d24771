// The way in for every connection and message.
#include "match/admission.h"
#include "match/connection.h"
#include "match/directory.h"
#include "match/ingest.h"
#include "match/session.h"

// A client sends state at most twice a tick. A whole second's worth can arrive at once after an outage.
static const Rate PLAYER_MESSAGES = {.per_s = 500, .burst = 1500};
static const Rate HOST_MESSAGES = {.per_s = 20000, .burst = 40000};
#define BAD_MESSAGE_COST 10.0F
#define ACKNOWLEDGEMENT_BYTES 40.0F // ENet's own, for each control message

void match_connect(Match *match, uint32_t connection, size_t max_message_size)
{
    Connection *made = connection_create(match, connection, max_message_size);
    // With keys, the refusal waits for the hello and its ticket.
    if (!match->sim && (match->has_stopped || !match->keys.count)) {
        connection_refuse(match, made, match->has_stopped ? EARSHOT_SERVER_STOPPED : EARSHOT_SERVER_LOADING);
    }
}

void match_lend_actor(Match *match, uint32_t connection, ActorId actor)
{
    match->connections[connection]->lent = actor;
}

void match_vouch(Match *match, uint32_t connection, const Voucher *voucher)
{
    if (match->connections[connection]) {
        match->connections[connection]->voucher = *voucher;
    }
}

ActorId match_actor_of(const Match *match, uint32_t connection, EarshotId id)
{
    const Connection *found = match->connections[connection];
    return found && found->session ? directory_actor(match, found->session, id) : NO_ACTOR;
}

void match_disconnect(Match *match, uint32_t connection, bool left)
{
    if (!match->connections[connection]) {
        return;
    }
    Session *session = match->connections[connection]->session;
    connection_destroy(match, match->connections[connection], left ? EARSHOT_LEFT : EARSHOT_CONNECTION_LOST);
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
    JoinRequest request = {0};
    bool is_valid = channel == CHANNEL_CONTROL && bytes_read_record(&payload, &type, &body) && type == RECORD_JOIN &&
                    layout_read(record_info(type)->layout, body, &request.join);
    while (is_valid && bytes_read_record(&payload, &type, &body)) {
        void *part = type == RECORD_RECEIPT   ? (void *)&request.receipt
                     : type == RECORD_RENEWAL ? &request.renewal
                                              : NULL;
        is_valid = !part || layout_read(record_info(type)->layout, body, part);
    }
    if (!is_valid) {
        match->counts.malformed_messages++;
        return EARSHOT_MALFORMED;
    }
    return admission_join(match, connection, &request);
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
    if (!ingest_payload(match, connection, channel, reader_of(bytes, payload.size))) {
        count_bad_message(connection, &match->counts.malformed_messages);
    }
    return EARSHOT_OK;
}

static EarshotStatus read_message(Match *match, Connection *connection, Channel channel, Reader message)
{
    bool is_host = connection->session && connection->session->join.role == EARSHOT_ROLE_HOST;
    Rate rate = is_host ? HOST_MESSAGES : PLAYER_MESSAGES;
    if (!connection->voucher.is_local &&
        !rate_limiter_take(&connection->messages, rate, match->now_s + match->lag_s, 1)) {
        return EARSHOT_FLOODING;
    }
    if (channel >= CHANNEL_COUNT || (channel == CHANNEL_STATE && !connection->session)) {
        count_bad_message(connection, &match->counts.malformed_messages);
        return EARSHOT_OK;
    }
    return connection->greeted ? read_sealed(match, connection, channel, message)
                               : admission_hello(match, connection, message);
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
