// What carries a client's messages: ENet for games, or a simulated link for tests and tools. The rest of the SDK
// deals only in bytes and a time.
#pragma once

#include "proto/envelope.h"
#include "proto/rows.h"

#include <earshot/earshot.h>

typedef enum NewsKind {
    NEWS_NONE,
    NEWS_OPENED,
    NEWS_MESSAGE,
    NEWS_CLOSED,
} NewsKind;

typedef struct News {
    NewsKind kind;
    Channel channel;
    Reader message;       // lasts until the next call
    EarshotStatus reason; // for NEWS_CLOSED
} News;

typedef struct Traffic {
    uint64_t bytes_received, bytes_sent;
    size_t backlog_bytes; // of the control channel, not yet acknowledged
    float round_trip_ms;
} Traffic;

typedef struct Carrier {
    void *self;
    // Starts a connection, once any earlier one has been closed.
    void (*open)(void *self);
    // EARSHOT_LEFT tells the server that the client will not be back.
    void (*close)(void *self, EarshotStatus reason);
    News (*poll)(void *self);
    void (*send)(void *self, Channel channel, Reader message);
    void (*flush)(void *self);
    Traffic (*traffic)(void *self);
    void (*destroy)(void *self);
} Carrier;

EarshotStatus udp_carrier_create(Allocator allocator, const char *host, uint16_t port, Carrier *carrier);
// For a tool that waits on thousands of clients at once. It lasts as long as the carrier.
intptr_t udp_carrier_socket(Carrier carrier);

// As earshot_connect(). The client takes the carrier, even where it fails.
EarshotStatus client_connect_through(EarshotClient *client, Carrier carrier, const char *token);
