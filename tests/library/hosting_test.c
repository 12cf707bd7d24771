// A player hosts: the others come over UDP, or over the game's own transport.
#include "game.h"

#include "base/random.h"
#include "os/clock.h"
#include "support/test_tool.h"

#include <string.h>

#define PEER 0xFEEDFACECAFEULL

static TestGame carried(EarshotServer *server, uint64_t peer, EarshotOptions options, const EarshotGrant *grant,
                        const char *token)
{
    TestGame game = {.server = server};
    options.size = sizeof options;
    assert_ok(earshot_create(&options, &game.client));
    assert_ok(earshot_connect_carried(game.client, token));
    assert_ok(earshot_server_add_peer(server, peer, grant));
    return game;
}

// Packets that may be lost are so, at that rate.
static void carry(TestGame *game, double seconds, float loss)
{
    Random random = random_stream(1, 2);
    EarshotPacket packet;
    for (int frame = 0; frame < seconds / FRAME_S; frame++) {
        while (earshot_take_packet(game->client, &packet) == EARSHOT_OK) {
            if (packet.reliable || random_unit(&random) >= loss) {
                earshot_server_give_packet(game->server, PEER, packet.bytes, packet.length);
            }
        }
        earshot_server_step(game->server, FRAME_S);
        while (earshot_server_take_packet(game->server, &packet) == EARSHOT_OK) {
            if (packet.peer == PEER && (packet.reliable || random_unit(&random) >= loss)) {
                assert_ok(earshot_give_packet(game->client, packet.bytes, packet.length));
            }
        }
        game_update(game, FRAME_S);
    }
}

TEST(a_carried_player_plays_beside_a_local_host_over_a_lossy_transport)
{
    TestGame host = game_join(server_on(rooms_ready(), default_def()), (EarshotOptions){.role = EARSHOT_ROLE_HOST});
    TestGame guest = carried(host.server, PEER, (EarshotOptions){0}, NULL, NULL);
    carry(&guest, 0.2, 0.3F);
    game_shoot(&guest);
    carry(&guest, 2, 0.3F);
    game_update(&host, FRAME_S);
    assert_true(guest.counts[EARSHOT_EVENT_SOUND] > 0 && host.counts[EARSHOT_EVENT_ALERT] > 0);

    assert_ok(earshot_server_stop(host.server));
    carry(&guest, 0.1, 0);
    assert_int_equal(guest.latest[EARSHOT_EVENT_DISCONNECTED].as.ended.reason, EARSHOT_SERVER_STOPPED);
    earshot_destroy(guest.client);
    game_end(&host);
}

TEST(a_peer_that_was_lost_resumes_once_it_is_added_again)
{
    TestGame game = carried(server_on(rooms_ready(), default_def()), PEER, (EarshotOptions){0}, NULL, NULL);
    assert_int_equal(earshot_server_add_peer(game.server, PEER, NULL), EARSHOT_ID_IN_USE);
    carry(&game, 0.2, 0);
    assert_ok(earshot_server_remove_peer(game.server, PEER));
    assert_int_equal(server_info(game.server).clients, 0);
    carry(&game, 6, 0);
    assert_int_equal(connection_of(game.client).state, EARSHOT_RECONNECTING);
    assert_ok(earshot_server_add_peer(game.server, PEER, NULL));
    carry(&game, 2.5, 0);
    assert_int_equal(game.counts[EARSHOT_EVENT_CONNECTED], 2);
    assert_true(game.latest[EARSHOT_EVENT_CONNECTED].as.connected.resumed);
    assert_ok(earshot_disconnect(game.client));
    carry(&game, 0.1, 0);
    assert_int_equal(server_info(game.server).clients, 0);
    game_end(&game);
}

TEST(a_granted_peer_that_restarts_gets_its_own_actor_and_no_second_place)
{
    EarshotServerDef def = default_def();
    def.max_clients = 2;
    TestGame host = game_join(server_on(rooms_ready(), def), (EarshotOptions){.name = "ann"});
    const EarshotGrant *grant = SIZED(EarshotGrant, .player = "ann");
    for (int start = 0; start < 3; start++) {
        TestGame guest = carried(host.server, PEER, (EarshotOptions){0}, grant, NULL);
        carry(&guest, 0.2, 0);
        assert_int_equal(connection_of(guest.client).state, EARSHOT_CONNECTED);
        assert_int_equal(guest.latest[EARSHOT_EVENT_CONNECTED].as.connected.resumed, start > 0);
        if (start < 2) {
            assert_ok(earshot_server_remove_peer(host.server, PEER));
        }
        earshot_destroy(guest.client);
    }
    TestGame twin = carried(host.server, PEER + 1, (EarshotOptions){0}, grant, NULL); // while the last is connected
    EarshotPacket packet;
    for (int frame = 0; frame < 10; frame++) {
        while (earshot_take_packet(twin.client, &packet) == EARSHOT_OK) {
            earshot_server_give_packet(twin.server, PEER + 1, packet.bytes, packet.length);
        }
        game_play(&host, FRAME_S, 1);
        while (earshot_server_take_packet(twin.server, &packet) == EARSHOT_OK) {
            if (packet.peer == PEER + 1) {
                earshot_give_packet(twin.client, packet.bytes, packet.length);
            }
        }
        game_update(&twin, FRAME_S);
    }
    assert_true(twin.latest[EARSHOT_EVENT_CONNECTED].as.connected.resumed);
    assert_int_equal(server_info(host.server).clients, 2);
    assert_int_equal(host.counts[EARSHOT_EVENT_DISCONNECTED], 0); // its name is only its own claim
    earshot_destroy(twin.client);
    game_end(&host);
}

TEST(grants_without_a_name_are_not_one_person)
{
    EarshotServer *server = server_on(rooms_ready(), default_def());
    for (int start = 0; start < 2; start++) {
        TestGame guest = carried(server, PEER, (EarshotOptions){0}, SIZED(EarshotGrant, .team = 1), NULL);
        carry(&guest, 0.2, 0);
        assert_int_equal(guest.counts[EARSHOT_EVENT_CONNECTED], 1);
        assert_false(guest.latest[EARSHOT_EVENT_CONNECTED].as.connected.resumed);
        assert_ok(earshot_server_remove_peer(server, PEER));
        earshot_destroy(guest.client);
    }
    earshot_server_destroy(server);
}

TEST(a_stranger_does_not_evict_the_saved_player_of_the_game)
{
    EarshotServerDef def = default_def();
    def.max_clients = 1;
    TestGame game = game_join(server_on(rooms_ready(), def), (EarshotOptions){.name = "ann"});
    static uint8_t save[1 << 16];
    uint32_t length;
    assert_ok(earshot_server_save(game.server, save, sizeof save, &length, NULL));
    game_end(&game);
    for (int is_granted = 0; is_granted < 2; is_granted++) {
        game = carried(server_on(rooms_ready(), def), PEER, (EarshotOptions){0},
                       is_granted ? SIZED(EarshotGrant, .player = "bob") : NULL, NULL);
        assert_ok(earshot_server_load(game.server, save, length, NULL));
        carry(&game, 0.2, 0);
        assert_int_equal(game.counts[EARSHOT_EVENT_CONNECTED], is_granted);
        game_end(&game);
    }
}

// Gives the role, or else the reason for the refusal.
static uint32_t try_to_join(EarshotServer *server, uint32_t role, const EarshotGrant *grant, const char *token)
{
    TestGame game = carried(server, PEER, (EarshotOptions){.role = role, .name = "ada"}, grant, token);
    carry(&game, 0.2, 0);
    EarshotConnection connection = connection_of(game.client);
    earshot_destroy(game.client);
    assert_ok(earshot_server_remove_peer(server, PEER));
    return connection.state == EARSHOT_CONNECTED ? game.latest[EARSHOT_EVENT_CONNECTED].as.connected.role
                                                 : connection.reason;
}

TEST(only_the_game_or_a_token_gives_more_than_a_players_role)
{
    EarshotServer *server = server_on(rooms_ready(), default_def());
    assert_int_equal(try_to_join(server, EARSHOT_ROLE_PLAYER, NULL, NULL), EARSHOT_ROLE_PLAYER);
    assert_int_equal(try_to_join(server, EARSHOT_ROLE_HOST, NULL, NULL), EARSHOT_BEYOND_ROLE);
    assert_int_equal(try_to_join(server, EARSHOT_ROLE_OBSERVER, NULL, NULL), EARSHOT_BEYOND_ROLE);
    EarshotGrant grant = {.size = sizeof grant, .role = EARSHOT_ROLE_OBSERVER, .valid_s = 60, .player = "ada"};
    assert_int_equal(try_to_join(server, EARSHOT_ROLE_HOST, &grant, NULL), EARSHOT_ROLE_OBSERVER);
    assert_int_equal(earshot_server_add_peer(server, 1, SIZED(EarshotGrant, .role = 9)), EARSHOT_INVALID_ARGUMENT);

    assert_int_equal(earshot("token --new-key host.key").status, 0);
    const char *keys = contents_of(scratch_path("host.key"));
    char token[EARSHOT_TOKEN_SIZE];
    assert_ok(earshot_make_token(keys, &grant, token));
    assert_ok(earshot_server_set_keys(server, keys, NULL));
    TestGame host = game_join(server, (EarshotOptions){.role = EARSHOT_ROLE_HOST, .name = "ada"});
    assert_int_equal(try_to_join(server, EARSHOT_ROLE_PLAYER, NULL, NULL), EARSHOT_TOKEN_MISSING);
    assert_int_equal(try_to_join(server, EARSHOT_ROLE_PLAYER, NULL, token), EARSHOT_ROLE_OBSERVER);
    game_update(&host, FRAME_S);
    assert_int_equal(connection_of(host.client).state, EARSHOT_CONNECTED); // though the token bore its name
    game_end(&host);

    EarshotServerDef open = default_def();
    open.insecure = 1;
    server = server_on(rooms_ready(), open);
    assert_int_equal(try_to_join(server, EARSHOT_ROLE_HOST, NULL, NULL), EARSHOT_ROLE_HOST);
    earshot_server_destroy(server);
}

TEST(damaged_packets_harm_neither_end)
{
    TestGame host = game_join(server_on(rooms_ready(), default_def()), (EarshotOptions){0});
    TestGame game = carried(host.server, PEER, (EarshotOptions){0}, NULL, NULL);
    Random random = random_stream(7, 0);
    EarshotPacket packet;
    uint32_t damaged = 0;
    for (int frame = 0; frame < 3000; frame++) {
        earshot_server_step(game.server, FRAME_S);
        for (int from_client = 0; from_client < 2; from_client++) {
            while ((from_client ? earshot_take_packet(game.client, &packet)
                                : earshot_server_take_packet(game.server, &packet)) == EARSHOT_OK) {
                if (random_below(&random, 8) == 0) {
                    packet.bytes[random_below(&random, min_u32(packet.length, 8))] = (uint8_t)random_below(&random, 5);
                    packet.length =
                        1 + random_below(&random, random_below(&random, 2) ? packet.length : sizeof packet.bytes);
                    damaged++;
                }
                assert_ok(from_client ? earshot_server_give_packet(game.server, PEER, packet.bytes, packet.length)
                                      : earshot_give_packet(game.client, packet.bytes, packet.length));
            }
        }
        game_update(&game, FRAME_S);
        game_update(&host, FRAME_S);
        earshot_connect_carried(game.client, NULL); // where it has given up
    }
    assert_true(damaged > 100 && game.counts[EARSHOT_EVENT_CONNECTED] > 0);
    assert_int_equal(host.counts[EARSHOT_EVENT_RECONNECTING] + host.counts[EARSHOT_EVENT_DISCONNECTED], 0);
    uint8_t large[EARSHOT_MAX_PACKET_SIZE + 1] = {0};
    assert_int_equal(earshot_server_give_packet(game.server, PEER, large, sizeof large), EARSHOT_INVALID_ARGUMENT);
    assert_int_equal(earshot_server_give_packet(game.server, 5, large, 1), EARSHOT_NOT_FOUND);
    assert_int_equal(earshot_give_packet(game.client, NULL, 1), EARSHOT_INVALID_ARGUMENT);
    assert_int_equal(earshot_take_packet(host.client, &packet), EARSHOT_WRONG_STATE);
    earshot_destroy(game.client);
    game_end(&host);
}

static void play_by_the_wall(TestGame *game, double time_scale)
{
    clock_sleep_s(0.005);
    double frame_s = clock_steady_s() - game->clock_s;
    assert_ok(earshot_server_step(game->server, frame_s * time_scale));
    game_update(game, frame_s);
}

TEST(a_player_over_udp_sits_out_the_hosts_pause)
{
    TestGame game = {.server = server_on(rooms_ready(), default_def()), .clock_s = clock_steady_s()};
    assert_ok(earshot_server_listen(game.server, NULL, 0, NULL));
    uint16_t port = (uint16_t)server_info(game.server).port;
    EarshotServer *second = server_on(rooms_ready(), default_def());
    EarshotReason reason;
    assert_int_equal(earshot_server_listen(second, NULL, port, &reason), EARSHOT_SYSTEM_ERROR);
    assert_contains(reason.text, "is already in use");
    earshot_server_destroy(second);

    assert_ok(earshot_create(SIZED(EarshotOptions, .patience_s = 1), &game.client));
    assert_ok(earshot_connect(game.client, "127.0.0.1", port, NULL));
    while (connection_of(game.client).state == EARSHOT_CONNECTING || server_info(game.server).time_s < 0.3) {
        play_by_the_wall(&game, 1);
    }
    for (double until_s = game.clock_s + 2; game.clock_s < until_s;) {
        play_by_the_wall(&game, 0);
    }
    assert_int_equal(game.counts[EARSHOT_EVENT_RECONNECTING], 0);
    game_shoot(&game);
    for (double until_s = server_info(game.server).time_s + 1; !game.counts[EARSHOT_EVENT_SOUND];) {
        assert_true(server_info(game.server).time_s < until_s); // a sound that seemed late would be dropped
        play_by_the_wall(&game, 1);
    }
    game_end(&game);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_carried_player_plays_beside_a_local_host_over_a_lossy_transport),
        cmocka_unit_test(a_peer_that_was_lost_resumes_once_it_is_added_again),
        cmocka_unit_test(a_granted_peer_that_restarts_gets_its_own_actor_and_no_second_place),
        cmocka_unit_test(grants_without_a_name_are_not_one_person),
        cmocka_unit_test(a_stranger_does_not_evict_the_saved_player_of_the_game),
        cmocka_unit_test(only_the_game_or_a_token_gives_more_than_a_players_role),
        cmocka_unit_test(damaged_packets_harm_neither_end),
        cmocka_unit_test(a_player_over_udp_sits_out_the_hosts_pause),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
