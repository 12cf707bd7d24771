// IPv4 sockets that never block, and that no child process inherits. A negative int is a failure, as in files.h.
#pragma once

#include "base/error.h"
#include "base/memory.h"

#include <stdbool.h>
#include <uv.h>

typedef uv_os_sock_t Socket;

// Whether it never leaves this machine. `ipv4` is in network byte order.
static inline bool ipv4_is_loopback(uint32_t ipv4)
{
    return ntohl(ipv4) >> IN_CLASSA_NSHIFT == INADDR_LOOPBACK >> IN_CLASSA_NSHIFT;
}

// Of the calling thread's last call on a socket, be it ENet's or the system's.
int socket_last_failure(void);

// `type` is SOCK_DGRAM or SOCK_STREAM.
int socket_open(int type, Socket *made);
void socket_close(Socket socket);
// A port of 0 in `address` becomes the system's choice. After a failure the socket is closed.
int socket_open_bound(int type, struct sockaddr_in *address, Socket *made);
// For a listener: no other may share its port, and its successor need not wait for it.
void socket_claim_port(Socket socket);
// Raises this process's limit on open files, as far as the system lets it.
bool sockets_make_room(uint32_t count, Error *error);

// Tells which of thousands of sockets have something to read. Each takes a numbered slot.
typedef struct SocketSet SocketSet;

// Null where the system refuses: see socket_last_failure().
SocketSet *socket_set_create(uint32_t slot_count);
void socket_set_destroy(SocketSet *set);
// With `only_news`, the set need not tell again of what a read has left, which spares the kernel a second look.
bool socket_set_add(SocketSet *set, uint32_t slot, Socket socket, bool only_news);
// As its socket is closed. Harmless on an empty slot.
void socket_set_forget(SocketSet *set, uint32_t slot);
// Does not wait. The slots last until the next call.
const IdArray *socket_set_poll(SocketSet *set);
