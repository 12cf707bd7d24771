// A match that is reset, drained or stopped, as its clients see it.
#include "table.h"

#include <stdio.h>

#define YARD \
    TWO_ROOMS(WITH("npcs" : [ {"name" : "sentry", "at" : [ -12, 0, 0 ]}, {"name" : "cook", "at" : [ 12, 0, 5 ]} ]))
#define NOW_UNIX_S 1800000000U

enum {
    THIEF = 10,
    GATE = 1,
};

static const Keyring KEYS = {.keys = {{{1}}}, .count = 1};

static void reset(Table *table)
{
    match_reset(local_match_server(table->local));
    stage_restart(&table->stage, &(SimConfig){.tick_hz = 30, .max_actors = 1024});
    local_match_begin(table->local, table->stage.sim);
    table_tick(table);
}

// The clients' time passes, and the world's does not.
static void let_everybody_join(Table *table)
{
    for (int i = 0; i < 30; i++) {
        local_match_publish(table->local);
    }
}

static void make_a_mess(Table *table, Seat *host, Seat *ada)
{
    assert_ok(earshot_spawn(host->sdk, SIZED(EarshotSpawn, .actor = THIEF, .kind = EARSHOT_KIND_PLAYER, .at = at(-9, 0),
                                             .facing = {1, 0, 0})));
    assert_ok(earshot_move_door(host->sdk, SIZED(EarshotDoorMove, .door = GATE, .open = 1)));
    assert_ok(
        earshot_set_box(host->sdk, SIZED(EarshotBox, .id = 1, .volume = {{-8, 1, 2}, {1, 1, 1}, 0}, .material = 1)));
    assert_ok(earshot_set_life(host->sdk, seat_npc(host, "cook"), EARSHOT_LIFE_DEAD, 0));
    assert_ok(earshot_set_pose(ada->sdk, SIZED(EarshotPose, .at = at(-6, 3))));
    table_run(table, 0.5);
    assert_ok(earshot_impact(ada->sdk, SIZED(EarshotImpact, .at = at(-7, 3), .loudness = EARSHOT_VERY_LOUD)));
    table_run(table, 3);
    assert_true(seat_count(host, EARSHOT_EVENT_ALERT) > 0);
    assert_int_equal(seat_count(host, EARSHOT_EVENT_REJECTED), 0);
}

typedef struct Outcome {
    uint64_t world; // its digest
    uint32_t host_events, player_events;
    EarshotActor as_the_host_sees_it[3];
} Outcome;

static Outcome play(Table *table, Seat *host, Seat *ada)
{
    let_everybody_join(table);
    table_tick(table);
    seat_forget(host);
    seat_forget(ada);
    assert_ok(earshot_set_pose(ada->sdk, SIZED(EarshotPose, .at = at(-4, -4))));
    table_walk(table, ada, (EarshotPose){.at = at(-4, -4)}, at(-10, -2), 3);
    assert_ok(earshot_impact(ada->sdk, SIZED(EarshotImpact, .at = at(-10, 2), .loudness = EARSHOT_LOUD)));
    table_run(table, 4);
    assert_true(seat_count(host, EARSHOT_EVENT_ALERT) > 0);

    Outcome outcome = {sim_digest(table->stage.sim), host->events.count, .player_events = ada->events.count};
    assert_int_equal(seat_actor_count(host), COUNT_OF(outcome.as_the_host_sees_it));
    for (uint32_t i = 0; i < COUNT_OF(outcome.as_the_host_sees_it); i++) {
        outcome.as_the_host_sees_it[i].size = sizeof(EarshotActor);
        assert_ok(earshot_actor_at(host->sdk, i, &outcome.as_the_host_sees_it[i]));
    }
    return outcome;
}

static Seat *seat_host(Table *table)
{
    return table_seat(table, SIZED(EarshotOptions, .role = EARSHOT_ROLE_HOST), NULL);
}

TEST(match_bleed)
{
    Table *table = table_open(YARD, NULL);
    Seat *ada = table_seat(table, NULL, NULL);
    Seat *host = seat_host(table);
    Outcome fresh = play(table, host, ada);

    make_a_mess(table, host, ada);
    reset(table);
    Outcome again = play(table, host, ada);
    assert_int_equal(again.world, fresh.world);
    assert_int_equal(again.host_events, fresh.host_events);
    assert_int_equal(again.player_events, fresh.player_events);
    assert_memory_equal(again.as_the_host_sees_it, fresh.as_the_host_sees_it, sizeof fresh.as_the_host_sees_it);
    table_close(table);
}

TEST(a_host_that_missed_the_reset_does_not_put_the_old_match_back)
{
    Table *table = table_open(YARD, NULL);
    Seat *host = table_host(table);
    make_a_mess(table, host, table_seat(table, NULL, NULL));
    local_match_faults(table->local, host->sdk)->cut = true;
    table_run(table, 6);
    reset(table);
    local_match_faults(table->local, host->sdk)->cut = false;
    seat_forget(host);
    table_run(table, 3);

    EarshotConnected welcome = seat_last(host, EARSHOT_EVENT_CONNECTED)->as.connected;
    assert_true(welcome.resets == 1 && !welcome.resumed && !welcome.restored);
    assert_true(sim_door(table->stage.sim, 0).open == 0);
    assert_int_equal(earshot_get_actor(host->sdk, THIEF, SIZED(EarshotActor, .id = 0)), EARSHOT_NOT_FOUND);
    table_close(table);
}

static const char *token_for(const char *player)
{
    EarshotGrant grant = {.size = sizeof grant, .valid_s = 60};
    snprintf(grant.player, sizeof grant.player, "%s", player);
    char *token = ARENA_NEW(scratch_arena(), char, EARSHOT_TOKEN_SIZE);
    assert_true(token_make(&KEYS.keys[0], &grant, NOW_UNIX_S, token));
    return token;
}

TEST(those_who_were_there_come_back_with_their_old_tokens_and_only_for_a_while)
{
    Table *table = table_open(TWO_ROOMS(""), NULL);
    match_set_keys(local_match_server(table->local), &KEYS);
    local_match_set_unix_time(table->local, NOW_UNIX_S);
    const char *token = token_for("ada");
    Seat *ada = table_seat(table, NULL, token);
    local_match_set_unix_time(table->local, NOW_UNIX_S + 3600);
    reset(table);
    reset(table);
    table_run(table, 1);
    assert_int_equal(seat_last(ada, EARSHOT_EVENT_RECONNECTING)->as.ended.reason, EARSHOT_MATCH_RESET);
    assert_int_equal(seat_last(ada, EARSHOT_EVENT_CONNECTED)->as.connected.resets, 2);
    assert_int_equal(seat_connection(table_seat(table, NULL, token)).reason, EARSHOT_TOKEN_IN_USE);
    assert_int_equal(seat_connection(table_seat(table, NULL, token_for("bob"))).reason, EARSHOT_TOKEN_EXPIRED);
    assert_int_equal(table_counts(table)->joins, 2);

    earshot_disconnect(ada->sdk);
    table_run(table, 30);
    assert_int_equal(seat_connection(table_seat(table, NULL, token)).reason, EARSHOT_TOKEN_EXPIRED);
    table_close(table);
}

TEST(only_a_host_may_ask_for_a_reset_and_not_while_draining)
{
    Table *table = table_open(TWO_ROOMS(""), NULL);
    Match *match = local_match_server(table->local);
    Seat *host = table_host(table);
    assert_int_equal(earshot_reset_match(table_seat(table, NULL, NULL)->sdk), EARSHOT_BEYOND_ROLE);
    assert_ok(earshot_reset_match(host->sdk));
    table_run(table, 0.2);
    assert_true(match_wants_reset(match));

    match_drain(match);
    assert_ok(earshot_reset_match(host->sdk));
    table_run(table, 0.2);
    assert_false(match_wants_reset(match));
    assert_int_equal(seat_last(host, EARSHOT_EVENT_REJECTED)->as.rejected.reason, EARSHOT_SERVER_DRAINING);
    table_close(table);
}

TEST(a_draining_match_takes_back_a_client_whose_link_broke_and_nobody_new)
{
    Table *table = table_open(TWO_ROOMS(""), NULL);
    Seat *ada = table_player(table, at(-5, 0));
    match_drain(local_match_server(table->local));
    assert_int_equal(seat_connection(table_seat(table, NULL, NULL)).reason, EARSHOT_SERVER_DRAINING);
    local_match_faults(table->local, ada->sdk)->cut = true;
    table_run(table, 6);
    local_match_faults(table->local, ada->sdk)->cut = false;
    table_run(table, 3);
    assert_true(seat_last(ada, EARSHOT_EVENT_CONNECTED)->as.connected.resumed);
    table_close(table);
}

TEST(a_match_that_drains_just_after_a_reset_takes_its_clients_back_and_nobody_new)
{
    Table *table = table_open(TWO_ROOMS(""), NULL);
    Match *match = local_match_server(table->local);
    Seat *ada = table_seat(table, NULL, NULL);
    Seat *bob = table_seat(table, NULL, NULL);
    reset(table);
    match_drain(match);
    earshot_disconnect(bob->sdk);
    assert_int_equal(match_clients_awaited(match), 2);
    assert_int_equal(seat_connection(table_seat(table, NULL, NULL)).reason, EARSHOT_SERVER_DRAINING);
    table_run(table, 1);
    assert_int_equal(seat_last(ada, EARSHOT_EVENT_CONNECTED)->as.connected.resets, 1);
    assert_int_equal(match_clients_awaited(match), 1);
    table_run(table, 5);
    assert_int_equal(match_clients_awaited(match), 0);
    table_close(table);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(match_bleed),
        cmocka_unit_test(a_host_that_missed_the_reset_does_not_put_the_old_match_back),
        cmocka_unit_test(those_who_were_there_come_back_with_their_old_tokens_and_only_for_a_while),
        cmocka_unit_test(only_a_host_may_ask_for_a_reset_and_not_while_draining),
        cmocka_unit_test(a_draining_match_takes_back_a_client_whose_link_broke_and_nobody_new),
        cmocka_unit_test(a_match_that_drains_just_after_a_reset_takes_its_clients_back_and_nobody_new),
    };
    return crypto_start() ? cmocka_run_group_tests(tests, NULL, NULL) : 1;
}
