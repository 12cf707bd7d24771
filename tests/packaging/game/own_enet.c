// A game's own use of ENet, with its own allocator: a link that is made before main(), and has to work after it.
#include <enet/enet.h>
#include <stdio.h>
#include <stdlib.h>

static ENetHost *near_end, *far_end;
static ENetPeer *peer;
static unsigned allocations;

static void *counting_malloc(size_t size)
{
    allocations++;
    return malloc(size);
}

static void wait_for(ENetEventType type)
{
    for (int turn = 0; turn < 10000; turn++) {
        ENetEvent event;
        enet_host_service(near_end, &event, 0);
        if (enet_host_service(far_end, &event, 1) > 0 && event.type == type) {
            return;
        }
    }
    fputs("the game's own ENet stopped working\n", stderr);
    _Exit(1);
}

__attribute__((constructor)) static void link_up(void)
{
    enet_initialize_with_callbacks(ENET_VERSION, &(ENetCallbacks){counting_malloc, free, abort});
    ENetAddress address = {.host = ENET_HOST_TO_NET_32(0x7F000001)};
    far_end = enet_host_create(&address, 1, 1, 0, 0);
    near_end = enet_host_create(NULL, 1, 1, 0, 0);
    enet_socket_get_address(far_end->socket, &address);
    peer = enet_host_connect(near_end, &address, 1, 0);
    wait_for(ENET_EVENT_TYPE_CONNECT);
}

__attribute__((destructor)) static void send_a_packet(void)
{
    unsigned before = allocations;
    enet_peer_send(peer, 0, enet_packet_create("hello", 5, ENET_PACKET_FLAG_RELIABLE));
    wait_for(ENET_EVENT_TYPE_RECEIVE);
    if (allocations == before) {
        fputs("the game's allocator for ENet was replaced\n", stderr);
        _Exit(1);
    }
}
