// One link to one client: what is on its way, sending that, and ending the link.
#pragma once

#include "match/list_buffer.h"
#include "match/session.h"
#include "proto/mirror.h"
#include "proto/replica.h"

enum {
    // What a datagram costs besides its payload: IP, UDP, ENet and the envelope.
    DATAGRAM_OVERHEAD = 28 + 12 + ENVELOPE_MAX_OVERHEAD,
    SOUND_MAX_SENDS = 3,
};

typedef struct WaitingSound {
    SoundRecord record;
    EarshotHint own_hint; // if it is detached
    double made_s;
    uint32_t rank; // 0 goes first
    uint32_t sends;
    uint32_t sent_in[SOUND_MAX_SENDS];
    uint64_t sent_tick;
} WaitingSound;

struct Connection {
    uint32_t number;
    size_t max_payload_size;
    double opened_s;
    ActorId lent;
    Voucher voucher;

    bool greeted; // `envelope` and `ticket` are set
    Envelope envelope;
    Ticket ticket;
    bool has_ticket, ticket_expired;
    Session *session; // once it has joined
    double renewal_due_s;
    bool owes_receipt;

    RateLimiter messages, commands, rejections, downstream;
    AckLog received, delivered;
    double state_sent_s, caught_up_s;
    Mirror poses;
    IdArray early_poses; // the ids of those that wait for a command
    ListBuffer list;

    ARRAY(uint8_t) outbox; // records for the control channel
    ARRAY(uint8_t) sealed; // messages, each as a record whose type is its channel
    ARRAY(WaitingSound) sounds;
    uint32_t sound_serial;
    uint32_t sounds_sent, sounds_expired, ranked_sounds_expired, poses_shed; // in this tick
    uint32_t room_for_culled; // sounds of the lowest rank that are likely to be sent before they expire
    float bytes_per_pose;     // of its whole budget; see update_rate.c
    Replica replica;
};

// Kept beside each mirrored pose.
typedef struct PoseNote {
    uint32_t is_early; // it overtook a command that it follows
    uint32_t unused;
} PoseNote;

Connection *connection_create(Match *match, uint32_t number, size_t max_message_size);
// Its session, if it has one, starts to wait.
void connection_destroy(Match *match, Connection *connection, EarshotStatus reason);
// Among the clients that are there, once it has a session. `change` is 1 or -1.
void connection_count(Match *match, const Connection *connection, int change);
void connection_report(const Match *match, const Connection *connection, SessionEventKind kind, EarshotStatus reason);
// Tells the client why, and destroys the connection.
void connection_refuse(Match *match, Connection *connection, EarshotStatus reason);

// Workers may use these three on different connections at once.
// For the control channel.
void connection_queue(Connection *connection, RecordType type, const void *value);
void connection_seal_queued(Connection *connection);
void connection_seal(Connection *connection, Channel channel, Reader payload);

// Hands over what has been sealed. False where the client has fallen too far behind.
bool connection_post(Match *match, Connection *connection);
