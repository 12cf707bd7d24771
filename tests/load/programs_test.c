// What only the real programs can show. Nothing here depends on how fast they run.
#include "reports.h"

#include "support/test_tool.h"

#include <math.h>
#include <signal.h>
#include <stdlib.h>
#include <sys/resource.h>

TEST(the_bots_play_through_their_bad_network_until_a_signal)
{
    const char *page = scratch_path("report.html");
    TestServer server = server_start_ready(WORDS("--seed", "1"));
    Program bots = program_start(BOTS(server, "--bots", "3", "--profile", "room", "--loss", "3", "--delay", "60",
                                      "--max-silence", "1000", "--html", page));
    AWAIT(strstr(program_err(&bots), "3/3 bots") && server_metric(&server, "sounds_sent_total") > 0, );
    kill(bots.pid, SIGINT);
    const Json *report = report_of(&bots, 0);
    assert_near(figure(report, "joined"), 3, 0);
    assert_between(figure_in(report, "join_ms", "p50"), 120, INFINITY); // no machine can undo the delay
    assert_contains(contents_of(page), "class=\"verdict ");
    AWAIT(server_metric(&server, "clients") == 0, );
    server_stop(&server);
}

static void assert_refused(const char *const *words, int status, const char *message)
{
    Program program = program_start(words);
    assert_int_equal(program_wait(&program), status);
    assert_contains(program_err(&program), message);
}

TEST(what_cannot_work_is_refused_before_anything_is_sent)
{
    TestServer server = server_start_ready(WORDS("--seed", "1"));
    assert_refused(BOTS(server, "--profile", "brawl"), 2, "firefight");
    assert_refused(BOTS(server, "--max-shed", "0"), 2, "--http-port");
    assert_refused(BOTS(server, "--stay", "5"), 2, "churn");
    assert_refused(BOTS(server, "--host", "::1"), 1, "IPv6");
    assert_refused(BOTS(server, "--html", scratch_path("absent/report.html")), 1, "cannot write");
    assert_near(server_metric(&server, "received_datagrams_total"), 0, 0);
    server_stop(&server);
}

TEST(it_raises_its_own_limit_of_open_files)
{
    TestServer server = server_start_ready(WORDS("--seed", "1"));
    struct rlimit usual;
    getrlimit(RLIMIT_NOFILE, &usual);
    setrlimit(RLIMIT_NOFILE, &(struct rlimit){16, usual.rlim_max});
    Program bots = program_start(BOTS(server, "--bots", "24", "--seconds", "0.1", "--max-silence", "1000"));
    setrlimit(RLIMIT_NOFILE, &usual);
    assert_near(figure(report_of(&bots, 0), "joined"), 24, 0);
    server_stop(&server);
}

TEST(both_sides_of_the_net_benchmark_move_the_same_packets)
{
    Program bench =
        program_start(WORDS("earshot", "bench", "net", "built-in", "--clients", "16", "--seconds", "2", "--json"));
    const Json *report = report_of(&bench, 0);
    assert_true(figure(report, "cpu_ms_per_tick") > 0 && figure(report, "bare_enet_cpu_ms_per_tick") > 0);
    assert_between(figure(report, "messages_in_per_tick"), 16, 32);
    assert_near(figure(report, "bare_enet_messages_in_per_tick") / figure(report, "messages_in_per_tick"), 1, 0.02);
    assert_near(figure(report, "bare_enet_datagrams_in_per_tick") / figure(report, "datagrams_in_per_tick"), 1, 0.1);
    assert_near(figure(report, "bare_enet_kb_out_per_tick") / figure(report, "kb_out_per_tick"), 1, 0.05);
}

TEST(a_benchmarks_own_server_ignores_the_operators_settings)
{
    setenv("EARSHOT_KEY_FILE", scratch_path("absent.key"), true);
    Program bench = program_start(WORDS("earshot", "bench", "poll", "--npcs", "1", "--seconds", "0.1", "--json"));
    unsetenv("EARSHOT_KEY_FILE");
    assert_true(figure(report_of(&bench, 0), "memory_kb") >= 0);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test_teardown(the_bots_play_through_their_bad_network_until_a_signal, stop_strays),
        cmocka_unit_test_teardown(what_cannot_work_is_refused_before_anything_is_sent, stop_strays),
        cmocka_unit_test_teardown(it_raises_its_own_limit_of_open_files, stop_strays),
        cmocka_unit_test_teardown(both_sides_of_the_net_benchmark_move_the_same_packets, stop_strays),
        cmocka_unit_test_teardown(a_benchmarks_own_server_ignores_the_operators_settings, stop_strays),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
