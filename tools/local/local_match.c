#include "local/local_match.h"

#include "client_transport.h"
#include "local/pipe.h"

#include <assert.h>
#include <string.h>
#include <time.h>

enum {
    HANDSHAKE_ROUNDS = 4,
    EXPECTED_AT_ONCE = 16,
    HEADER_BYTES = 28 + 12, // of IP, UDP and ENet
};

// One client's link, whose place in the list is its connection's number. Each attempt to connect replaces the last.
typedef struct LocalLink {
    LocalMatch *local;
    uint32_t number;
    EarshotClient *client;
    ActorId lent;
    LinkFaults faults;
    Pipe up, down;
    uint32_t client_attempt, server_attempt; // the server's is 0 while it has no connection
    Packet delivered;
    Traffic traffic;
} LocalLink;

struct LocalMatch {
    Sim *sim;
    Match *match;
    MatchOptions options;
    Random random;
    double now_s, unix_at_zero_s;
    LinkFaults first_faults;
    bool holds_ingest;
    ARRAY(LocalLink *) links;
};

static void post(LocalLink *link, Pipe *pipe, Packet *packet)
{
    if (packet->kind == PACKET_MESSAGE && link->faults.tap) {
        link->faults.tap(link->faults.user, pipe == &link->up, packet->channel, packet->bytes, packet->size);
    }
    pipe_put(pipe, packet, &link->faults, &link->local->random, link->local->now_s);
}

static void post_message(LocalLink *link, Pipe *pipe, uint32_t attempt, Channel channel, Reader message)
{
    assert(message.size <= MESSAGE_MAX_SIZE);
    Packet packet = {.kind = PACKET_MESSAGE, .channel = channel, .attempt = attempt, .size = message.size};
    memcpy(packet.bytes, message.bytes, message.size);
    post(link, pipe, &packet);
}

// ---- The server's end ----

static void server_send(void *local, uint32_t connection, Channel channel, Reader message)
{
    LocalLink *link = ((LocalMatch *)local)->links.items[connection];
    post_message(link, &link->down, link->server_attempt, channel, message);
}

static size_t server_backlog(void *local, uint32_t connection)
{
    return pipe_backlog_bytes(&((LocalMatch *)local)->links.items[connection]->down);
}

static void server_close(void *local, uint32_t connection, uint32_t reason)
{
    LocalLink *link = ((LocalMatch *)local)->links.items[connection];
    post(link, &link->down, &(Packet){.kind = PACKET_CLOSE, .attempt = link->server_attempt, .reason = reason});
    link->server_attempt = 0;
}

static void deliver_to_server(LocalLink *link)
{
    Match *match = link->local->match;
    Packet packet;
    while (pipe_take(&link->up, &link->faults, link->local->now_s, &packet)) {
        if (packet.kind == PACKET_OPEN) {
            match_disconnect(match, link->number, false);
            match_connect(match, link->number, MESSAGE_MAX_SIZE);
            match_lend_actor(match, link->number, link->lent);
            link->server_attempt = packet.attempt;
            post(link, &link->down, &packet);
        } else if (packet.attempt == link->server_attempt && packet.kind == PACKET_MESSAGE) {
            match_receive(match, link->number, packet.channel, reader_of(packet.bytes, packet.size));
        } else if (packet.attempt == link->server_attempt) {
            match_disconnect(match, link->number, packet.reason == EARSHOT_LEFT);
            link->server_attempt = 0;
        }
    }
}

// ---- The client's end ----

static void client_open(void *self)
{
    LocalLink *link = self;
    post(link, &link->up, &(Packet){.kind = PACKET_OPEN, .attempt = ++link->client_attempt});
}

static void client_close(void *self, EarshotStatus reason)
{
    LocalLink *link = self;
    post(link, &link->up, &(Packet){.kind = PACKET_CLOSE, .attempt = link->client_attempt++, .reason = reason});
}

static TransportEvent client_poll(void *self)
{
    static const TransportEventKind KINDS[] = {
        [PACKET_OPEN] = TRANSPORT_OPENED, [PACKET_MESSAGE] = TRANSPORT_MESSAGE, [PACKET_CLOSE] = TRANSPORT_CLOSED};
    LocalLink *link = self;
    Packet *packet = &link->delivered;
    while (pipe_take(&link->down, &link->faults, link->local->now_s, packet)) {
        if (packet->attempt == link->client_attempt) {
            link->traffic.bytes_received += packet->size + HEADER_BYTES;
            return (TransportEvent){KINDS[packet->kind], packet->channel, reader_of(packet->bytes, packet->size),
                                    packet->reason};
        }
    }
    return (TransportEvent){.kind = TRANSPORT_NONE};
}

static void client_send(void *self, Channel channel, Reader message)
{
    LocalLink *link = self;
    link->traffic.bytes_sent += message.size + HEADER_BYTES;
    post_message(link, &link->up, link->client_attempt, channel, message);
}

// Without delay, what is flushed reaches the server before its next step.
static void client_flush(void *self)
{
    LocalLink *link = self;
    if (!link->local->holds_ingest) {
        deliver_to_server(link);
    }
}

static Traffic client_traffic(void *self)
{
    LocalLink *link = self;
    link->traffic.backlog_bytes = pipe_backlog_bytes(&link->up);
    link->traffic.round_trip_ms = 2000 * link->faults.delay_s;
    return link->traffic;
}

static void client_release(void *self)
{
    (void)self; // a link lasts as long as its match
}

// ---- Both ----

static void set_time(LocalMatch *local)
{
    match_set_time(local->match, local->now_s, (uint64_t)(local->unix_at_zero_s + local->now_s));
}

LocalMatch *local_match_create_with(Sim *sim, const MatchOptions *options, uint64_t seed)
{
    LocalMatch *local = NEW(LocalMatch);
    *local = (LocalMatch){.sim = sim, .options = *options, .random = random_stream(seed, 0)};
    local->match = match_create(sim, options, (MessageSink){local, server_send, server_backlog, server_close});
    local_match_set_unix_time(local, (uint64_t)time(NULL));
    return local;
}

LocalMatch *local_match_create(Sim *sim)
{
    MatchOptions options = match_default_options();
    return local_match_create_with(sim, &options, 0);
}

void local_match_destroy(LocalMatch *local)
{
    match_destroy(local->match);
    for (uint32_t i = 0; i < local->links.count; i++) {
        LocalLink *link = local->links.items[i];
        earshot_destroy(link->client);
        ARRAY_FREE(&link->up.packets);
        ARRAY_FREE(&link->down.packets);
        free(link);
    }
    ARRAY_FREE(&local->links);
    free(local);
}

void local_match_pass_time(LocalMatch *local, double seconds)
{
    local->now_s += seconds;
    set_time(local);
}

void local_match_send(LocalMatch *local)
{
    local_match_pass_time(local, 1.0 / sim_config(local->sim)->tick_hz);
    match_publish(local->match, &(TickReport){0});
}

void local_match_update_clients(LocalMatch *local)
{
    for (uint32_t i = 0; i < local->links.count; i++) {
        LocalLink *link = local->links.items[i];
        if (!link->faults.stalled) {
            earshot_update(link->client, local->now_s);
        }
    }
}

void local_match_ingest(LocalMatch *local)
{
    for (uint32_t first = 0; first < local->links.count; first += EXPECTED_AT_ONCE) {
        uint32_t numbers[EXPECTED_AT_ONCE];
        uint32_t count = min_u32(local->links.count - first, EXPECTED_AT_ONCE);
        for (uint32_t i = 0; i < count; i++) {
            numbers[i] = first + i;
        }
        if (local->match) { // as the server's transport does
            match_expect(local->match, numbers, count);
        }
        for (uint32_t i = 0; i < count; i++) {
            deliver_to_server(local->links.items[first + i]);
        }
    }
}

void local_match_hold_ingest(LocalMatch *local)
{
    local->holds_ingest = true;
}

void local_match_publish(LocalMatch *local)
{
    local_match_send(local);
    local_match_update_clients(local);
    local_match_ingest(local);
}

static ClientTransport add_link(LocalMatch *local, ActorId lent)
{
    assert(local->links.count < local->options.max_connections);
    LocalLink *link = NEW(LocalLink);
    *link = (LocalLink){.local = local, .number = local->links.count, .lent = lent, .faults = local->first_faults};
    ARRAY_PUSH(&local->links, link);
    return (ClientTransport){link,         client_open,    client_close,   client_poll, client_send,
                             client_flush, client_traffic, client_release, false};
}

EarshotStatus local_match_attach(LocalMatch *local, EarshotClient *client, const char *token)
{
    return client_connect_through(client, add_link(local, NO_ACTOR), token);
}

static EarshotClient *join(LocalMatch *local, const EarshotOptions *options, const char *token, ActorId lent)
{
    ClientTransport transport = add_link(local, lent);
    LocalLink *link = transport.self;
    if (earshot_create(options, &link->client) == EARSHOT_OK) {
        client_connect_through(link->client, transport, token);
    }
    for (int round = 0; round < HANDSHAKE_ROUNDS; round++) {
        earshot_update(link->client, local->now_s);
    }
    return link->client;
}

EarshotClient *local_match_connect(LocalMatch *local, const EarshotOptions *options, const char *token)
{
    return join(local, options, token, NO_ACTOR);
}

EarshotClient *local_match_listen_as(LocalMatch *local, ActorId actor)
{
    return join(local, NULL, NULL, actor);
}

static LocalLink *link_of(const LocalMatch *local, const EarshotClient *client)
{
    uint32_t place = 0;
    while (local->links.items[place]->client != client) {
        place++;
    }
    return local->links.items[place];
}

ActorId local_match_actor_of(const LocalMatch *local, const EarshotClient *client, EarshotId id)
{
    return match_actor_of(local->match, link_of(local, client)->number, id);
}

Match *local_match_server(const LocalMatch *local)
{
    return local->match;
}

void local_match_crash(LocalMatch *local)
{
    match_destroy(local->match);
    local->match = NULL;
    for (uint32_t i = 0; i < local->links.count; i++) {
        local->links.items[i]->down.packets.count = 0;
    }
}

void local_match_begin(LocalMatch *local, Sim *sim)
{
    local->sim = sim;
    match_begin(local->match, sim);
}

void local_match_start_again(LocalMatch *local, Sim *sim)
{
    local->sim = sim;
    local->match = match_create(sim, &local->options, (MessageSink){local, server_send, server_backlog, server_close});
    set_time(local);
}

void local_match_set_unix_time(LocalMatch *local, uint64_t unix_s)
{
    local->unix_at_zero_s = (double)unix_s - local->now_s;
    set_time(local);
}

LinkFaults *local_match_faults(LocalMatch *local, const EarshotClient *client)
{
    return client ? &link_of(local, client)->faults : &local->first_faults;
}

void local_match_inject(LocalMatch *local, const EarshotClient *client, Channel channel, Reader message)
{
    match_receive(local->match, link_of(local, client)->number, channel, message);
}
