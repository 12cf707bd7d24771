// The server in a game's own process: its time, its life, and its manners as a guest.
#include "game.h"

#include "http/client.h"
#include "os/clock.h"
#include "support/test_tool.h"

#include <signal.h>
#include <string.h>
#include <sys/stat.h>
#include <uv.h>

static TestGame solo(EarshotServerDef def)
{
    return game_join(server_on(rooms_ready(), def), (EarshotOptions){0});
}

static EarshotServerDef crowded_def(void)
{
    EarshotServerDef def = default_def();
    def.scattered_npcs = 8;
    return def;
}

TEST(ticks_follow_the_time_that_the_game_gives)
{
    TestGame game = solo(default_def());
    uint64_t first = server_info(game.server).tick;
    game_play(&game, 2, 1);
    assert_int_equal(server_info(game.server).tick, first + 60);
    game_play(&game, 2, 0.25);
    assert_int_equal(server_info(game.server).tick, first + 75);
    game_play(&game, 2, 4);
    assert_int_equal(server_info(game.server).tick, first + 315);
    assert_near(server_info(game.server).time_s, 10.5, 1e-9);
    assert_ok(earshot_server_step(game.server, 1e300)); // a level load in the game
    assert_between(server_info(game.server).tick, first + 315 + 7, first + 315 + 8);
    game_end(&game);
}

// The client's clock runs on, as earshot_clock_s() does.
TEST(a_pause_of_any_length_loses_neither_the_link_nor_a_sound)
{
    for (int is_stepped = 0; is_stepped < 2; is_stepped++) {
        TestGame game = solo(default_def());
        game_play(&game, 1, 1);
        for (int frame = 0; frame < 4000; frame++) {
            EarshotPose pose = {.size = sizeof pose, .at = {13, 0, 6}, .facing = {1, 0, (float)(frame % 2)}};
            assert_ok(earshot_set_pose(game.client, &pose));
            assert_ok(is_stepped ? earshot_server_step(game.server, 0) : EARSHOT_OK);
            game_update(&game, 0.05);
        }
        game_shoot(&game);
        game_play(&game, 0.1, 1);
        assert_true(game.counts[EARSHOT_EVENT_SOUND] > 0);
        assert_int_equal(game.counts[EARSHOT_EVENT_RECONNECTING] + game.counts[EARSHOT_EVENT_DISCONNECTED], 0);
        game_end(&game);
    }
}

static TestGame after_a_shot(EarshotServerDef def, double time_scale)
{
    TestGame game = solo(def);
    game_shoot(&game);
    assert_ok(earshot_flush(game.client));
    game_play(&game, 6 / time_scale, time_scale);
    game_end(&game);
    assert_in_range(game.counts[EARSHOT_EVENT_SOUND], 10, 1000);
    return game;
}

TEST(slow_motion_gives_the_same_sounds)
{
    assert_int_equal(after_a_shot(crowded_def(), 0.1).digest, after_a_shot(crowded_def(), 1).digest);
}

typedef struct Job {
    void (*run)(void *context, uint32_t index);
    void *context;
    uint32_t index;
} Job;

static void run_job(void *argument)
{
    const Job *job = argument;
    job->run(job->context, job->index);
}

static atomic_int job_rounds;

// One job on a thread that Earshot has never seen, and the rest backwards.
static void run_jobs(void *unused, void (*job)(void *context, uint32_t index), void *context, uint32_t count)
{
    (void)unused;
    uv_thread_t thread;
    Job first = {job, context, 0};
    uv_thread_create(&thread, run_job, &first);
    while (--count > 0) {
        job(context, count);
    }
    uv_thread_join(&thread);
    job_rounds++;
}

TEST(the_games_job_system_gives_the_same_match)
{
    EarshotServerDef def = crowded_def();
    def.threads = 3;
    def.run_jobs = run_jobs;
    job_rounds = 0;
    assert_int_equal(after_a_shot(def, 1).digest, after_a_shot(crowded_def(), 1).digest);
    assert_true(job_rounds > 0);
}

static void walk_and_shoot(TestGame *game, int seconds)
{
    for (int frame = 0; frame < seconds * 60; frame++) {
        float turn = (float)game->clock_s;
        EarshotPose pose = {.size = sizeof pose, .at = {12 + 2 * cosf(turn), 0, 4 + 2 * sinf(turn)}, .facing.x = -1};
        assert_ok(earshot_set_pose(game->client, &pose));
        if (frame % 300 == 0) {
            game_shoot(game);
        }
        game_play(game, FRAME_S, 1);
    }
}

TEST(a_steady_step_allocates_nothing)
{
    CountedHeap heap = {0};
    EarshotLevel *level = rooms_create((EarshotLevelDef){.resize = counted_resize, .user = &heap});
    assert_ok(earshot_level_wait(level, NULL));
    EarshotServerDef def = default_def();
    def.scattered_npcs = 49;
    TestGame game = game_join(server_on(level, def), (EarshotOptions){.resize = counted_resize, .user = &heap});
    walk_and_shoot(&game, 40);
    long calls = heap.calls;
    uint32_t sounds = game.counts[EARSHOT_EVENT_SOUND];
    walk_and_shoot(&game, 20);
    assert_int_equal(heap.calls, calls);
    assert_true(calls > 0 && game.counts[EARSHOT_EVENT_SOUND] > sounds + 20);
    game_end(&game);
    assert_int_equal(heap.blocks, 0);
}

static void ask_inspector(TestGame *game, const char *path, const char *expected)
{
    HttpClient *browser = http_client_create(60);
    uint32_t port = server_info(game->server).inspector_port;
    http_client_send(browser, "GET", text_format(scratch_arena(), "http://127.0.0.1:%u%s", port, path), NULL);
    const HttpResponse *response;
    while (!(response = http_client_poll(browser))) {
        game_play(game, FRAME_S, 1);
        clock_sleep_s(0.002);
    }
    assert_int_equal(response->status, 200);
    assert_contains(response->body, expected);
    http_client_destroy(browser);
}

// With every thread that the library has: the bake's, the workers, the recorder's and the inspector's.
TEST(all_memory_comes_from_the_hook_and_goes_back_to_it)
{
    CountedHeap heap = {0};
    EarshotLevelDef hooked = {
        .threads = 2, .no_cache = 1, .resize = counted_resize, .run_jobs = run_jobs, .user = &heap};
    EarshotLevel *level = rooms_create(hooked);
    job_rounds = 0;
    assert_ok(earshot_level_wait(level, NULL));
    assert_true(job_rounds > 0);
    EarshotServerDef def = crowded_def();
    def.threads = 2;
    def.record = scratch_path("solo.earshot");
    TestGame game = game_join(server_on(level, def), (EarshotOptions){0});
    assert_ok(earshot_server_open_inspector(game.server, 0, NULL));
    walk_and_shoot(&game, 2);
    ask_inspector(&game, "/api/level", "\"door\"");
    ask_inspector(&game, "/api/frame", "\"tick\"");
    earshot_server_destroy(game.server);
    assert_true(heap.blocks > 0); // the client still has its end of the pipe
    earshot_destroy(game.client);
    assert_int_equal(heap.blocks, 0);

    Run replayed = earshot("replay solo.earshot --verify");
    assert_int_equal(replayed.status, 0);
}

static int count_sockets(void)
{
    int count = 0;
    for (int descriptor = 0; descriptor < 1024; descriptor++) {
        struct stat status;
        count += fstat(descriptor, &status) == 0 && S_ISSOCK(status.st_mode);
    }
    return count;
}

TEST(it_opens_no_socket_and_takes_no_signal)
{
    struct sigaction before[32], after;
    for (int number = 1; number < 32; number++) {
        sigaction(number, NULL, &before[number]);
    }
    int sockets = count_sockets();
    TestGame game = solo(default_def());
    game_play(&game, 1, 1);
    assert_int_equal(count_sockets(), sockets);
    for (int number = 1; number < 32; number++) {
        sigaction(number, NULL, &after);
        assert_true(after.sa_handler == before[number].sa_handler);
    }
    assert_ok(earshot_server_listen(game.server, NULL, 0, NULL));
    assert_true(count_sockets() > sockets);
    game_end(&game);
}

static void shoot_and_play(void *game)
{
    game_shoot(game);
    game_play(game, 4, 1);
}

TEST(servers_on_two_threads_share_a_level)
{
    EarshotLevel *level = rooms_ready();
    EarshotServerDef def = crowded_def();
    TestGame games[3];
    for (int i = 0; i < 3; i++) {
        EarshotServer *server;
        assert_ok(earshot_server_create(level, &def, &server, NULL));
        games[i] = game_join(server, (EarshotOptions){0});
    }
    earshot_level_destroy(level);
    shoot_and_play(&games[0]);
    uv_thread_t thread;
    uv_thread_create(&thread, shoot_and_play, &games[1]);
    shoot_and_play(&games[2]);
    uv_thread_join(&thread);
    for (int i = 0; i < 3; i++) {
        assert_true(games[i].digest != 0 && games[i].digest == games[0].digest);
        game_end(&games[i]);
    }
}

static void keep_line(void *lines, uint32_t level, const char *text)
{
    size_t used = strlen(lines);
    snprintf((char *)lines + used, 2048 - used, "%u %s\n", level, text);
}

static TestGame waiting_for(EarshotLevel *level, char *lines)
{
    EarshotServerDef def = default_def();
    def.log = keep_line;
    def.user = lines;
    TestGame game = {0};
    assert_ok(earshot_server_create(level, &def, &game.server, NULL));
    assert_ok(earshot_create(SIZED(EarshotOptions, .name = "ada\nx", .loading_patience_s = 1), &game.client));
    assert_ok(earshot_connect_local(game.client, game.server));
    while (connection_of(game.client).state == EARSHOT_CONNECTING) {
        game_play(&game, 1, 0);
        clock_sleep_s(0.001);
    }
    earshot_level_destroy(level);
    return game;
}

TEST(a_client_waits_for_the_bake_and_hears_how_it_ended)
{
    char lines[2048] = "";
    TestGame game = waiting_for(rooms_create((EarshotLevelDef){0}), lines);
    assert_int_equal(connection_of(game.client).state, EARSHOT_CONNECTED);
    assert_contains(lines, "0 ready: ");
    assert_contains(lines, "0 a local client has joined: player \"ada?x\"\n");
    game_end(&game);

    game = waiting_for(rooms_create((EarshotLevelDef){.settings = "{\n'npcz': []}"}), lines);
    assert_int_equal(connection_of(game.client).reason, EARSHOT_SERVER_STOPPED);
    assert_int_equal(earshot_server_step(game.server, FRAME_S), EARSHOT_SERVER_STOPPED);
    EarshotServerInfo info = server_info(game.server);
    assert_int_equal(info.state, EARSHOT_SERVER_STATE_FAILED);
    assert_contains(info.failure.text, "settings:2: ");
    assert_contains(lines, "2 settings:2: ");
    game_end(&game);
}

TEST(a_client_comes_back_from_a_reset_while_the_game_is_paused)
{
    TestGame game = game_join(server_on(rooms_ready(), default_def()), (EarshotOptions){.role = EARSHOT_ROLE_HOST});
    for (uint32_t resets = 1; resets <= 2; resets++) {
        game_play(&game, 1, 1);
        assert_ok(resets == 1 ? earshot_server_reset(game.server) : earshot_reset_match(game.client));
        for (int frame = 0; frame < 10; frame++) {
            assert_ok(earshot_flush(game.client));
            assert_ok(earshot_server_step(game.server, 0));
            game_update(&game, 0);
        }
        assert_int_equal(game.latest[EARSHOT_EVENT_CONNECTED].as.connected.resets, resets);
        assert_in_range(server_info(game.server).tick, 0, 1);
    }
    game_end(&game);
}

TEST(either_end_may_go_first)
{
    EarshotServer *server = server_on(rooms_ready(), default_def());
    for (int i = 0; i < 300; i++) { // more than it has room for at once
        earshot_destroy(game_join(server, (EarshotOptions){0}).client);
    }
    TestGame game = game_join(server, (EarshotOptions){0});
    assert_int_equal(server_info(server).clients, 1);
    earshot_server_destroy(server);
    game_update(&game, FRAME_S);
    assert_int_equal(game.latest[EARSHOT_EVENT_DISCONNECTED].as.ended.reason, EARSHOT_SERVER_STOPPED);
    earshot_destroy(game.client);
}

TEST(mistakes_give_a_status_and_a_reason)
{
    EarshotLevel *level = rooms_ready();
    EarshotServer *server;
    EarshotReason reason;
    assert_int_equal(earshot_server_create(NULL, NULL, &server, &reason), EARSHOT_INVALID_ARGUMENT);
    assert_int_equal(earshot_server_create(level, SIZED(EarshotServerDef, .seed = 2), &server, &reason),
                     EARSHOT_INVALID_ARGUMENT);
    assert_contains(reason.text, "tick_hz is 0, and has to be from 10 to 128; start from earshot_server_defaults()");
    EarshotServerDef def = default_def();
    def.max_climb_m = NAN;
    assert_int_equal(earshot_server_create(level, &def, &server, &reason), EARSHOT_INVALID_ARGUMENT);
    assert_contains(reason.text, "max_climb_m");
    def = default_def();
    def.record = scratch_path("no/such/folder");
    assert_int_equal(earshot_server_create(level, &def, &server, &reason), EARSHOT_SYSTEM_ERROR);
    assert_contains(reason.text, "no/such/folder");
    assert_null(server);

    // A game that was built with a shorter def gets the defaults for the rest.
    server = server_on(level, (EarshotServerDef){.size = 8, .tick_hz = 60});
    const double steps[] = {-1, NAN, INFINITY};
    for (int i = 0; i < 3; i++) {
        assert_int_equal(earshot_server_step(server, steps[i]), EARSHOT_INVALID_ARGUMENT);
    }
    assert_int_equal(earshot_server_listen(server, "::1", 0, &reason), EARSHOT_BAD_ADDRESS);
    assert_int_equal(earshot_server_set_keys(server, "# mine\nsesame", &reason), EARSHOT_BAD_DATA);
    assert_contains(reason.text, "line 2");
    assert_int_equal(earshot_connect_local(NULL, server), EARSHOT_INVALID_ARGUMENT);
    TestGame game = game_join(server, (EarshotOptions){0});
    assert_int_equal(game.latest[EARSHOT_EVENT_CONNECTED].as.connected.tick_hz, 60);
    assert_int_equal(earshot_connect_local(game.client, server), EARSHOT_WRONG_STATE);
    assert_ok(earshot_server_stop(server));
    assert_int_equal(earshot_server_reset(server), EARSHOT_WRONG_STATE);
    game_end(&game);
    earshot_server_destroy(NULL);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(ticks_follow_the_time_that_the_game_gives),
        cmocka_unit_test(a_pause_of_any_length_loses_neither_the_link_nor_a_sound),
        cmocka_unit_test(slow_motion_gives_the_same_sounds),
        cmocka_unit_test(the_games_job_system_gives_the_same_match),
        cmocka_unit_test(a_steady_step_allocates_nothing),
        cmocka_unit_test(all_memory_comes_from_the_hook_and_goes_back_to_it),
        cmocka_unit_test(it_opens_no_socket_and_takes_no_signal),
        cmocka_unit_test(servers_on_two_threads_share_a_level),
        cmocka_unit_test(a_client_waits_for_the_bake_and_hears_how_it_ended),
        cmocka_unit_test(a_client_comes_back_from_a_reset_while_the_game_is_paused),
        cmocka_unit_test(either_end_may_go_first),
        cmocka_unit_test(mistakes_give_a_status_and_a_reason),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
