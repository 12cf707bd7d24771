// One link to one client: sending on it, and ending it.
#pragma once

#include "match/state.h"

enum {
    // What a datagram costs besides its payload: IP, UDP, ENet and the envelope.
    DATAGRAM_OVERHEAD = 28 + 12 + ENVELOPE_MAX_OVERHEAD,
};

// Kept beside each mirrored pose.
typedef struct PoseNote {
    uint32_t is_early; // it overtook the spawn of its actor
    uint32_t unused;
} PoseNote;

Connection *connection_create(Match *match, uint32_t number, size_t max_message_size);
// Its session, if it has one, starts to wait.
void connection_destroy(Match *match, Connection *connection);
// Tells the client why, and destroys the connection.
void connection_refuse(Match *match, Connection *connection, EarshotStatus reason);

// For the control channel. Workers may queue on different connections at once.
void connection_queue(Connection *connection, RecordType type, const void *value);
void connection_send(Match *match, Connection *connection, Channel channel, Reader payload);
// False where the client has fallen too far behind.
bool connection_send_queued(Match *match, Connection *connection);
