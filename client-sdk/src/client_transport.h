// What carries a client's messages: ENet, the game itself, or a simulated link for tests and tools. The rest of the SDK
// deals only in bytes and a time.
#pragma once

#include "proto/envelope.h"
#include "proto/rows.h"

#include <earshot/earshot.h>

typedef enum TransportEventKind {
    TRANSPORT_NONE,
    TRANSPORT_OPENED,
    TRANSPORT_MESSAGE,
    TRANSPORT_CLOSED,
} TransportEventKind;

typedef struct TransportEvent {
    TransportEventKind kind;
    Channel channel;
    Reader message;       // lasts until the next call
    EarshotStatus reason; // for TRANSPORT_CLOSED
} TransportEvent;

typedef struct Traffic {
    uint64_t bytes_received, bytes_sent;
    size_t backlog_bytes; // of the control channel, not yet acknowledged
    float round_trip_ms;
} Traffic;

typedef struct ClientTransport {
    void *self;
    // Starts a connection, once any earlier one has been closed.
    void (*open)(void *self);
    // EARSHOT_LEFT tells the server that the client will not be back.
    void (*close)(void *self, EarshotStatus reason);
    TransportEvent (*poll)(void *self);
    void (*send)(void *self, Channel channel, Reader message);
    void (*flush)(void *self);
    Traffic (*traffic)(void *self);
    void (*destroy)(void *self);
    bool is_in_process; // nothing is lost or late, and the server's clock may stand still
} ClientTransport;

EarshotStatus udp_transport_create(Allocator allocator, const char *host, uint16_t port, ClientTransport *transport);
// For a tool that waits on thousands of clients at once. It lasts as long as the transport.
intptr_t udp_transport_socket(ClientTransport transport);

// With a null `link`, packets wait in queues, for the two calls below.
EarshotStatus link_transport_create(Allocator allocator, const EarshotLink *link, ClientTransport *transport);
EarshotStatus link_transport_take(ClientTransport transport, EarshotPacket *packet);
EarshotStatus link_transport_give(ClientTransport transport, const uint8_t *bytes, uint32_t length);

// As earshot_connect(). The client takes the transport, even where it fails.
EarshotStatus client_connect_through(EarshotClient *client, ClientTransport transport, const char *token);
