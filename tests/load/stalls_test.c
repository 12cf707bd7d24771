// "Lying bots": a stall on either side shows in the report, under the right name.
#include "reports.h"

#include <math.h>
#include <signal.h>

#define STALL_S 1.5

static void wait_until(double then_s)
{
    AWAIT(earshot_clock_s() >= then_s, );
}

// Until they have been playing for a second, by which time the ramp is long over.
static Program start_bots(const Server *server, const char *limit, const char *value)
{
    Program bots = program_start(BOTS(*server, "--profile", "room", "--bots", "4", limit, value));
    AWAIT(strstr(program_err(&bots), "4/4 bots") && server_metric(server, "commands_total") > 20, );
    return bots;
}

static void stall(pid_t pid, double seconds)
{
    kill(pid, SIGSTOP);
    wait_until(earshot_clock_s() + seconds);
    kill(pid, SIGCONT);
}

static void play_on_and_stop(const Server *server, const Program *bots)
{
    double ticks = server_metric(server, "ticks_total");
    double commands = server_metric(server, "commands_total");
    AWAIT(server_metric(server, "ticks_total") > ticks + 15 &&
              server_metric(server, "commands_total") > commands + 8, );
    kill(bots->pid, SIGINT);
}

TEST(paused_bots_blame_themselves_and_not_the_server)
{
    Server server = server_start_ready(WORDS("--seed", "1"));
    Program bots = start_bots(&server, "--max-latency", "500");
    stall(bots.pid, STALL_S);
    play_on_and_stop(&server, &bots);
    const Json *report = report_of(&bots, 1);
    assert_string_equal(json_member(report, "bottleneck")->text, "bots");
    assert_true(figure(report, "bots_were_the_bottleneck"));
    assert_contains(program_err(&bots), "the bots themselves ran");

    assert_between(figure_in(report, "sound_to_hint_ms", "p99"), 900, INFINITY); // from when each was due
    assert_between(figure_in(report, "bots_lag_ms", "max"), STALL_S * 900, INFINITY);
    assert_near(figure(report, "dropped") + figure(report, "corrections"), 0, 0);
    server_stop(&server);
}

TEST(a_paused_server_is_blamed_and_corrects_nobody)
{
    Server server = server_start_ready(WORDS("--seed", "1"));
    Program bots = start_bots(&server, "--max-late", "1");
    stall(server.program.pid, STALL_S);
    play_on_and_stop(&server, &bots);
    const Json *report = report_of(&bots, 1);
    assert_string_equal(json_member(report, "bottleneck")->text, "server");
    assert_contains(program_err(&bots), "late ticks: ");
    assert_between(figure_in(report, "sound_to_hint_ms", "max"), 900, INFINITY);
    assert_near(figure(report, "dropped") + figure(report, "corrections"), 0, 0);
    server_stop(&server);
}

TEST(a_stall_that_outlasts_the_run_is_waited_out)
{
    Server server = server_start_ready(WORDS("--seed", "1"));
    Program bots =
        program_start(BOTS(server, "--profile", "room", "--bots", "2", "--seconds", "2.5", "--max-late", "1"));
    AWAIT(server_metric(&server, "clients") == 2, );
    double commands = server_metric(&server, "commands_total");
    AWAIT(server_metric(&server, "commands_total") > commands + 4, ); // so the ramp is over
    stall(server.program.pid, 2.5);
    assert_between(figure(report_of(&bots, 1), "seconds"), 2.7, INFINITY);
    server_stop(&server);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test_teardown(paused_bots_blame_themselves_and_not_the_server, stop_strays),
        cmocka_unit_test_teardown(a_paused_server_is_blamed_and_corrects_nobody, stop_strays),
        cmocka_unit_test_teardown(a_stall_that_outlasts_the_run_is_waited_out, stop_strays),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
