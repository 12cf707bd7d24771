#include "crowd/proxy.h"

#include <string.h>

enum {
    DATAGRAM_MAX_SIZE = 4096,
    RECEIVE_BUFFER_BYTES = 2 << 20, // a host gets dozens of datagrams a tick
    MOST_AT_ONCE = 1024,
};

struct Proxy {
    Network *network;
    Socket socket;
    uint16_t port;
    struct sockaddr_in client; // the first on this machine to send anything
    bool is_closing;
};

struct Datagram {
    const Proxy *proxy;
    const struct sockaddr_in *to;
    double arrives_s;
    char *bytes;
    size_t size;
};

static bool is_same(const struct sockaddr_in *a, const struct sockaddr_in *b)
{
    return a->sin_addr.s_addr == b->sin_addr.s_addr && a->sin_port == b->sin_port;
}

Proxy *proxy_open(Network *network)
{
    struct sockaddr_in address = {.sin_family = AF_INET};
    address.sin_addr.s_addr = htonl(ipv4_is_loopback(network->server.sin_addr.s_addr) ? INADDR_LOOPBACK : INADDR_ANY);
    Socket made;
    if (socket_open_bound(SOCK_DGRAM, &address, &made) != 0) {
        return NULL;
    }
    setsockopt(made, SOL_SOCKET, SO_RCVBUF, (const char *)&(int){RECEIVE_BUFFER_BYTES}, sizeof(int));
    Proxy *proxy = NEW(Proxy);
    *proxy = (Proxy){.network = network, .socket = made, .port = ntohs(address.sin_port)};
    return proxy;
}

Socket proxy_socket(const Proxy *proxy)
{
    return proxy->socket;
}

uint16_t proxy_port(const Proxy *proxy)
{
    return proxy->port;
}

static void send_on(const Datagram *datagram)
{
    sendto(datagram->proxy->socket, datagram->bytes, datagram->size, 0, (const struct sockaddr *)datagram->to,
           sizeof *datagram->to);
}

// Null for a stranger's datagram.
static const struct sockaddr_in *other_end(Proxy *proxy, const struct sockaddr_in *from)
{
    if (is_same(from, &proxy->network->server)) {
        return proxy->client.sin_port ? &proxy->client : NULL;
    }
    if (!proxy->client.sin_port && ipv4_is_loopback(from->sin_addr.s_addr)) {
        proxy->client = *from;
    }
    return is_same(from, &proxy->client) ? &proxy->network->server : NULL;
}

static void launch(Network *network, Datagram datagram, double now_s)
{
    const Faults *faults = &network->faults;
    if (random_unit(&network->random) * 100.0 < faults->loss_pct) {
        return;
    }
    double delay_ms = faults->delay_ms + faults->jitter_ms * random_unit(&network->random);
    datagram.arrives_s = now_s + delay_ms / 1000;
    datagram.bytes = memcpy(NEW_ARRAY(char, datagram.size), datagram.bytes, datagram.size);
    ARRAY_PUSH(&network->in_flight, datagram);
}

void proxy_receive(Proxy *proxy, double now_s)
{
    for (int i = 0; i < MOST_AT_ONCE; i++) {
        char bytes[DATAGRAM_MAX_SIZE];
        struct sockaddr_in from = {0};
        ssize_t size =
            recvfrom(proxy->socket, bytes, sizeof bytes, 0, (struct sockaddr *)&from, &(socklen_t){sizeof from});
        if (size <= 0) {
            return;
        }
        Datagram datagram = {proxy, other_end(proxy, &from), .bytes = bytes, .size = (size_t)size};
        if (datagram.to && proxy->is_closing) {
            send_on(&datagram);
        } else if (datagram.to) {
            launch(proxy->network, datagram, now_s);
        }
    }
}

// Sends on those that are due, and all of `hurried`'s.
static void deliver(Network *network, double now_s, const Proxy *hurried)
{
    uint32_t kept = 0;
    for (uint32_t i = 0; i < network->in_flight.count; i++) {
        Datagram datagram = network->in_flight.items[i];
        if (datagram.arrives_s <= now_s || datagram.proxy == hurried) {
            send_on(&datagram);
            free(datagram.bytes);
        } else {
            network->in_flight.items[kept++] = datagram;
        }
    }
    network->in_flight.count = kept;
}

void network_deliver(Network *network, double now_s)
{
    deliver(network, now_s, NULL);
}

void proxy_close(Proxy *proxy)
{
    if (!proxy) {
        return;
    }
    proxy->is_closing = true;
    deliver(proxy->network, 0, proxy);
    proxy_receive(proxy, 0);
    socket_close(proxy->socket);
    free(proxy);
}

void network_free(Network *network)
{
    ARRAY_FREE(&network->in_flight);
}
