#include "transport/transport.h"

#include "base/memory.h"
#include "base/scalar.h"
#include "proto/carriage.h"
#include "transport/screen.h"

#include <enet/enet.h>
#include <errno.h>
#include <linux/sock_diag.h>
#include <stdio.h>
#include <string.h>
#include <time.h>

enum {
    SOCKET_BUFFER_BYTES = 4 << 20,
    MAX_PASSES = 64, // of up to 256 datagrams each, so that a flood cannot hold up a tick for long
    SWEEP_INTERVAL_MS = 500,
    HALF_OPEN_LIMIT_MS = 3000,
    CLOCK_SLACK_MS = 100,
};

typedef struct Connection {
    bool open;            // as far as the handler knows
    size_t backlog_bytes; // reliable, and not yet acknowledged
    // While ENet is opening or closing the peer:
    bool watched;
    uint32_t watched_id, watched_since_ms;
} Connection;

struct Transport {
    ENetHost *host;
    Connection *connections;
    TransportHandler handler;
    TransportCounts counts;
    uint32_t swept_ms;
    uint32_t clock_offset_ms; // of ENet's clock from the steady one
};

static void describe_bind_failure(const TransportOptions *options, int cause, Error *error)
{
    if (cause == EADDRINUSE) {
        error_set(error, "UDP port %u is already in use; choose another with --port", options->port);
    } else {
        error_set(error, "cannot listen on UDP port %u: %s", options->port, strerror(cause));
    }
}

static uint64_t enlarge_buffers(ENetSocket socket)
{
    enet_socket_set_option(socket, ENET_SOCKOPT_RCVBUF, SOCKET_BUFFER_BYTES);
    enet_socket_set_option(socket, ENET_SOCKOPT_SNDBUF, SOCKET_BUFFER_BYTES);
    int granted = 0;
    getsockopt(socket, SOL_SOCKET, SO_RCVBUF, &granted, &(socklen_t){sizeof granted});
    return (uint64_t)granted;
}

static int screen(ENetHost *host, ENetEvent *unused)
{
    (void)unused;
    Transport *transport = host->peers[0].data; // a host has no pointer for its user
    if (datagram_is_stray(host)) {
        transport->counts.stray_datagrams++;
        return true;
    }
    size_t harmless = datagram_harmless_length(host);
    transport->counts.cut_datagrams += harmless < host->receivedDataLength;
    host->receivedDataLength = harmless;
    if (transport->handler.expected && datagram_peer(host) < host->peerCount) {
        transport->handler.expected(transport->handler.user, datagram_peer(host));
    }
    return false;
}

static uint32_t steady_ms(void)
{
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (uint32_t)(now.tv_sec * 1000 + now.tv_nsec / 1000000);
}

// ENet follows the wall clock, and would drop every client when that is set.
static void undo_clock_jump(const Transport *transport)
{
    uint32_t due_ms = steady_ms() + transport->clock_offset_ms;
    if (enet_time_get() - due_ms + CLOCK_SLACK_MS > 2 * CLOCK_SLACK_MS) {
        enet_time_set(due_ms);
    }
}

Transport *transport_create(const TransportOptions *options, TransportHandler handler, Error *error)
{
    ENetAddress address = {.host = options->ipv4, .port = options->port};
    ENetHost *host =
        enet_initialize() == 0 ? enet_host_create(&address, options->max_connections, CHANNEL_COUNT, 0, 0) : NULL;
    if (!host) {
        describe_bind_failure(options, errno, error);
        return NULL;
    }
    host->mtu = CARRIAGE_MTU;
    host->maximumPacketSize = MESSAGE_MAX_SIZE;
    host->maximumWaitingData = CARRIAGE_MAX_WAITING_BYTES;
    host->duplicatePeers = options->max_per_address;

    Transport *transport = NEW(Transport);
    host->intercept = screen;
    host->peers[0].data = transport;
    transport->host = host;
    transport->connections = NEW_ARRAY(Connection, options->max_connections);
    transport->handler = handler;
    transport->clock_offset_ms = enet_time_get() - steady_ms();
    transport->counts.receive_buffer_bytes = enlarge_buffers(host->socket);
    return transport;
}

void transport_destroy(Transport *transport)
{
    if (!transport) {
        return;
    }
    enet_host_flush(transport->host);
    enet_host_destroy(transport->host);
    enet_deinitialize();
    free(transport->connections);
    free(transport);
}

uint16_t transport_port(const Transport *transport)
{
    return transport->host->address.port;
}

PeerAddress transport_address(const Transport *transport, uint32_t connection)
{
    const ENetAddress *peer = &transport->host->peers[connection].address;
    char ip[24] = "";
    enet_address_get_host_ip(peer, ip, sizeof ip);
    PeerAddress address;
    snprintf(address.text, sizeof address.text, "%s:%u", ip, peer->port);
    return address;
}

TransportCounts transport_counts(const Transport *transport)
{
    TransportCounts counts = transport->counts;
    uint32_t memory[SK_MEMINFO_VARS] = {0};
    getsockopt(transport->host->socket, SOL_SOCKET, SO_MEMINFO, memory, &(socklen_t){sizeof memory});
    counts.socket_drops = memory[SK_MEMINFO_DROPS];
    return counts;
}

static void on_reliable_packet_done(ENetPacket *packet)
{
    Connection *connection = packet->userData;
    connection->backlog_bytes -= packet->dataLength;
}

static void outlet_send(void *user, uint32_t index, Channel channel, Reader message)
{
    Transport *transport = user;
    ENetPeer *peer = &transport->host->peers[index];
    bool reliable = channel == CHANNEL_CONTROL;
    ENetPacket *packet = enet_packet_create(message.bytes, message.size, reliable ? ENET_PACKET_FLAG_RELIABLE : 0);
    if (!packet) {
        return;
    }
    if (reliable) {
        transport->connections[index].backlog_bytes += message.size;
        packet->userData = &transport->connections[index];
        packet->freeCallback = on_reliable_packet_done;
    }
    // ENet's throttle drops state whenever the round trip lengthens, and the client can reconfigure it at any time.
    // The match keeps its own budget.
    peer->packetThrottle = ENET_PEER_PACKET_THROTTLE_SCALE;
    peer->packetThrottleDeceleration = 0;
    if (enet_peer_send(peer, (enet_uint8)channel, packet) != 0) {
        enet_packet_destroy(packet);
    }
}

static size_t outlet_backlog(void *user, uint32_t index)
{
    return ((Transport *)user)->connections[index].backlog_bytes;
}

static void outlet_close(void *user, uint32_t index, uint32_t reason)
{
    Transport *transport = user;
    transport->connections[index].open = false;
    enet_peer_disconnect_later(&transport->host->peers[index], reason);
}

Outlet transport_outlet(Transport *transport)
{
    return (Outlet){.user = transport, .send = outlet_send, .backlog_bytes = outlet_backlog, .close = outlet_close};
}

static void report_disconnection(Transport *transport, uint32_t index, uint32_t reason)
{
    if (transport->connections[index].open) {
        transport->connections[index].open = false;
        transport->handler.disconnected(transport->handler.user, index, reason);
    }
}

static void dispatch(Transport *transport, const ENetEvent *event)
{
    const TransportHandler *handler = &transport->handler;
    ENetPeer *peer = event->peer;
    uint32_t index = peer->incomingPeerID;
    if (event->type == ENET_EVENT_TYPE_RECEIVE) {
        if (transport->connections[index].open) {
            Reader message = reader_of(event->packet->data, event->packet->dataLength);
            handler->received(handler->user, index, (Channel)event->channelID, message);
        }
        enet_packet_destroy(event->packet);
        return;
    }
    report_disconnection(transport, index, event->data);
    if (event->type == ENET_EVENT_TYPE_CONNECT) {
        peer->mtu = min_u32(peer->mtu, CARRIAGE_MTU); // the client chose it
        enet_peer_timeout(peer, 0, CARRIAGE_TIMEOUT_MS, CARRIAGE_TIMEOUT_MS);
        transport->connections[index].open = true;
        handler->connected(handler->user, index, min_u32(peer->mtu - CARRIAGE_OVERHEAD, MESSAGE_MAX_SIZE));
    }
}

// Left alone, ENet lets a peer that never finishes opening or closing hold its slot for half a minute.
static void sweep(Transport *transport, uint32_t now_ms)
{
    transport->swept_ms = now_ms;
    for (uint32_t i = 0; i < transport->host->peerCount; i++) {
        ENetPeer *peer = &transport->host->peers[i];
        Connection *connection = &transport->connections[i];
        if (connection->open || peer->state == ENET_PEER_STATE_DISCONNECTED) {
            connection->watched = false;
        } else if (!connection->watched || connection->watched_id != peer->connectID) {
            connection->watched_id = peer->connectID;
            connection->watched = true;
            connection->watched_since_ms = now_ms;
        } else if (now_ms - connection->watched_since_ms > HALF_OPEN_LIMIT_MS) {
            enet_peer_reset(peer);
            transport->counts.half_open_swept++;
        }
    }
}

// ENet's own totals are 32 bits wide.
static void collect_totals(Transport *transport)
{
    ENetHost *host = transport->host;
    transport->counts.datagrams_received += host->totalReceivedPackets;
    transport->counts.datagrams_sent += host->totalSentPackets;
    transport->counts.bytes_received += host->totalReceivedData;
    transport->counts.bytes_sent += host->totalSentData;
    host->totalReceivedPackets = host->totalSentPackets = host->totalReceivedData = host->totalSentData = 0;
}

// A pass ends at 256 datagrams, at a connection, and at a datagram that is empty or too long. Only the socket knows
// what is left.
static bool has_more_to_read(const Transport *transport)
{
    char byte;
    return recv(transport->host->socket, &byte, 1, MSG_PEEK | MSG_DONTWAIT) >= 0;
}

void transport_drain(Transport *transport)
{
    undo_clock_jump(transport);
    uint32_t passes = 0;
    do {
        // Without an event to fill, ENet would drop a hello that shares a datagram with the end of its own handshake.
        ENetEvent event;
        int result = enet_host_service(transport->host, &event, 0);
        transport->counts.socket_errors += result < 0;
        while (result > 0 || enet_host_check_events(transport->host, &event) > 0) {
            dispatch(transport, &event);
            result = 0;
        }
    } while (++passes < MAX_PASSES && has_more_to_read(transport));

    if (transport->host->serviceTime - transport->swept_ms >= SWEEP_INTERVAL_MS) {
        sweep(transport, transport->host->serviceTime);
    }
    collect_totals(transport);
}

void transport_flush(Transport *transport)
{
    undo_clock_jump(transport);
    enet_host_flush(transport->host);
    collect_totals(transport);
}
