// Opening, greeting, joining, and trying again.
#include "client.h"

#include <assert.h>
#include <math.h>

#define OPENING_LIMIT_S 2.0              // ENet would double its wait between tries
#define GREETING_LIMIT_S 3.0             // likewise, or the server never learnt that the connection had opened
#define HOST_RECONNECT_PATIENCE_S 120.0F // long enough for a server to be started again
#define LONGEST_JOIN_S 60.0              // beyond the game's patience, however much the server says meanwhile
#define REST_S 0.25
#define LOSS_SMOOTHING 0.02F

static void enter(EarshotClient *client, Phase phase)
{
    client->phase = phase;
    client->phase_started_s = client->awake_s;
}

static void start_trying(EarshotClient *client, uint32_t state)
{
    client->state = state;
    client->started_s = client->answered_s = client->excused_s = client->awake_s;
}

static void open_transport(EarshotClient *client)
{
    enter(client, PHASE_OPENING);
    client->transport.open(client->transport.self);
}

void connection_start(EarshotClient *client, uint32_t state)
{
    assert(client->state == EARSHOT_DISCONNECTED && client->transport.self);
    client->reason = EARSHOT_OK;
    client->loss = 0;
    start_trying(client, state);
    open_transport(client);
}

static void announce(EarshotClient *client, uint32_t event_type)
{
    EarshotEnded ended = {sizeof ended, client->reason};
    event_queue_push(&client->events, event_type, &ended, sizeof ended);
}

static void give_up(EarshotClient *client, EarshotStatus reason)
{
    client->transport.close(client->transport.self, EARSHOT_LEFT);
    client->reason = reason;
    client->state = EARSHOT_DISCONNECTED;
    enter(client, PHASE_IDLE);
    announce(client, EARSHOT_EVENT_DISCONNECTED);
    client_log_reason(client, reason == EARSHOT_LEFT ? EARSHOT_LOG_INFO : EARSHOT_LOG_ERROR, "disconnected");
}

static bool is_worth_another_try(const EarshotClient *client, EarshotStatus reason)
{
    if (reason == EARSHOT_SERVER_LOADING) {
        return client->transport.is_in_process ||
               client->awake_s - client->started_s < client->options.loading_patience_s;
    }
    return reason == EARSHOT_CONNECTION_LOST || reason == EARSHOT_READS_TOO_SLOWLY || reason == EARSHOT_JOIN_TOO_SLOW ||
           reason == EARSHOT_MATCH_RESET;
}

// The next attempt gets all the patience, if this one got an answer.
static void end_attempt(EarshotClient *client)
{
    client->transport.close(client->transport.self, EARSHOT_CONNECTION_LOST);
    client->answered_s = client->phase >= PHASE_GREETED ? client->awake_s : client->answered_s;
}

void connection_fail(EarshotClient *client, EarshotStatus reason)
{
    if (reason == EARSHOT_MATCH_RESET) {
        hosting_forget(client);
    } else if (client->state == EARSHOT_CONNECTED) {
        observing_note_break(client);
    }
    if (!is_worth_another_try(client, reason)) {
        give_up(client, reason);
        return;
    }
    end_attempt(client);
    client->reason = reason;
    enter(client, PHASE_RESTING);
    if (client->state == EARSHOT_CONNECTED) {
        start_trying(client, EARSHOT_RECONNECTING);
        announce(client, EARSHOT_EVENT_RECONNECTING);
        client_log_reason(client, reason == EARSHOT_MATCH_RESET ? EARSHOT_LOG_INFO : EARSHOT_LOG_WARNING,
                          "reconnecting");
    }
}

static void greet(EarshotClient *client)
{
    Hello hello = {.revisions = OUR_REVISIONS, .ticket = reader_of(client->token.ticket, client->token.ticket_size)};
    crypto_random(&hello.nonce, sizeof hello.nonce);
    Writer message = writer_into(client->hello, sizeof client->hello);
    hello_write(&message, &hello);
    client->hello_size = message.size;
    client->transport.send(client->transport.self, CHANNEL_CONTROL, reader_of(client->hello, message.size));
    enter(client, PHASE_GREETED);
}

static EarshotStatus answer_challenge(EarshotClient *client, Reader message)
{
    Challenge challenge;
    if (!challenge_read(message, &challenge)) {
        return EARSHOT_MALFORMED;
    }
    client->server_revisions = (Revisions){challenge.revision, challenge.revision};
    if (!handshake_agree_revision(OUR_REVISIONS, client->server_revisions)) {
        return EARSHOT_WRONG_REVISION;
    }
    Reader hello = reader_of(client->hello, client->hello_size);
    client->sealed =
        (SealedConnection){.envelope = envelope_create(SIDE_CLIENT, &client->token.secret, hello, message)};
    replica_free(&client->poses);
    replicated_state_reset(&client->arriving, client->allocator);
    enter(client, PHASE_JOINING);
    client_send_record(client, RECORD_JOIN, &client->join);
    client_send_record(client, RECORD_RECEIPT, &(Serial){.number = (uint32_t)client->unconfirmed.confirmed});
    if (client->renewal.size) {
        client_send_record(client, RECORD_RENEWAL, &client->renewal);
    }
    return EARSHOT_OK;
}

// An Ack covers a limited span, so one is sent before a long burst can outrun it.
static void acknowledge(EarshotClient *client, uint32_t sequence)
{
    SealedConnection *sealed = &client->sealed;
    uint32_t advance = sequence - sealed->received.newest;
    for (uint32_t i = 0; i < advance && i < ACK_LOG_SPAN; i++) {
        client->loss += ((i ? 1.0F : 0.0F) - client->loss) * LOSS_SMOOTHING;
    }
    ack_log_add(&sealed->received, sequence);
    sealed->unacknowledged += advance;
    if (sealed->unacknowledged >= ACK_SPAN) {
        client_send_state(client);
    }
}

static EarshotStatus read_sealed(EarshotClient *client, Channel channel, Reader message)
{
    uint8_t bytes[MESSAGE_MAX_SIZE];
    Writer payload = writer_into(bytes, sizeof bytes);
    Opening opening = envelope_open(&client->sealed.envelope, channel, message, &payload);
    if (opening != OPENING_OK) {
        return opening == OPENING_GAP ? EARSHOT_CONNECTION_LOST : EARSHOT_OK;
    }
    client->heard_s = client->now_s;
    client->answered_s = client->awake_s;
    EarshotStatus status = replicated_state_read(client, channel, reader_of(bytes, payload.size));
    if (status == EARSHOT_OK && channel == CHANNEL_STATE) {
        acknowledge(client, client->sealed.envelope.last_received[channel]);
    }
    return status;
}

static EarshotStatus read_message(EarshotClient *client, Channel channel, Reader message)
{
    Refusal refusal;
    if (channel == CHANNEL_CONTROL && refusal_read(message, &refusal)) {
        client->server_revisions = refusal.revisions;
        if (refusal.reason == EARSHOT_SERVER_LOADING) {
            client->answered_s = client->excused_s = client->awake_s;
        }
        return refusal.reason == EARSHOT_OK ? EARSHOT_MALFORMED : refusal.reason;
    }
    if (channel == CHANNEL_CONTROL && client->phase == PHASE_GREETED) {
        return answer_challenge(client, message);
    }
    // State can overtake the welcome, which says what its names mean.
    Phase needed = channel == CHANNEL_CONTROL ? PHASE_JOINING : PHASE_JOINED;
    return channel < CHANNEL_COUNT && client->phase >= needed ? read_sealed(client, channel, message) : EARSHOT_OK;
}

static void read_news(EarshotClient *client)
{
    while (client->phase >= PHASE_OPENING) {
        TransportEvent polled = client->transport.poll(client->transport.self);
        EarshotStatus status = polled.reason;
        if (polled.kind == TRANSPORT_NONE) {
            return;
        }
        if (polled.kind == TRANSPORT_OPENED && client->phase == PHASE_OPENING) {
            greet(client);
        } else if (polled.kind == TRANSPORT_MESSAGE) {
            status = read_message(client, polled.channel, polled.message);
        }
        if (status != EARSHOT_OK) {
            connection_fail(client, status);
        }
    }
}

static float patience_s(const EarshotClient *client)
{
    const EarshotOptions *options = &client->options;
    if (client->state != EARSHOT_RECONNECTING) {
        return options->patience_s;
    }
    float usual_s = client->command_log.is_open ? HOST_RECONNECT_PATIENCE_S : options->patience_s;
    return options->reconnect_patience_s > 0 ? options->reconnect_patience_s : usual_s;
}

// A fresh attempt is then likelier to succeed than this one.
static bool is_attempt_stuck(const EarshotClient *client)
{
    double in_phase_s = client->awake_s - client->phase_started_s;
    switch (client->phase) {
    case PHASE_OPENING:
        return in_phase_s > OPENING_LIMIT_S;
    case PHASE_GREETED:
        return in_phase_s > GREETING_LIMIT_S;
    case PHASE_JOINING:
        return fmin(in_phase_s, client->awake_s - client->answered_s) >
               fmax(client->options.patience_s, GREETING_LIMIT_S);
    default:
        return false;
    }
}

static void watch_the_time(EarshotClient *client)
{
    // A server that has begun to answer is there, so only the attempt can fail.
    bool is_joining = client->phase == PHASE_GREETED || client->phase == PHASE_JOINING;
    bool is_endless = client->state != EARSHOT_CONNECTED &&
                      client->awake_s - client->excused_s > 2 * patience_s(client) + LONGEST_JOIN_S;
    if (!is_joining && client->awake_s - client->answered_s > patience_s(client)) {
        if (client->state == EARSHOT_CONNECTED) {
            connection_fail(client, EARSHOT_CONNECTION_LOST);
        } else {
            give_up(client, client->state == EARSHOT_CONNECTING ? EARSHOT_NO_ANSWER : EARSHOT_CONNECTION_LOST);
        }
    } else if (is_endless) {
        give_up(client, EARSHOT_JOIN_TOO_SLOW);
    } else if (is_attempt_stuck(client)) {
        end_attempt(client);
        open_transport(client);
    } else if (client->phase == PHASE_RESTING && client->awake_s - client->phase_started_s > REST_S) {
        open_transport(client);
    }
}

void connection_update(EarshotClient *client)
{
    read_news(client);
    if (client->transport.is_in_process && client->phase == PHASE_RESTING) {
        open_transport(client); // the game's clock may be paused
    } else if (!client->transport.is_in_process && client->state != EARSHOT_DISCONNECTED) {
        watch_the_time(client);
    }
    assert((client->state == EARSHOT_CONNECTED) == (client->phase == PHASE_JOINED));
    assert((client->state == EARSHOT_DISCONNECTED) == (client->phase == PHASE_IDLE));
}
