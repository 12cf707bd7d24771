#include "relay.h"

#include <sys/socket.h>
#include <unistd.h>

Relay relay_open(const Server *server)
{
    return (Relay){.front = loopback_socket(SOCK_DGRAM, 0), .back = loopback_socket(SOCK_DGRAM, server->port)};
}

static bool lets_through(Relay *relay, ssize_t size)
{
    relay->largest = size > relay->largest ? size : relay->largest;
    return ++relay->forwarded % 20 != 0;
}

void relay_pass_on(Relay *relay)
{
    uint8_t bytes[4096];
    struct sockaddr *address = (struct sockaddr *)&relay->client;
    for (ssize_t size; (size = recvfrom(relay->front, bytes, sizeof bytes, MSG_DONTWAIT, address,
                                        &(socklen_t){sizeof relay->client})) > 0;) {
        if (lets_through(relay, size)) {
            send(relay->back, bytes, (size_t)size, 0);
        }
    }
    for (ssize_t size; (size = recv(relay->back, bytes, sizeof bytes, MSG_DONTWAIT)) > 0;) {
        if (lets_through(relay, size)) {
            sendto(relay->front, bytes, (size_t)size, 0, address, sizeof relay->client);
        }
    }
}

void relay_remap(Relay *relay, const Server *server)
{
    int old = relay->back;
    relay->back = loopback_socket(SOCK_DGRAM, server->port);
    close(old);
}

void relay_close(Relay *relay)
{
    close(relay->front);
    close(relay->back);
}
