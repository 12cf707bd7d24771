// The real server's log and HTTP port, with readers and clients that misbehave.
#include "../../server/daemon/status.h"
#include "programs.h"

#include "content/text/json.h"
#include "os/clock.h"

#include <arpa/inet.h>
#include <fcntl.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#define UNRULY_BYTES "\r\x1b\xa8\x9b\xff"

static const EarshotOptions FORGER = {.name = "a\"}\nearshot-server: error: x\r\x1b[2J\xe2\x80\xa8\xc2\x9b\xff"};

static const char *log_of_a_forger(const char *format)
{
    TestServer server = server_start_ready(WORDS("--log-format", format, "--log-level", "debug", "--narrate"));
    EarshotClient *client = client_start(server.port, FORGER, NULL);
    client_await(client, EARSHOT_EVENT_CONNECTED);
    AWAIT(strstr(program_out(&server.program), " joins"), );
    earshot_destroy(client);
    server_await_log(&server, "has gone");
    server_stop(&server);
    const char *log = program_err(&server.program);
    assert_null(strpbrk(log, UNRULY_BYTES));
    assert_null(strpbrk(program_out(&server.program), UNRULY_BYTES));
    return log;
}

TEST(a_player_cannot_forge_a_line_of_text)
{
    const char *log = log_of_a_forger("text");
    assert_contains(log, "has joined: player \"a\"}?earshot-server: error");
    assert_null(strstr(log, "\nearshot-server: error"));
}

TEST(each_line_of_json_is_one_object_whatever_a_player_is_called)
{
    const char *events = "";
    for (const char *line = log_of_a_forger("json"); *line; line = strchr(line, '\n') + 1) {
        const Json *entry = json_parse("log", line, strcspn(line, "\n"), scratch_arena(), &(Error){0});
        assert_true(json_member(entry, "time") && json_member(entry, "level") && json_member(entry, "message"));
        const char *event = json_member(entry, "event")->text;
        events = strcmp(event, "baking") == 0 ? events : text_format(scratch_arena(), "%s %s", events, event);
        if (strcmp(event, "joined") == 0) {
            assert_contains(json_member(entry, "name")->text, "a\"}?earshot");
            assert_contains(json_member(entry, "address")->text, "127.0.0.1:");
        }
    }
    assert_string_equal(events, " listening inspector ready joined left stopping stopped");
}

TEST(levels_below_the_chosen_one_are_left_out)
{
    Program quiet =
        program_start(WORDS("earshot-server", "--port", "0", "--seconds", "0.05", "--log-level", "warning"));
    assert_int_equal(program_wait(&quiet), 0);
    assert_string_equal(program_err(&quiet), "");
}

TEST(a_flood_of_one_event_is_counted_and_hides_no_other)
{
    TestServer server = server_start_ready(WORDS("--seed", "1"));
    AWAIT(server_metric(&server, "log_lines_left_out_total") > 0, kill(server.program.pid, SIGHUP));
    earshot_destroy(client_join(server.port, NULL));
    server_await_log(&server, "has joined");
    AWAIT(strstr(program_err(&server.program), "more of these were left out"), kill(server.program.pid, SIGHUP));
    server_stop(&server);
}

TEST(a_log_that_nobody_reads_holds_nothing_up)
{
    const char *collector = scratch_path("collector");
    assert_int_equal(mkfifo(collector, S_IRUSR | S_IWUSR), 0);
    int pipe = open(collector, O_RDWR | O_NONBLOCK);
    while (write(pipe, "full", 4) > 0) {
    }
    Program server =
        program_start_writing_to(NULL, collector, WORDS("earshot-server", "--port", "0", "--seconds", "0.1"));
    assert_int_equal(program_wait(&server), 0);
    close(pipe);
}

TEST(health_fails_only_when_ticks_are_due_and_have_stopped)
{
    static const bool IS_ILL[] = {[SERVER_RUNNING] = true, [SERVER_DRAINING] = true, [SERVER_ENDED] = false};
    for (ServerState state = 0; SERVER_STATE_NAMES[state]; state++) {
        Status status = {state, .progressed_s = clock_steady_s() - 4};
        assert_int_equal(status_ailment(&status) != NULL, IS_ILL[state]);
        status.progressed_s = clock_steady_s() + PATIENCE_S;
        assert_null(status_ailment(&status));
    }
    assert_non_null(status_ailment(&(Status){SERVER_RESETTING, .progressed_s = clock_steady_s() - 61}));
}

static int connect_from_a_neighbour(uint16_t port)
{
    struct sockaddr_in from = {.sin_family = AF_INET, .sin_addr.s_addr = htonl(INADDR_LOOPBACK + 1)};
    struct sockaddr_in to = {.sin_family = AF_INET, .sin_port = htons(port), .sin_addr.s_addr = htonl(INADDR_LOOPBACK)};
    int made = socket(AF_INET, SOCK_STREAM | SOCK_CLOEXEC, 0);
    assert_int_equal(bind(made, (struct sockaddr *)&from, sizeof from), 0);
    assert_int_equal(connect(made, (struct sockaddr *)&to, sizeof to), 0);
    return made;
}

TEST(slow_and_malformed_http_clients_stop_neither_ticks_nor_health_checks)
{
    const char *const requests[] = {
        "",
        "GET /metr",
        "GET /metrics HTTP/1.1\r\nHost: localhost\r\n\r\n", // and never reads
        "POST /api/door HTTP/1.1\r\nHost: localhost\r\nContent-Length: 999999999\r\n\r\nx",
        "GET /healthz HTTP/1.1\r\nContent-Length: -1\r\n\r\n",
        "GET /%zz%00\xff HTTP/9.9\r\n:\r\n\r\n",
        "\x16\x03\x01\x02\r\n\r\n",
        text_format(scratch_arena(), "GET /healthz HTTP/1.1\r\nLong: %060000d", 0),
    };
    TestServer server = server_start_ready(WORDS("--tick-hz", "128"));
    int connections[700]; // more than the server takes
    for (size_t i = 0; i < COUNT_OF(connections); i++) {
        const char *request = requests[i < 10 * COUNT_OF(requests) ? i % COUNT_OF(requests) : 1];
        connections[i] = connect_from_a_neighbour(server.http_port);
        send(connections[i], request, strlen(request), MSG_NOSIGNAL | MSG_DONTWAIT);
        if (i % 100 == 0) {
            assert_contains(server_get(&server, "/healthz"), " 200 ");
        }
    }
    server_await_ticks(&server, 20);
    earshot_destroy(client_join(server.port, NULL));
    server_stop(&server);
    for (size_t i = 0; i < COUNT_OF(connections); i++) {
        close(connections[i]);
    }
}

TEST(a_players_name_cannot_drive_the_terminal_from_a_recording)
{
    const char *path = scratch_path("forger.earshot");
    const char *world =
        scratch_file("yard.json", "{\"version\": 1, \"boxes\": [{\"min\": [-9, -1, -9], \"max\": [9, 0, 9]}],"
                                  " \"npcs\": [{\"name\": \"guard\", \"at\": [0, 0, 0]}]}");
    TestServer server = server_start_ready(WORDS(world, "--record", path));
    EarshotClient *client = client_start(server.port, FORGER, NULL);
    client_await(client, EARSHOT_EVENT_CONNECTED);
    earshot_set_pose(client, &(EarshotPose){.size = sizeof(EarshotPose), .at = {0, 0, 2}});
    while (client_await(client, EARSHOT_EVENT_PERCEPT).as.percept.what != EARSHOT_SEEN) {
    }
    earshot_destroy(client);
    server_stop(&server);

    for (const char *const *flag = WORDS("--why=guard", "--set=npcs.guard.sight.range_m=0.1"); *flag; flag++) {
        Program replay = program_start(WORDS("earshot", "replay", path, *flag));
        assert_int_equal(program_wait(&replay), 0);
        assert_contains(program_out(&replay), "error: x");
        assert_null(strpbrk(program_out(&replay), UNRULY_BYTES));
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test_teardown(a_player_cannot_forge_a_line_of_text, stop_strays),
        cmocka_unit_test_teardown(each_line_of_json_is_one_object_whatever_a_player_is_called, stop_strays),
        cmocka_unit_test_teardown(levels_below_the_chosen_one_are_left_out, stop_strays),
        cmocka_unit_test_teardown(a_flood_of_one_event_is_counted_and_hides_no_other, stop_strays),
        cmocka_unit_test_teardown(a_log_that_nobody_reads_holds_nothing_up, stop_strays),
        cmocka_unit_test(health_fails_only_when_ticks_are_due_and_have_stopped),
        cmocka_unit_test_teardown(slow_and_malformed_http_clients_stop_neither_ticks_nor_health_checks, stop_strays),
        cmocka_unit_test_teardown(a_players_name_cannot_drive_the_terminal_from_a_recording, stop_strays),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
