#include "cli.h"
#include "timings.h"

#include "content/world_arguments.h"
#include "crowd/walker.h"
#include "os/clock.h"
#include "os/process.h"
#include "workload/rooms.h"

#include <earshot/server.h>

#define WARM_UP_S 30.0
#define RENDER_DELAY_S 0.1F

typedef struct Options {
    WorldSource world;
    int npcs, frame_hz, tick_hz;
    double seconds;
    bool as_json;
} Options;

typedef struct Solo {
    EarshotServer *server;
    EarshotClient *client;
    BotWalker walker;
    CrowdTally tally;
    bool has_joined;
    double time_s, server_s;
    uint64_t sounds, alerts;
    _Atomic uint64_t allocations;
} Solo;

static void *count_allocations(void *solo, void *block, size_t size)
{
    if (!size) {
        (free)(block);
        return NULL;
    }
    ((Solo *)solo)->allocations++;
    return realloc(block, size);
}

static void take_event(Solo *solo, const EarshotEvent *event)
{
    solo->sounds += event->type == EARSHOT_EVENT_SOUND;
    solo->alerts += event->type == EARSHOT_EVENT_ALERT;
    if (event->type == EARSHOT_EVENT_CONNECTED) {
        solo->has_joined = true;
        walker_start(&solo->walker, EARSHOT_SELF, event->as.connected.at, solo->time_s);
    } else if (event->type == EARSHOT_EVENT_ROUTE) {
        walker_take_route(&solo->walker, &event->as.route);
    } else if (event->type == EARSHOT_EVENT_CORRECTED) {
        walker_put(&solo->walker, event->as.corrected.at);
    }
}

// Gives all of its CPU time.
static double play_frame(Solo *solo, double frame_s)
{
    double started_s = clock_thread_cpu_s();
    earshot_server_step(solo->server, frame_s);
    solo->server_s += clock_thread_cpu_s() - started_s;
    earshot_update(solo->client, solo->time_s += frame_s);
    for (EarshotEvent event; earshot_poll(solo->client, &event) == EARSHOT_OK;) {
        take_event(solo, &event);
    }
    EarshotActor actor = {.size = sizeof actor};
    for (uint32_t i = 0; earshot_actor_at(solo->client, i, &actor) == EARSHOT_OK; i++) {
        earshot_get_actor_between(solo->client, actor.id, RENDER_DELAY_S, &actor);
    }
    if (solo->has_joined) {
        walker_play(&solo->walker, solo->client, &solo->tally, solo->time_s, true);
    }
    earshot_flush(solo->client);
    return clock_thread_cpu_s() - started_s;
}

// What a game does between two frames leaves little of Earshot in the nearer caches.
static void chill_caches(void)
{
    static volatile char elsewhere[4 << 20];
    for (size_t i = 0; i < sizeof elsewhere; i += CACHE_LINE_BYTES) {
        elsewhere[i]++;
    }
}

static void measure(Solo *solo, const Options *options)
{
    while (solo->time_s < WARM_UP_S) {
        play_frame(solo, 1.0 / options->frame_hz);
    }
    solo->server_s = 0;
    solo->sounds = solo->alerts = 0;
    solo->allocations = 0;
    uint32_t frames = (uint32_t)ceil(options->seconds * options->frame_hz);
    double *frames_ms = NEW_ARRAY(double, frames), total_ms = 0;
    for (uint32_t frame = 0; frame < frames; frame++) {
        chill_caches();
        total_ms += frames_ms[frame] = 1000 * play_frame(solo, 1.0 / options->frame_hz);
    }
    printf(
        options->as_json
            ? "{\"npcs\": %d, \"frame_ms\": {\"mean\": %.4f, \"p99\": %.4f, \"max\": %.4f}, \"server_ms\": %.4f, "
              "\"sounds_per_s\": %.1f, \"alerts\": %.0f, \"allocations\": %.0f}\n"
            : "%d NPCs; CPU time a frame: %.3f ms on average, %.3f at p99, %.3f at most; the server's step has %.3f\n"
              "the player heard %.1f sounds a second, and saw %.0f alerts; %.0f allocations after the warm-up\n",
        options->npcs, total_ms / frames, timings_percentile(frames_ms, frames, 99),
        timings_percentile(frames_ms, frames, 100), 1000 * solo->server_s / frames,
        (double)solo->sounds / options->seconds, (double)solo->alerts, (double)solo->allocations);
    free(frames_ms);
}

static bool start_server(Solo *solo, const Options *options, Error *error)
{
    Arena arena = {0};
    EarshotLevelDef world = {.size = sizeof world,
                             .scale = (float)options->world.scale,
                             .path = options->world.path,
                             .settings = options->world.path ? NULL : rooms_world_text((uint32_t)options->npcs, &arena),
                             .importer = process_sibling_path(&arena, "earshot"),
                             .resize = count_allocations,
                             .user = solo};
    EarshotServerDef def = {.size = sizeof def};
    earshot_server_defaults(&def);
    def.scattered_npcs = (uint32_t)options->npcs;
    def.tick_hz = (uint32_t)options->tick_hz;
    EarshotLevel *level;
    EarshotReason reason;
    bool has_started = earshot_level_create(&world, &level, &reason) == EARSHOT_OK &&
                       earshot_level_wait(level, &reason) == EARSHOT_OK &&
                       earshot_server_create(level, &def, &solo->server, &reason) == EARSHOT_OK;
    earshot_level_destroy(level);
    arena_free(&arena);
    return has_started || FAIL(error, "%s", reason.text);
}

static bool run(const Invocation *invocation, Error *error)
{
    Options options = {.npcs = 50, .frame_hz = 60, .tick_hz = 30, .seconds = 60};
    const Argument arguments[] = {
        WORLD_ARGUMENTS(&options.world, false),
        {"--npcs", "N", "wandering guards, beside the world's own", .integer = &options.npcs, .max = 5000},
        {"--frame-hz", "N", "the game's frame rate", .integer = &options.frame_hz, .min = 10, .max = 1000},
        {"--tick-hz", "N", "the server's", .integer = &options.tick_hz, .min = 10, .max = 128},
        {"--seconds", "N", "of the game's time to measure", .number = &options.seconds, .min = 0.1, .max = 3600},
        {.name = "--json", .on = &options.as_json, .about = "print one JSON object"},
        {0},
    };
    cli_parse(invocation, arguments);
    Profile profile;
    Solo solo = {0};
    if (!profile_find("mixed", &profile, error) || !start_server(&solo, &options, error)) {
        return false;
    }
    solo.walker = walker_create(&profile, 1, 0);
    EarshotOptions player = {.size = sizeof player, .resize = count_allocations, .user = &solo};
    EarshotStatus status = earshot_create(&player, &solo.client);
    status = status == EARSHOT_OK ? earshot_connect_local(solo.client, solo.server) : status;
    if (status == EARSHOT_OK) {
        measure(&solo, &options);
    }
    earshot_destroy(solo.client);
    earshot_server_destroy(solo.server);
    return status == EARSHOT_OK || FAIL(error, "%s", earshot_status_text(status));
}

const Subcommand COMMAND_BENCH_SOLO = {
    .name = "bench solo",
    .summary = "measure what the server and the SDK together cost a solo game's frame",
    .about = "Runs the server library and one player in this process, on one thread. The player roams among guards, "
             "throws things and shoots. Without a world, it is rooms and corridors of 45 square metres a guard.",
    .examples = "earshot bench solo\nearshot bench solo keep.json --npcs 200 --frame-hz 144\n",
    .run = run,
};
