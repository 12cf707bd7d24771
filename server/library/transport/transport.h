// The UDP side of the server. Only this folder of it knows ENet.
#pragma once

#include "base/error.h"
#include "match/message_sink.h"

typedef struct Transport Transport;

typedef struct TransportOptions {
    uint32_t ipv4; // in network byte order
    uint16_t port; // 0 lets the system choose
    uint32_t max_connections;
    uint32_t max_per_address;
    bool leaves_clock_alone; // the caller sets ENet's, as a benchmark in simulated time does
} TransportOptions;

typedef struct TransportHandler {
    void *user;
    void (*connected)(void *user, uint32_t connection, size_t max_message_size);
    void (*received)(void *user, uint32_t connection, Channel channel, Reader message);
    // Not called for a connection that was closed through the sink. `reason` is the client's, or 0.
    void (*disconnected)(void *user, uint32_t connection, uint32_t reason);
    // A message from each of these is about to be received. May be null.
    void (*expected)(void *user, const uint32_t *connections, uint32_t count);
} TransportHandler;

typedef struct TransportCounts {
    uint64_t datagrams_received, datagrams_sent;
    uint64_t bytes_received, bytes_sent;
    uint64_t stray_datagrams;
    uint64_t cut_datagrams;
    uint64_t socket_drops; // for want of room in the receive buffer
    uint64_t socket_errors;
    uint64_t half_open_swept;
    uint64_t receive_buffer_bytes;
} TransportCounts;

typedef struct PeerAddress {
    char text[48]; // "192.0.2.1:50000"
} PeerAddress;

Transport *transport_create(const TransportOptions *options, TransportHandler handler, Error *error);
// Sends what is queued, without waiting for it to arrive.
void transport_destroy(Transport *transport);

uint16_t transport_port(const Transport *transport);
PeerAddress transport_address(const Transport *transport, uint32_t connection);
MessageSink transport_sink(Transport *transport);
TransportCounts transport_counts(const Transport *transport);

// Each of these two walks every peer, so call them on a timer and once a tick, never for each datagram.
void transport_drain(Transport *transport);
void transport_flush(Transport *transport);
