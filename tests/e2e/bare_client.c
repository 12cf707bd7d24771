#include "bare_client.h"

#include "proto/handshake.h"
#include "proto/token.h"

ENetHost *bare_host(uint16_t port, uint32_t peers, uint32_t mtu)
{
    ENetHost *host = enet_host_create(NULL, peers, CHANNEL_COUNT, 0, 0);
    ENetAddress address = {.host = htonl(INADDR_LOOPBACK), .port = port};
    host->mtu = mtu;
    for (uint32_t i = 0; i < peers; i++) {
        enet_peer_reset(&host->peers[i]);
        assert_non_null(enet_host_connect(host, &address, CHANNEL_COUNT, 0));
    }
    enet_host_flush(host);
    return host;
}

ENetEvent bare_await(ENetHost *host)
{
    ENetEvent event;
    AWAIT(enet_host_service(host, &event, 0) > 0, );
    return event;
}

void bare_idle(ENetHost *host)
{
    for (ENetEvent event; enet_host_service(host, &event, 0) > 0;) {
        enet_packet_destroy(event.packet);
    }
}

BareClient bare_connect(uint16_t port, uint32_t mtu)
{
    BareClient client = {.host = bare_host(port, 1, mtu)};
    assert_true(crypto_start());
    assert_int_equal(bare_await(client.host).type, ENET_EVENT_TYPE_CONNECT);
    return client;
}

void bare_join(BareClient *client, const char *token, uint32_t role)
{
    Token parsed = {0};
    assert_true(!token || token_parse(token, &parsed));
    Writer hello = writer_into(client->hello.bytes, sizeof client->hello.bytes);
    hello_write(&hello, &(Hello){.revisions = OUR_REVISIONS, .ticket = reader_of(parsed.ticket, parsed.ticket_size)});
    client->hello.size = hello.size;
    bare_send(client, CHANNEL_CONTROL, &client->hello);

    ENetPacket *challenge = bare_await(client->host).packet;
    client->envelope = envelope_create(SIDE_CLIENT, &parsed.secret, reader_of(hello.bytes, hello.size),
                                       reader_of(challenge->data, challenge->dataLength));
    enet_packet_destroy(challenge);
    Join join = {.role = role};
    crypto_random(join.identity, sizeof join.identity);
    client->join = bare_seal(client, CHANNEL_CONTROL, RECORD_JOIN, &join);
    bare_send(client, CHANNEL_CONTROL, &client->join);
}

Message bare_seal(BareClient *client, Channel channel, RecordType type, const void *value)
{
    uint8_t bytes[PAYLOAD_MAX_SIZE];
    Writer payload = writer_into(bytes, sizeof bytes);
    assert_true(record_write(&payload, type, value));
    Message message;
    Writer sealed = writer_into(message.bytes, sizeof message.bytes);
    envelope_seal(&client->envelope, channel, reader_of(bytes, payload.size), &sealed);
    message.size = sealed.size;
    return message;
}

void bare_send(BareClient *client, Channel channel, const Message *message)
{
    ENetPacket *packet = enet_packet_create(message->bytes, message->size, ENET_PACKET_FLAG_RELIABLE);
    assert_int_equal(enet_peer_send(client->host->peers, (enet_uint8)channel, packet), 0);
    enet_host_flush(client->host);
}

EarshotStatus bare_await_refusal(BareClient *client)
{
    ENetEvent event;
    while ((event = bare_await(client->host)).type != ENET_EVENT_TYPE_DISCONNECT) {
        enet_packet_destroy(event.packet);
    }
    enet_host_destroy(client->host);
    return event.data;
}
