// Each round reads the game server's state and makes whichever calls are still owed. No call is queued or counted on,
// so a sidecar that starts late and one that has forgotten everything need no special care.
#include "agones.h"

#include "content/text/json.h"
#include "http/client.h"
#include "http/http.h"
#include "log.h"
#include "os/clock.h"
#include "os/files.h"
#include "os/monitor.h"

#include <stdatomic.h>
#include <string.h>

#define ROUND_S 0.25
#define REQUEST_TIMEOUT_S 1.0
#define HEALTH_EVERY_S 2.0
// The sidecar says yes before Kubernetes has, and goes on showing the old state for a while.
#define REPEAT_AFTER_S 10.0

typedef enum AllocationState {
    ALLOCATION_STATE_STARTING,
    ALLOCATION_STATE_FREE,
    ALLOCATION_STATE_ALLOCATED,
    ALLOCATION_STATE_OTHER, // about to be ready, on its way out, or in a state that is newer than this code
} AllocationState;

static const struct {
    const char *state;
    AllocationState allocation_state;
} STANDINGS[] = {
    {"PortAllocation", ALLOCATION_STATE_STARTING},
    {"Creating", ALLOCATION_STATE_STARTING},
    {"Starting", ALLOCATION_STATE_STARTING},
    {"Scheduled", ALLOCATION_STATE_STARTING},
    {"Ready", ALLOCATION_STATE_FREE},
    {"Reserved", ALLOCATION_STATE_FREE},
    {"Allocated", ALLOCATION_STATE_ALLOCATED},
};

// A call that is not made again before `next_s`.
typedef struct PeriodicCall {
    double next_s;
    unsigned status; // of the latest answer
} PeriodicCall;

typedef struct SidecarCall {
    const char *method, *path;
    const char *json;    // or null
    Arena *arena;        // for `answer`
    const char **answer; // or null
} SidecarCall;

typedef struct PeriodicCalls {
    PeriodicCall health, ready, allocate, read_count, change_count, shutdown;
} PeriodicCalls;

struct Agones {
    uint16_t port;
    StatusBoard *board;
    HttpClient *client;
    uv_thread_t thread;
    Monitor monitor;
    atomic_bool is_stopping;
    atomic_bool is_allocated;

    // The thread's.
    PeriodicCalls calls;
    uint32_t counted_players; // that the counter is known to include
    bool has_counted;
    bool is_missed;
    char state[32];
};

// Gives the answer's status, or 0 and an error.
static unsigned request(Agones *agones, SidecarCall call, Error *error)
{
    char url[128];
    snprintf(url, sizeof url, "http://127.0.0.1:%u%s", agones->port, call.path);
    http_client_send(agones->client, call.method, url, call.json);
    const HttpResponse *response = http_client_wait(agones->client);
    if (call.arena) {
        *call.answer = text_format(call.arena, "%s", response->body);
    }
    *error = response->error;
    return response->status;
}

// Whether the call was made, and succeeded.
static bool perform(Agones *agones, PeriodicCall *periodic, double rest_s, SidecarCall call)
{
    if (clock_steady_s() < periodic->next_s || agones->is_stopping) {
        return false;
    }
    unsigned status = request(agones, call, &(Error){0});
    // Without an answer the call may still have counted, so the state gets time to show that.
    periodic->next_s = clock_steady_s() + (status == HTTP_OK ? rest_s : HEALTH_EVERY_S);
    if (status != HTTP_OK && status != 0 && status != periodic->status) {
        LOG(LOG_WARNING, "agones_declined", FIELDS({"path", .text = call.path}, {"status", .number = status}),
            "the Agones sidecar answered %s %s with %u", call.method, call.path, status);
    }
    periodic->status = status;
    return status == HTTP_OK;
}

static void post(Agones *agones, PeriodicCall *periodic, double rest_s, const char *path)
{
    perform(agones, periodic, rest_s, (SidecarCall){"POST", path, .json = "{}"});
}

static AllocationState allocation_state_of(const char *state)
{
    for (size_t i = 0; i < COUNT_OF(STANDINGS); i++) {
        if (strcmp(STANDINGS[i].state, state) == 0) {
            return STANDINGS[i].allocation_state;
        }
    }
    return ALLOCATION_STATE_OTHER;
}

// Null where there is no usable answer.
static const char *fetch_state(Agones *agones, Arena *arena, Error *error)
{
    const char *body;
    unsigned status = request(agones, (SidecarCall){"GET", "/gameserver", .arena = arena, .answer = &body}, error);
    if (status != HTTP_OK) {
        if (status != 0) {
            error_set(error, "it answered GET /gameserver with %u", status);
        }
        return NULL;
    }
    const Json *game_server = json_parse("/gameserver", body, strlen(body), arena, error);
    const Json *state = json_member(json_member(game_server, "status"), "state");
    if (game_server && !(state && state->text)) {
        error_set(error, "/gameserver has no status.state");
    }
    return state ? state->text : NULL;
}

static void note_silence(Agones *agones, const Error *error)
{
    if (!agones->is_missed) {
        LOG(LOG_WARNING, "agones_missing", NO_FIELDS, "waiting for the Agones sidecar on port %u: %s", agones->port,
            error->message);
    }
    agones->is_missed = true;
    // It may come back without what it was told. But a hasty /ready could meet a state that is out of date.
    PeriodicCalls *calls = &agones->calls;
    calls->allocate = calls->read_count = calls->change_count = calls->shutdown = (PeriodicCall){0};
    agones->has_counted = false;
    calls->ready.next_s = fmin(calls->ready.next_s, clock_steady_s() + HEALTH_EVERY_S);
}

static void note_state(Agones *agones, const char *state)
{
    if (agones->is_missed || strncmp(state, agones->state, sizeof agones->state - 1) != 0) {
        LOG(LOG_INFO, "agones_state", FIELDS({"state", .text = state}), "Agones has this server as %s", state);
    }
    agones->is_missed = false;
    snprintf(agones->state, sizeof agones->state, "%s", state);
}

static bool read_state(Agones *agones)
{
    Arena arena = {0};
    Error error;
    const char *state = fetch_state(agones, &arena, &error);
    if (state) {
        note_state(agones, state);
    } else {
        note_silence(agones, &error);
    }
    arena_free(&arena);
    return !agones->is_missed;
}

// 64-bit numbers come as strings.
static long long number_in(const Json *object, const char *key)
{
    const Json *value = json_member(object, key);
    long long number = value && value->text ? strtoll(value->text, NULL, 10) : 0;
    return number > 0 ? number : 0;
}

// What the counter has above the players are seats that allocations reserved. Those who join take them first.
static long long counter_change(const Json *counter, uint32_t counted, uint32_t players)
{
    long long count = number_in(counter, "count");
    long long leavers = counted > players ? counted - players : 0;
    long long wanted = count - leavers > players ? count - leavers : players;
    long long capacity = number_in(counter, "capacity");
    return (wanted < capacity ? wanted : capacity) - count;
}

// Each PATCH is a write to Kubernetes. It is a difference, which leaves alone an allocation that comes in between.
static void count_players(Agones *agones, uint32_t players)
{
    static const char PATH[] = "/v1beta1/counters/players";
    PeriodicCalls *calls = &agones->calls;
    if (players == agones->counted_players && agones->has_counted) {
        return;
    }
    Arena arena = {0};
    const char *body = NULL;
    if (perform(agones, &calls->read_count, 0, (SidecarCall){"GET", PATH, .arena = &arena, .answer = &body})) {
        const Json *counter = json_parse(PATH, body, strlen(body), &arena, &(Error){0});
        long long change = counter_change(counter, agones->counted_players, players);
        const char *json = text_format(&arena, "{\"countDiff\":\"%lld\"}", change);
        agones->has_counted = counter && (change == 0 || perform(agones, &calls->change_count, 0,
                                                                 (SidecarCall){"PATCH", PATH, .json = json}));
        agones->counted_players = agones->has_counted ? players : agones->counted_players;
    }
    arena_free(&arena);
}

static void do_round(Agones *agones)
{
    Status status = status_read(agones->board);
    PeriodicCalls *calls = &agones->calls;
    if (!status_ailment(&status)) {
        post(agones, &calls->health, HEALTH_EVERY_S - ROUND_S / 2, "/health");
    }
    if (agones->is_stopping || !read_state(agones)) {
        return;
    }
    AllocationState allocation_state = allocation_state_of(agones->state);
    agones->is_allocated = allocation_state == ALLOCATION_STATE_ALLOCATED;
    if (status.state == SERVER_ENDED) {
        post(agones, &calls->shutdown, REPEAT_AFTER_S, "/shutdown");
    } else if (status.state == SERVER_RUNNING && allocation_state == ALLOCATION_STATE_STARTING) {
        post(agones, &calls->ready, REPEAT_AFTER_S, "/ready"); // later, this would take a match from its players
    } else if (status.was_occupied && allocation_state == ALLOCATION_STATE_FREE) {
        post(agones, &calls->allocate, REPEAT_AFTER_S, "/allocate"); // or the fleet might remove it, or hand it out
    }
    count_players(agones, status.counts.match.players + status.counts.match.hosted_players);
}

static void run(void *argument)
{
    Agones *agones = argument;
    while (!agones->is_stopping) {
        do_round(agones);
        monitor_enter(&agones->monitor);
        if (!agones->is_stopping) {
            monitor_wait(&agones->monitor, clock_steady_s() + ROUND_S);
        }
        monitor_leave(&agones->monitor);
    }
}

static void release(Agones *agones)
{
    monitor_destroy(&agones->monitor);
    http_client_destroy(agones->client);
    free(agones);
}

Agones *agones_start(uint16_t port, StatusBoard *board, Error *error)
{
    Agones *agones = NEW(Agones);
    *agones = (Agones){.port = port, .client = http_client_create(REQUEST_TIMEOUT_S), .board = board};
    monitor_init(&agones->monitor);
    int cause = uv_thread_create(&agones->thread, run, agones);
    if (cause != 0) {
        error_set(error, "cannot start a thread: %s", os_error_text(cause));
        release(agones);
        return NULL;
    }
    return agones;
}

void agones_stop(Agones *agones, bool is_clean)
{
    if (!agones) {
        return;
    }
    monitor_enter(&agones->monitor);
    agones->is_stopping = true;
    monitor_wake(&agones->monitor);
    monitor_leave(&agones->monitor);
    uv_thread_join(&agones->thread);
    if (is_clean && agones->calls.shutdown.status != HTTP_OK) {
        request(agones, (SidecarCall){"POST", "/shutdown", .json = "{}"}, &(Error){0});
    }
    release(agones);
}

bool agones_is_allocated(const Agones *agones)
{
    return agones->is_allocated;
}
