#include "transport/sockets.h"

#ifdef _WIN32

#include <mswsock.h>

const bool SOCKET_HAS_WILDCARD = false;

uint64_t socket_prepare(ENetSocket socket)
{
    // Or each datagram to a client that has gone would come back as a failed read, and end ENet's pass.
    WSAIoctl(socket, SIO_UDP_CONNRESET, &(BOOL){FALSE}, sizeof(BOOL), NULL, 0, &(DWORD){0}, NULL, NULL);
    enet_socket_set_option(socket, ENET_SOCKOPT_RCVBUF, SOCKET_BUFFER_BYTES);
    enet_socket_set_option(socket, ENET_SOCKOPT_SNDBUF, SOCKET_BUFFER_BYTES);
    int granted = 0;
    getsockopt(socket, SOL_SOCKET, SO_RCVBUF, (char *)&granted, &(int){sizeof granted});
    return (uint64_t)granted;
}

bool socket_has_datagram(ENetSocket socket)
{
    enet_uint32 condition = ENET_SOCKET_WAIT_RECEIVE;
    return enet_socket_wait(socket, &condition, 0) == 0 && condition & ENET_SOCKET_WAIT_RECEIVE;
}

uint64_t socket_drops(ENetSocket socket)
{
    (void)socket;
    return 0;
}

ENetSocket socket_open_wildcard(uint16_t *port)
{
    (void)port;
    return ENET_SOCKET_NULL;
}

bool socket_peek_destination(ENetSocket wildcard, uint32_t *ipv4)
{
    (void)wildcard, (void)ipv4;
    return false;
}

void socket_skip_datagram(ENetSocket socket)
{
    (void)socket;
}

bool socket_bind_beside(ENetSocket socket, const ENetAddress *address, ENetSocket wildcard)
{
    (void)socket, (void)address, (void)wildcard;
    return false;
}

#endif
