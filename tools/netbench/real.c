#include "netbench/real.h"

#include "crowd/walker.h"
#include "match/match.h"
#include "netbench/bare.h"
#include "netbench/elsewhere.h"
#include "transport/transport.h"

#include <string.h>

#define SHOOTERS_PCT 10

enum {
    JOINS_PER_TICK = 32
};

typedef struct Player {
    EarshotClient *client;
    bool has_joined;
    BotWalker walker;
} Player;

struct Real {
    CpuClock *clock_s;
    Sim *sim;
    Transport *transport;
    MessageSink sink; // the transport's
    Match *match;

    TickTraffic traffic;
    uint32_t turn;
    double enet_lead_s; // its clock less the simulation's; 0 until all have joined
    ARRAY(uint8_t) outbound_bytes;
    Envelope *envelopes; // by connection

    Profile profile;
    ARRAY(Player) players;
    uint32_t joined;
    EarshotStatus failure;
    CrowdTally tally; // which walkers need, and nobody reads
};

static void on_connected(void *user, uint32_t connection, size_t max_message_size)
{
    match_connect(((Real *)user)->match, connection, max_message_size);
}

static void on_received(void *user, uint32_t connection, Channel channel, Reader message)
{
    Real *real = user;
    ARRAY_PUSH(&real->traffic.inbound[real->turn], (QueuedMessage){connection, channel, (uint32_t)message.size});
    match_receive(real->match, connection, channel, message);
}

static void on_expected(void *user, const uint32_t *connections, uint32_t count)
{
    match_expect(((Real *)user)->match, connections, count);
}

static void on_disconnected(void *user, uint32_t connection, uint32_t reason)
{
    match_disconnect(((Real *)user)->match, connection, reason == EARSHOT_LEFT);
}

// The match's messages are held back, so that sending them can be timed apart from composing them.
static void hold(void *user, uint32_t connection, Channel channel, Reader message)
{
    Real *real = user;
    ARRAY_PUSH(&real->traffic.outbound, (QueuedMessage){connection, channel, (uint32_t)message.size});
    ARRAY_RESERVE(&real->outbound_bytes, real->outbound_bytes.count + message.size);
    memcpy(real->outbound_bytes.items + real->outbound_bytes.count, message.bytes, message.size);
    real->outbound_bytes.count += (uint32_t)message.size;
}

static size_t backlog_bytes(void *user, uint32_t connection)
{
    const MessageSink *sink = &((Real *)user)->sink;
    return sink->backlog_bytes(sink->user, connection);
}

static void close_connection(void *user, uint32_t connection, uint32_t reason)
{
    const MessageSink *sink = &((Real *)user)->sink;
    sink->close(sink->user, connection, reason);
}

// Setting it can put it back a little, which a connection that is still opening would not survive.
static void set_enet_clock(const Real *real)
{
    if (real->enet_lead_s != 0) {
        bare_set_enet_clock(turn_time_s(&real->traffic, real->turn));
    }
}

static void play(Real *real, Player *player, double now_s)
{
    if (player->has_joined) {
        walker_play(&player->walker, player->client, &real->tally, now_s, true);
    }
    set_enet_clock(real);
    earshot_update(player->client, now_s);
    for (EarshotEvent event; earshot_poll(player->client, &event) == EARSHOT_OK;) {
        if (event.type == EARSHOT_EVENT_CONNECTED) {
            player->has_joined = true;
            real->joined++;
            walker_start(&player->walker, EARSHOT_SELF, event.as.connected.at, now_s);
        } else if (event.type == EARSHOT_EVENT_ROUTE) {
            walker_take_route(&player->walker, &event.as.route);
        } else if (event.type == EARSHOT_EVENT_CORRECTED) {
            walker_put(&player->walker, event.as.corrected.at);
        } else if (event.type == EARSHOT_EVENT_RECONNECTING || event.type == EARSHOT_EVENT_DISCONNECTED) {
            real->failure = event.as.ended.reason;
        }
    }
}

static double sim_now_s(const Real *real)
{
    return turn_time_s(&real->traffic, real->turn) - real->enet_lead_s;
}

static void play_clients(void *context)
{
    Real *real = context;
    for (uint32_t i = real->turn; i < real->players.count; i += DRAINS_PER_TICK) {
        play(real, &real->players.items[i], sim_now_s(real));
    }
}

static void receive(Real *real, NetCost *cost)
{
    run_elsewhere(play_clients, real);
    real->traffic.inbound[real->turn].count = 0;
    match_set_time(real->match, sim_now_s(real), 0);
    set_enet_clock(real);
    double started_s = real->clock_s();
    transport_drain(real->transport);
    cost->receive_s += real->clock_s() - started_s;
    cost->messages_in += real->traffic.inbound[real->turn].count;
}

// The match seals as it composes, on any thread. So each message is sealed once more here, only to be timed.
static void seal_again(Real *real)
{
    const uint8_t *bytes = real->outbound_bytes.items;
    for (const QueuedMessage *posting = real->traffic.outbound.items; posting < END_OF(real->traffic.outbound);
         posting++) {
        uint8_t sealed[MESSAGE_MAX_SIZE + ENVELOPE_MAX_OVERHEAD];
        Writer message = writer_into(sealed, sizeof sealed);
        envelope_seal(&real->envelopes[posting->connection], posting->channel, reader_of(bytes, posting->size),
                      &message);
        bytes += posting->size;
    }
}

static void send_held(Real *real)
{
    const uint8_t *bytes = real->outbound_bytes.items;
    for (const QueuedMessage *posting = real->traffic.outbound.items; posting < END_OF(real->traffic.outbound);
         posting++) {
        real->sink.send(real->sink.user, posting->connection, posting->channel, reader_of(bytes, posting->size));
        bytes += posting->size;
    }
    transport_flush(real->transport);
}

static void count_datagrams(NetCost *cost, TransportCounts before, TransportCounts after)
{
    cost->datagrams_in += after.datagrams_received - before.datagrams_received;
    cost->datagrams_out += after.datagrams_sent - before.datagrams_sent;
    cost->bytes_in += after.bytes_received - before.bytes_received;
    cost->bytes_out += after.bytes_sent - before.bytes_sent;
}

const TickTraffic *real_tick(Real *real, NetCost *cost, Error *error)
{
    TransportCounts before = transport_counts(real->transport);
    real->traffic.started_s = sim_time_s(real->sim) + real->enet_lead_s;
    real->traffic.outbound.count = real->outbound_bytes.count = 0;
    for (real->turn = 0; real->turn < DRAINS_PER_TICK; real->turn++) {
        receive(real, cost);
    }
    sim_step(real->sim);
    match_publish(real->match, &(TickReport){0});

    double started_s = real->clock_s();
    seal_again(real);
    double sealed_s = real->clock_s();
    set_enet_clock(real);
    send_held(real);
    cost->send_s += real->clock_s() - sealed_s;
    cost->seal_s += sealed_s - started_s;
    cost->messages_out += real->traffic.outbound.count;
    count_datagrams(cost, before, transport_counts(real->transport));
    if (real->failure != EARSHOT_OK) {
        error_set(error, "with %u clients joined, one failed: %s", real->joined, earshot_status_text(real->failure));
        return NULL;
    }
    return &real->traffic;
}

static void add_player(Real *real)
{
    uint32_t number = real->players.count;
    Player player = {.walker = walker_create(&real->profile, sim_config(real->sim)->seed, number)};
    EarshotStatus status =
        earshot_create(&(EarshotOptions){.size = sizeof(EarshotOptions), .team = 1 + number % 2}, &player.client);
    status = status == EARSHOT_OK ? earshot_connect(player.client, "127.0.0.1", transport_port(real->transport), NULL)
                                  : status;
    real->failure = status == EARSHOT_OK ? real->failure : status;
    ARRAY_PUSH(&real->players, player);
}

static bool open_match(Real *real, uint32_t client_count, Error *error)
{
    MatchOptions options = match_default_options();
    options.max_clients = client_count;
    options.max_connections = client_count + SPARE_PEERS;
    TransportOptions udp = {.ipv4 = htonl(INADDR_LOOPBACK),
                            .max_connections = options.max_connections,
                            .max_per_address = options.max_connections,
                            .leaves_clock_alone = true};
    real->transport = transport_create(
        &udp, (TransportHandler){real, on_connected, on_received, on_disconnected, on_expected}, error);
    if (!real->transport) {
        return false;
    }
    crypto_random(&options.entropy, sizeof options.entropy);
    real->sink = transport_sink(real->transport);
    real->envelopes = NEW_ARRAY(Envelope, options.max_connections);
    real->match = match_create(real->sim, &options, (MessageSink){real, hold, backlog_bytes, close_connection});
    return true;
}

Real *real_create(Sim *sim, uint32_t client_count, CpuClock *clock_s, Error *error)
{
    Real *real = NEW(Real);
    real->sim = sim;
    real->clock_s = clock_s;
    bool is_well = (crypto_start() || FAIL(error, "the system refused random numbers")) &&
                   profile_find("mixed", &real->profile, error) && open_match(real, client_count, error);
    real->profile.shooters_pct = SHOOTERS_PCT;
    while (is_well && real->joined < client_count) {
        for (uint32_t i = 0; i < JOINS_PER_TICK && real->players.count < client_count; i++) {
            add_player(real);
        }
        is_well = real_tick(real, &(NetCost){0}, error);
    }
    if (!is_well) {
        real_destroy(real);
        return NULL;
    }
    real->enet_lead_s = bare_enet_clock_s() - sim_time_s(sim);
    return real;
}

void real_destroy(Real *real)
{
    if (!real) {
        return;
    }
    for (uint32_t i = 0; i < real->players.count; i++) {
        earshot_destroy(real->players.items[i].client);
    }
    match_destroy(real->match);
    transport_destroy(real->transport);
    for (uint32_t turn = 0; turn < DRAINS_PER_TICK; turn++) {
        ARRAY_FREE(&real->traffic.inbound[turn]);
    }
    ARRAY_FREE(&real->traffic.outbound);
    ARRAY_FREE(&real->outbound_bytes);
    ARRAY_FREE(&real->players);
    free(real->envelopes);
    free(real);
}
