#include "netbench/bare.h"

#include "netbench/elsewhere.h"
#include "os/files.h"
#include "os/sockets.h"
#include "proto/carriage.h"

#include <enet/enet.h>
#include <string.h>

enum {
    SOCKET_BUFFER_BYTES = 4 << 20,
    DATAGRAMS_PER_PASS = 256,    // after which ENet stops reading
    MAX_CONNECT_ROUNDS = 100000, // two are usual
};

typedef struct EnetClient {
    ENetHost *host;
    ENetPeer *server_end;
} EnetClient;

struct Bare {
    CpuClock *clock_s;
    ENetHost *server;
    ARRAY(EnetClient) clients;
};

double bare_enet_clock_s(void)
{
    return enet_time_get() / 1000.0;
}

void bare_set_enet_clock(double now_s)
{
    enet_time_set((enet_uint32)(uint64_t)(now_s * 1000));
}

// The cheapest way to drain a host: every call of enet_host_service() walks all its peers. Returns the packets.
static uint32_t drain(ENetHost *host)
{
    enet_uint32 received_before;
    do {
        received_before = host->totalReceivedPackets;
        enet_host_service(host, NULL, 0);
    } while (host->totalReceivedPackets - received_before >= DATAGRAMS_PER_PASS);

    uint32_t packets = 0;
    for (ENetEvent event; enet_host_check_events(host, &event) > 0;) {
        if (event.type == ENET_EVENT_TYPE_RECEIVE) {
            enet_packet_destroy(event.packet);
            packets++;
        }
    }
    return packets;
}

static void post(ENetPeer *peer, const QueuedMessage *posting)
{
    static const uint8_t FILLER[MESSAGE_MAX_SIZE];
    enet_uint32 flags = posting->channel == CHANNEL_CONTROL ? ENET_PACKET_FLAG_RELIABLE : 0;
    ENetPacket *packet = enet_packet_create(FILLER, posting->size, flags);
    if (packet && enet_peer_send(peer, (enet_uint8)posting->channel, packet) != 0) {
        enet_packet_destroy(packet);
    }
}

// Otherwise ENet would drop packets or peers on a busy machine, and repeat packets after so quick a handshake.
static void make_patient(ENetPeer *peer)
{
    peer->packetThrottleDeceleration = 0;
    peer->roundTripTime = ENET_PEER_DEFAULT_ROUND_TRIP_TIME;
    enet_peer_timeout(peer, 0, CARRIAGE_TIMEOUT_MS, CARRIAGE_TIMEOUT_MS);
}

static bool add_client(Bare *bare)
{
    EnetClient client = {.host = enet_host_create(NULL, 1, CHANNEL_COUNT, 0, 0)};
    if (!client.host) {
        return false;
    }
    enet_host_connect(client.host, &bare->server->address, CHANNEL_COUNT, 0);
    for (uint32_t round = 0; !client.server_end && round < MAX_CONNECT_ROUNDS; round++) {
        drain(client.host);
        ENetEvent event;
        if (enet_host_service(bare->server, &event, 0) > 0 && event.type == ENET_EVENT_TYPE_CONNECT) {
            client.server_end = event.peer;
            make_patient(client.server_end);
            make_patient(client.host->peers);
        }
    }
    ARRAY_PUSH(&bare->clients, client);
    errno = ETIMEDOUT;
    return client.server_end;
}

Bare *bare_create(uint32_t client_count, CpuClock *clock_s, Error *error)
{
    Bare *bare = NEW(Bare);
    bare->clock_s = clock_s;
    ENetAddress loopback = {.host = ENET_HOST_TO_NET_32(INADDR_LOOPBACK)};
    bare->server =
        enet_initialize() == 0 ? enet_host_create(&loopback, client_count + SPARE_PEERS, CHANNEL_COUNT, 0, 0) : NULL;
    bool is_open = bare->server;
    if (is_open) {
        enet_socket_set_option(bare->server->socket, ENET_SOCKOPT_RCVBUF, SOCKET_BUFFER_BYTES);
        enet_socket_set_option(bare->server->socket, ENET_SOCKOPT_SNDBUF, SOCKET_BUFFER_BYTES);
    }
    while (is_open && bare->clients.count < client_count) {
        is_open = add_client(bare);
    }
    if (!is_open) {
        error_set(error, "cannot connect bare ENet client %u: %s", bare->clients.count,
                  os_error_text(socket_last_failure()));
        bare_destroy(bare);
        return NULL;
    }
    return bare;
}

void bare_destroy(Bare *bare)
{
    if (!bare) {
        return;
    }
    for (uint32_t i = 0; i < bare->clients.count; i++) {
        enet_host_destroy(bare->clients.items[i].host);
    }
    enet_host_destroy(bare->server);
    enet_deinitialize();
    ARRAY_FREE(&bare->clients);
    free(bare);
}

static const EnetClient *client_for(const Bare *bare, const QueuedMessage *posting)
{
    return &bare->clients.items[posting->connection % bare->clients.count];
}

typedef struct Turn {
    const Bare *bare;
    const PostingArray *inbound;
    double now_s;
} Turn;

// In the SDK's order: a client reads and acknowledges, and then sends what it has in one datagram.
static void play_clients(void *context)
{
    const Turn *turn = context;
    const PostingArray *inbound = turn->inbound;
    for (const QueuedMessage *posting = inbound->items; posting < END_OF(*inbound); posting++) {
        bare_set_enet_clock(turn->now_s);
        drain(client_for(turn->bare, posting)->host);
    }
    for (const QueuedMessage *posting = inbound->items; posting < END_OF(*inbound); posting++) {
        post(client_for(turn->bare, posting)->host->peers, posting);
    }
    for (const QueuedMessage *posting = inbound->items; posting < END_OF(*inbound); posting++) {
        bare_set_enet_clock(turn->now_s);
        enet_host_flush(client_for(turn->bare, posting)->host);
    }
}

void bare_tick(Bare *bare, const TickTraffic *traffic, NetCost *cost)
{
    ENetHost *server = bare->server;
    for (uint32_t turn = 0; turn < DRAINS_PER_TICK; turn++) {
        run_elsewhere(play_clients, &(Turn){bare, &traffic->inbound[turn], turn_time_s(traffic, turn)});
        bare_set_enet_clock(turn_time_s(traffic, turn));
        double started_s = bare->clock_s();
        cost->messages_in += drain(server);
        cost->receive_s += bare->clock_s() - started_s;
    }
    bare_set_enet_clock(turn_time_s(traffic, DRAINS_PER_TICK));
    double started_s = bare->clock_s();
    for (const QueuedMessage *posting = traffic->outbound.items; posting < END_OF(traffic->outbound); posting++) {
        post(client_for(bare, posting)->server_end, posting);
    }
    enet_host_flush(server);
    cost->send_s += bare->clock_s() - started_s;

    cost->messages_out += traffic->outbound.count;
    cost->datagrams_in += server->totalReceivedPackets;
    cost->datagrams_out += server->totalSentPackets;
    cost->bytes_in += server->totalReceivedData;
    cost->bytes_out += server->totalSentData;
    server->totalReceivedPackets = server->totalSentPackets = server->totalReceivedData = server->totalSentData = 0;
}
