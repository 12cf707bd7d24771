#include "match/connection.h"

#include "proto/handshake.h"

#include <assert.h>

enum {
    RECORD_MAX_SIZE = 512, // which fits the smallest MTU that a client can ask for
    PLAYER_MAX_BACKLOG_BYTES = 1 << 20,
    TRUSTED_MAX_BACKLOG_BYTES = 16 << 20,
};

Connection *connection_create(Match *match, uint32_t number, size_t max_message_size)
{
    assert(number < match->options.max_connections && !match->connections[number]);
    Connection *connection = NEW(Connection);
    connection->number = number;
    connection->max_payload_size = max_message_size - ENVELOPE_MAX_OVERHEAD;
    connection->room_for_culled = UINT32_MAX;
    connection->opened_s = match->now_s;
    connection->poses = mirror_create(MATCH_ALLOCATOR, RECORD_POSE, sizeof(PoseNote), 1);
    replica_init(&connection->replica, MATCH_ALLOCATOR);
    match->connections[number] = connection;
    return connection;
}

void connection_count(Match *match, const Connection *connection, int change)
{
    assert(change == 1 || (change == -1 && match->counts.clients > 0));
    uint32_t role = connection->session->join.role;
    match->counts.clients += change;
    match->counts.players += role == EARSHOT_ROLE_PLAYER ? change : 0;
    match->counts.hosts += role == EARSHOT_ROLE_HOST ? change : 0;
}

void connection_report(const Match *match, const Connection *connection, SessionEventKind kind, EarshotStatus reason)
{
    const Join *join = connection->session ? &connection->session->join : &(const Join){0};
    if (match->options.on_session_event) {
        match->options.on_session_event(match->options.user,
                                        &(SessionEvent){kind, connection->number, join->name, join->role, reason});
    }
}

void connection_destroy(Match *match, Connection *connection, EarshotStatus reason)
{
    assert(match->connections[connection->number] == connection);
    assert(!connection->session || connection->session->connection == connection);
    connection_report(match, connection, connection->session ? SESSION_EVENT_LEFT : SESSION_EVENT_REFUSED, reason);
    if (connection->session) {
        connection->session->connection = NULL;
        connection->session->abandoned_s = match->now_s;
        connection_count(match, connection, -1);
    }
    match->connections[connection->number] = NULL;
    mirror_free(&connection->poses);
    ARRAY_FREE(&connection->early_poses);
    replica_free(&connection->replica);
    ARRAY_FREE(&connection->outbox);
    list_buffer_clear(&connection->list);
    ARRAY_FREE(&connection->sealed);
    ARRAY_FREE(&connection->sounds);
    crypto_wipe(connection, sizeof *connection);
    free(connection);
}

static void refuse_through(const MessageSink *sink, uint32_t connection, EarshotStatus reason)
{
    uint8_t bytes[32];
    Writer message = writer_into(bytes, sizeof bytes);
    refusal_write(&message, &(Refusal){OUR_REVISIONS, reason});
    sink->send(sink->user, connection, CHANNEL_CONTROL, reader_of(bytes, message.size));
    sink->close(sink->user, connection, reason);
}

void connection_refuse(Match *match, Connection *connection, EarshotStatus reason)
{
    match->counts.refusals[reason]++;
    refuse_through(&match->sink, connection->number, reason);
    connection_destroy(match, connection, reason);
}

void connection_queue(Connection *connection, RecordType type, const void *value)
{
    ARRAY_RESERVE(&connection->outbox, (size_t)connection->outbox.count + RECORD_MAX_SIZE);
    Writer record = writer_into(END_OF(connection->outbox), RECORD_MAX_SIZE);
    record_write(&record, type, value);
    assert(record.size > 0); // every record fits
    connection->outbox.count += (uint32_t)record.size;
}

void connection_seal(Connection *connection, Channel channel, Reader payload)
{
    assert(connection->greeted);
    size_t room = MESSAGE_MAX_SIZE + 4;
    ARRAY_RESERVE(&connection->sealed, connection->sealed.count + room);
    Writer record = writer_into(END_OF(connection->sealed), room);
    size_t body = bytes_write_record_start(&record, channel);
    envelope_seal(&connection->envelope, channel, payload, &record);
    bytes_write_record_end(&record, body);
    connection->sealed.count += record.failed ? 0 : (uint32_t)record.size;
    connection->downstream.spent += (float)(payload.size + DATAGRAM_OVERHEAD);
}

// As many whole records as fit in `most` bytes, and at least one.
static Reader take_records(Reader *records, size_t most)
{
    Reader taken = reader_of(records->bytes, 0);
    Reader ahead = *records;
    uint32_t type;
    Reader body;
    while (bytes_read_record(&ahead, &type, &body) && (!taken.size || (size_t)(ahead.bytes - taken.bytes) <= most)) {
        taken.size = (size_t)(ahead.bytes - taken.bytes);
        *records = ahead;
    }
    return taken;
}

void connection_seal_queued(Connection *connection)
{
    // It goes last, so that a host which has it also has the events that those commands caused.
    if (connection->owes_receipt) {
        connection_queue(connection, RECORD_RECEIPT, &(Serial){.number = connection->session->receipts.done});
        connection->owes_receipt = false;
    }
    Reader records = reader_of(connection->outbox.items, connection->outbox.count);
    while (records.size) {
        connection_seal(connection, CHANNEL_CONTROL, take_records(&records, connection->max_payload_size));
    }
    connection->outbox.count = 0;
}

bool connection_post(Match *match, Connection *connection)
{
    size_t backlog_bytes = match->sink.backlog_bytes(match->sink.user, connection->number);
    if (backlog_bytes > (is_player(connection->session) ? PLAYER_MAX_BACKLOG_BYTES : TRUSTED_MAX_BACKLOG_BYTES)) {
        return false;
    }
    Reader messages = reader_of(connection->sealed.items, connection->sealed.count);
    Reader message;
    for (uint32_t channel; bytes_read_record(&messages, &channel, &message);) {
        match->sink.send(match->sink.user, connection->number, (Channel)channel, message);
    }
    match->counts.sounds_sent += connection->sounds_sent;
    match->counts.sounds_expired += connection->sounds_expired;
    match->counts.ranked_sounds_expired += connection->ranked_sounds_expired;
    match->counts.poses_shed += connection->poses_shed;
    connection->sealed.count = connection->poses_shed = 0;
    connection->sounds_sent = connection->sounds_expired = connection->ranked_sounds_expired = 0;
    return true;
}
