#include "transport/listener.h"

#include "base/scalar.h"
#include "proto/carriage.h"
#include "transport/screen.h"
#include "transport/sockets.h"

#include <earshot/status.h>

enum {
    MAX_PASSES = 64, // of up to 256 datagrams each, so that a flood cannot hold up a tick for long
    FEW_HALF_OPEN = 16,
    HALF_OPEN_LIMIT_MS = 3000,
};

static uint32_t peers_from(const ENetHost *host, uint32_t ipv4)
{
    uint32_t count = 0;
    for (const ENetPeer *peer = host->peers; peer < host->peers + host->peerCount; peer++) {
        count += peer->state != ENET_PEER_STATE_DISCONNECTED && peer->address.host == ipv4;
    }
    return count;
}

// ENet counts a client's connections only to this one of our addresses.
static uint32_t connections_allowed_here(const UdpListener *listener, uint32_t client_ipv4)
{
    const Transport *transport = listener->transport;
    uint32_t allowed = transport->options.max_per_address;
    for (UdpListener *const *other = transport->listeners.items; other < END_OF(transport->listeners); other++) {
        allowed -= *other == listener ? 0 : min_u32(allowed, peers_from((*other)->host, client_ipv4));
    }
    return allowed;
}

static void limit_round_trip(ENetPeer *peer)
{
    carriage_limit_round_trip(&peer->roundTripTime, &peer->roundTripTimeVariance);
}

static void prepare_for_datagram(UdpListener *listener, uint32_t index)
{
    ENetHost *host = listener->host;
    if (index >= host->peerCount) {
        host->duplicatePeers = connections_allowed_here(listener, host->receivedAddress.host);
    } else {
        limit_round_trip(&host->peers[index]);
    }
}

static int screen(ENetHost *host, ENetEvent *unused)
{
    (void)unused;
    UdpListener *listener = host->peers[0].data; // a host has no pointer for its user
    TransportCounts *counts = &listener->transport->counts;
    host->socket = listener->socket; // see listener_take_from_wildcard()
    if (host->receivedDataLength >= ENET_PROTOCOL_MAXIMUM_MTU) {
        counts->socket_errors++;
        return true;
    }
    if (screen_is_stray(host)) {
        counts->stray_datagrams++;
        return true;
    }
    Reader message;
    if (screen_lone_state(host, &message) && listener->connections[screen_peer(host)].open) {
        state_queue_add(&listener->states, listener->connections[screen_peer(host)].number, message);
        return true;
    }
    size_t harmless = screen_harmless_length(host);
    counts->cut_datagrams += harmless < host->receivedDataLength;
    host->receivedDataLength = harmless;
    prepare_for_datagram(listener, screen_peer(host));
    return false;
}

static ENetHost *open_host(const Transport *transport, uint32_t ipv4)
{
    ENetAddress address = {.host = ipv4, .port = transport->options.port};
    bool is_alone = transport->wildcard == ENET_SOCKET_NULL;
    ENetHost *host =
        enet_host_create(is_alone ? &address : NULL, transport->options.max_connections, CHANNEL_COUNT, 0, 0);
    if (host && !is_alone && !socket_bind_beside(host->socket, &address, transport->wildcard)) {
        enet_host_destroy(host);
        return NULL;
    }
    return host;
}

UdpListener *listener_create(Transport *transport, uint32_t ipv4)
{
    ENetHost *host = open_host(transport, ipv4);
    if (!host) {
        return NULL;
    }
    UdpListener *listener = NEW(UdpListener);
    *listener =
        (UdpListener){transport, host, host->socket, ipv4, .connections = NEW_ARRAY(PeerConnection, host->peerCount)};
    host->mtu = CARRIAGE_MTU;
    host->maximumPacketSize = MESSAGE_MAX_SIZE;
    host->maximumWaitingData = CARRIAGE_MAX_WAITING_BYTES;
    host->intercept = screen;
    host->peers[0].data = listener;
    transport->counts.receive_buffer_bytes = socket_prepare(host->socket);
    return listener;
}

void listener_destroy(UdpListener *listener)
{
    listener_flush(listener);
    listener->transport->counts.socket_drops += socket_drops(listener->socket);
    enet_host_destroy(listener->host);
    state_queue_free(&listener->states);
    free(listener->connections);
    free(listener);
}

static void report_connection(Transport *transport, PeerConnection *connection, ENetPeer *peer)
{
    uint32_t number = 0;
    while (number < transport->options.max_connections && transport->numbered[number].is_taken) {
        number++;
    }
    if (number == transport->options.max_connections) {
        enet_peer_disconnect_now(peer, EARSHOT_SERVER_FULL);
        return;
    }
    peer->mtu = min_u32(peer->mtu, CARRIAGE_MTU); // the client chose it
    enet_peer_timeout(peer, 0, CARRIAGE_TIMEOUT_MS, CARRIAGE_TIMEOUT_MS);
    limit_round_trip(peer);
    connection->peer = peer;
    connection->number = number;
    connection->open = true;
    transport->numbered[number] = (Number){connection, true};
    transport->handler.connected(transport->handler.user, number,
                                 min_u32(peer->mtu - CARRIAGE_OVERHEAD, MESSAGE_MAX_SIZE));
}

static void report_disconnection(Transport *transport, PeerConnection *connection, uint32_t reason)
{
    if (connection->open) {
        connection->open = transport->numbered[connection->number].is_taken = false;
        transport->handler.disconnected(transport->handler.user, connection->number, reason);
    }
}

// The client has given them up, and would take what they send for part of its new connection.
static void drop_earlier_attempts(const UdpListener *listener, const ENetPeer *latest)
{
    for (uint32_t i = 0; i < listener->host->peerCount; i++) {
        ENetPeer *peer = &listener->host->peers[i];
        // A zombie's end, with the client's reason, is about to be reported.
        if (peer != latest && peer->state != ENET_PEER_STATE_DISCONNECTED && peer->state != ENET_PEER_STATE_ZOMBIE &&
            peer->address.host == latest->address.host && peer->address.port == latest->address.port &&
            peer->outgoingPeerID == latest->outgoingPeerID) {
            report_disconnection(listener->transport, &listener->connections[i], 0);
            enet_peer_reset(peer);
        }
    }
}

static void handle_event(const UdpListener *listener, const ENetEvent *event)
{
    const TransportHandler *handler = &listener->transport->handler;
    PeerConnection *connection = &listener->connections[event->peer->incomingPeerID];
    if (event->type == ENET_EVENT_TYPE_RECEIVE) {
        if (connection->open) {
            Reader message = reader_of(event->packet->data, event->packet->dataLength);
            handler->received(handler->user, connection->number, (Channel)event->channelID, message);
        }
        enet_packet_destroy(event->packet);
        return;
    }
    report_disconnection(listener->transport, connection, event->data);
    if (event->type == ENET_EVENT_TYPE_CONNECT) {
        drop_earlier_attempts(listener, event->peer);
        report_connection(listener->transport, connection, event->peer);
    }
}

// ENet's own totals are 32 bits wide.
static void collect_totals(const UdpListener *listener)
{
    ENetHost *host = listener->host;
    TransportCounts *counts = &listener->transport->counts;
    counts->datagrams_received += host->totalReceivedPackets;
    counts->datagrams_sent += host->totalSentPackets;
    counts->bytes_received += host->totalReceivedData;
    counts->bytes_sent += host->totalSentData;
    host->totalReceivedPackets = host->totalSentPackets = host->totalReceivedData = host->totalSentData = 0;
}

static void read_one_pass(UdpListener *listener)
{
    // Without an event to fill, ENet would drop a hello that shares a datagram with the end of its own handshake.
    ENetEvent event;
    int result = enet_host_service(listener->host, &event, 0);
    listener->host->socket = listener->socket;
    listener->transport->counts.socket_errors += result < 0;
    state_queue_deliver(&listener->states, listener->transport);
    while (result > 0 || enet_host_check_events(listener->host, &event) > 0) {
        handle_event(listener, &event);
        result = 0;
    }
    collect_totals(listener);
}

// A pass ends at 256 datagrams, at a connection, and at a datagram that is empty. Only the socket knows what is left.
void listener_drain(UdpListener *listener)
{
    uint32_t passes = 0;
    do {
        read_one_pass(listener);
    } while (++passes < MAX_PASSES && socket_has_datagram(listener->socket));
}

// ENet takes no datagram but from its socket. It gets its own back in screen(), before it answers.
void listener_take_from_wildcard(UdpListener *listener)
{
    listener_flush(listener);
    listener->host->socket = listener->transport->wildcard;
    read_one_pass(listener);
}

void listener_flush(UdpListener *listener)
{
    enet_host_flush(listener->host);
    collect_totals(listener);
}

static uint32_t watch_half_open(UdpListener *listener, uint32_t now_ms)
{
    uint32_t count = 0;
    for (uint32_t i = 0; i < listener->host->peerCount; i++) {
        const ENetPeer *peer = &listener->host->peers[i];
        PeerConnection *connection = &listener->connections[i];
        if (!connection->watched || connection->watched_id != peer->connectID) {
            connection->watched_id = peer->connectID;
            connection->watched_since_ms = now_ms;
        }
        connection->watched = !connection->open && peer->state != ENET_PEER_STATE_DISCONNECTED;
        count += connection->watched;
    }
    return count;
}

// As enet_peer_disconnect_now() would, but that walks every peer each time.
static void report_swept(const UdpListener *listener, const ENetPeer *peer)
{
    uint16_t header =
        ENET_HOST_TO_NET_16(peer->outgoingPeerID | peer->outgoingSessionID << ENET_PROTOCOL_HEADER_SESSION_SHIFT);
    ENetProtocolDisconnect command = {
        .header = {.command = ENET_PROTOCOL_COMMAND_DISCONNECT | ENET_PROTOCOL_COMMAND_FLAG_UNSEQUENCED,
                   .channelID = UINT8_MAX},
        .data = ENET_HOST_TO_NET_32(EARSHOT_JOIN_TOO_SLOW)};
    ENetBuffer parts[] = {{.data = &header, .dataLength = sizeof header},
                          {.data = &command, .dataLength = sizeof command}};
    enet_socket_send(listener->socket, &peer->address, parts, COUNT_OF(parts));
}

// A game may stall as it connects, so its slot waits as long as an open one would, unless such slots could keep
// others out. The client is told, since it takes the connection for open.
uint32_t listener_sweep(UdpListener *listener, uint32_t now_ms)
{
    Transport *transport = listener->transport;
    bool is_crowded =
        watch_half_open(listener, now_ms) > min_u32(FEW_HALF_OPEN, transport->options.max_per_address / 2);
    uint32_t left = 0;
    for (uint32_t i = 0; i < listener->host->peerCount; i++) {
        ENetPeer *peer = &listener->host->peers[i];
        const PeerConnection *connection = &listener->connections[i];
        bool is_opening = peer->state == ENET_PEER_STATE_ACKNOWLEDGING_CONNECT;
        uint32_t limit_ms = is_opening && !is_crowded ? CARRIAGE_TIMEOUT_MS : HALF_OPEN_LIMIT_MS;
        if (connection->watched && now_ms - connection->watched_since_ms > limit_ms) {
            if (is_opening) {
                report_swept(listener, peer);
            }
            enet_peer_reset(peer);
            transport->counts.half_open_swept++;
        }
        left += peer->state != ENET_PEER_STATE_DISCONNECTED;
    }
    return left;
}
