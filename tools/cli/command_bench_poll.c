#include "child_server.h"
#include "cli.h"
#include "os/clock.h"
#include "os/process.h"

#include <earshot/earshot.h>

#include <math.h>
#include <stdio.h>
#include <stdlib.h>

#define WARM_UP_S 3.0
#define RENDER_DELAY_S 0.1F

// An open yard, whose guards go on wandering because they cannot see the player.
static const char YARD[] = "{\"version\": 1, \"boxes\": [{\"min\": [-20, -1, -20], \"max\": [20, 0, 20]}],"
                           " \"archetypes\": {\"guard\": {\"sight\": {\"range_m\": 0.1}}}}";

typedef struct Options {
    int npcs, frame_hz;
    double seconds;
    bool as_json;
} Options;

typedef struct Tally {
    uint32_t frames;
    double poll_s, read_s, send_s;
    uint64_t actors, events, allocations;
} Tally;

typedef struct Bench {
    EarshotClient *client;
    Tally tally;
    size_t heap_before, most_heap;
} Bench;

static void *count_allocations(void *bench, void *block, size_t size)
{
    if (!size) {
        free(block);
        return NULL;
    }
    ((Bench *)bench)->tally.allocations++;
    return realloc(block, size);
}

static void play_frame(Bench *bench, double now_s)
{
    Tally *tally = &bench->tally;
    double started_s = clock_thread_cpu_s();
    earshot_update(bench->client, now_s);
    for (EarshotEvent event; earshot_poll(bench->client, &event) == EARSHOT_OK;) {
        tally->events++;
    }
    tally->poll_s += clock_thread_cpu_lap_s(&started_s);

    EarshotActor actor = {.size = sizeof actor};
    for (uint32_t i = 0; earshot_actor_at(bench->client, i, &actor) == EARSHOT_OK; i++) {
        earshot_get_actor_between(bench->client, actor.id, RENDER_DELAY_S, &actor);
        tally->actors += actor.knowledge == EARSHOT_IN_VIEW;
    }
    tally->read_s += clock_thread_cpu_lap_s(&started_s);

    EarshotVec3 facing = {(float)sin(now_s), 0, (float)cos(now_s)};
    earshot_set_pose(bench->client, &(EarshotPose){.size = sizeof(EarshotPose), .facing = facing});
    earshot_flush(bench->client);
    tally->send_s += clock_thread_cpu_lap_s(&started_s);
    tally->frames++;
}

static EarshotConnection connection_of(const Bench *bench)
{
    EarshotConnection connection = {.size = sizeof connection};
    earshot_get_connection(bench->client, &connection);
    return connection;
}

static void play(Bench *bench, double seconds, int frame_hz)
{
    bench->tally = (Tally){0};
    double started_s = earshot_clock_s();
    while (bench->tally.frames < seconds * frame_hz) {
        play_frame(bench, earshot_clock_s());
        size_t heap = process_heap_bytes();
        bench->most_heap = heap > bench->most_heap ? heap : bench->most_heap;
        double rest_s = started_s + (double)bench->tally.frames / frame_hz - earshot_clock_s();
        clock_sleep_s(rest_s);
    }
}

static void report(const Bench *bench, const Options *options, uint64_t bytes)
{
    const Tally *tally = &bench->tally;
    double us_per_frame = 1e6 / tally->frames;
    printf(options->as_json
               ? "{\"npcs_in_view\": %.1f, \"events_per_s\": %.0f, \"bytes_per_s\": %.0f, \"poll_us\": %.1f, "
                 "\"read_us\": %.1f, \"send_us\": %.1f, \"memory_kb\": %.0f, \"allocations\": %.0f}\n"
               : "%.1f NPCs in view; %.0f events and %.0f bytes a second\n"
                 "CPU time a frame: %.1f us to update and poll, %.1f to read every actor, %.1f to pose and flush\n"
                 "memory: %.0f kB at most; %.0f allocations of the SDK's own after the warm-up\n",
           (double)tally->actors / tally->frames, (double)tally->events / options->seconds,
           (double)bytes / options->seconds, tally->poll_s * us_per_frame, tally->read_s * us_per_frame,
           tally->send_s * us_per_frame, (double)(bench->most_heap - bench->heap_before) / 1000,
           (double)tally->allocations);
}

static bool measure(uint16_t port, const Options *options, Error *error)
{
    Bench bench = {.heap_before = process_heap_bytes()};
    EarshotOptions client = {.size = sizeof client, .resize = count_allocations, .user = &bench};
    EarshotStatus status = earshot_create(&client, &bench.client);
    status = status == EARSHOT_OK ? earshot_connect(bench.client, "127.0.0.1", port, NULL) : status;
    while (connection_of(&bench).state == EARSHOT_CONNECTING) {
        play(&bench, 0.1, options->frame_hz);
    }
    play(&bench, WARM_UP_S, options->frame_hz);
    uint64_t bytes_before = connection_of(&bench).bytes_received;
    play(&bench, options->seconds, options->frame_hz);
    EarshotConnection connection = connection_of(&bench);
    earshot_destroy(bench.client);
    if (connection.state != EARSHOT_CONNECTED) {
        return FAIL(error, "the client is not connected: %s", earshot_status_text(status ? status : connection.reason));
    }
    report(&bench, options, connection.bytes_received - bytes_before);
    return true;
}

static bool run(const Invocation *invocation, Error *error)
{
    Options options = {.npcs = 100, .frame_hz = 60, .seconds = 10};
    const Argument arguments[] = {
        {"--npcs", "N", "NPCs in view", .integer = &options.npcs, .max = 2000},
        {"--frame-hz", "N", "the game's frame rate", .integer = &options.frame_hz, .min = 10, .max = 1000},
        {"--seconds", "N", "how long to measure", .number = &options.seconds, .min = 0.1, .max = 3600},
        {.name = "--json", .on = &options.as_json, .about = "print one JSON object"},
        {0},
    };
    cli_parse(invocation, arguments);
    ChildServer server;
    if (!child_server_start(&server, YARD, options.npcs, error)) {
        return false;
    }
    bool measured = measure(server.port, &options, error);
    child_server_stop(&server);
    return measured;
}

const Subcommand COMMAND_BENCH_POLL = {
    .name = "bench poll",
    .summary = "measure the SDK's time and memory in a game's frame",
    .about = "Measures what the SDK costs a player among wandering guards: CPU time in each frame, system calls "
             "included, and memory. It starts a server of its own on loopback.",
    .examples = "earshot bench poll\nearshot bench poll --npcs 500 --frame-hz 30\n",
    .run = run,
};
