// What ENet would let one client take from a real server: memory, time, its queue, and its own state.
#include "bare_client.h"

#include <signal.h>
#include <unistd.h>

enum {
    MTU = ENET_HOST_DEFAULT_MTU,
};

// Past the client's own ENet, which would send no such thing. One byte of data follows the command.
static void send_raw(const BareClient *client, ENetProtocol command, uint16_t sequence)
{
    const ENetPeer *peer = client->host->peers;
    uint16_t header = htons(peer->outgoingPeerID | peer->outgoingSessionID << ENET_PROTOCOL_HEADER_SESSION_SHIFT);
    command.header.reliableSequenceNumber = htons(sequence);
    ENetBuffer parts[] = {
        {&header, sizeof header}, {&command, enet_protocol_command_size(command.header.command)}, {"!", 1}};
    assert_true(enet_socket_send(client->host->socket, &peer->address, parts, 3) > 0);
}

static void await_cuts(const TestServer *server, BareClient *client, double count)
{
    AWAIT(server_metric(server, "cut_datagrams_total") >= count, bare_idle(client->host));
    assert_near(server_metric(server, "cut_datagrams_total"), count, 0);
}

static BareClient join_as_observer(const TestServer *server, uint32_t mtu)
{
    BareClient client = bare_connect(server->port, mtu);
    bare_join(&client, NULL, EARSHOT_ROLE_OBSERVER);
    AWAIT(server_metric(server, "joins_total") == 1, bare_idle(client.host));
    return client;
}

TEST(fragments_claim_no_more_memory_than_a_message_needs)
{
    TestServer server = server_start_ready(WORDS("--seed", "1"));
    BareClient eve = join_as_observer(&server, ENET_PROTOCOL_MINIMUM_MTU);
    bare_send(&eve, CHANNEL_CONTROL, &(Message){.size = MESSAGE_MAX_SIZE}); // three fragments, which is fair
    AWAIT(server_metric(&server, "forged_messages_total") == 1, bare_idle(eve.host));

    ENetProtocol command = {.sendFragment = {.header.command = ENET_PROTOCOL_COMMAND_SEND_FRAGMENT,
                                             .startSequenceNumber = htons(100),
                                             .dataLength = htons(1),
                                             .fragmentCount = htonl(ENET_PROTOCOL_MAXIMUM_FRAGMENT_COUNT),
                                             .totalLength = htonl(1)}};
    send_raw(&eve, command, 100);
    await_cuts(&server, &eve, 1);
    command.header.command = ENET_PROTOCOL_COMMAND_SEND_UNRELIABLE_FRAGMENT;
    command.sendFragment.fragmentCount = htonl(2);
    send_raw(&eve, command, 100);
    await_cuts(&server, &eve, 2);

    // One byte too long: ENet drops it, so it is never even counted as a forgery.
    static const uint8_t LONG[MESSAGE_MAX_SIZE + 1];
    enet_peer_send(eve.host->peers, CHANNEL_STATE, enet_packet_create(LONG, sizeof LONG, ENET_PACKET_FLAG_RELIABLE));
    enet_host_flush(eve.host);
    bare_send(&eve, CHANNEL_CONTROL, &eve.join);
    AWAIT(server_metric(&server, "stale_messages_total") == 1, bare_idle(eve.host));
    assert_near(server_metric(&server, "forged_messages_total"), 1, 0);
    enet_host_destroy(eve.host);
    server_stop(&server);
}

static void send_state(BareClient *client, const Message *message)
{
    assert_int_equal(
        enet_peer_send(client->host->peers, CHANNEL_STATE, enet_packet_create(message->bytes, message->size, 0)), 0);
}

// One that overtook another would make that one stale.
TEST(state_keeps_its_order_whether_or_not_it_shares_its_datagram)
{
    TestServer server = server_start_ready(WORDS("--seed", "1"));
    BareClient ada = join_as_observer(&server, MTU);
    kill(server.program.pid, SIGSTOP); // so that all are read in one pass
    Message message;
    for (int i = 0; i < 24; i++) {
        message = bare_seal(&ada, CHANNEL_STATE, RECORD_ACK, &(Ack){0});
        send_state(&ada, &message);
        if (i % 5 != 3) {
            enet_host_flush(ada.host);
        }
    }
    kill(server.program.pid, SIGCONT);
    enet_host_flush(ada.host);
    send_state(&ada, &(Message){.size = 40});
    enet_host_flush(ada.host);
    AWAIT(server_metric(&server, "forged_messages_total") == 1, bare_idle(ada.host));
    assert_near(server_metric(&server, "stale_messages_total"), 0, 0);
    send_state(&ada, &message);
    enet_host_flush(ada.host);
    AWAIT(server_metric(&server, "stale_messages_total") == 1, bare_idle(ada.host));
    enet_host_destroy(ada.host);
    server_stop(&server);
}

TEST(only_so_many_packets_wait_for_one_that_never_comes)
{
    TestServer server = server_start_ready(WORDS("--seed", "1"));
    BareClient eve = join_as_observer(&server, MTU);
    ENetProtocol command = {
        .sendReliable = {.header.command = ENET_PROTOCOL_COMMAND_SEND_RELIABLE, .dataLength = htons(1)}};
    for (uint16_t ahead = 1034; ahead > 1000; ahead--) {
        send_raw(&eve, command, 2 + ahead); // after the hello and the join
    }
    await_cuts(&server, &eve, 1034 - 1024);
    bare_send(&eve, CHANNEL_CONTROL, &eve.join); // the next in order still gets in
    AWAIT(server_metric(&server, "stale_messages_total") == 1, bare_idle(eve.host));
    enet_host_destroy(eve.host);
    server_stop(&server);
}

static uint32_t next_state_sequence(BareClient *client)
{
    uint32_t sequence = 0;
    while (!sequence) {
        ENetEvent event = bare_await(client->host);
        assert_int_equal(event.type, ENET_EVENT_TYPE_RECEIVE);
        Reader message = reader_of(event.packet->data + 1, event.packet->dataLength - 1);
        sequence = event.channelID == CHANNEL_STATE ? bytes_read_varint32(&message) : 0;
        enet_packet_destroy(event.packet);
    }
    Message ack = bare_seal(client, CHANNEL_STATE, RECORD_ACK, &(Ack){.newest = sequence});
    bare_send(client, CHANNEL_STATE, &ack);
    return sequence;
}

TEST(the_throttle_drops_no_state_whatever_the_client_tells_it)
{
    TestServer server = server_start_ready(WORDS("--seed", "1"));
    BareClient client = join_as_observer(&server, MTU);
    ENetProtocolBandwidthLimit trickle = {.header.command = ENET_PROTOCOL_COMMAND_BANDWIDTH_LIMIT,
                                          .incomingBandwidth = htonl(100)};
    send_raw(&client, (ENetProtocol){.bandwidthLimit = trickle}, 0);
    enet_peer_throttle_configure(client.host->peers, 1, 0, ENET_PEER_PACKET_THROTTLE_SCALE);
    // ENet adjusts once a second, and whenever the round trip varies.
    for (uint32_t first = next_state_sequence(&client), count = 1; count < 60; count++) {
        assert_int_equal(next_state_sequence(&client), first + count);
    }
    enet_host_destroy(client.host);
    server_stop(&server);
}

// A player is always told of its own life.
static void knock_out_and_wake_the_player(EarshotClient *host)
{
    EarshotActor actor = {.size = sizeof actor};
    for (uint32_t index = 0; earshot_actor_at(host, index, &actor) == EARSHOT_OK; index++) {
        for (uint32_t i = 0; actor.kind == EARSHOT_KIND_PLAYER && i < 10000; i++) {
            earshot_set_life(host, actor.id, i % 2, 0);
        }
    }
    earshot_update(host, earshot_clock_s());
    for (EarshotEvent event; earshot_poll(host, &event) == EARSHOT_OK;) {
    }
}

TEST(a_client_that_reads_nothing_loses_its_queue_and_comes_back_to_the_present)
{
    TestServer server = server_start_ready(WORDS("--seed", "1"));
    EarshotClient *sleeper = client_join(server.port, NULL), *host;
    earshot_create(&(EarshotOptions){.size = sizeof(EarshotOptions), .role = EARSHOT_ROLE_HOST, .patience_s = 20},
                   &host);
    earshot_connect(host, "127.0.0.1", server.port, NULL);
    client_await(host, EARSHOT_EVENT_CONNECTED);
    AWAIT(server_metric(&server, "refusals_total{reason=\"reads_too_slowly\"}") == 1,
          knock_out_and_wake_the_player(host));
    earshot_destroy(host);
    // Its clock runs fast until its patience has run out, in case the refusal is stuck behind the queue.
    double ahead_s = 0;
    for (EarshotEvent event = {0}; event.type != EARSHOT_EVENT_RECONNECTING;) {
        if (earshot_poll(sleeper, &event) != EARSHOT_OK) {
            earshot_update(sleeper, earshot_clock_s() + (ahead_s += 0.1));
        }
    }
    AWAIT(server_metric(&server, "resumptions_total") == 1, earshot_update(sleeper, earshot_clock_s() + ahead_s));
    earshot_destroy(sleeper);
    server_stop(&server);
}

TEST(the_socket_buffer_and_its_overflow_are_reported)
{
    TestServer server = server_start_ready(WORDS("--seed", "1"));
    double buffer_bytes = server_metric(&server, "receive_buffer_bytes");
    int stranger = loopback_socket(SOCK_DGRAM, server.port), usual_bytes = 0;
    getsockopt(stranger, SOL_SOCKET, SO_RCVBUF, &usual_bytes, &(socklen_t){sizeof usual_bytes});
    assert_true(buffer_bytes > usual_bytes);

    static const uint8_t JUNK[4000];
    kill(server.program.pid, SIGSTOP);
    for (size_t sent = 0; (double)sent < 2 * buffer_bytes; sent += sizeof JUNK) {
        send(stranger, JUNK, sizeof JUNK, 0);
    }
    kill(server.program.pid, SIGCONT);
    close(stranger);
    AWAIT(server_metric(&server, "socket_drops_total") > 0, );
    earshot_destroy(client_join(server.port, NULL));
    server_stop(&server);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test_teardown(fragments_claim_no_more_memory_than_a_message_needs, stop_strays),
        cmocka_unit_test_teardown(state_keeps_its_order_whether_or_not_it_shares_its_datagram, stop_strays),
        cmocka_unit_test_teardown(only_so_many_packets_wait_for_one_that_never_comes, stop_strays),
        cmocka_unit_test_teardown(the_throttle_drops_no_state_whatever_the_client_tells_it, stop_strays),
        cmocka_unit_test_teardown(a_client_that_reads_nothing_loses_its_queue_and_comes_back_to_the_present,
                                  stop_strays),
        cmocka_unit_test_teardown(the_socket_buffer_and_its_overflow_are_reported, stop_strays),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
