// Maps a client to another port on loopback, as a NAT does, and drops one datagram in twenty.
#pragma once

#include "programs.h"

#include <netinet/in.h>

typedef struct Relay {
    int front, back;
    struct sockaddr_in client;
    uint32_t forwarded;
    ssize_t largest;
} Relay;

// The client connects to socket_port(relay.front).
Relay relay_open(const Server *server);
void relay_pass_on(Relay *relay);
// As when a NAT forgets its mapping: the server sees the client at a new port.
void relay_remap(Relay *relay, const Server *server);
void relay_close(Relay *relay);
