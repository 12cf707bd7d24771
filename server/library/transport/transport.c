#include "transport/transport.h"

#include "os/clock.h"
#include "os/files.h"
#include "os/sockets.h"
#include "transport/listener.h"
#include "transport/sockets.h"

#include <stdio.h>
#include <string.h>

enum {
    MAX_LISTENERS = 256,
    MAX_WILDCARD_DATAGRAMS = 64, // at a time, since each costs a walk over every peer
    SWEEP_INTERVAL_MS = 500,
    CLOCK_SLACK_MS = 100,
};

static void describe_bind_failure(const TransportOptions *options, int cause, Error *error)
{
    if (cause == UV_EADDRINUSE) {
        error_set(error, "UDP port %u is already in use", options->port);
        error->is_full = true;
    } else {
        error_set(error, "cannot listen on UDP port %u: %s", options->port, os_error_text(cause));
    }
}

static uint32_t steady_ms(void)
{
    return (uint32_t)(uint64_t)(clock_steady_s() * 1000);
}

// ENet follows the wall clock, and would drop every client when that is set.
static void undo_clock_jump(const Transport *transport)
{
    uint32_t due_ms = steady_ms() + transport->clock_offset_ms;
    if (!transport->options.leaves_clock_alone && enet_time_get() - due_ms + CLOCK_SLACK_MS > 2 * CLOCK_SLACK_MS) {
        enet_time_set(due_ms);
    }
}

// Null where there can be none.
static UdpListener *listener_for(Transport *transport, uint32_t ipv4)
{
    for (uint32_t i = 0; i < transport->listeners.count; i++) {
        if (transport->listeners.items[i]->ipv4 == ipv4) {
            return transport->listeners.items[i];
        }
    }
    UdpListener *listener = transport->listeners.count < MAX_LISTENERS ? listener_create(transport, ipv4) : NULL;
    if (listener) {
        ARRAY_PUSH(&transport->listeners, listener);
    }
    return listener;
}

static bool open_port(Transport *transport)
{
    TransportOptions *options = &transport->options;
    if (options->ipv4 != ENET_HOST_ANY || !SOCKET_HAS_WILDCARD) {
        const UdpListener *listener = listener_for(transport, options->ipv4);
        options->port = listener ? listener->host->address.port : options->port;
        return listener;
    }
    transport->wildcard = socket_open_wildcard(&options->port);
    if (transport->wildcard == ENET_SOCKET_NULL) {
        return false;
    }
    transport->counts.receive_buffer_bytes = socket_prepare(transport->wildcard);
    return true;
}

Transport *transport_create(const TransportOptions *options, TransportHandler handler, Error *error)
{
    Transport *transport = NEW(Transport);
    *transport =
        (Transport){*options, handler, ENET_SOCKET_NULL, .numbered = NEW_ARRAY(Number, options->max_connections)};
    if (enet_initialize() != 0 || !open_port(transport)) {
        describe_bind_failure(options, socket_last_failure(), error);
        transport_destroy(transport);
        return NULL;
    }
    transport->clock_offset_ms = enet_time_get() - steady_ms();
    return transport;
}

void transport_destroy(Transport *transport)
{
    if (!transport) {
        return;
    }
    for (uint32_t i = 0; i < transport->listeners.count; i++) {
        listener_destroy(transport->listeners.items[i]);
    }
    enet_socket_destroy(transport->wildcard);
    enet_deinitialize();
    ARRAY_FREE(&transport->listeners);
    free(transport->numbered);
    free(transport);
}

uint16_t transport_port(const Transport *transport)
{
    return transport->options.port;
}

PeerAddress transport_address(const Transport *transport, uint32_t connection)
{
    const ENetAddress *peer = &transport->numbered[connection].connection->peer->address;
    char ip[24] = "";
    enet_address_get_host_ip(peer, ip, sizeof ip);
    PeerAddress address;
    snprintf(address.text, sizeof address.text, "%s:%u", ip, peer->port);
    return address;
}

TransportCounts transport_counts(const Transport *transport)
{
    TransportCounts counts = transport->counts;
    counts.socket_drops += transport->wildcard == ENET_SOCKET_NULL ? 0 : socket_drops(transport->wildcard);
    for (uint32_t i = 0; i < transport->listeners.count; i++) {
        counts.socket_drops += socket_drops(transport->listeners.items[i]->socket);
    }
    return counts;
}

static void on_reliable_packet_done(ENetPacket *packet)
{
    PeerConnection *connection = packet->userData;
    connection->backlog_bytes -= packet->dataLength;
}

static void sink_send(void *user, uint32_t number, Channel channel, Reader message)
{
    PeerConnection *connection = ((Transport *)user)->numbered[number].connection;
    ENetPeer *peer = connection->peer;
    bool reliable = channel == CHANNEL_CONTROL;
    ENetPacket *packet = enet_packet_create(message.bytes, message.size, reliable ? ENET_PACKET_FLAG_RELIABLE : 0);
    if (!packet) {
        return;
    }
    if (reliable) {
        connection->backlog_bytes += message.size;
        packet->userData = connection;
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

static size_t sink_backlog(void *user, uint32_t number)
{
    return ((Transport *)user)->numbered[number].connection->backlog_bytes;
}

static void sink_close(void *user, uint32_t number, uint32_t reason)
{
    Number *closed = &((Transport *)user)->numbered[number];
    closed->is_taken = closed->connection->open = false;
    enet_peer_disconnect_later(closed->connection->peer, reason);
}

MessageSink transport_sink(Transport *transport)
{
    return (MessageSink){.user = transport, .send = sink_send, .backlog_bytes = sink_backlog, .close = sink_close};
}

// Addresses come and go while the server runs, and a whole range may be local, so they are learnt from what arrives.
static void read_wildcard(Transport *transport)
{
    uint32_t ipv4;
    for (int i = 0; i < MAX_WILDCARD_DATAGRAMS && socket_peek_destination(transport->wildcard, &ipv4); i++) {
        UdpListener *listener = ipv4 ? listener_for(transport, ipv4) : NULL;
        if (listener) {
            listener_take_from_wildcard(listener);
        } else {
            socket_skip_datagram(transport->wildcard);
            transport->counts.stray_datagrams += !ipv4;
            transport->counts.socket_errors += ipv4 != 0;
        }
    }
}

static void sweep(Transport *transport, uint32_t now_ms)
{
    transport->swept_ms = now_ms;
    for (uint32_t i = transport->listeners.count; i-- > 0;) {
        UdpListener **listener = &transport->listeners.items[i];
        if (listener_sweep(*listener, now_ms) == 0 && transport->wildcard != ENET_SOCKET_NULL &&
            !socket_has_datagram((*listener)->socket)) {
            listener_destroy(*listener);
            *listener = transport->listeners.items[--transport->listeners.count];
        }
    }
}

void transport_drain(Transport *transport)
{
    undo_clock_jump(transport);
    if (transport->wildcard != ENET_SOCKET_NULL) {
        read_wildcard(transport);
    }
    for (uint32_t i = 0; i < transport->listeners.count; i++) {
        listener_drain(transport->listeners.items[i]);
    }
    uint32_t now_ms = steady_ms();
    if (now_ms - transport->swept_ms >= SWEEP_INTERVAL_MS) {
        sweep(transport, now_ms);
    }
}

void transport_flush(Transport *transport)
{
    undo_clock_jump(transport);
    for (uint32_t i = 0; i < transport->listeners.count; i++) {
        listener_flush(transport->listeners.items[i]);
    }
}
