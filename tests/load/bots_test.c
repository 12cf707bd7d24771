// earshot-bots and `earshot bench net`, as an operator runs them.
#include "reports.h"

#include "base/scalar.h"
#include "content/text/files.h"

#include <poll.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>
#include <sys/socket.h>
#include <unistd.h>

static const char *http_port_text(const Server *server)
{
    static char text[8];
    snprintf(text, sizeof text, "%u", server->http_port);
    return text;
}

static double for_each_bot_second(const Json *report, const char *key)
{
    return figure(report, key) / figure(report, "bots") / figure(report, "seconds");
}

TEST(each_profile_plays_in_its_own_way_and_is_never_corrected)
{
    enum {
        SNEAK,
        PATROL,
        FIREFIGHT,
        ROOM,
        CHURN,
        HOST,
        BAD_NETWORK,
        RUNS
    };
    Server server = server_start_ready(WORDS("--seed", "1"));
#define PLAYING(...) program_start(BOTS(server, "--bots", "4", "--seconds", "3", __VA_ARGS__))
    const Program runs[RUNS] = {
        PLAYING("--profile", "sneak"),
        PLAYING("--profile", "patrol"),
        PLAYING("--profile", "firefight"),
        PLAYING("--profile", "room"),
        PLAYING("--profile", "churn", "--stay", "1"),
        PLAYING("--profile", "host"),
        PLAYING("--profile", "room", "--loss", "3", "--delay", "60", "--jitter", "20"),
    };
    const Json *reports[RUNS];
    for (int run = 0; run < RUNS; run++) {
        reports[run] = report_of(&runs[run], 0);
        assert_near(figure(reports[run], "joined"), 4, 0);
        assert_near(figure(reports[run], "corrections") + figure(reports[run], "rejections"), 0, 0);
        assert_true(figure(reports[run], "walked_m") > 0 && figure(reports[run], "sounds_made") > 0);
    }
    assert_true(for_each_bot_second(reports[FIREFIGHT], "sounds_made") >
                for_each_bot_second(reports[SNEAK], "sounds_made"));
    assert_true(figure(reports[ROOM], "sounds_heard") > figure(reports[ROOM], "sounds_made"));
    assert_true(figure(reports[CHURN], "leaves") >= 4 && figure(reports[CHURN], "joins") > 4);
    assert_near(figure_in(reports[HOST], "join_ms", "samples"), 2, 0); // connections
    assert_between(figure_in(reports[BAD_NETWORK], "sound_to_hint_ms", "p50"), 120, INFINITY);
    AWAIT(server_metric(&server, "clients") == 0, );
    server_stop(&server);
}

TEST(a_ramp_takes_its_time_and_a_broken_limit_is_in_the_status_and_on_the_page)
{
    Server server = server_start_ready(WORDS("--seed", "1"));
    const char *path = scratch_path("report.html");
    double started_s = earshot_clock_s();
    Program bots = program_start(BOTS(server, "--ramp", "0.7", "--seconds", "0.7", "--max-bytes", "10", "--max-tick",
                                      "60000", "--http-port", http_port_text(&server), "--html", path));
    const Json *report = report_of(&bots, 1);
    assert_between(earshot_clock_s() - started_s, 1.35, INFINITY);
    assert_int_equal(json_member(report, "broken")->count, 1);
    assert_string_equal(json_first(json_member(report, "broken"))->text, "bytes_per_client_per_s");
    assert_contains(program_err(&bots), "over the limit of 10 bytes a second");
    server_stop(&server);

    char *page = file_read_whole(path, 1 << 20, &(size_t){0}, &(Error){0});
    assert_contains(page, "over the limit of 10 bytes a second");
    assert_contains(page, "aria-label=\"Server tick, ms\"");
    assert_null(strstr(page, "src="));
    assert_null(strstr(page, "//"));
    free(page);
}

// A stand-in for /metrics, whose memory and shed work rise with each reading.
static void answer_metrics(int listener, int *readings)
{
    if (poll(&(struct pollfd){.fd = listener, .events = POLLIN}, 1, 0) == 1) {
        int caller = accept(listener, NULL, NULL);
        char answer[256];
        recv(caller, answer, sizeof answer, 0);
        ++*readings;
        int size = snprintf(answer, sizeof answer,
                            "HTTP/1.0 200 OK\r\n\r\n# TYPE\nearshot_ticks_total 1\nprocess_resident_memory_bytes %de6\n"
                            "earshot_shed_total{kind=\"a b\"} %d\nearshot_shed_total{kind=\"c\"} 1000\n",
                            100 + *readings, 7 * *readings);
        send(caller, answer, (size_t)size, MSG_NOSIGNAL);
        close(caller);
    }
}

TEST(the_servers_memory_and_shed_work_are_read_from_its_metrics)
{
    Server server = server_start_ready(WORDS("--seed", "1"));
    int listener = loopback_socket(SOCK_STREAM, 0);
    listen(listener, 8);
    server.http_port = socket_port(listener);
    Program bots =
        program_start(BOTS(server, "--bots", "1", "--http-port", http_port_text(&server), "--max-shed", "0"));
    int readings = 0;
    AWAIT(readings == 10, answer_metrics(listener, &readings));
    kill(bots.pid, SIGINT);
    const Json *report = report_of(&bots, 1);
    assert_between(figure(report, "shed"), 7, 70);
    assert_between(figure_in(report, "server_memory_mb", "peak"), 101, 110);
    assert_contains(program_err(&bots), "work shed: ");
    close(listener);
    server_stop(&server);
}

TEST(a_full_server_ends_a_run_at_once_and_bounds_a_search)
{
    Server server = server_start_ready(WORDS("--max-clients", "5"));
    Program bots = program_start(BOTS(server, "--bots", "9", "--seconds", "1000"));
    assert_near(figure(report_of(&bots, 1), "joined"), 5, 0);
    assert_contains(program_err(&bots), "4 of 9 bots did not join: the server is full");
    AWAIT(server_metric(&server, "clients") == 0, );

    bots = program_start(BOTS(server, "--search", "--seconds", "0.5", "--max-latency", "60000", "--max-late", "100"));
    const Json *report = report_of(&bots, 0);
    assert_near(figure(report, "largest_load"), 5, 0);
    assert_string_equal(json_member(report, "limited_by")->text, "server");
    server_stop(&server);
}

TEST(a_reset_drops_no_bot)
{
    Server server = server_start_ready(WORDS("--seed", "1"));
    Program bots = program_start(BOTS(server, "--bots", "3", "--profile", "host"));
    AWAIT(strstr(server_get(&server, "/api/frame"), "bot_3"), );
    kill(server.program.pid, SIGUSR1);
    AWAIT(server_metric(&server, "joins_total") == 4, );
    AWAIT(strstr(server_get(&server, "/api/frame"), "bot_3"), );
    server_await_ticks(&server, 15);
    kill(bots.pid, SIGINT);
    assert_near(figure(report_of(&bots, 0), "dropped"), 0, 0);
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
    Server server = server_start_ready(WORDS("--seed", "1"));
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
    Server server = server_start_ready(WORDS("--seed", "1"));
    struct rlimit usual;
    getrlimit(RLIMIT_NOFILE, &usual);
    setrlimit(RLIMIT_NOFILE, &(struct rlimit){16, usual.rlim_max});
    Program bots = program_start(BOTS(server, "--bots", "24", "--seconds", "0.1"));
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
        cmocka_unit_test_teardown(each_profile_plays_in_its_own_way_and_is_never_corrected, stop_strays),
        cmocka_unit_test_teardown(a_ramp_takes_its_time_and_a_broken_limit_is_in_the_status_and_on_the_page,
                                  stop_strays),
        cmocka_unit_test_teardown(the_servers_memory_and_shed_work_are_read_from_its_metrics, stop_strays),
        cmocka_unit_test_teardown(a_full_server_ends_a_run_at_once_and_bounds_a_search, stop_strays),
        cmocka_unit_test_teardown(a_reset_drops_no_bot, stop_strays),
        cmocka_unit_test_teardown(what_cannot_work_is_refused_before_anything_is_sent, stop_strays),
        cmocka_unit_test_teardown(it_raises_its_own_limit_of_open_files, stop_strays),
        cmocka_unit_test_teardown(both_sides_of_the_net_benchmark_move_the_same_packets, stop_strays),
        cmocka_unit_test_teardown(a_benchmarks_own_server_ignores_the_operators_settings, stop_strays),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
