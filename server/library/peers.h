// Clients that reach the match with no socket of ours: those in this process, and those whose packets the game carries.
#pragma once

#include "library/packet_pipe.h"
#include "match/match.h"
#include "transport/transport.h"

typedef struct Peer {
    PacketPipe *pipe; // null in a free place
    uint64_t id;      // the game's, unless it is local
    Voucher voucher;
    uint32_t attempt;
    bool is_open; // the match has its connection
} Peer;

typedef struct Peers {
    Match *match;
    MemoryHook memory;
    uint32_t first_connection, most; // a peer's connection is numbered by its place
    ARRAY(Peer) places;
    uint32_t next_taken; // the place at which peers_take() goes on
} Peers;

// Null where there is no room. The pointer lasts until another is added.
Peer *peers_add(Peers *peers, uint64_t id, const Voucher *voucher);
// Among those that are carried.
Peer *peers_find(const Peers *peers, uint64_t id);
// The match reads what it had sent, and then loses it.
void peers_remove(Peers *peers, Peer *peer);
// After the match is destroyed.
void peers_free(Peers *peers);

// Passes what has arrived to the match.
void peers_drain(Peers *peers);
// A packet for one of those that are carried.
bool peers_take(Peers *peers, EarshotPacket *packet);
MessageSink peers_sink(Peers *peers);
PeerAddress peers_address(const Peers *peers, uint32_t connection);
