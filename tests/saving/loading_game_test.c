// Saving and loading as a game does it: what happens to its clients, their actors and its recording.
#include "library/state.h"
#include "recording/verify.h"
#include "saving/game.h"
#include "saving/tree.h"
#include "saving/workload.h"
#include "support/scratch_files.h"
#include "support/test_tool.h"
#include "support/testing.h"

#define SIZED(Type, ...) (&(Type){.size = sizeof(Type), __VA_ARGS__})
#define assert_ok(call) assert_int_equal(call, EARSHOT_OK)

enum {
    HERO = 7,
    CRATE = 9,
    FRAMES_TO_CONNECT = 5,
};

static EarshotLevel *level;

static uint64_t tick_of(const Game *game)
{
    return sim_tick(game->server->loader.sim);
}

static void run_to(Game *game, uint64_t tick)
{
    for (int frame = 0; frame < 1000 && tick_of(game) < tick; frame++) {
        game_run(game, 1);
    }
    assert_int_equal(tick_of(game), tick);
}

// The hero has just fired, and the guards have yet to hear of it.
static GameClient *start_trouble(Game *game)
{
    GameClient *host = game_add_client(game, EARSHOT_ROLE_HOST, "");
    game_run(game, FRAMES_TO_CONNECT);
    assert_ok(
        earshot_spawn(host->sdk, SIZED(EarshotSpawn, .actor = HERO, .flags = EARSHOT_SPAWN_LISTENS, .at = {2, 0, 6})));
    assert_ok(
        earshot_spawn(host->sdk, SIZED(EarshotSpawn, .actor = CRATE, .kind = EARSHOT_KIND_PROP, .at = {3, 0, 5})));
    game_run(game, 10);
    EarshotName gunshot = earshot_find_name(host->sdk, EARSHOT_SOUND_KINDS, "gunshot");
    assert_ok(earshot_noise(host->sdk, SIZED(EarshotNoise, .actor = HERO, .kind = gunshot)));
    assert_ok(earshot_flush(host->sdk));
    return host;
}

typedef struct Ending {
    uint64_t story, digest;
} Ending;

static Ending play_on(Game *game, GameClient *host, uint64_t saved_tick)
{
    host->story = host->story_length = 0;
    run_to(game, saved_tick + 30);
    assert_ok(earshot_set_pose(host->sdk, SIZED(EarshotPose, .actor = HERO, .at = {2.5F, 0, 6})));
    assert_ok(earshot_remove(host->sdk, CRATE));
    run_to(game, saved_tick + 150);
    assert_int_equal(host->rejections, 0);
    assert_true(host->story_length > 10);
    return (Ending){host->story, sim_digest(game->server->loader.sim)};
}

static void assert_same_ending(Ending a, Ending b)
{
    assert_true(a.story == b.story);
    assert_true(a.digest == b.digest);
}

TEST(a_host_goes_on_with_its_own_ids_and_misses_no_event_in_the_same_server_or_a_new_one)
{
    Game game = game_open(level, NULL);
    GameClient *host = start_trouble(&game);
    Bytes save = game_save(&game);
    uint64_t saved_tick = tick_of(&game);
    Ending first = play_on(&game, host, saved_tick);

    game_load(&game, save);
    assert_same_ending(play_on(&game, host, saved_tick), first);
    assert_true(host->welcomes == 2 && host->welcome.resumed && host->welcome.loaded && !host->welcome.restored);
    game_close(&game);

    game = game_open(level, NULL);
    game_load(&game, save);
    game_run(&game, 20); // the game takes its time to connect
    host = game_add_client(&game, EARSHOT_ROLE_HOST, "");
    assert_same_ending(play_on(&game, host, saved_tick), first);
    assert_true(host->welcome.resumed && host->welcome.loaded);
    assert_ok(earshot_get_hint(host->sdk, HERO, EARSHOT_FIRST_SERVER_ID + 4, SIZED(EarshotHint, .emitter = 0)));
    game_close(&game);
    ARRAY_FREE(&save);
}

TEST(a_paused_game_loads_and_connects_without_a_tick_and_nobody_holds_a_match_up_for_long)
{
    Game game = game_open(level, NULL);
    GameClient *host = start_trouble(&game);
    Bytes save = game_save(&game);
    uint64_t saved_tick = tick_of(&game);
    game_load(&game, save);
    game_run_paused(&game, 10);
    assert_int_equal(host->welcomes, 2);
    assert_int_equal(tick_of(&game), saved_tick);
    game_close(&game);

    game = game_open(level, NULL);
    game_load(&game, save);
    game_run(&game, 30 * 20); // longer than a host whose link broke is waited for
    assert_between(tick_of(&game) - saved_tick, 30 * 17, 30 * 19);
    host = game_add_client(&game, EARSHOT_ROLE_HOST, "");
    game_run(&game, 10);
    assert_ok(earshot_get_actor(host->sdk, HERO, SIZED(EarshotActor, .id = 0)));
    game_close(&game);
    ARRAY_FREE(&save);
}

static GameClient *add_player(Game *game, const char *name, float x)
{
    GameClient *player = game_add_client(game, EARSHOT_ROLE_PLAYER, name);
    game_run(game, FRAMES_TO_CONNECT);
    if (!player->welcome.resumed) {
        assert_ok(earshot_set_pose(player->sdk, SIZED(EarshotPose, .actor = EARSHOT_SELF, .at = {x, 0, 13})));
        game_run(game, 3);
    }
    return player;
}

TEST(each_player_gets_its_own_actor_back_and_a_newcomer_gets_none)
{
    Game game = game_open(level, NULL);
    GameClient *first = add_player(&game, "", -5);
    GameClient *ada = add_player(&game, "ada", 5);
    Bytes save = game_save(&game);
    GameClient *late = add_player(&game, "", 0);
    GameClient swapped = *first; // so that the latecomer is the first to be back
    *first = *late;
    *late = swapped;
    game_load(&game, save);
    game_run(&game, FRAMES_TO_CONNECT);
    assert_true(late->welcome.resumed && late->welcome.at.x == -5);
    assert_true(ada->welcome.resumed && ada->welcome.at.x == 5);
    assert_true(!first->welcome.resumed && first->welcome.loaded);
    game_close(&game);

    game = game_open(level, NULL);
    game_load(&game, save);
    assert_false(add_player(&game, "bob", 0)->welcome.resumed);
    ada = add_player(&game, "ada", 0);
    assert_true(ada->welcome.resumed && ada->welcome.at.x == 5);
    assert_ok(earshot_set_pose(ada->sdk, SIZED(EarshotPose, .actor = EARSHOT_SELF, .at = {5.1F, 0, 13})));
    game_run(&game, 5);
    assert_int_equal(ada->corrections, 0);
    game_close(&game);
    ARRAY_FREE(&save);
}

static void carry_frames(Game *game, EarshotClient *client, uint32_t frames)
{
    for (uint32_t frame = 0; frame < frames; frame++) {
        earshot_update(client, game->server->time_s);
        for (EarshotPacket packet; earshot_take_packet(client, &packet) == EARSHOT_OK;) {
            earshot_server_give_packet(game->server, 1, packet.bytes, packet.length);
        }
        game_run(game, 1);
        for (EarshotPacket packet; earshot_server_take_packet(game->server, &packet) == EARSHOT_OK;) {
            earshot_give_packet(client, packet.bytes, packet.length);
        }
    }
}

static EarshotConnected next_welcome(Game *game, EarshotClient *client)
{
    for (int frame = 0; frame < 30 * 20; frame++) {
        carry_frames(game, client, 1);
        for (EarshotEvent event; earshot_poll(client, &event) == EARSHOT_OK;) {
            if (event.type == EARSHOT_EVENT_CONNECTED) {
                return event.as.connected;
            }
        }
    }
    fail_msg("it never connects");
    return (EarshotConnected){0};
}

static EarshotClient *add_peer(Game *game, const EarshotGrant *grant)
{
    EarshotClient *client;
    assert_ok(earshot_create(SIZED(EarshotOptions, .name = "ada"), &client));
    assert_ok(earshot_server_add_peer(game->server, 1, grant));
    assert_ok(earshot_connect_carried(client, NULL));
    return client;
}

// In slow motion, with a client whose clock stands still.
static void creep(Game *game, GameClient *player, float from_x)
{
    for (int frame = 1; frame <= 2000; frame++) {
        Vec3 at = vec3(from_x + 0.0005F * (float)frame, 0, 13);
        assert_ok(earshot_set_pose(player->sdk, SIZED(EarshotPose, .at = {at.x, at.y, at.z})));
        assert_ok(earshot_flush(player->sdk));
        assert_ok(earshot_server_step(game->server, 1.0 / 4700));
        assert_ok(earshot_update(player->sdk, 0));
    }
}

TEST(every_flushed_pose_counts_whatever_the_clock_and_the_frame_rate)
{
    Game game = game_open(level, NULL);
    GameClient *player = add_player(&game, "ada", 0);
    creep(&game, player, 0);
    assert_ok(earshot_set_pose(player->sdk, SIZED(EarshotPose, .at = {1.25F, 0, 13})));
    assert_ok(earshot_flush(player->sdk));
    Bytes save = game_save(&game);
    creep(&game, player, 1.25F);
    uint64_t digest = sim_digest(game.server->loader.sim);

    game_load(&game, save);
    game_run_paused(&game, FRAMES_TO_CONNECT);
    assert_true(player->welcome.loaded);
    assert_near(player->welcome.at.x, 1.25, 0.01);
    creep(&game, player, 1.25F);
    assert_true(sim_digest(game.server->loader.sim) == digest);
    assert_int_equal(player->corrections, 0);
    game_close(&game);
    ARRAY_FREE(&save);
}

TEST(a_name_that_is_only_claimed_does_not_get_the_actor_of_one_that_was_vouched_for)
{
    Game game = game_open(level, NULL);
    add_player(&game, "ada", 5);
    Bytes save = game_save(&game);
    game_close(&game);
    for (int is_granted = 0; is_granted < 2; is_granted++) {
        game = game_open(level, NULL);
        game_load(&game, save);
        EarshotClient *peer = add_peer(&game, is_granted ? SIZED(EarshotGrant, .player = "ada") : NULL);
        assert_int_equal(next_welcome(&game, peer).resumed, is_granted);
        earshot_destroy(peer);
        game_close(&game);
    }
    ARRAY_FREE(&save);
}

TEST(a_host_that_outlives_its_server_does_not_restore_its_own_match_over_a_loaded_one)
{
    const EarshotGrant *as_host = SIZED(EarshotGrant, .player = "game", .role = EARSHOT_ROLE_HOST);
    Game game = game_open(level, NULL);
    EarshotClient *host = add_peer(&game, as_host);
    next_welcome(&game, host);
    assert_ok(earshot_spawn(host, SIZED(EarshotSpawn, .actor = HERO)));
    carry_frames(&game, host, 5);
    Bytes save = game_save(&game);
    assert_ok(earshot_spawn(host, SIZED(EarshotSpawn, .actor = CRATE, .kind = EARSHOT_KIND_PROP)));
    carry_frames(&game, host, 5);

    Game next = game_open(level, NULL);
    next.server->time_s = game.server->time_s;
    game_load(&next, save);
    assert_ok(earshot_server_add_peer(next.server, 1, as_host));
    EarshotConnected welcome = next_welcome(&next, host);
    assert_true(welcome.resumed && welcome.loaded && !welcome.restored);
    carry_frames(&next, host, 10);
    assert_ok(earshot_get_actor(host, HERO, SIZED(EarshotActor, .id = 0)));
    assert_int_not_equal(earshot_get_actor(host, CRATE, SIZED(EarshotActor, .id = 0)), EARSHOT_OK);
    earshot_destroy(host);
    game_close(&next);
    game_close(&game);
    ARRAY_FREE(&save);
}

TEST(a_load_that_is_refused_leaves_the_match_and_its_clients_as_they_were)
{
    Game game = game_open(level, NULL);
    GameClient *host = start_trouble(&game);
    Bytes save = game_save(&game);
    game_run(&game, 10);
    Bytes before = game_save(&game);
    SaveTree *tree = tree_read(save);
    tree_find(tree, "match/actors/0/id")->type = NODE_TEXT; // in the last part to be read
    Bytes damaged = tree_write(tree);

    EarshotReason reason;
    assert_int_equal(earshot_server_load(game.server, damaged.items, damaged.count, &reason), EARSHOT_BAD_DATA);
    assert_contains(reason.text, "\"id\" holds the wrong kind of value");
    assert_int_equal(earshot_server_load(game.server, save.items, save.count - 1, &reason), EARSHOT_BAD_DATA);
    assert_contains(reason.text, "cut short");
    assert_int_equal(earshot_server_load(game.server, NULL, 0, NULL), EARSHOT_BAD_DATA);
    assert_int_equal(earshot_server_load(game.server, NULL, 9, NULL), EARSHOT_INVALID_ARGUMENT);
    Bytes after = game_save(&game);
    assert_null(tree_difference(before, after));
    game_run(&game, 10);
    assert_int_equal(host->welcomes, 1);

    uint32_t length;
    assert_int_equal(earshot_server_save(game.server, after.items, 100, &length, &reason), EARSHOT_TOO_SMALL);
    assert_ok(earshot_server_stop(game.server));
    assert_int_equal(earshot_server_save(game.server, NULL, 0, &length, &reason), EARSHOT_WRONG_STATE);
    assert_int_equal(earshot_server_load(game.server, save.items, save.count, &reason), EARSHOT_WRONG_STATE);
    game_close(&game);
    tree_free(tree);
    ARRAY_FREE(&save);
    ARRAY_FREE(&before);
    ARRAY_FREE(&after);
    ARRAY_FREE(&damaged);
}

static void assert_verifies(const char *name, uint64_t ticks, uint32_t actors)
{
    Error error;
    Recording *recording = recording_open(scratch_path(name), &error);
    assert_non_null(recording);
    WorldSnapshot first = {0};
    assert_true(recording_snapshot(recording, 1, &first, &error));
    assert_int_equal(first.actors.count, actors);
    world_snapshot_free(&first);
    assert_true(world_add_bakes(recording_world(recording), &(WorldOptions){.bakes = WORLD_ALL}, &error));
    Replay *replay =
        replay_create(recording, &(ReplayOptions){recording_world(recording), .follows_tuning = true}, &error);
    assert_non_null(replay);
    Verdict verdict;
    assert_true(replay_verify(replay, &verdict, &error));
    assert_string_equal(verdict.differs ? verdict.how.message : "", "");
    assert_int_equal(verdict.tick, ticks);
    replay_destroy(replay);
    recording_close(recording);
}

TEST(a_load_begins_the_next_recording_and_each_verifies)
{
    EarshotServerDef def = {.size = sizeof def};
    earshot_server_defaults(&def);
    def.record = scratch_path("play.earshot");
    Game game = game_open(level, &def);
    uint32_t own_actors =
        sim_world(game.server->loader.sim)->npcs.count + sim_world(game.server->loader.sim)->props.count;
    GameClient *host = start_trouble(&game);
    Bytes save = game_save(&game);
    uint64_t saved_tick = tick_of(&game);
    run_to(&game, 40);
    game_load(&game, save);
    game_load(&game, save); // the match between these never ticks, and takes no number
    play_on(&game, host, saved_tick);
    game_close(&game);
    assert_verifies("play.earshot", 40, own_actors);
    assert_verifies("play.2.earshot", 150, own_actors + 2);
    assert_contains(earshot("replay play.2.earshot").out, "players 1, NPCs 8, props 5");
    ARRAY_FREE(&save);
}

int main(void)
{
    level = game_level(WORKLOAD_WORLD);
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_host_goes_on_with_its_own_ids_and_misses_no_event_in_the_same_server_or_a_new_one),
        cmocka_unit_test(a_paused_game_loads_and_connects_without_a_tick_and_nobody_holds_a_match_up_for_long),
        cmocka_unit_test(each_player_gets_its_own_actor_back_and_a_newcomer_gets_none),
        cmocka_unit_test(every_flushed_pose_counts_whatever_the_clock_and_the_frame_rate),
        cmocka_unit_test(a_name_that_is_only_claimed_does_not_get_the_actor_of_one_that_was_vouched_for),
        cmocka_unit_test(a_host_that_outlives_its_server_does_not_restore_its_own_match_over_a_loaded_one),
        cmocka_unit_test(a_load_that_is_refused_leaves_the_match_and_its_clients_as_they_were),
        cmocka_unit_test(a_load_begins_the_next_recording_and_each_verifies),
    };
    int failures = cmocka_run_group_tests(tests, NULL, NULL);
    earshot_level_destroy(level);
    return failures;
}
