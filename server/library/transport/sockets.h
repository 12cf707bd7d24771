// What the transport needs of a UDP socket, and ENet does not offer. Each system has a file for it.
#pragma once

#include <enet/enet.h>
#include <stdbool.h>
#include <stdint.h>

enum {
    SOCKET_BUFFER_BYTES = 4 << 20
};

// Asks for large buffers, and returns the size of the receiving one. On Linux, a datagram that is too long for ENet
// then arrives cut to ENET_PROTOCOL_MAXIMUM_MTU, and so can be counted: some versions of ENet would skip it silently.
uint64_t socket_prepare(ENetSocket socket);
bool socket_has_datagram(ENetSocket socket);
// For want of room in the receive buffer. Windows does not count them.
uint64_t socket_drops(ENetSocket socket);

// Whether the calls below work. Without them one socket serves every address, and the system chooses which of them an
// answer comes from.
extern const bool SOCKET_HAS_WILDCARD;
// Bound to every address of the machine. A `*port` of 0 gets the system's choice.
ENetSocket socket_open_wildcard(uint16_t *port);
// The address that the next datagram was sent to, or 0 for a broadcast. False where none is waiting.
bool socket_peek_destination(ENetSocket wildcard, uint32_t *ipv4);
void socket_skip_datagram(ENetSocket socket);
// Binds to one address on the wildcard's port, and from then on receives what is sent there.
bool socket_bind_beside(ENetSocket socket, const ENetAddress *address, ENetSocket wildcard);
