// What earshot-bots plays and measures, on a clock that the test drives.
#include "simulated_run.h"

#include "support/test_tool.h"

#include <math.h>

static const Json *checked_profile(Outcome run)
{
    assert_int_equal(run.status, 0);
    assert_near(figure(run.report, "joined"), 4, 0);
    assert_near(figure(run.report, "corrections") + figure(run.report, "rejections"), 0, 0);
    assert_true(figure(run.report, "walked_m") > 0 && figure(run.report, "sounds_made") > 0);
    assert_near(figure(run.report, "seconds"), 3, 0.05);
    assert_string_equal(json_member(run.report, "bottleneck")->text, "none");
    assert_int_equal(run.server.clients, 0);
    return run.report;
}

#define PROFILE(...) checked_profile(PLAY(CALM, "--bots", "4", "--seconds", "3", "--profile", __VA_ARGS__))

TEST(each_profile_plays_in_its_own_way_and_is_never_corrected)
{
    PROFILE("patrol");
    assert_true(figure(PROFILE("firefight"), "sounds_made") > figure(PROFILE("sneak"), "sounds_made"));
    const Json *churn = PROFILE("churn", "--stay", "1");
    assert_true(figure(churn, "leaves") >= 4 && figure(churn, "joins") > 4);
    assert_near(figure_in(PROFILE("host"), "join_ms", "samples"), 2, 0); // connections
}

TEST(a_sound_takes_a_frame_a_tick_and_the_networks_delay)
{
    const Json *room = PROFILE("room");
    assert_true(figure(room, "sounds_heard") > figure(room, "sounds_made"));
    assert_between(figure_in(room, "sound_to_hint_ms", "p99"), 1, 80);
    assert_near(figure_in(room, "server_tick_ms", "p99"), SIMULATED_TICK_MS, 0.1);
    assert_near(figure(room, "late_ticks_pct"), 0, 0);

    const Json *far_room = PROFILE("room", "--loss", "3", "--delay", "60", "--jitter", "20");
    assert_between(figure_in(far_room, "sound_to_hint_ms", "p50"), 120, 240);
}

TEST(a_crowd_that_fills_the_budget_makes_no_queue_of_its_steps)
{
    Outcome run = PLAY(CALM, "--bots", "60", "--seconds", "2", "--ramp", "0.3", "--profile", "room");
    assert_true(run.server.sounds_expired > 0);
    assert_int_equal(run.server.ranked_sounds_expired, 0);
    assert_between(figure_in(run.report, "sound_to_hint_ms", "p99"), 1, 50);
}

TEST(a_ramp_takes_its_time_and_a_broken_limit_is_in_the_status_and_on_the_page)
{
    const char *path = scratch_path("report.html");
    Outcome run =
        PLAY(CALM, "--ramp", "0.7", "--seconds", "0.7", "--max-bytes", "10", "--max-tick", "3", "--html", path);
    assert_int_equal(run.status, 1);
    assert_between(run.seconds, 1.4, 1.7);
    assert_int_equal(json_member(run.report, "broken")->count, 1);
    assert_string_equal(json_first(json_member(run.report, "broken"))->text, "bytes_per_client_per_s");
    assert_contains(run.err, "over the limit of 10 bytes a second");

    const char *page = contents_of(path);
    assert_contains(page, "over the limit of 10 bytes a second");
    assert_contains(page, "aria-label=\"Server tick, ms\"");
    assert_null(strstr(page, "src="));
    assert_null(strstr(page, "//"));
}

TEST(the_servers_memory_and_shed_work_are_read_from_its_metrics)
{
    Outcome run = PLAY(CALM, "--bots", "1", "--seconds", "3", "--max-shed", "0");
    assert_int_equal(run.status, 1);
    assert_in_range(run.metrics_read, 3, 13);
    // The last answer may have come too late to be read.
    assert_between(figure(run.report, "shed"), 7 * (run.metrics_read - 2), 7 * (run.metrics_read - 1));
    assert_between(figure_in(run.report, "server_memory_mb", "peak"), 99 + run.metrics_read, 100 + run.metrics_read);
    assert_contains(run.err, "work shed: ");
}

TEST(a_full_server_ends_a_run_at_once_and_bounds_a_search)
{
    Scenario small = {.max_clients = 5};
    Outcome run = PLAY(small, "--bots", "9", "--seconds", "1000");
    assert_int_equal(run.status, 1);
    assert_between(run.seconds, 0, 1);
    assert_near(figure(run.report, "joined"), 5, 0);
    assert_contains(run.err, "4 of 9 bots did not join: the server is full");
    assert_int_equal(run.server.clients, 0);

    run = PLAY(small, "--search", "--seconds", "0.5");
    assert_int_equal(run.status, 0);
    assert_near(figure(run.report, "largest_load"), 5, 0);
    assert_string_equal(json_member(run.report, "limited_by")->text, "server");
}

TEST(a_reset_drops_no_bot)
{
    Outcome run = PLAY(((Scenario){RESET_MATCH, .at_s = 1, .interrupt_s = 3}), "--bots", "3", "--profile", "host");
    assert_int_equal(run.status, 0);
    assert_near(figure(run.report, "dropped"), 0, 0);
    assert_int_equal(run.server.joins, 4);
    assert_int_equal(run.most_bots_since_reset, 3);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_profile_plays_in_its_own_way_and_is_never_corrected),
        cmocka_unit_test(a_sound_takes_a_frame_a_tick_and_the_networks_delay),
        cmocka_unit_test(a_crowd_that_fills_the_budget_makes_no_queue_of_its_steps),
        cmocka_unit_test(a_ramp_takes_its_time_and_a_broken_limit_is_in_the_status_and_on_the_page),
        cmocka_unit_test(the_servers_memory_and_shed_work_are_read_from_its_metrics),
        cmocka_unit_test(a_full_server_ends_a_run_at_once_and_bounds_a_search),
        cmocka_unit_test(a_reset_drops_no_bot),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
