// A client made by hand on bare ENet, which sends a test's own server whatever the test likes.
#pragma once

#include "programs.h"
#include "proto/envelope.h"
#include "proto/records.h"

#include <enet/enet.h>

typedef struct Message {
    uint8_t bytes[MESSAGE_MAX_SIZE];
    size_t size;
} Message;

typedef struct BareClient {
    ENetHost *host;
    Envelope envelope;
    Message hello, join;
} BareClient;

// Starts so many connections to a port on loopback, and waits for none.
ENetHost *bare_host(uint16_t port, uint32_t peers, uint32_t mtu);
ENetEvent bare_await(ENetHost *host);
// Keeps the link alive, and drops what comes.
void bare_idle(ENetHost *host);

// Opens a connection, and no more.
BareClient bare_connect(uint16_t port, uint32_t mtu);
// Goes as far as sending the join. `token` may be null, and `role` then counts.
void bare_join(BareClient *client, const char *token, uint32_t role);
Message bare_seal(BareClient *client, Channel channel, RecordType type, const void *value);
// Always reliably, so that what a test counts has arrived.
void bare_send(BareClient *client, Channel channel, const Message *message);
// Waits until the server ends the connection, destroys the client, and returns the reason.
EarshotStatus bare_await_refusal(BareClient *client);
