// The SDK against the real server, over real sockets.
#include <malloc.h> // before base/memory.h renames free()

#include "e2e/programs.h"
#include "network/rig.h"

#include <dirent.h>
#include <pthread.h>
#include <signal.h>
#include <stdatomic.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

#define ADA 1
#define GUARD 2

enum {
    CROWD = 1000,
    HOST_PATIENCE_S = 20,
};

static const char *world_file(void)
{
    return scratch_file("yard.json",
                        "{\"version\": 1, \"boxes\": [{\"min\": [-24, -1, -14], \"max\": [24, 0, 14]}],"
                        " \"doors\": [{\"name\": \"gate\", \"min\": [0, 0, 9], \"max\": [0.1, 2.2, 11]}]}");
}

static float round_trip_ms(const EarshotClient *client)
{
    EarshotConnection connection = {.size = sizeof connection};
    assert_ok(earshot_get_connection(client, &connection));
    return connection.round_trip_ms;
}

static EarshotClient *join_as_host(const TestServer *server, float patience_s)
{
    EarshotClient *host;
    assert_ok(earshot_create(
        SIZED(EarshotOptions, .role = EARSHOT_ROLE_HOST, .wants = EARSHOT_WANT_TICKS, .patience_s = patience_s),
        &host));
    assert_ok(earshot_connect(host, "127.0.0.1", server->port, NULL));
    client_await(host, EARSHOT_EVENT_CONNECTED);
    return host;
}

// Returns how many events of that type there were.
static uint32_t play_frame(EarshotClient *client, uint32_t type)
{
    uint32_t count = 0;
    assert_ok(earshot_update(client, earshot_clock_s()));
    for (EarshotEvent event; earshot_poll(client, &event) == EARSHOT_OK;) {
        assert_int_not_equal(event.type, EARSHOT_EVENT_REJECTED);
        count += event.type == type;
    }
    return count;
}

// All zeroes where there is none.
static EarshotActor actor_of(const EarshotClient *client, EarshotId id)
{
    EarshotActor actor = {.size = sizeof actor};
    earshot_get_actor(client, id, &actor);
    return actor;
}

static bool is_mid_match(const EarshotClient *host)
{
    EarshotDoor gate = {.size = sizeof gate};
    earshot_get_door(host, earshot_find_name(host, EARSHOT_DOORS, "gate"), &gate);
    return actor_of(host, GUARD).alert == EARSHOT_ALERT && actor_of(host, ADA).at.x == -20 && gate.open == 1 &&
           gate.locked;
}

// The SDK knows only the clock that it is given, and takes it in its stride when that is set back again.
static void hurry_through(EarshotClient *client, int seconds)
{
    for (int frame = 0; frame <= 10 * seconds; frame++) {
        assert_ok(earshot_update(client, earshot_clock_s() + frame / 10.0));
    }
}

static EarshotClient *start_a_match(const TestServer *server)
{
    EarshotClient *host = join_as_host(server, HOST_PATIENCE_S);
    EarshotName gate = earshot_find_name(host, EARSHOT_DOORS, "gate");
    assert_ok(earshot_spawn(host, SIZED(EarshotSpawn, .actor = ADA, .at = at(-19, 0))));
    assert_ok(earshot_set_pose(host, SIZED(EarshotPose, .actor = ADA, .at = at(-20, 0))));
    assert_ok(earshot_spawn(host, SIZED(EarshotSpawn, .actor = GUARD, .kind = EARSHOT_KIND_NPC,
                                        .flags = EARSHOT_SPAWN_HOSTED, .at = at(20, 0), .facing = {1, 0, 0})));
    assert_ok(earshot_move_door(host, SIZED(EarshotDoorMove, .door = gate, .open = 1)));
    assert_ok(earshot_lock_door(host, gate, 1));
    assert_ok(earshot_set_alert(host, GUARD, EARSHOT_ALERT));
    AWAIT(is_mid_match(host), play_frame(host, 0));
    // Long enough that none of it is repeated merely because it might not have arrived.
    hurry_through(host, 2);
    play_frame(host, 0);
    uint32_t ticks = 0;
    AWAIT(ticks > 0, ticks += play_frame(host, EARSHOT_EVENT_TICK));
    return host;
}

static void assert_restored(EarshotClient *host)
{
    assert_true(client_await(host, EARSHOT_EVENT_CONNECTED).as.connected.restored);
    AWAIT(is_mid_match(host), play_frame(host, 0));
}

TEST(a_host_restores_its_match_after_the_server_is_killed_or_moves)
{
    TestServer first = server_start_ready(WORDS(world_file()));
    EarshotClient *host = start_a_match(&first);
    stop_strays(NULL); // by SIGKILL
    TestServer second = server_start_ready(WORDS(world_file(), "--port", first.port_text));
    hurry_through(host, HOST_PATIENCE_S + 1);
    assert_restored(host);

    TestServer elsewhere = server_start_ready(WORDS(world_file()));
    assert_int_equal(earshot_reconnect(host, "127.0.0.1", elsewhere.port, NULL), EARSHOT_WRONG_STATE);
    kill(second.program.pid, SIGINT);
    kill(second.program.pid, SIGTERM);
    assert_int_equal(client_await(host, EARSHOT_EVENT_DISCONNECTED).as.ended.reason, EARSHOT_SERVER_STOPPED);
    assert_ok(earshot_reconnect(host, "localhost", elsewhere.port, NULL));
    assert_restored(host);

    assert_true(round_trip_ms(host) > 0);
    assert_ok(earshot_disconnect(host));
    assert_near(round_trip_ms(host), 0, 0);
    assert_int_equal(earshot_reconnect(host, "127.0.0.1", elsewhere.port, NULL), EARSHOT_WRONG_STATE);
    play_frame(host, 0);
    assert_ok(earshot_connect(host, "127.0.0.1", elsewhere.port, NULL));
    assert_false(client_await(host, EARSHOT_EVENT_CONNECTED).as.connected.resumed);
    earshot_destroy(host);
}

static EarshotVec3 place_in_crowd(EarshotId id, uint32_t round)
{
    uint32_t row = id / 40;
    return at((float)(id % 40) - 20 + 0.05F * (float)round, (float)row - 13);
}

static uint32_t count_in_place(const EarshotClient *host, uint32_t round)
{
    uint32_t count = 0;
    for (EarshotId id = 1; id <= CROWD; id++) {
        count += apart_m(actor_of(host, id).at, place_in_crowd(id, round)) < 0.01F;
    }
    return count;
}

// It counts the server's ticks and not seconds, so a slow machine changes nothing.
TEST(one_connection_moves_a_thousand_actors_in_each_tick)
{
    TestServer server = server_start_ready(WORDS(world_file()));
    EarshotClient *host = join_as_host(&server, HOST_PATIENCE_S);
    for (EarshotId id = 1; id <= CROWD; id++) {
        uint32_t kind = id % 10 == 0 ? EARSHOT_KIND_NPC : EARSHOT_KIND_PROP;
        assert_ok(earshot_spawn(host, SIZED(EarshotSpawn, .actor = id, .kind = kind, .flags = EARSHOT_SPAWN_HOSTED,
                                            .at = place_in_crowd(id, 0))));
    }
    AWAIT(count_in_place(host, 0) == CROWD, play_frame(host, 0));
    uint32_t whole_rounds = 0;
    for (uint32_t round = 1; round <= 30; round++) {
        for (EarshotId id = 1; id <= CROWD; id++) {
            assert_ok(earshot_set_pose(host, SIZED(EarshotPose, .actor = id, .at = place_in_crowd(id, round))));
        }
        uint32_t ticks = 0;
        AWAIT(count_in_place(host, round) > 0, play_frame(host, 0));
        AWAIT(count_in_place(host, round) == CROWD, ticks += play_frame(host, EARSHOT_EVENT_TICK));
        whole_rounds += ticks == 0;
    }
    assert_true(whole_rounds >= 15); // the rest straddled a tick
    earshot_destroy(host);
    server_stop(&server);
}

TEST(the_relay_example_does_what_it_says)
{
    TestServer server = server_start_ready(WORDS("--seed", "3"));
    Program relay = program_start(WORDS("earshot-example-relay", server.port_text));
    assert_int_equal(program_wait(&relay), 0);
    assert_contains(program_out(&relay), "play gunshot at ");
    server_stop(&server);
}

static uint32_t count_entries(const char *folder)
{
    uint32_t count = 0;
    DIR *listing = opendir(folder);
    assert_non_null(listing);
    while (readdir(listing)) {
        count++;
    }
    closedir(listing);
    return count;
}

static void *count_blocks(void *blocks, void *block, size_t size)
{
    atomic_fetch_add((atomic_int *)blocks, !block - !size);
    if (size) {
        return realloc(block, size);
    }
    free(block);
    return NULL;
}

typedef struct Cycler {
    uint16_t port;
    uint32_t cycles, joins;
    atomic_int *blocks;
} Cycler;

static bool has_joined_in_time(EarshotClient *client)
{
    EarshotConnection connection = {.size = sizeof connection, .state = EARSHOT_CONNECTING};
    while (connection.state == EARSHOT_CONNECTING) {
        nanosleep(&(struct timespec){.tv_nsec = 1000000}, NULL);
        earshot_update(client, earshot_clock_s());
        earshot_get_connection(client, &connection);
    }
    return connection.state == EARSHOT_CONNECTED;
}

// Every other client is a host that looks the server up by name.
static void *cycle(void *argument)
{
    Cycler *cycler = argument;
    for (uint32_t i = 0; i < cycler->cycles; i++) {
        EarshotClient *client;
        earshot_create(
            SIZED(EarshotOptions, .role = i % 2, .patience_s = 30, .resize = count_blocks, .user = cycler->blocks),
            &client);
        earshot_connect(client, i % 2 ? "localhost" : "127.0.0.1", cycler->port, NULL);
        cycler->joins += has_joined_in_time(client);
        earshot_set_pose(client, SIZED(EarshotPose, .actor = 1));
        earshot_destroy(client);
    }
    return NULL;
}

static uint32_t cycle_on_threads(uint16_t port, uint32_t cycles, atomic_int *blocks)
{
    enum {
        THREADS = 10
    };
    pthread_t threads[THREADS];
    Cycler cyclers[THREADS];
    for (int i = 0; i < THREADS; i++) {
        cyclers[i] = (Cycler){port, cycles / THREADS, .blocks = blocks};
        assert_int_equal(pthread_create(&threads[i], NULL, cycle, &cyclers[i]), 0);
    }
    uint32_t joins = 0;
    for (int i = 0; i < THREADS; i++) {
        pthread_join(threads[i], NULL);
        joins += cyclers[i].joins;
    }
    return joins;
}

TEST(global_state_a_thousand_clients_come_and_go_beside_one_that_stays_and_nothing_leaks)
{
    TestServer server = server_start_ready(WORDS(world_file(), "--tick-hz", "128")); // each join waits for a tick
    EarshotClient *host = join_as_host(&server, 60);
    atomic_int blocks = 0;
    cycle_on_threads(server.port, 40, &blocks); // the C library sets up its arenas and its resolver
    uint32_t descriptors = count_entries("/proc/self/fd");
    size_t heap_bytes = mallinfo2().uordblks;

    assert_int_equal(cycle_on_threads(server.port, 1000, &blocks), 1000);
    assert_int_equal(blocks, 0);
    assert_int_equal(count_entries("/proc/self/fd"), descriptors);
    // ENet's memory is not the hook's. One leaked block of 64 bytes in each cycle would exceed this.
    assert_true(mallinfo2().uordblks < heap_bytes + 64000);

    assert_ok(earshot_spawn(host, SIZED(EarshotSpawn, .actor = ADA, .at = at(3, 0))));
    AWAIT(actor_of(host, ADA).at.x == 3, play_frame(host, 0));
    earshot_destroy(host);
    server_stop(&server);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test_teardown(a_host_restores_its_match_after_the_server_is_killed_or_moves, stop_strays),
        cmocka_unit_test_teardown(one_connection_moves_a_thousand_actors_in_each_tick, stop_strays),
        cmocka_unit_test_teardown(the_relay_example_does_what_it_says, stop_strays),
        cmocka_unit_test_teardown(global_state_a_thousand_clients_come_and_go_beside_one_that_stays_and_nothing_leaks,
                                  stop_strays),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
