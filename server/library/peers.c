#include "library/peers.h"

#include <inttypes.h>
#include <stdio.h>

static Peer *peer_of(const Peers *peers, uint32_t connection)
{
    return &peers->places.items[connection - peers->first_connection];
}

static uint32_t connection_of(const Peers *peers, const Peer *peer)
{
    return peers->first_connection + (uint32_t)(peer - peers->places.items);
}

static bool is_carried(const Peer *peer)
{
    return peer->pipe && !peer->voucher.is_local;
}

Peer *peers_add(Peers *peers, uint64_t id, const Voucher *voucher)
{
    uint32_t place = 0;
    while (place < peers->places.count && peers->places.items[place].pipe) {
        place++;
    }
    if (place == peers->most) {
        return NULL;
    }
    if (place == peers->places.count) {
        ARRAY_PUSH(&peers->places, (Peer){0});
    }
    peers->places.items[place] = (Peer){.pipe = packet_pipe_create(peers->memory), .id = id, .voucher = *voucher};
    return &peers->places.items[place];
}

Peer *peers_find(const Peers *peers, uint64_t id)
{
    for (Peer *peer = peers->places.items; peer < END_OF(peers->places); peer++) {
        if (is_carried(peer) && peer->id == id) {
            return peer;
        }
    }
    return NULL;
}

static void send_to(const Peer *peer, CarriedKind kind, Reader body)
{
    EarshotPacket packet;
    packet_write(&packet, (PacketContents){kind, peer->attempt, body});
    packet_pipe_push(peer->pipe, TO_CLIENT, &packet);
}

static void lose(Peers *peers, Peer *peer, bool left)
{
    if (peer->is_open) {
        peer->is_open = false;
        match_disconnect(peers->match, connection_of(peers, peer), left);
    }
}

static void open_connection(Peers *peers, Peer *peer, uint32_t attempt)
{
    lose(peers, peer, false);
    peer->attempt = attempt;
    peer->is_open = true;
    send_to(peer, CARRIED_OPEN, (Reader){0});
    match_connect(peers->match, connection_of(peers, peer), MESSAGE_MAX_SIZE);
    match_vouch(peers->match, connection_of(peers, peer), &peer->voucher);
}

static void read_packet(Peers *peers, Peer *peer, PacketContents contents)
{
    bool is_current = peer->is_open && contents.attempt == peer->attempt;
    if (contents.kind == CARRIED_OPEN && !is_current) {
        open_connection(peers, peer, contents.attempt);
    } else if (contents.kind == CARRIED_CLOSE && is_current) {
        lose(peers, peer, packet_close_reason(contents) == EARSHOT_LEFT);
    } else if (contents.kind < CARRIED_OPEN && is_current) {
        match_receive(peers->match, connection_of(peers, peer), (Channel)contents.kind, contents.body);
    }
}

static void drain(Peers *peers, Peer *peer)
{
    EarshotPacket packet;
    PacketContents contents;
    while (packet_pipe_pop(peer->pipe, TO_SERVER, &packet)) {
        if (packet_read(&packet, &contents)) {
            read_packet(peers, peer, contents);
        }
    }
}

void peers_remove(Peers *peers, Peer *peer)
{
    drain(peers, peer);
    lose(peers, peer, false);
    packet_pipe_release(peer->pipe);
    *peer = (Peer){0};
}

void peers_free(Peers *peers)
{
    for (Peer *peer = peers->places.items; peer < END_OF(peers->places); peer++) {
        if (peer->pipe) {
            packet_pipe_release(peer->pipe);
        }
    }
    ARRAY_FREE(&peers->places);
}

void peers_drain(Peers *peers)
{
    for (Peer *peer = peers->places.items; peer < END_OF(peers->places); peer++) {
        if (peer->voucher.is_local && packet_pipe_is_deserted(peer->pipe)) {
            peers_remove(peers, peer);
        } else if (peer->pipe) {
            drain(peers, peer);
        }
    }
}

bool peers_take(Peers *peers, EarshotPacket *packet)
{
    for (uint32_t tried = 0; tried < peers->places.count; tried++) {
        const Peer *peer = &peers->places.items[peers->next_taken];
        if (is_carried(peer) && packet_pipe_pop(peer->pipe, TO_CLIENT, packet)) {
            packet->peer = peer->id;
            return true;
        }
        peers->next_taken = (peers->next_taken + 1) % peers->places.count;
    }
    return false;
}

static void sink_send(void *peers, uint32_t connection, Channel channel, Reader message)
{
    send_to(peer_of(peers, connection), (CarriedKind)channel, message);
}

static size_t sink_backlog(void *peers, uint32_t connection)
{
    return packet_pipe_size(peer_of(peers, connection)->pipe, TO_CLIENT);
}

static void sink_close(void *peers, uint32_t connection, uint32_t reason)
{
    Peer *peer = peer_of(peers, connection);
    EarshotPacket packet;
    packet_write_close(&packet, peer->attempt, reason);
    packet_pipe_push(peer->pipe, TO_CLIENT, &packet);
    peer->is_open = false;
}

MessageSink peers_sink(Peers *peers)
{
    return (MessageSink){peers, sink_send, sink_backlog, sink_close};
}

PeerAddress peers_address(const Peers *peers, uint32_t connection)
{
    const Peer *peer = peer_of(peers, connection);
    PeerAddress address = {"a local client"};
    if (is_carried(peer)) {
        snprintf(address.text, sizeof address.text, "peer %" PRIu64, peer->id);
    }
    return address;
}
