// The only file of the SDK that knows ENet.
#include "client_transport.h"
#include "lookup.h"
#include "platform.h"
#include "proto/carriage.h"

#include <enet/enet.h>
#include <string.h>

enum {
    UDP_AND_IP_BYTES = 28,
    RECEIVE_BUFFER_BYTES = 2 << 20, // a host gets dozens of datagrams a tick
    DATAGRAMS_PER_PASS = 256,       // ENet reads no more at a time
    MAX_PASSES = 16,                // so that no flood can hang a frame
};

typedef struct Udp {
    Allocator allocator;
    ENetHost *host;
    ENetAddress address; // of a name, 0 until the first answer
    Lookup *lookup;      // null for a server that is given by its address
    bool wanted;         // a connection is to be started
    ENetPeer *peer;
    ENetPacket *lent;
    uint32_t passes; // over the socket, in this frame; MAX_PASSES once it is empty
    Traffic traffic;
} Udp;

static void udp_open(void *self)
{
    Udp *udp = self;
    udp->wanted = true;
    udp->passes = 0;
}

static void udp_close(void *self, EarshotStatus reason)
{
    Udp *udp = self;
    if (udp->peer) {
        enet_peer_disconnect_now(udp->peer, reason);
    }
    udp->peer = NULL;
    udp->wanted = false;
}

static EarshotStatus start_connecting(Udp *udp)
{
    uint32_t answer = 0;
    bool is_answered = udp->lookup && lookup_result(udp->lookup, &answer);
    if (udp->lookup && !is_answered && !udp->address.host) {
        return EARSHOT_OK;
    }
    // A server that has restarted may have moved. Nothing waits for the name: the next attempt gets the answer.
    if (is_answered && udp->address.host) {
        lookup_again(udp->lookup);
    }
    udp->address.host = answer ? answer : udp->address.host;
    udp->wanted = false;
    if (!udp->address.host && udp->lookup) {
        return EARSHOT_BAD_ADDRESS;
    }
    udp->peer = enet_host_connect(udp->host, &udp->address, CHANNEL_COUNT, 0);
    if (!udp->peer) {
        return EARSHOT_OUT_OF_MEMORY;
    }
    enet_peer_timeout(udp->peer, 0, CARRIAGE_TIMEOUT_MS, CARRIAGE_TIMEOUT_MS);
    return EARSHOT_OK;
}

static void return_lent_packet(Udp *udp)
{
    if (udp->lent) {
        enet_packet_destroy(udp->lent);
        udp->lent = NULL;
    }
}

// Reads from the socket until an event is ready, or nothing more comes.
static bool next_event(Udp *udp, ENetEvent *event)
{
    while (enet_host_check_events(udp->host, event) <= 0) {
        if (udp->passes == MAX_PASSES) {
            return false;
        }
        enet_uint32 received_before = udp->host->totalReceivedPackets;
        bool is_empty = enet_host_service(udp->host, NULL, 0) >= 0 &&
                        udp->host->totalReceivedPackets - received_before < DATAGRAMS_PER_PASS;
        carriage_limit_round_trip(&udp->peer->roundTripTime, &udp->peer->roundTripTimeVariance);
        udp->passes = is_empty ? MAX_PASSES : udp->passes + 1;
    }
    return true;
}

static TransportEvent udp_poll(void *self)
{
    Udp *udp = self;
    return_lent_packet(udp);
    EarshotStatus status = udp->wanted ? start_connecting(udp) : EARSHOT_OK;
    if (status != EARSHOT_OK) {
        return (TransportEvent){.kind = TRANSPORT_CLOSED, .reason = status};
    }
    ENetEvent event;
    if (!udp->peer || !next_event(udp, &event)) {
        udp->passes = 0;
        return (TransportEvent){.kind = TRANSPORT_NONE};
    }
    if (event.type == ENET_EVENT_TYPE_RECEIVE) {
        udp->lent = event.packet;
        Reader message = reader_of(event.packet->data, event.packet->dataLength);
        return (TransportEvent){.kind = TRANSPORT_MESSAGE, .channel = (Channel)event.channelID, .message = message};
    }
    if (event.type == ENET_EVENT_TYPE_CONNECT) {
        return (TransportEvent){.kind = TRANSPORT_OPENED};
    }
    udp->peer = NULL;
    return (TransportEvent){.kind = TRANSPORT_CLOSED, .reason = event.data ? event.data : EARSHOT_CONNECTION_LOST};
}

static void on_reliable_packet_done(ENetPacket *packet)
{
    ((Udp *)packet->userData)->traffic.backlog_bytes -= packet->dataLength;
}

static void udp_send(void *self, Channel channel, Reader message)
{
    Udp *udp = self;
    enet_uint32 flags = channel == CHANNEL_CONTROL ? ENET_PACKET_FLAG_RELIABLE : 0;
    ENetPacket *packet = udp->peer ? enet_packet_create(message.bytes, message.size, flags) : NULL;
    if (!packet) {
        return;
    }
    if (flags) {
        udp->traffic.backlog_bytes += message.size;
        packet->userData = udp;
        packet->freeCallback = on_reliable_packet_done;
    }
    // Otherwise ENet would drop poses whenever the round trip lengthens.
    udp->peer->packetThrottleDeceleration = 0;
    if (enet_peer_send(udp->peer, (enet_uint8)channel, packet) != 0) {
        enet_packet_destroy(packet);
    }
}

static void udp_flush(void *self)
{
    Udp *udp = self;
    ENetHost *host = udp->host;
    enet_host_flush(host);
    udp->traffic.bytes_received += host->totalReceivedData + (uint64_t)host->totalReceivedPackets * UDP_AND_IP_BYTES;
    udp->traffic.bytes_sent += host->totalSentData + (uint64_t)host->totalSentPackets * UDP_AND_IP_BYTES;
    host->totalReceivedData = host->totalReceivedPackets = host->totalSentData = host->totalSentPackets = 0;
}

static Traffic udp_traffic(void *self)
{
    const Udp *udp = self;
    Traffic traffic = udp->traffic;
    // Until it has measured one, ENet assumes half a second.
    bool is_measured = udp->peer && udp->peer->state == ENET_PEER_STATE_CONNECTED;
    traffic.round_trip_ms = is_measured ? (float)udp->peer->roundTripTime : 0;
    return traffic;
}

intptr_t udp_transport_socket(ClientTransport transport)
{
    return (intptr_t)((const Udp *)transport.self)->host->socket;
}

static void udp_destroy(void *self)
{
    Udp *udp = self;
    return_lent_packet(udp);
    lookup_release(udp->lookup);
    if (udp->host) {
        enet_host_destroy(udp->host);
    }
    enet_deinitialize();
    allocator_resize(udp->allocator, udp, 0);
}

// While it connects, ENet takes any datagram for the answer, and gives up on one that is not. Late answers to one
// attempt would end the next, whose answers would end the one after, for ever.
static int is_left_over(ENetHost *host, ENetEvent *unused)
{
    (void)unused;
    if (host->peers[0].state != ENET_PEER_STATE_CONNECTING) {
        return false;
    }
    ENetProtocolVerifyConnect answer;
    if (host->receivedDataLength < sizeof(ENetProtocolHeader) + sizeof answer) {
        return true;
    }
    memcpy(&answer, host->receivedData + sizeof(ENetProtocolHeader), sizeof answer);
    return (answer.header.command & ENET_PROTOCOL_COMMAND_MASK) != ENET_PROTOCOL_COMMAND_VERIFY_CONNECT ||
           answer.connectID != host->peers[0].connectID;
}

static bool open_socket(Udp *udp)
{
    udp->host = enet_initialize() == 0 ? enet_host_create(NULL, 1, CHANNEL_COUNT, 0, 0) : NULL;
    if (!udp->host) {
        return false;
    }
    udp->host->intercept = is_left_over;
    udp->host->mtu = CARRIAGE_MTU;
    udp->host->maximumPacketSize = MESSAGE_MAX_SIZE;
    udp->host->duplicatePeers = 0;         // accepts no connection of its own
    enet_peer_reset(&udp->host->peers[0]); // so that it takes the new MTU
    enet_socket_set_option(udp->host->socket, ENET_SOCKOPT_RCVBUF, RECEIVE_BUFFER_BYTES);
    return true;
}

// Where the SDK has no private copy, a game's own ENet takes the place of the one that the SDK was built with. The
// fields that this file uses have not moved since 1.3.13. The forks, which number themselves from 2, have other
// structs.
static bool enet_is_usable(void)
{
    ENetVersion linked = enet_linked_version();
    return linked >= ENET_VERSION_CREATE(1, 3, 13) && linked < ENET_VERSION_CREATE(1, 4, 0);
}

EarshotStatus udp_transport_create(Allocator allocator, const char *host, uint16_t port, ClientTransport *transport)
{
    if (strchr(host, ':')) {
        return strchr(host, ':') == strrchr(host, ':') ? EARSHOT_BAD_ADDRESS : EARSHOT_NO_IPV6;
    }
    if (!enet_is_usable()) {
        return EARSHOT_FOREIGN_ENET;
    }
    Udp *udp = allocator_resize(allocator, NULL, sizeof *udp);
    if (!udp) {
        return EARSHOT_OUT_OF_MEMORY;
    }
    *udp = (Udp){.allocator = allocator, .address.port = port};
    bool is_literal = platform_parse_ipv4(host, &udp->address.host);
    udp->lookup = is_literal ? NULL : lookup_start(host);
    if (!open_socket(udp) || !(is_literal || udp->lookup)) {
        udp_destroy(udp);
        return EARSHOT_SYSTEM_ERROR;
    }
    *transport =
        (ClientTransport){udp, udp_open, udp_close, udp_poll, udp_send, udp_flush, udp_traffic, udp_destroy, false};
    return EARSHOT_OK;
}
