// Packs commands, poses and acknowledgements into messages.
#include "client.h"

#include <assert.h>
#include <string.h>

enum {
    MAX_BACKLOG_BYTES = 4 << 20,
    MAX_LIST_BACKLOG_BYTES = 128 << 20,
    MAX_POSE_MESSAGES = ACK_SPAN, // at a time; the rest go next, more urgently
};

static void seal_and_send(EarshotClient *client, Channel channel, Reader payload)
{
    assert(client->phase >= PHASE_JOINING); // there are no keys before
    uint8_t bytes[MESSAGE_MAX_SIZE];
    Writer message = writer_into(bytes, sizeof bytes);
    envelope_seal(&client->sealed.envelope, channel, payload, &message);
    if (!message.failed) {
        client->transport.send(client->transport.self, channel, reader_of(bytes, message.size));
    }
}

void client_send_state(EarshotClient *client)
{
    SealedConnection *sealed = &client->sealed;
    replica_plan(&client->poses, &sealed->delivered);
    bool finished = false;
    for (uint32_t i = 0; !finished && i < MAX_POSE_MESSAGES; i++) {
        uint8_t bytes[PAYLOAD_MAX_SIZE];
        Writer payload = writer_into(bytes, sizeof bytes);
        if (sealed->unacknowledged) {
            Ack ack = ack_log_summary(&sealed->received);
            record_write(&payload, RECORD_ACK, &ack);
            sealed->unacknowledged = 0;
        }
        finished = replica_write(&client->poses, &payload, sealed->envelope.last_sent[CHANNEL_STATE] + 1);
        if (payload.size) {
            seal_and_send(client, CHANNEL_STATE, reader_of(bytes, payload.size));
            sealed->state_sent_s = client->awake_s;
        }
    }
}

static void send_commands(EarshotClient *client)
{
    SealedConnection *sealed = &client->sealed;
    if (sealed->commands_size) {
        seal_and_send(client, CHANNEL_CONTROL, reader_of(sealed->commands, sealed->commands_size));
        sealed->commands_size = 0;
    }
}

// Poses go first, so that a sound is made where its actor now stands. Without commands, twice a tick is enough for a
// network. In the server's process none may wait, or a match and its saves would depend on the client's clock.
void client_send_waiting(EarshotClient *client)
{
    const SealedConnection *sealed = &client->sealed;
    bool is_due =
        client->transport.is_in_process || client->awake_s - sealed->state_sent_s >= client->replicated.tick_s / 2;
    if (client->phase == PHASE_JOINED && (is_due || sealed->commands_size)) {
        client_send_state(client);
    }
    if (client->phase >= PHASE_JOINING) {
        send_commands(client);
    }
}

// Lists have room of their own, so that a level's meshes do not hold up the commands that place them.
bool client_send_is_backed_up(EarshotClient *client)
{
    size_t backlog_bytes = client->transport.traffic(client->transport.self).backlog_bytes;
    size_t *list_bytes = &client->sealed.list_bytes;
    *list_bytes = *list_bytes < backlog_bytes ? *list_bytes : backlog_bytes;
    return backlog_bytes - *list_bytes > MAX_BACKLOG_BYTES || *list_bytes > MAX_LIST_BACKLOG_BYTES;
}

// They stay in one message.
static void send_together(EarshotClient *client, const Writer *records)
{
    assert(!records->failed);
    SealedConnection *sealed = &client->sealed;
    if (sealed->commands_size + records->size > sizeof sealed->commands) {
        client_send_waiting(client);
    }
    memcpy(sealed->commands + sealed->commands_size, records->bytes, records->size);
    sealed->commands_size += records->size;
}

void client_send_record(EarshotClient *client, RecordType type, const void *value)
{
    uint8_t bytes[PAYLOAD_MAX_SIZE];
    Writer record = writer_into(bytes, sizeof bytes);
    record_write(&record, type, value);
    send_together(client, &record);
}

void client_send_list(EarshotClient *client, RecordType type, const AnyRecord *command, const void *items)
{
    size_t before = client->transport.traffic(client->transport.self).backlog_bytes;
    for (uint32_t i = 0; i < record_list_length(type, command); i++) {
        AnyRecord item = record_list_item(type, items, i);
        client_send_record(client, record_list(type).item, &item);
    }
    size_t after = client->transport.traffic(client->transport.self).backlog_bytes;
    client->sealed.list_bytes += after > before ? after - before : 0;
}

void client_send_numbered(EarshotClient *client, uint32_t serial, RecordType type, const void *value)
{
    uint8_t bytes[PAYLOAD_MAX_SIZE];
    Writer records = writer_into(bytes, sizeof bytes);
    record_write(&records, RECORD_SERIAL, &(Serial){.number = serial});
    record_write(&records, type, value);
    send_together(client, &records);
}
