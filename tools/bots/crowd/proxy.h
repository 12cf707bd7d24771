// A bad network. Each client gets a proxy, which loses and delays whole datagrams on their way to the server and back,
// so ENet's own retries and round trips are the real ones.
#pragma once

#include "base/memory.h"
#include "base/random.h"
#include "os/sockets.h"

#include <stdbool.h>

// Each way.
typedef struct Faults {
    double loss_pct;
    double delay_ms;
    double jitter_ms; // up to this much more, which reorders
} Faults;

typedef struct Proxy Proxy;
typedef struct Datagram Datagram;

typedef struct Network {
    struct sockaddr_in server;
    Faults faults;
    Random random;
    ARRAY(Datagram) in_flight;
} Network;

static inline bool faults_are_any(const Faults *faults)
{
    return faults->loss_pct > 0 || faults->delay_ms > 0 || faults->jitter_ms > 0;
}

// Null where the system refuses a socket.
Proxy *proxy_open(Network *network);
// Passes the client's goodbye on at once, so that it leaves no ghost on the server. Null is harmless.
void proxy_close(Proxy *proxy);
Socket proxy_socket(const Proxy *proxy);
// On loopback, for the client to connect to.
uint16_t proxy_port(const Proxy *proxy);
// Takes in what has reached its socket.
void proxy_receive(Proxy *proxy, double now_s);

// Sends on what has waited long enough.
void network_deliver(Network *network, double now_s);
// Once its proxies are closed.
void network_free(Network *network);
