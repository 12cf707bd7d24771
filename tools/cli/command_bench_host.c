#include "child_server.h"
#include "cli.h"

#include "base/memory.h"
#include "os/clock.h"

#include <earshot/earshot.h>

#include <math.h>

#define WARM_UP_S 3.0
#define SPACING_M 6.0F
#define CIRCLE_M 2.0F

enum {
    TICK_HZ = 30,
    ROW = 32,
    ONE_NPC_IN = 10,
    PACK_SIZE = 1000,
};

static const char FIELD[] = "{\"version\": 1, \"boxes\": [{\"min\": [-10, -1, -10], \"max\": [200, 0, 200]}]}";

typedef struct Options {
    int actors, listeners;
    double seconds;
    bool as_json;
} Options;

typedef struct Tally {
    uint32_t ticks;
    uint64_t moves_seen, pack_bytes;
    double read_s, pose_s, pack_s;
} Tally;

typedef struct Bench {
    const Options *options;
    EarshotClient *host;
    EarshotVec3 *last_seen; // by id
    uint32_t step;
    Tally tally;
} Bench;

static EarshotVec3 place_of(EarshotId id, uint32_t step)
{
    float angle = (float)id + (float)step / TICK_HZ;
    uint32_t row = id / ROW;
    return (EarshotVec3){SPACING_M * (float)(id % ROW) + CIRCLE_M * cosf(angle), 0,
                         SPACING_M * (float)row + CIRCLE_M * sinf(angle)};
}

static bool listens(const Bench *bench, EarshotId id)
{
    return id % ONE_NPC_IN == 5 && id / ONE_NPC_IN < (uint32_t)bench->options->listeners;
}

static void spawn_all(const Bench *bench)
{
    for (EarshotId id = 1; id <= (EarshotId)bench->options->actors; id++) {
        uint32_t kind = listens(bench, id) ? EARSHOT_KIND_PLAYER
                        : id % ONE_NPC_IN  ? EARSHOT_KIND_PROP
                                           : EARSHOT_KIND_NPC;
        EarshotSpawn spawn = {sizeof spawn, id, kind, EARSHOT_SPAWN_HOSTED | EARSHOT_SPAWN_LISTENS,
                              .at = place_of(id, 0)};
        earshot_spawn(bench->host, &spawn);
    }
}

static void count_moves(Bench *bench)
{
    EarshotActor actor = {.size = sizeof actor};
    for (uint32_t i = 0; earshot_actor_at(bench->host, i, &actor) == EARSHOT_OK; i++) {
        if (actor.id <= (EarshotId)bench->options->actors) {
            EarshotVec3 *last = &bench->last_seen[actor.id];
            bench->tally.moves_seen += actor.at.x != last->x || actor.at.z != last->z;
            *last = actor.at;
        }
    }
}

static void play_tick(Bench *bench)
{
    Tally *tally = &bench->tally;
    double started_s = clock_thread_cpu_s();
    bench->step++;
    for (EarshotId id = 1; id <= (EarshotId)bench->options->actors; id++) {
        earshot_set_pose(bench->host,
                         &(EarshotPose){.size = sizeof(EarshotPose), .actor = id, .at = place_of(id, bench->step)});
    }
    earshot_flush(bench->host);
    tally->pose_s += clock_thread_cpu_lap_s(&started_s);
    for (EarshotId id = 1; id <= (EarshotId)bench->options->actors; id++) {
        uint8_t pack[PACK_SIZE];
        uint32_t length;
        if (listens(bench, id) && earshot_pack(bench->host, id, pack, sizeof pack, &length) == EARSHOT_OK) {
            tally->pack_bytes += length;
        }
    }
    tally->pack_s += clock_thread_cpu_lap_s(&started_s);
}

// The game keeps step with the server, so that no pose is overtaken by the next. False once disconnected.
static bool play(Bench *bench, double seconds)
{
    bench->tally = (Tally){0};
    while (bench->tally.ticks < seconds * TICK_HZ) {
        clock_sleep_s(0.004);
        uint32_t ticks_before = bench->tally.ticks;
        double started_s = clock_thread_cpu_s();
        earshot_update(bench->host, earshot_clock_s());
        for (EarshotEvent event; earshot_poll(bench->host, &event) == EARSHOT_OK;) {
            bench->tally.ticks += event.type == EARSHOT_EVENT_TICK;
            if (event.type == EARSHOT_EVENT_CONNECTED && !event.as.connected.resumed) {
                spawn_all(bench);
            } else if (event.type == EARSHOT_EVENT_DISCONNECTED) {
                return false;
            }
        }
        bench->tally.read_s += clock_thread_cpu_lap_s(&started_s);
        count_moves(bench);
        if (bench->tally.ticks > ticks_before) {
            play_tick(bench);
        }
    }
    return true;
}

static void report(const Bench *bench, double seconds, const EarshotConnection *before, const EarshotConnection *after)
{
    const Tally *tally = &bench->tally;
    const Options *options = bench->options;
    double ms_per_tick = 1e3 / tally->ticks;
    printf(
        options->as_json
            ? "{\"actors\": %d, \"moves_per_actor_per_s\": %.1f, \"sent_kb_per_s\": %.0f, \"received_kb_per_s\": %.0f, "
              "\"read_ms\": %.3f, \"pose_ms\": %.3f, \"pack_ms\": %.3f, \"pack_bytes\": %.0f}\n"
            : "%d actors, each of whose moves came back %.1f times a second; %.0f kB a second sent, %.0f received\n"
              "the host's CPU time a tick: %.3f ms to update and poll, %.3f to pose and flush, %.3f to pack\n"
              "%.0f bytes a pack\n",
        options->actors, (double)tally->moves_seen / options->actors / seconds,
        (double)(after->bytes_sent - before->bytes_sent) / 1000 / seconds,
        (double)(after->bytes_received - before->bytes_received) / 1000 / seconds, tally->read_s * ms_per_tick,
        tally->pose_s * ms_per_tick, tally->pack_s * ms_per_tick,
        (double)tally->pack_bytes / tally->ticks / fmax(options->listeners, 1));
}

static bool measure(uint16_t port, const Options *options, Error *error)
{
    Bench bench = {.options = options, .last_seen = NEW_ARRAY(EarshotVec3, options->actors + 1)};
    EarshotOptions host = {.size = sizeof host, .wants = EARSHOT_WANT_TICKS, .role = EARSHOT_ROLE_HOST};
    EarshotStatus status = earshot_create(&host, &bench.host);
    status = status == EARSHOT_OK ? earshot_connect(bench.host, "127.0.0.1", port, NULL) : status;
    bool played = status == EARSHOT_OK && play(&bench, WARM_UP_S);
    EarshotConnection before = {.size = sizeof before};
    EarshotConnection after = before;
    earshot_get_connection(bench.host, &before);
    double started_s = clock_steady_s();
    played = played && play(&bench, options->seconds);
    earshot_get_connection(bench.host, &after);
    if (played) {
        report(&bench, clock_steady_s() - started_s, &before, &after);
    }
    earshot_destroy(bench.host);
    free(bench.last_seen);
    return played || FAIL(error, "the host is not connected: %s", earshot_status_text(status ? status : after.reason));
}

static bool run(const Invocation *invocation, Error *error)
{
    Options options = {.actors = 1000, .listeners = 16, .seconds = 10};
    const Argument arguments[] = {
        {"--actors", "N", "hosted actors; a tenth are NPCs", .integer = &options.actors, .min = 1, .max = 1024},
        {"--listeners", "N", "players among them, who get relay packs", .integer = &options.listeners, .max = 100},
        {"--seconds", "N", "how long to measure", .number = &options.seconds, .min = 0.1, .max = 3600},
        {.name = "--json", .on = &options.as_json, .about = "print one JSON object"},
        {0},
    };
    cli_parse(invocation, arguments);
    options.listeners =
        options.listeners < options.actors / ONE_NPC_IN ? options.listeners : options.actors / ONE_NPC_IN;
    ChildServer server;
    if (!child_server_start(&server, FIELD, 0, error)) {
        return false;
    }
    bool measured = measure(server.port, &options, error);
    child_server_stop(&server);
    return measured;
}

const Subcommand COMMAND_BENCH_HOST = {
    .name = "bench host",
    .summary = "measure a host that moves many actors over one connection",
    .about = "Measures one host connection that moves every actor in every tick, and reads them all back. It "
             "starts a server of its own on loopback.",
    .examples = "earshot bench host\nearshot bench host --listeners 64\n",
    .run = run,
};
