// What a game meets round its saves, its pauses and its changes of the level.
#include "game.h"

#include "http/client.h"
#include "library/state.h"
#include "os/clock.h"
#include "sim/level_bakes.h"

#include <string.h>
#include <uv.h>

static const EarshotOptions HOST = {.role = EARSHOT_ROLE_HOST};
static uint8_t save[1 << 17];
static uint32_t save_length;

static void save_match(EarshotServer *server)
{
    assert_ok(earshot_server_save(server, save, sizeof save, &save_length, NULL));
}

static EarshotServer *loaded_server(EarshotServerDef def)
{
    EarshotServer *server = server_on(rooms_ready(), def);
    assert_ok(earshot_server_load(server, save, save_length, NULL));
    return server;
}

static void spawn(TestGame *game, EarshotId id)
{
    assert_ok(earshot_spawn(game->client, SIZED(EarshotSpawn, .actor = id, .at = {12, 0, 4})));
    assert_ok(earshot_flush(game->client));
}

TEST(a_save_fits_the_length_that_was_measured_though_the_match_has_grown)
{
    TestGame game = game_join(server_on(rooms_ready(), default_def()), HOST);
    uint32_t measured, length;
    assert_int_equal(earshot_server_save(game.server, NULL, 0, &measured, NULL), EARSHOT_TOO_SMALL);
    spawn(&game, 1);
    assert_ok(earshot_server_save(game.server, save, measured, &save_length, NULL));
    assert_int_equal(save_length, measured);
    earshot_server_destroy(loaded_server(default_def()));

    // It is never older than it has to be.
    assert_int_equal(earshot_server_save(game.server, NULL, 0, &measured, NULL), EARSHOT_TOO_SMALL);
    spawn(&game, 2);
    save_match(game.server);
    assert_true(save_length > measured);
    assert_int_equal(earshot_server_save(game.server, NULL, 0, &measured, NULL), EARSHOT_TOO_SMALL);
    spawn(&game, 3);
    assert_ok(earshot_server_step(game.server, 0));
    assert_int_equal(earshot_server_save(game.server, save, measured, &length, NULL), EARSHOT_TOO_SMALL);
    game_end(&game);
}

TEST(no_call_needs_a_step_once_the_level_is_ready)
{
    for (int call = 0; call < 3; call++) {
        EarshotLevel *level = rooms_create((EarshotLevelDef){0});
        EarshotServer *server;
        assert_ok(earshot_server_create(level, NULL, &server, NULL));
        assert_ok(earshot_level_wait(level, NULL));
        if (call == 0) {
            save_match(server);
        } else if (call == 1) {
            assert_ok(earshot_server_reset(server));
        } else {
            EarshotHint hint = {.size = sizeof hint};
            assert_ok(
                earshot_server_ask(server, SIZED(EarshotProbeQuery, .source = FIRST_ROOM, .ear = {5, 1, 4}), &hint));
        }
        earshot_server_destroy(server);
        earshot_level_destroy(level);
    }
}

TEST(a_saved_actor_follows_its_player_to_another_team_and_gives_way_to_another_name)
{
    EarshotServerDef def = default_def();
    def.max_clients = 1;
    TestGame game = game_join(server_on(rooms_ready(), def), (EarshotOptions){.name = "ann", .team = 1});
    save_match(game.server);
    game_end(&game);

    def.max_clients = 2;
    game = game_join(loaded_server(def), (EarshotOptions){.name = "ann", .team = 2});
    assert_true(game.latest[EARSHOT_EVENT_CONNECTED].as.connected.resumed);
    TestGame host = game_join(game.server, HOST);
    game_play(&host, 0.2, 1);
    uint32_t teams = 0;
    EarshotActor actor = {.size = sizeof actor};
    for (uint32_t i = 0; earshot_actor_at(host.client, i, &actor) == EARSHOT_OK; i++) {
        teams += actor.team;
    }
    assert_int_equal(teams, 2);
    earshot_destroy(host.client);
    game_end(&game);

    def.max_clients = 1;
    game = game_join(loaded_server(def), (EarshotOptions){.name = "anne", .team = 1});
    assert_false(game.latest[EARSHOT_EVENT_CONNECTED].as.connected.resumed);
    game_end(&game);
}

static void *sum_sizes(void *total, void *block, size_t size)
{
    *(atomic_size_t *)total += size;
    if (size == 0) {
        (free)(block);
        return NULL;
    }
    return realloc(block, size);
}

TEST(the_def_limits_the_hosts_actors_and_so_the_memory)
{
    static atomic_size_t total;
    EarshotLevel *level = rooms_create((EarshotLevelDef){.resize = sum_sizes, .user = &total});
    assert_ok(earshot_level_wait(level, NULL));
    total = 0;
    earshot_server_destroy(server_on(level, default_def()));
    assert_in_range(total, 1, 12 << 20);

    EarshotServerDef def = default_def();
    def.max_hosted_actors = 2;
    TestGame game = game_join(server_on(rooms_ready(), def), HOST);
    for (EarshotId id = 1; id <= 3; id++) {
        spawn(&game, id);
    }
    game_play(&game, 0.1, 1);
    assert_int_equal(game.counts[EARSHOT_EVENT_REJECTED], 1);
    assert_int_equal(game.latest[EARSHOT_EVENT_REJECTED].as.rejected.reason, EARSHOT_WORLD_FULL);
    game_end(&game);
}

// Steps by 0 until the answer comes.
static unsigned ask_inspector(EarshotServer *server, const char *method, const char *path, const char *expected)
{
    HttpClient *http = http_client_create(60);
    http_client_send(http, method,
                     text_format(scratch_arena(), "http://127.0.0.1:%u%s", server_info(server).inspector_port, path),
                     NULL);
    const HttpResponse *response;
    while (!(response = http_client_poll(http))) {
        earshot_server_step(server, 0);
        clock_sleep_s(0.002);
    }
    assert_contains(response->body, expected);
    unsigned status = response->status;
    http_client_destroy(http);
    return status;
}

TEST(the_inspector_answers_with_no_tick)
{
    TestGame game = game_join(server_on(rooms_ready(), default_def()), HOST);
    assert_ok(earshot_server_open_inspector(game.server, 0, NULL));
    game_play(&game, 0.5, 1);
    uint64_t tick = server_info(game.server).tick;
    for (int i = 0; i < 2; i++) {
        assert_int_equal(ask_inspector(game.server, "GET", "/api/frame", "guard"), 200);
    }
    assert_int_equal(ask_inspector(game.server, "POST", "/api/door?name=door&open=1", ""), 200);
    assert_int_equal(server_info(game.server).tick, tick);
    save_match(game.server);
    assert_ok(earshot_server_load(game.server, save, save_length, NULL));
    assert_int_equal(ask_inspector(game.server, "GET", "/api/frame", "guard"), 200);
    assert_ok(earshot_server_stop(game.server));
    assert_int_equal(ask_inspector(game.server, "GET", "/api/frame", "not running"), 503);
    game_end(&game);
}

static void set_box(TestGame *game)
{
    assert_ok(earshot_set_box(game->client, &(EarshotBox){sizeof(EarshotBox), 1, {{4, 1, 3}, {0.3F, 1, 2}, 0}, 1}));
    assert_ok(earshot_flush(game->client));
}

// The simulation's digest after each tick, summed. `nap_s` is the time that a bake has between two frames.
static uint64_t play_loaded(EarshotServerDef def, double nap_s)
{
    TestGame game = game_join(loaded_server(def), HOST);
    uint64_t sum = 0, swapped_at = 0;
    const Sim *sim = game.server->loader.sim;
    for (uint64_t frame = 1, revision = sim_walking_revision(sim); frame <= 120; frame++) {
        game_play(&game, FRAME_S, 1);
        clock_sleep_s(nap_s);
        sum += sim_digest(sim);
        swapped_at = swapped_at || sim_walking_revision(sim) == revision ? swapped_at : frame;
    }
    assert_true(swapped_at > 0);
    game_end(&game);
    return sum + swapped_at;
}

TEST(a_repeatable_match_swaps_its_bakes_in_at_the_same_tick_at_any_pace)
{
    EarshotServerDef def = default_def();
    def.repeatable = 1;
    def.scattered_npcs = 4;
    TestGame game = game_join(server_on(rooms_ready(), def), HOST);
    set_box(&game);
    save_match(game.server);
    game_end(&game);
    assert_int_equal(play_loaded(def, 0), play_loaded(def, 0.008));
}

typedef struct Gate {
    uv_thread_t game_thread;
    atomic_bool is_shut, has_stopped_a_bake;
} Gate;

// Holds up every thread but the game's. It opens by itself in the end, so that a step that waits fails the test.
static void *resize_behind_gate(void *user, void *block, size_t size)
{
    Gate *gate = user;
    uv_thread_t self = uv_thread_self();
    for (int naps = 0; gate->is_shut && !uv_thread_equal(&self, &gate->game_thread); naps++) {
        gate->has_stopped_a_bake = true;
        clock_sleep_s(0.01);
        if (naps == 3000) {
            gate->is_shut = false;
        }
    }
    static atomic_size_t unused;
    return sum_sizes(&unused, block, size);
}

TEST(no_step_waits_for_a_bake_however_fast_the_game_runs)
{
    Gate gate = {.game_thread = uv_thread_self()};
    EarshotLevel *level = rooms_create((EarshotLevelDef){.resize = resize_behind_gate, .user = &gate});
    assert_ok(earshot_level_wait(level, NULL));
    TestGame game = game_join(server_on(level, default_def()), HOST);
    gate.is_shut = true;
    set_box(&game);
    game_play(&game, 10, 1);
    for (int naps = 0; !gate.has_stopped_a_bake && naps < 2000; naps++) {
        clock_sleep_s(0.01);
    }
    assert_true(gate.has_stopped_a_bake && gate.is_shut);
    gate.is_shut = false;
    game_end(&game);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_save_fits_the_length_that_was_measured_though_the_match_has_grown),
        cmocka_unit_test(no_call_needs_a_step_once_the_level_is_ready),
        cmocka_unit_test(a_saved_actor_follows_its_player_to_another_team_and_gives_way_to_another_name),
        cmocka_unit_test(the_def_limits_the_hosts_actors_and_so_the_memory),
        cmocka_unit_test(the_inspector_answers_with_no_tick),
        cmocka_unit_test(a_repeatable_match_swaps_its_bakes_in_at_the_same_tick_at_any_pace),
        cmocka_unit_test(no_step_waits_for_a_bake_however_fast_the_game_runs),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
