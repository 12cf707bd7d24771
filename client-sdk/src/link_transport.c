// Messages as packets that the game carries: through its hooks, or through two queues that it empties and fills.
#include "client_transport.h"
#include "proto/packets.h"

typedef struct LinkTransport {
    Allocator allocator;
    EarshotLink link;
    uint32_t attempt;
    bool is_open;
    EarshotPacket received;
    Traffic traffic;
    PacketQueue outgoing, incoming; // without hooks
} LinkTransport;

static void send_packet(LinkTransport *transport, const EarshotPacket *packet)
{
    transport->traffic.bytes_sent += packet->length;
    transport->link.send(transport->link.user, packet);
}

static void link_open(void *self)
{
    LinkTransport *transport = self;
    EarshotPacket packet;
    packet_write(&packet, (PacketContents){CARRIED_OPEN, .attempt = ++transport->attempt});
    send_packet(transport, &packet);
    transport->is_open = true;
}

static void link_close(void *self, EarshotStatus reason)
{
    LinkTransport *transport = self;
    if (transport->is_open) {
        EarshotPacket packet;
        packet_write_close(&packet, transport->attempt, reason);
        send_packet(transport, &packet);
    }
    transport->is_open = false;
}

static TransportEvent event_of(LinkTransport *transport, PacketContents contents)
{
    switch (contents.kind) {
    case CARRIED_OPEN:
        return (TransportEvent){.kind = TRANSPORT_OPENED};
    case CARRIED_CLOSE:
        transport->is_open = false;
        return (TransportEvent){.kind = TRANSPORT_CLOSED, .reason = packet_close_reason(contents)};
    default:
        return (TransportEvent){.kind = TRANSPORT_MESSAGE, .channel = (Channel)contents.kind, .message = contents.body};
    }
}

static TransportEvent link_poll(void *self)
{
    LinkTransport *transport = self;
    EarshotStatus status;
    while ((status = transport->link.receive(transport->link.user, &transport->received)) == EARSHOT_OK) {
        transport->traffic.bytes_received += transport->received.length;
        PacketContents contents;
        if (packet_read(&transport->received, &contents) && contents.attempt == transport->attempt) {
            return event_of(transport, contents);
        }
    }
    return status == EARSHOT_NOT_FOUND ? (TransportEvent){.kind = TRANSPORT_NONE}
                                       : (TransportEvent){.kind = TRANSPORT_CLOSED, .reason = status};
}

static void link_send(void *self, Channel channel, Reader message)
{
    LinkTransport *transport = self;
    EarshotPacket packet;
    packet_write(&packet, (PacketContents){(CarriedKind)channel, transport->attempt, message});
    send_packet(transport, &packet);
}

static void link_flush(void *self)
{
    (void)self;
}

static Traffic link_traffic(void *self)
{
    const LinkTransport *transport = self;
    Traffic traffic = transport->traffic;
    traffic.backlog_bytes = packet_queue_size(&transport->outgoing);
    return traffic;
}

static void link_destroy(void *self)
{
    LinkTransport *transport = self;
    if (transport->link.release) {
        transport->link.release(transport->link.user);
    }
    packet_queue_free(&transport->outgoing);
    packet_queue_free(&transport->incoming);
    allocator_resize(transport->allocator, transport, 0);
}

// A reliable packet that finds no room leaves a gap, for which the server ends the connection.
static void queue_outgoing(void *self, const EarshotPacket *packet)
{
    packet_queue_push(&((LinkTransport *)self)->outgoing, packet);
}

static EarshotStatus dequeue_incoming(void *self, EarshotPacket *packet)
{
    return packet_queue_pop(&((LinkTransport *)self)->incoming, packet) ? EARSHOT_OK : EARSHOT_NOT_FOUND;
}

EarshotStatus link_transport_create(Allocator allocator, const EarshotLink *link, ClientTransport *transport)
{
    LinkTransport *made = allocator_resize(allocator, NULL, sizeof *made);
    if (!made) {
        return EARSHOT_OUT_OF_MEMORY;
    }
    *made = (LinkTransport){.allocator = allocator, .outgoing.allocator = allocator, .incoming.allocator = allocator};
    made->link = link ? *link : (EarshotLink){.send = queue_outgoing, .receive = dequeue_incoming, .user = made};
    uint16_t first_attempt;
    crypto_random(&first_attempt, sizeof first_attempt);
    made->attempt = first_attempt;
    *transport = (ClientTransport){made,         link_open,    link_close,           link_poll, link_send, link_flush,
                                   link_traffic, link_destroy, made->link.in_process};
    return EARSHOT_OK;
}

static LinkTransport *with_queues(ClientTransport transport)
{
    LinkTransport *self = transport.open == link_open ? transport.self : NULL;
    return self && self->link.user == self ? self : NULL;
}

EarshotStatus link_transport_take(ClientTransport transport, EarshotPacket *packet)
{
    LinkTransport *self = with_queues(transport);
    if (!self) {
        return EARSHOT_WRONG_STATE;
    }
    packet->peer = 0;
    return packet_queue_pop(&self->outgoing, packet) ? EARSHOT_OK : EARSHOT_NOT_FOUND;
}

EarshotStatus link_transport_give(ClientTransport transport, const uint8_t *bytes, uint32_t length)
{
    LinkTransport *self = with_queues(transport);
    EarshotPacket packet;
    if (!self) {
        return EARSHOT_WRONG_STATE;
    }
    if (!packet_from_bytes(&packet, bytes, length)) {
        return EARSHOT_INVALID_ARGUMENT;
    }
    return !self->is_open || packet_queue_push(&self->incoming, &packet) ? EARSHOT_OK : EARSHOT_BUSY;
}
