// Who gets in, and what everybody else is told.
#include "proto/handshake.h"
#include "rig.h"

#include <stdio.h>
#include <string.h>

#define NOW_UNIX_S 1800000000U

static const Keyring KEYS = {.keys = {{{1}}, {{2}}}, .count = 2};

typedef struct TokenText {
    char text[EARSHOT_TOKEN_SIZE];
} TokenText;

static TestRig *open_with_keys(void)
{
    assert_true(crypto_start());
    MatchOptions options = match_default_options();
    options.name = "finals";
    TestRig *rig = rig_open(TWO_ROOMS(""), &options);
    match_set_keys(local_match_server(rig->local), &KEYS);
    local_match_set_unix_time(rig->local, NOW_UNIX_S);
    return rig;
}

static TokenText token_for(const char *player, const Key *key, const char *match, uint64_t issued_unix_s)
{
    EarshotGrant grant = {.size = sizeof grant, .team = 7, .valid_s = 60};
    snprintf(grant.player, sizeof grant.player, "%s", player);
    snprintf(grant.match, sizeof grant.match, "%s", match);
    TokenText token;
    assert_true(token_make(key, &grant, issued_unix_s, token.text));
    return token;
}

static TokenText good_token(const char *player)
{
    return token_for(player, &KEYS.keys[0], "finals", NOW_UNIX_S);
}

static EarshotStatus outcome(TestRig *rig, TokenText token)
{
    TestPeer *peer = rig_peer(rig, NULL, token.text);
    EarshotConnection connection = peer_connection(peer);
    assert_int_equal(connection.state, connection.reason == EARSHOT_OK ? EARSHOT_CONNECTED : EARSHOT_DISCONNECTED);
    return connection.reason;
}

TEST(a_token_decides_the_role_and_team_whatever_the_client_asks)
{
    TestRig *rig = open_with_keys();
    TokenText token = good_token("ada");
    TestPeer *ada = rig_peer(rig, SIZED(EarshotOptions, .role = EARSHOT_ROLE_HOST, .team = 1), token.text);
    assert_int_equal(peer_last(ada, EARSHOT_EVENT_CONNECTED)->as.connected.role, EARSHOT_ROLE_PLAYER);
    assert_int_equal(peer_last(ada, EARSHOT_EVENT_CONNECTED)->as.connected.team, 7);
    assert_int_equal(earshot_lock_door(ada->sdk, 1, 1), EARSHOT_BEYOND_ROLE);
    rig_close(rig);
}

TEST(each_bad_token_is_refused_by_name_and_counted)
{
    TestRig *rig = open_with_keys();
    assert_int_equal(outcome(rig, (TokenText){""}), EARSHOT_TOKEN_MISSING);
    assert_int_equal(outcome(rig, token_for("ada", &(Key){{9}}, "finals", NOW_UNIX_S)), EARSHOT_TOKEN_INVALID);
    assert_int_equal(outcome(rig, token_for("ada", &KEYS.keys[0], "heats", NOW_UNIX_S)),
                     EARSHOT_TOKEN_FOR_ANOTHER_MATCH);
    assert_int_equal(outcome(rig, token_for("ada", &KEYS.keys[0], "finals", NOW_UNIX_S - 91)), EARSHOT_TOKEN_EXPIRED);
    assert_int_equal(rig_counts(rig)->refusals[EARSHOT_TOKEN_EXPIRED], 1);
    assert_int_equal(rig_counts(rig)->joins, 0);

    match_set_keys(local_match_server(rig->local), &(Keyring){0});
    assert_int_equal(outcome(rig, good_token("ada")), EARSHOT_TOKEN_UNWANTED);
    rig_close(rig);
}

TEST(an_issuer_whose_clock_is_half_a_minute_out_is_tolerated)
{
    TestRig *rig = open_with_keys();
    assert_ok(outcome(rig, token_for("slow", &KEYS.keys[0], "finals", NOW_UNIX_S - 59 - 30)));
    assert_ok(outcome(rig, token_for("fast", &KEYS.keys[0], "finals", NOW_UNIX_S + 30)));
    rig_close(rig);
}

TEST(an_older_key_admits_until_it_is_dropped)
{
    TestRig *rig = open_with_keys();
    assert_ok(outcome(rig, token_for("ada", &KEYS.keys[1], "finals", NOW_UNIX_S)));
    match_set_keys(local_match_server(rig->local), &(Keyring){.keys = {KEYS.keys[0]}, .count = 1});
    assert_int_equal(outcome(rig, token_for("bo", &KEYS.keys[1], "finals", NOW_UNIX_S)), EARSHOT_TOKEN_INVALID);
    rig_run(rig, 0.2);
    assert_int_equal(rig_counts(rig)->clients, 1);
    rig_close(rig);
}

TEST(a_ticket_copied_from_the_wire_admits_nobody)
{
    TestRig *rig = open_with_keys();
    TokenText token = good_token("ada");
    char *secret = strchr(token.text, ':') + 1;
    memset(secret, *secret == 'A' ? 'B' : 'A', 40); // all that an eavesdropper lacks
    assert_int_equal(outcome(rig, token), EARSHOT_TOKEN_INVALID);
    assert_int_equal(rig_counts(rig)->forged_messages, 1);
    rig_close(rig);
}

TEST(a_token_admits_one_connection_at_a_time_and_a_fresh_one_takes_over)
{
    TestRig *rig = open_with_keys();
    TokenText token = good_token("ada");
    TestPeer *first = rig_peer(rig, NULL, token.text);
    assert_int_equal(outcome(rig, token), EARSHOT_TOKEN_IN_USE);

    token = good_token("ada");
    TestPeer *second = rig_peer(rig, NULL, token.text);
    rig_tick(rig);
    assert_true(peer_last(second, EARSHOT_EVENT_CONNECTED)->as.connected.resumed);
    assert_int_equal(peer_connection(first).reason, EARSHOT_REPLACED);
    assert_int_equal(rig_counts(rig)->clients, 1);
    rig_close(rig);
}

TEST(a_session_resumes_with_its_expired_token_but_nobody_else_can_use_that)
{
    TestRig *rig = open_with_keys();
    TokenText token = good_token("ada");
    TestPeer *ada = rig_peer(rig, NULL, token.text);
    local_match_set_unix_time(rig->local, NOW_UNIX_S + 3600);
    local_match_faults(rig->local, ada->sdk)->cut = true;
    rig_run(rig, 6);
    assert_int_equal(outcome(rig, token), EARSHOT_TOKEN_EXPIRED);
    local_match_faults(rig->local, ada->sdk)->cut = false;
    rig_run(rig, 3);
    assert_true(peer_last(ada, EARSHOT_EVENT_CONNECTED)->as.connected.resumed);
    rig_close(rig);
}

TEST(a_full_server_says_so)
{
    MatchOptions options = match_default_options();
    options.max_clients = 1;
    TestRig *rig = rig_open(TWO_ROOMS(""), &options);
    assert_ok(outcome(rig, (TokenText){""}));
    assert_int_equal(outcome(rig, (TokenText){""}), EARSHOT_SERVER_FULL);
    assert_ok(earshot_disconnect(rig->peers.items[0]->sdk));
    rig_tick(rig);
    assert_ok(outcome(rig, (TokenText){""}));
    rig_close(rig);
}

static void speak_from_the_future(void *user, bool to_server, Channel channel, uint8_t *bytes, size_t size)
{
    (void)user, (void)channel, (void)size;
    if (to_server && bytes[0] == MESSAGE_HELLO) {
        bytes[8] = bytes[9] = 100;
    }
}

TEST(a_client_of_another_revision_is_told_both)
{
    TestRig *rig = rig_open(TWO_ROOMS(""), NULL);
    local_match_faults(rig->local, NULL)->tap = speak_from_the_future;
    EarshotConnection connection = peer_connection(rig_peer(rig, NULL, NULL));
    assert_int_equal(connection.reason, EARSHOT_WRONG_REVISION);
    assert_contains(connection.explanation, "this client speaks 1 to 1, and the server 1 to 1");
    rig_close(rig);
}

TEST(a_client_that_never_finishes_joining_loses_its_place)
{
    TestRig *rig = rig_open(TWO_ROOMS(""), NULL);
    local_match_faults(rig->local, NULL)->delay_s = 0.1F;
    TestPeer *idler = rig_peer(rig, NULL, NULL);
    local_match_faults(rig->local, idler->sdk)->stalled = true;
    rig_run(rig, 11);
    assert_int_equal(rig_counts(rig)->refusals[EARSHOT_JOIN_TOO_SLOW], 1);
    rig_close(rig);
}

TEST(a_token_that_was_replaced_cannot_take_the_session_back)
{
    TestRig *rig = open_with_keys();
    TokenText older = token_for("ada", &KEYS.keys[0], "finals", NOW_UNIX_S - 5);
    assert_ok(outcome(rig, older));
    assert_ok(outcome(rig, good_token("ada")));
    assert_int_equal(outcome(rig, older), EARSHOT_TOKEN_IN_USE);
    rig_close(rig);
}

static const Actor *leave_and_come_back(TestRig *rig, TestPeer **peer, TokenText token)
{
    assert_ok(earshot_disconnect((*peer)->sdk));
    rig_run(rig, 1);
    *peer = rig_peer(rig, NULL, token.text);
    assert_ok(earshot_set_pose((*peer)->sdk, SIZED(EarshotPose, .at = at(-20, 0))));
    rig_run(rig, 0.2);
    return sim_next_actor(rig->fixture.sim, NULL);
}

TEST(leaving_and_coming_back_is_a_respawn_only_with_a_fresh_token)
{
    TestRig *rig = open_with_keys();
    TokenText token = good_token("ada");
    TestPeer *ada = rig_peer(rig, NULL, token.text);
    rig_walk(rig, ada, (EarshotPose){.at = at(5, 0)}, at(6, 0), 5);
    Command kill = {COMMAND_LIFE, .life = {sim_next_actor(rig->fixture.sim, NULL)->id, EARSHOT_LIFE_DEAD, 0}};
    assert_true(sim_apply(rig->fixture.sim, &kill, &(Error){0}));

    const Actor *again = leave_and_come_back(rig, &ada, token);
    assert_near(peer_last(ada, EARSHOT_EVENT_CONNECTED)->as.connected.at.x, 6, 0.01);
    assert_true(again->at.x == 6 && again->life == EARSHOT_LIFE_DEAD && again->detectable[EARSHOT_SIGHT]);

    again = leave_and_come_back(rig, &ada, good_token("ada"));
    assert_true(again->at.x == -20 && again->life == EARSHOT_LIFE_AWAKE);
    rig_close(rig);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_token_decides_the_role_and_team_whatever_the_client_asks),
        cmocka_unit_test(each_bad_token_is_refused_by_name_and_counted),
        cmocka_unit_test(an_issuer_whose_clock_is_half_a_minute_out_is_tolerated),
        cmocka_unit_test(an_older_key_admits_until_it_is_dropped),
        cmocka_unit_test(a_ticket_copied_from_the_wire_admits_nobody),
        cmocka_unit_test(a_token_admits_one_connection_at_a_time_and_a_fresh_one_takes_over),
        cmocka_unit_test(a_session_resumes_with_its_expired_token_but_nobody_else_can_use_that),
        cmocka_unit_test(a_full_server_says_so),
        cmocka_unit_test(a_client_of_another_revision_is_told_both),
        cmocka_unit_test(a_client_that_never_finishes_joining_loses_its_place),
        cmocka_unit_test(a_token_that_was_replaced_cannot_take_the_session_back),
        cmocka_unit_test(leaving_and_coming_back_is_a_respawn_only_with_a_fresh_token),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
