// One of the machine's addresses, with the ENet host that serves it. ENet cannot choose the address that a datagram
// leaves from, and a client takes answers only from the one that it dialled. So each has a socket of its own.
#pragma once

#include "base/memory.h"
#include "transport/state_queue.h"
#include "transport/transport.h"

#include <enet/enet.h>

typedef struct PeerConnection {
    ENetPeer *peer;
    uint32_t number;      // by which the handler knows it
    bool open;            // as far as the handler knows
    size_t backlog_bytes; // reliable, and not yet acknowledged
    // While ENet is opening or closing the peer:
    bool watched;
    uint32_t watched_id, watched_since_ms;
} PeerConnection;

// The handler still asks for the address of a connection that has just ended.
typedef struct Number {
    PeerConnection *connection;
    bool is_taken;
} Number;

typedef struct UdpListener {
    Transport *transport;
    ENetHost *host;
    ENetSocket socket;
    uint32_t ipv4;
    PeerConnection *connections; // one for each of the host's peers
    StateQueue states;
} UdpListener;

struct Transport {
    TransportOptions options; // with the port that the system chose
    TransportHandler handler;
    // With the address 0.0.0.0, it receives for the addresses that have no listener yet. Otherwise ENET_SOCKET_NULL.
    ENetSocket wildcard;
    ARRAY(UdpListener *) listeners;
    Number *numbered;
    TransportCounts counts;
    uint32_t swept_ms;
    uint32_t clock_offset_ms; // of ENet's clock from the steady one
};

// Null leaves errno set.
UdpListener *listener_create(Transport *transport, uint32_t ipv4);
void listener_destroy(UdpListener *listener);

void listener_drain(UdpListener *listener);
// Reads one datagram from the wildcard, and then whatever its own socket has.
void listener_take_from_wildcard(UdpListener *listener);
void listener_flush(UdpListener *listener);
// Ends the connections that are stuck in opening or closing. Returns how many peers are left, in any state.
uint32_t listener_sweep(UdpListener *listener, uint32_t now_ms);
