#include "impostor.h"

#include "client_transport.h"
#include "proto/handshake.h"
#include "proto/records.h"
#include "rig.h"

#include <string.h>

typedef enum ImpostorStep {
    STEP_OPEN,
    STEP_CHALLENGE,
    STEP_WELCOME,
} ImpostorStep;

typedef struct Impostor {
    ImpostorScript *script;
    void *user;
    uint32_t role;
    bool withholds_welcome;
    Envelope envelope;
    uint32_t step;
    uint8_t message[MESSAGE_MAX_SIZE];
    size_t size;
} Impostor;

static void answer_hello(void *self, Channel channel, Reader hello)
{
    Impostor *server = self;
    if (channel == CHANNEL_CONTROL && hello.bytes[0] == MESSAGE_HELLO) {
        Writer challenge = writer_into(server->message, sizeof server->message);
        challenge_write(&challenge, &(Challenge){.revision = REVISION_NEWEST});
        server->size = challenge.size;
        server->envelope = envelope_create(SIDE_SERVER, &(Key){{0}}, hello, reader_of(server->message, server->size));
    }
}

static TransportEvent next_transport_event(void *self)
{
    Impostor *server = self;
    uint32_t step = server->step++;
    Channel channel = CHANNEL_CONTROL;
    uint8_t bytes[PAYLOAD_MAX_SIZE];
    Writer payload = writer_into(bytes, sizeof bytes);
    if (step == STEP_OPEN) {
        return (TransportEvent){.kind = TRANSPORT_OPENED};
    }
    if (step == STEP_WELCOME && !server->withholds_welcome) {
        record_write(&payload, RECORD_CONNECTED, &(EarshotConnected){.role = server->role, .tick_hz = 30});
    } else if (step > STEP_WELCOME && !server->script(server->user, &channel, &payload)) {
        return (TransportEvent){.kind = TRANSPORT_NONE};
    }
    if (step != STEP_CHALLENGE) {
        Writer message = writer_into(server->message, sizeof server->message);
        envelope_seal(&server->envelope, channel, reader_of(bytes, payload.size), &message);
        server->size = message.size;
    }
    return (TransportEvent){TRANSPORT_MESSAGE, channel, reader_of(server->message, server->size), EARSHOT_OK};
}

static void do_nothing(void *self)
{
    (void)self;
}

static void ignore_close(void *self, EarshotStatus reason)
{
    (void)self, (void)reason;
}

static Traffic no_traffic(void *self)
{
    (void)self;
    return (Traffic){0};
}

void client_read_everything(EarshotClient *client)
{
    EarshotEvent event;
    while (earshot_poll(client, &event) == EARSHOT_OK) {
        assert_true(event.type != EARSHOT_EVENT_ROUTE || event.as.route.point_count <= EARSHOT_ROUTE_POINTS);
        assert_true(event.type != EARSHOT_EVENT_REJECTED ||
                    strlen(event.as.rejected.detail) < sizeof event.as.rejected.detail);
    }
    EarshotActor actor = {.size = sizeof actor};
    for (uint32_t i = 0; earshot_actor_at(client, i, &actor) == EARSHOT_OK; i++) {
        assert_ok(earshot_get_actor_between(client, actor.id, 0.1F, &actor));
        assert_true(isfinite(actor.at.x + actor.facing.x));
    }
    EarshotHint hint = {.size = sizeof hint};
    for (uint32_t i = 0; earshot_hint_at(client, i, &hint) == EARSHOT_OK; i++) {
        assert_true(hint.bucket <= EARSHOT_BUCKET_NONE && isfinite(hint.acoustics.loss_db));
    }
    earshot_find_name(client, EARSHOT_SOUND_KINDS, "gunshot");
    uint8_t pack[EARSHOT_MIN_PACK_SIZE];
    earshot_pack_tables(client, pack, sizeof pack, &(uint32_t){0});
    earshot_pack(client, 1, pack, sizeof pack, &(uint32_t){0});
}

static EarshotClient *connect_to(Impostor *server)
{
    ClientTransport transport = {server,     do_nothing, ignore_close, next_transport_event, answer_hello, do_nothing,
                                 no_traffic, do_nothing, false};
    EarshotClient *client;
    assert_ok(earshot_create(SIZED(EarshotOptions, .role = server->role), &client));
    assert_ok(client_connect_through(client, transport, NULL));
    return client;
}

EarshotEvent impostor_serve_without_welcome(ImpostorScript *script, void *user, double seconds)
{
    Impostor server = {.script = script, .user = user, .withholds_welcome = true};
    EarshotClient *client = connect_to(&server);
    EarshotEvent first = {0};
    for (int frame = 0; frame < seconds * 10 && earshot_poll(client, &first) != EARSHOT_OK; frame++) {
        assert_ok(earshot_update(client, frame / 10.0));
    }
    earshot_destroy(client);
    return first;
}

EarshotStatus impostor_serve_as(uint32_t role, ImpostorScript *script, void *user)
{
    Impostor server = {.script = script, .user = user, .role = role};
    EarshotClient *client = connect_to(&server);
    assert_ok(earshot_update(client, 0));
    EarshotEvent first;
    assert_ok(earshot_poll(client, &first));
    assert_int_equal(first.type, EARSHOT_EVENT_CONNECTED);
    client_read_everything(client);
    EarshotConnection connection = {.size = sizeof connection};
    assert_ok(earshot_get_connection(client, &connection));
    earshot_destroy(client);
    return connection.reason;
}
