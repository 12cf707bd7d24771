#include "transport/sockets.h"

#ifdef __linux__

#include <linux/filter.h>
#include <linux/sock_diag.h>
#include <string.h>

enum {
    UDP_HEADER_BYTES = 8
};

const bool SOCKET_HAS_WILDCARD = true;

uint64_t socket_prepare(ENetSocket socket)
{
    // A filter returns how many bytes to keep.
    struct sock_filter cut = BPF_STMT(BPF_RET | BPF_K, UDP_HEADER_BYTES + ENET_PROTOCOL_MAXIMUM_MTU);
    setsockopt(socket, SOL_SOCKET, SO_ATTACH_FILTER, &(struct sock_fprog){1, &cut}, sizeof(struct sock_fprog));
    enet_socket_set_option(socket, ENET_SOCKOPT_RCVBUF, SOCKET_BUFFER_BYTES);
    enet_socket_set_option(socket, ENET_SOCKOPT_SNDBUF, SOCKET_BUFFER_BYTES);
    int granted = 0;
    getsockopt(socket, SOL_SOCKET, SO_RCVBUF, &granted, &(socklen_t){sizeof granted});
    return (uint64_t)granted;
}

bool socket_has_datagram(ENetSocket socket)
{
    return recv(socket, &(char){0}, 1, MSG_PEEK | MSG_DONTWAIT) >= 0;
}

void socket_skip_datagram(ENetSocket socket)
{
    recv(socket, &(char){0}, 1, MSG_DONTWAIT);
}

uint64_t socket_drops(ENetSocket socket)
{
    uint32_t memory[SK_MEMINFO_VARS] = {0};
    getsockopt(socket, SOL_SOCKET, SO_MEMINFO, memory, &(socklen_t){sizeof memory});
    return memory[SK_MEMINFO_DROPS];
}

ENetSocket socket_open_wildcard(uint16_t *port)
{
    ENetAddress address = {.host = ENET_HOST_ANY, .port = *port};
    ENetSocket socket = enet_socket_create(ENET_SOCKET_TYPE_DATAGRAM);
    if (socket == ENET_SOCKET_NULL || setsockopt(socket, IPPROTO_IP, IP_PKTINFO, &(int){1}, sizeof(int)) != 0 ||
        enet_socket_set_option(socket, ENET_SOCKOPT_NONBLOCK, 1) != 0 || enet_socket_bind(socket, &address) != 0 ||
        enet_socket_get_address(socket, &address) != 0) {
        enet_socket_destroy(socket);
        return ENET_SOCKET_NULL;
    }
    *port = address.port;
    return socket;
}

bool socket_peek_destination(ENetSocket wildcard, uint32_t *ipv4)
{
    struct in_pktinfo info = {0};
    _Alignas(struct cmsghdr) char control[CMSG_SPACE(sizeof info)];
    struct msghdr message = {.msg_control = control, .msg_controllen = sizeof control};
    if (recvmsg(wildcard, &message, MSG_PEEK) < 0) {
        return false;
    }
    if (CMSG_FIRSTHDR(&message)) {
        memcpy(&info, CMSG_DATA(CMSG_FIRSTHDR(&message)), sizeof info);
    }
    *ipv4 = info.ipi_addr.s_addr == info.ipi_spec_dst.s_addr ? info.ipi_addr.s_addr : 0;
    return true;
}

static void share_port(ENetSocket first, ENetSocket second, bool shares)
{
    enet_socket_set_option(first, ENET_SOCKOPT_REUSEADDR, shares);
    enet_socket_set_option(second, ENET_SOCKOPT_REUSEADDR, shares);
}

// The port is shared only for this moment, or any other program could bind to it too.
bool socket_bind_beside(ENetSocket socket, const ENetAddress *address, ENetSocket wildcard)
{
    share_port(socket, wildcard, true);
    bool is_bound = enet_socket_bind(socket, address) == 0;
    share_port(socket, wildcard, false);
    return is_bound;
}

#endif
