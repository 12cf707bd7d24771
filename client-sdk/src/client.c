// A client's life: the calls that create, connect and update it.
#include "client.h"

#include <math.h>
#include <string.h>

#define DEFAULT_PATIENCE_S 5.0F
#define DEFAULT_LOADING_PATIENCE_S 600.0F
#define LONGEST_FRAME_S 0.25
// Where the way from the server gets longer for good, the clock has to follow.
#define CLOCK_DRIFT_SHARE 0.05

enum {
    HOST_MAX_LENGTH = 253,
    IN_PROCESS_LEAD_TICKS = 2, // by which our idea of its clock may run ahead of what such a server last said
};

static Join join_for(const EarshotOptions *options)
{
    Join join = {.wants = options->wants, .role = options->role, .team = options->team};
    memcpy(join.name, options->name, sizeof join.name);
    return join;
}

static bool take_options(EarshotOptions *options, const EarshotOptions *given)
{
    if (!sized_take(options, sizeof *options, given) && given) {
        return false;
    }
    options->patience_s = options->patience_s == 0 ? DEFAULT_PATIENCE_S : options->patience_s;
    options->loading_patience_s =
        options->loading_patience_s == 0 ? DEFAULT_LOADING_PATIENCE_S : options->loading_patience_s;
    Join join = join_for(options);
    return options->patience_s > 0 && options->reconnect_patience_s >= 0 && !options->reserved &&
           options->loading_patience_s > 0 && !layout_find_invalid(record_info(RECORD_JOIN)->layout, &join);
}

static EarshotStatus create(const EarshotOptions *options, uint32_t sound_size, uint32_t hint_size,
                            EarshotClient **client)
{
    if (!client) {
        return EARSHOT_INVALID_ARGUMENT;
    }
    *client = NULL;
    EarshotOptions taken;
    if (!take_options(&taken, options)) {
        return EARSHOT_INVALID_ARGUMENT;
    }
    if (!crypto_start()) {
        return EARSHOT_SYSTEM_ERROR;
    }
    Allocator allocator = {taken.resize, taken.user};
    EarshotClient *made = allocator_resize(allocator, NULL, sizeof *made);
    if (!made) {
        return EARSHOT_OUT_OF_MEMORY;
    }
    *made = (EarshotClient){.options = taken, .allocator = allocator, .events.allocator = allocator, .now_s = NAN};
    made->sound_size = sound_size;
    made->hint_size = hint_size;
    replica_init(&made->poses, allocator);
    replicated_state_reset(&made->replicated, allocator);
    made->unconfirmed = unconfirmed_create(allocator);
    made->host_poses = rows_create(allocator, sizeof(HostPose), STATE_MAX_ROWS);
    made->command_log = command_log_create(allocator);
    made->relay = relay_create(allocator);
    *client = made;
    return EARSHOT_OK;
}

EarshotStatus earshot_create_0_2(const EarshotOptions *options, EarshotClient **client)
{
    _Static_assert(sizeof(EarshotSound) == 88 && sizeof(EarshotHint) == 128, "once released, these need a new name");
    return create(options, sizeof(EarshotSound), sizeof(EarshotHint), client);
}

#undef earshot_create
EarshotStatus earshot_create(const EarshotOptions *options, EarshotClient **client)
{
    return create(options, offsetof(EarshotSound, fade_db), offsetof(EarshotHint, reverb), client);
}

static void drop_transport(EarshotClient *client)
{
    if (client->transport.self) {
        client->transport.destroy(client->transport.self);
    }
    client->transport = (ClientTransport){0};
}

void earshot_destroy(EarshotClient *client)
{
    if (!client) {
        return;
    }
    earshot_disconnect(client);
    drop_transport(client);
    client_forget_match(client);
    replicated_state_free(&client->replicated);
    replicated_state_free(&client->arriving);
    replica_free(&client->poses);
    event_queue_free(&client->events);
    Allocator allocator = client->allocator;
    crypto_wipe(client, sizeof *client);
    allocator_resize(allocator, client, 0);
}

void client_forget_match(EarshotClient *client)
{
    client->has_match = false;
    client->relayed = (Relayed){0};
    client->renewal = (Renewal){0};
    hosting_forget(client);
    relay_free(&client->relay);
}

// `state` says whether the match is a new one.
static EarshotStatus start(EarshotClient *client, uint32_t state, ClientTransport transport, const char *token)
{
    Token parsed = {0};
    bool may_start = client->state == EARSHOT_DISCONNECTED && (state == EARSHOT_CONNECTING || client->has_match);
    EarshotStatus status = !may_start                                        ? EARSHOT_WRONG_STATE
                           : token && *token && !token_parse(token, &parsed) ? EARSHOT_TOKEN_INVALID
                                                                             : EARSHOT_OK;
    if (status != EARSHOT_OK) {
        transport.destroy(transport.self);
        return status;
    }
    drop_transport(client);
    client->transport = transport;
    client->token = parsed;
    if (state == EARSHOT_CONNECTING) {
        client_forget_match(client);
        client->join = join_for(&client->options);
        crypto_random(client->join.identity, sizeof client->join.identity);
    }
    connection_start(client, state);
    return EARSHOT_OK;
}

EarshotStatus client_connect_through(EarshotClient *client, ClientTransport transport, const char *token)
{
    return start(client, EARSHOT_CONNECTING, transport, token);
}

static EarshotStatus start_over_udp(EarshotClient *client, uint32_t state, const char *host, uint16_t port,
                                    const char *token)
{
    if (!client || !host || !*host || strlen(host) > HOST_MAX_LENGTH || !port) {
        return EARSHOT_INVALID_ARGUMENT;
    }
    ClientTransport transport;
    EarshotStatus status = udp_transport_create(client->allocator, host, port, &transport);
    status = status == EARSHOT_OK ? start(client, state, transport, token) : status;
    if (status == EARSHOT_OK) {
        client_log(client, EARSHOT_LOG_INFO, "connecting to %s, port %u", host, port);
    } else {
        client_log(client, EARSHOT_LOG_ERROR, "cannot connect to %s, port %u: %s", host, port,
                   earshot_status_text(status));
    }
    return status;
}

EarshotStatus earshot_connect(EarshotClient *client, const char *host, uint16_t port, const char *token)
{
    return start_over_udp(client, EARSHOT_CONNECTING, host, port, token);
}

EarshotStatus earshot_reconnect(EarshotClient *client, const char *host, uint16_t port, const char *token)
{
    return start_over_udp(client, EARSHOT_RECONNECTING, host, port, token);
}

EarshotStatus earshot_connect_carried(EarshotClient *client, const char *token)
{
    if (!client) {
        return EARSHOT_INVALID_ARGUMENT;
    }
    ClientTransport transport;
    EarshotStatus status = link_transport_create(client->allocator, NULL, &transport);
    return status == EARSHOT_OK ? client_connect_through(client, transport, token) : status;
}

EarshotStatus earshot_connect_link(EarshotClient *client, const EarshotLink *link, const char *token)
{
    EarshotLink taken;
    ClientTransport transport;
    bool is_valid = sized_take(&taken, sizeof taken, link) && taken.send && taken.receive && client;
    EarshotStatus status =
        is_valid ? link_transport_create(client->allocator, &taken, &transport) : EARSHOT_INVALID_ARGUMENT;
    if (status == EARSHOT_OK) {
        return client_connect_through(client, transport, token);
    }
    if (taken.release) {
        taken.release(taken.user);
    }
    return status;
}

EarshotStatus earshot_take_packet(EarshotClient *client, EarshotPacket *packet)
{
    return client && packet ? link_transport_take(client->transport, packet) : EARSHOT_INVALID_ARGUMENT;
}

EarshotStatus earshot_give_packet(EarshotClient *client, const uint8_t *bytes, uint32_t length)
{
    return client ? link_transport_give(client->transport, bytes, length) : EARSHOT_INVALID_ARGUMENT;
}

EarshotStatus earshot_disconnect(EarshotClient *client)
{
    if (!client) {
        return EARSHOT_INVALID_ARGUMENT;
    }
    if (client->state == EARSHOT_DISCONNECTED) {
        return EARSHOT_WRONG_STATE;
    }
    client_forget_match(client);
    connection_fail(client, EARSHOT_LEFT);
    return EARSHOT_OK;
}

void client_pass_time(EarshotClient *client, double now_s)
{
    double elapsed_s = now_s - client->now_s;
    client->replicated.is_undated = !client->replicated.has_clock && client->state != EARSHOT_DISCONNECTED &&
                                    !client->transport.is_in_process && elapsed_s > SOUND_EXPIRY_S;
    if (elapsed_s >= 0) {
        client->awake_s += fmin(elapsed_s, LONGEST_FRAME_S);
        client->replicated.clock_lead_s += fmin(elapsed_s, LONGEST_FRAME_S) * CLOCK_DRIFT_SHARE;
    } else { // the first call, or a clock that was set back
        client->replicated.has_clock = false;
        client->heard_s = now_s;
    }
    client->now_s = now_s;
    if (client->transport.is_in_process) { // nothing from there is late: the game has paused the server, or slowed it
        ReplicatedState *replicated = &client->replicated;
        double latest_s = replicated->server_s + IN_PROCESS_LEAD_TICKS * replicated->tick_s;
        replicated->clock_lead_s = fmax(replicated->clock_lead_s, now_s - latest_s);
    }
}

// After the whole update, since whom a player may know about travels apart from the events.
static void queue_for_relay(EarshotClient *client, uint32_t first_new)
{
    relay_drop_idle(&client->relay, client->awake_s);
    const Mirror *known = replicated_state_mirror(&client->replicated, RECORD_KNOWN);
    for (uint32_t i = first_new; client->relay.listeners.count && i < client->events.count; i++) {
        relay_note_event(&client->relay, event_queue_at(&client->events, i), known, client->now_s);
    }
}

EarshotStatus earshot_update(EarshotClient *client, double now_s)
{
    if (!client || !isfinite(now_s)) {
        return EARSHOT_INVALID_ARGUMENT;
    }
    client_pass_time(client, now_s);
    if (client->state == EARSHOT_DISCONNECTED) {
        if (client->relayed.has_begun) {
            replicated_state_expire_hints(&client->replicated, now_s);
        }
        return EARSHOT_OK;
    }
    uint32_t first_new = client->events.count;
    connection_update(client);
    hosting_update(client);
    queue_for_relay(client, first_new);
    // Sending now would use up the turn of the pose that this frame is about to set.
    if (!client->game_flushes || client->state != EARSHOT_CONNECTED) {
        earshot_flush(client);
    }
    client->game_flushes = false;
    return EARSHOT_OK;
}

EarshotStatus earshot_flush(EarshotClient *client)
{
    if (!client) {
        return EARSHOT_INVALID_ARGUMENT;
    }
    if (client->state != EARSHOT_DISCONNECTED) {
        client_send_waiting(client);
        client->transport.flush(client->transport.self);
        client->game_flushes = true;
    }
    return EARSHOT_OK;
}

EarshotStatus earshot_poll(EarshotClient *client, EarshotEvent *event)
{
    if (!client || !event) {
        return EARSHOT_INVALID_ARGUMENT;
    }
    if (!event_queue_pop(&client->events, event)) {
        return EARSHOT_NOT_FOUND;
    }
    // A game copies these two out, and passes its copies back to be read and filled.
    if (event->type == EARSHOT_EVENT_SOUND) {
        event->as.sound.sound.size = client->sound_size;
        event->as.sound.hint.size = client->hint_size;
    }
    // Poses from before the game knew of the correction carry the old count, and the server ignores them.
    if (event->type == EARSHOT_EVENT_CORRECTED) {
        client->sealed.teleports = event->as.corrected.teleports;
    } else if (event->type == EARSHOT_EVENT_CONNECTED) {
        client->sealed.teleports = 0;
    }
    return EARSHOT_OK;
}

EarshotStatus earshot_get_connection(const EarshotClient *client, EarshotConnection *connection)
{
    if (!client) {
        return EARSHOT_INVALID_ARGUMENT;
    }
    Traffic traffic = client->transport.self ? client->transport.traffic(client->transport.self) : (Traffic){0};
    EarshotConnection ours = {.state = client->state,
                              .reason = client->reason,
                              .round_trip_ms = traffic.round_trip_ms,
                              .loss = client->loss,
                              .silent_s = (float)fmax(client->now_s - client->heard_s, 0),
                              .bytes_received = traffic.bytes_received,
                              .bytes_sent = traffic.bytes_sent};
    client_explain_reason(client, ours.explanation, sizeof ours.explanation);
    return sized_give(connection, &ours, sizeof ours) ? EARSHOT_OK : EARSHOT_INVALID_ARGUMENT;
}
