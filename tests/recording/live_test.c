// The real server, while its world file is saved, its disk fills, or it is killed.
#include "e2e/programs.h"

#include "content/text/files.h"
#include "recording/recording.h"
#include "resealing.h"
#include "support/test_tool.h"

#include <fcntl.h>
#include <signal.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

#define FLOOR "\"version\": 1, \"boxes\": [{\"min\": [-9, -1, -9], \"max\": [9, 0, 9]}]"
#define GUARD "\"npcs\": [{\"name\": \"guard\", \"at\": [0, 0, 0], \"moves\": \"never\"}]"

static void save_by_renaming(const char *name, const char *text)
{
    assert_int_equal(rename(scratch_file("unsaved", text), scratch_path(name)), 0);
}

static void await_log(const TestServer *server, EarshotClient *client, const char *line)
{
    AWAIT(strstr(program_err(&server->program), line), earshot_update(client, earshot_clock_s()));
}

static const char *replay(const char *path, const char *flag)
{
    Program program = program_start(flag ? WORDS("earshot", "replay", path, flag) : WORDS("earshot", "replay", path));
    assert_int_equal(program_wait(&program), 0);
    return program_out(&program);
}

static float wall_loss_share(EarshotClient *client)
{
    EarshotMixTable table = {.size = sizeof table};
    assert_int_equal(earshot_get_mix_table(client, &table), EARSHOT_OK);
    return table.wall_loss_share;
}

TEST(saves_take_effect_with_nobody_disconnected_and_the_recording_verifies)
{
    const char *path = scratch_path("tuned.earshot");
    scratch_file("parts/eyes.json", "{\"version\": 1, \"archetypes\": {\"guard\": {\"sight\": {\"range_m\": 1}}}}");
    const char *world = scratch_file("yard.json", "{" FLOOR ", " GUARD ", \"include\": [\"parts/eyes.json\"]}");
    TestServer server = server_start_ready(WORDS(world, "--record", path));
    EarshotClient *client = client_join(server.port, NULL);
    earshot_set_pose(client, &(EarshotPose){.size = sizeof(EarshotPose), .at = {0, 0, 3}});

    save_by_renaming("parts/eyes.json",
                     "{\"version\": 1, \"archetypes\": {\"guard\": {\"sight\": {\"range_m\": 30}}}}");
    await_log(&server, client, "changed archetypes.guard.sight.range_m: 1 -> 30\n");
    client_await(client, EARSHOT_EVENT_ALERT);

    scratch_file("yard.json", "{" FLOOR ",\n\"ambient_light\": 7}");
    await_log(&server, client, "yard.json:2: ambient_light: must be from 0 to 1");
    // An include that is not there yet is watched all the same.
    save_by_renaming("yard.json", "{" FLOOR ", " GUARD ", \"include\": [\"parts/eyes.json\", \"later.json\"]}");
    await_log(&server, client, "later.json: cannot be opened");
    scratch_file("later.json",
                 "{\"version\": 1, \"mix\": {\"wall_loss_share\": 0.125}, \"noise\": {\"max_sounds\": 9}}");
    await_log(&server, client, "needs a restart: noise.max_sounds: 8192 -> 9\n");
    AWAIT(wall_loss_share(client) == 0.125F, earshot_update(client, earshot_clock_s()));

    assert_true(server_metric(&server, "clients") == 1);
    server_stop(&server);
    earshot_destroy(client);
    assert_contains(replay(path, NULL), "changed archetypes.guard.sight.range_m: 1 -> 30");
    assert_contains(replay(path, NULL), "keeping the old settings");
    assert_contains(replay(path, "--verify"), "verified");
}

#define YARD(wall_x, placed)                                                                      \
    "{\"version\": 1, \"boxes\": [{\"min\": [-9, -1, -9], \"max\": [9, 0, 9]}, "                  \
    "{\"min\": [" wall_x ", 0, 1], \"max\": [4, 3, 1.2]}], " GUARD ", \"placed\": [" placed "], " \
    "\"parts\": {\"screen\": {\"boxes\": [{\"min\": [-3, 0, 0], \"max\": [3, 3, 0.1]}]}}}"
#define SCREEN_AT(x) "{\"name\": \"only\", \"part\": \"screen\", \"at\": [" x ", 0, 2]}"

static int times_in(const char *text, const char *part)
{
    int count = 0;
    for (; (text = strstr(text, part)); text++) {
        count++;
    }
    return count;
}

static void await_bakes(const TestServer *server, EarshotClient *client, int count)
{
    AWAIT(times_in(program_err(&server->program), "baked the acoustics again") >= count &&
              times_in(program_err(&server->program), "baked the navmesh again") >= count,
          earshot_update(client, earshot_clock_s()));
}

TEST(saved_geometry_takes_effect_and_is_baked_beside_a_match_whose_recording_verifies)
{
    const char *path = scratch_path("edited.earshot");
    const char *world = scratch_file("walled.json", YARD("-4", ""));
    TestServer server = server_start_ready(WORDS(world, "--record", path, "--log-level", "debug"));
    EarshotClient *client = client_join(server.port, NULL);
    earshot_set_pose(client, &(EarshotPose){.size = sizeof(EarshotPose), .at = {0, 0, 3}});

    save_by_renaming("walled.json", YARD("2", SCREEN_AT("0")));
    await_log(&server, client, "changed placed.only: added\n");
    await_bakes(&server, client, 1);
    save_by_renaming("walled.json", YARD("2", SCREEN_AT("5")));
    client_await(client, EARSHOT_EVENT_ALERT); // both were in the guard's way
    await_bakes(&server, client, 2);
    assert_null(strstr(program_err(&server.program), "needs a restart"));

    server_stop(&server);
    earshot_destroy(client);
    assert_contains(replay(path, "--verify"), "verified");
}

#define THICK_YARD(wall_z, screen_z)                                                   \
    "{\"version\": 1, \"boxes\": [{\"min\": [-9, -1, -9], \"max\": [9, 0, 9]}, "       \
    "{\"min\": [-8, 0, " wall_z "], \"max\": [-2, 3, 1.2]}], \"placed\": [" SCREEN_AT( \
        "5") "], "                                                                     \
             "\"parts\": {\"screen\": {\"boxes\": [{\"min\": [-3, 0, 0], \"max\": [3, 3, " screen_z "]}]}}}"

// The areas that it prints.
static const char *mapped(const char *path)
{
    Program map = program_start(WORDS("earshot", "map", path, "--at", "0,1,-3", "--out", scratch_path("map.png")));
    assert_int_equal(program_wait(&map), 0);
    return program_out(&map);
}

TEST(a_map_of_a_recording_has_the_walls_and_parts_as_they_were_last_saved)
{
    const char *const EDITS[] = {THICK_YARD("-4", "0.1"), THICK_YARD("1", "5")};
    for (size_t i = 0; i < COUNT_OF(EDITS); i++) {
        const char *path = scratch_path(i ? "part.earshot" : "wall.earshot");
        const char *world = scratch_file("thick.json", THICK_YARD("1", "0.1"));
        const char *before = mapped(world);
        TestServer server = server_start_ready(WORDS(world, "--record", path, "--log-level", "debug"));
        EarshotClient *client = client_join(server.port, NULL);
        save_by_renaming("thick.json", EDITS[i]);
        await_bakes(&server, client, 1);
        server_stop(&server);
        earshot_destroy(client);
        assert_string_not_equal(mapped(world), before);
        assert_string_equal(mapped(path), mapped(world));
    }
}

// A row of `count` boxes from the origin to `far`, each `step` from the last.
static const char *world_of_boxes(int count, Vec3 far, Vec3 step)
{
    const char *boxes = "";
    for (int i = 0; i < count; i++) {
        Vec3 min = vec3_scale(step, (float)i);
        Vec3 max = vec3_add(min, far);
        boxes = text_format(scratch_arena(), "%s{\"min\": [%g, %g, %g], \"max\": [%g, %g, %g]},", boxes, min.x, min.y,
                            min.z, max.x, max.y, max.z);
    }
    return text_format(scratch_arena(),
                       "{\"version\": 1, \"boxes\": [%s], \"navigation\": {\"cell_m\": 0.05}, "
                       "\"mix\": {\"wall_loss_share\": 0.25}}",
                       boxes);
}

TEST(a_saved_level_beyond_the_limits_is_refused_whole_and_the_next_save_counts)
{
    TestServer server = server_start_ready(WORDS(scratch_file("growing.json", "{" FLOOR "}")));
    EarshotClient *client = client_join(server.port, NULL);
    save_by_renaming("growing.json", world_of_boxes(12, vec3(2000, 1, 2000), vec3(0, 4, 0)));
    await_log(&server, client, "96 square km");
    save_by_renaming("growing.json", world_of_boxes(300, vec3(4000, 1, 0.2F), vec3(0, 0, 10)));
    await_log(&server, client, "raise navigation.cell_m");
    assert_int_equal(times_in(program_err(&server.program), "keeping the old settings"), 2);
    assert_null(strstr(program_err(&server.program), "changed "));

    save_by_renaming("growing.json", "{" FLOOR ", \"mix\": {\"wall_loss_share\": 0.125}}");
    AWAIT(wall_loss_share(client) == 0.125F, earshot_update(client, earshot_clock_s()));
    server_stop(&server);
    earshot_destroy(client);
}

// The page's next frame, once the match has been reset.
static const char *frame_after_reset(const TestServer *server)
{
    int resets = times_in(program_err(&server->program), "reset");
    kill(server->program.pid, SIGUSR1);
    AWAIT(times_in(program_err(&server->program), "reset") > resets, );
    server_await_ticks(server, 3);
    return server_get(server, "/api/frame");
}

TEST(an_error_or_a_needed_restart_stands_until_the_file_is_mended)
{
    TestServer server = server_start_ready(WORDS(scratch_file("standing.json", "{" FLOOR "}")));
    for (int saves = 1; saves <= 2; saves++) {
        save_by_renaming("standing.json", "{" FLOOR ", \"ambient_light\": 7}");
        AWAIT(times_in(program_err(&server.program), "must be from 0 to 1") == saves, );
    }
    assert_contains(frame_after_reset(&server), "must be from 0 to 1");

    save_by_renaming("standing.json", "{" FLOOR ", " GUARD "}");
    server_await_log(&server, "needs a restart");
    const char *frame = frame_after_reset(&server);
    assert_contains(frame, "needs a restart: npcs.guard: added");
    assert_null(strstr(frame, "must be from 0 to 1"));

    save_by_renaming("standing.json", "{" FLOOR "}");
    AWAIT(!strstr(server_get(&server, "/api/frame"), "needs a restart"), );
    server_stop(&server);
}

static uint64_t last_tick_of(const char *path, RecordingEnd end)
{
    Recording *recording = recording_open(path, &(Error){0});
    uint64_t tick = recording && recording_info(recording)->end == end ? recording_info(recording)->last_tick : 0;
    recording_close(recording);
    return tick;
}

TEST(a_killed_server_leaves_a_recording_that_verifies_and_is_never_overwritten)
{
    const char *path = scratch_path("killed.earshot");
    TestServer server = server_start_ready(WORDS("--record", path));
    Program rival = program_start(WORDS("earshot-server", "--port", "0", "--record", path));
    assert_int_equal(program_wait(&rival), 1);
    assert_contains(program_err(&rival), "another program is recording to this file");
    AWAIT(last_tick_of(path, RECORDING_CUT_SHORT) >= 20, );
    kill(server.program.pid, SIGKILL);
    waitid(P_PID, (id_t)server.program.pid, &(siginfo_t){0}, WEXITED | WNOWAIT);
    uint64_t tick = last_tick_of(path, RECORDING_CUT_SHORT);
    assert_contains(replay(path, NULL), "cut short");
    assert_contains(replay(path, "--verify"), "verified");

    TestServer again = server_start_ready(WORDS("--record", path));
    server_await_ticks(&again, 3);
    server_stop(&again);
    assert_contains(replay(scratch_path("killed.2.earshot"), "--verify"), "verified");
    assert_int_equal(last_tick_of(path, RECORDING_CUT_SHORT), tick);
}

TEST(a_server_that_cannot_start_leaves_no_file)
{
    const char *path = scratch_path("never.earshot");
    Program program = program_start(WORDS("earshot-server", "absent.json", "--port", "0", "--record", path));
    assert_int_equal(program_wait(&program), 1);
    assert_int_not_equal(access(path, F_OK), 0);
}

static void assert_plays_on(const TestServer *server)
{
    AWAIT(strstr(program_err(&server->program), "the match goes on"), );
    double ticks = server_metric(server, "ticks_total");
    AWAIT(server_metric(server, "ticks_total") > ticks + 10, );
    server_stop(server);
}

// A limit on the size of files fails a write as a full disk does.
TEST(a_full_disk_ends_the_recording_and_not_the_match)
{
    struct rlimit usual;
    getrlimit(RLIMIT_FSIZE, &usual);
    const rlim_t limits[] = {1000, 16000};
    for (size_t i = 0; i < COUNT_OF(limits); i++) {
        const char *path = scratch_path(i == 0 ? "no_room.earshot" : "full.earshot");
        setrlimit(RLIMIT_FSIZE, &(struct rlimit){limits[i], usual.rlim_max});
        TestServer server = server_start(WORDS("--record", path, "--npcs", "20"));
        setrlimit(RLIMIT_FSIZE, &usual);
        assert_plays_on(&server);
    }
    assert_true(last_tick_of(scratch_path("full.earshot"), RECORDING_CUT_SHORT) > 0);
    assert_contains(replay(scratch_path("full.earshot"), "--verify"), "verified");
}

static bool holds(OpenChunks *chunks, const char *text)
{
    return chunks_replace(chunks, text, strlen(text), text, strlen(text));
}

TEST(a_recording_holds_no_key_no_token_no_comment_and_no_path)
{
    const char *path = scratch_path("keyed.earshot");
    const char *key = scratch_path("match.key");
    const char *world = scratch_file("keyed.json", "// the password is swordfish\n{" FLOOR "}");
    assert_int_equal(earshot("token --new-key match.key").status, 0);
    char *token =
        text_trimmed(text_format(scratch_arena(), "%s", earshot("token --key-file match.key --player ada").out));
    token[strcspn(token, "\n")] = '\0';
    TestServer server = server_start_ready(WORDS(world, "--key-file", key, "--record", path));
    EarshotClient *client = client_join(server.port, token);
    server_stop(&server);
    earshot_destroy(client);

    OpenChunks chunks = chunks_unseal(path);
    assert_true(holds(&chunks, "\3ada"));
    assert_false(holds(&chunks, token) || holds(&chunks, "swordfish") || holds(&chunks, scratch_path("")));
    char *lines = text_format(scratch_arena(), "%s", contents_of(key));
    for (char *line; (line = strsep(&lines, "\n"));) {
        assert_false(*line && holds(&chunks, line));
    }
    chunks_free(&chunks);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test_teardown(saves_take_effect_with_nobody_disconnected_and_the_recording_verifies, stop_strays),
        cmocka_unit_test_teardown(saved_geometry_takes_effect_and_is_baked_beside_a_match_whose_recording_verifies,
                                  stop_strays),
        cmocka_unit_test_teardown(a_map_of_a_recording_has_the_walls_and_parts_as_they_were_last_saved, stop_strays),
        cmocka_unit_test_teardown(a_saved_level_beyond_the_limits_is_refused_whole_and_the_next_save_counts,
                                  stop_strays),
        cmocka_unit_test_teardown(an_error_or_a_needed_restart_stands_until_the_file_is_mended, stop_strays),
        cmocka_unit_test_teardown(a_killed_server_leaves_a_recording_that_verifies_and_is_never_overwritten,
                                  stop_strays),
        cmocka_unit_test_teardown(a_server_that_cannot_start_leaves_no_file, stop_strays),
        cmocka_unit_test_teardown(a_full_disk_ends_the_recording_and_not_the_match, stop_strays),
        cmocka_unit_test_teardown(a_recording_holds_no_key_no_token_no_comment_and_no_path, stop_strays),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
