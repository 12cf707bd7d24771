// What `earshot-server` needs of the library beyond <earshot/server.h>. No game sees it.
#pragma once

#include "inspector/inspector.h"
#include "library/log_sink.h"
#include "match/counts.h"
#include "match/phases.h"
#include "proto/token.h"
#include "transport/transport.h"

#include <earshot/server.h>

enum {
    SERVER_MAX_CLIENTS = 4000,
    SERVER_SPARE_CONNECTIONS = 64, // so that a full server can say so. ENet allows 4,095 in all.
    SERVER_MAX_SCATTERED_NPCS = 50000,
    TICK_BUCKETS = 12,
};

// Each is optional, and is called inside a step.
typedef struct MatchWatcher {
    void (*began)(void *user, const Sim *sim);
    void (*ticked)(void *user);
    void (*resetting)(void *user); // the simulation is about to go
    void *user;
} MatchWatcher;

typedef struct DedicatedDef {
    // Its steps are the wall's time. Each runs one tick at most, so that the process attends to its signals between
    // them, and simulations are built on a thread, so that the ports answer meanwhile.
    bool is_dedicated;
    bool prints_players; // so the log need not
    LogSink log;         // from any thread; for a def without a hook
    InspectorOptions inspector;
    MatchWatcher watcher;
} DedicatedDef;

// Reads the level's world, logs its warnings, and says whether it could be baked. For a level that is still open.
bool level_check(const EarshotLevel *level, LogSink log, Error *error);

// As earshot_server_create(), with a def that is in order. It does not start the level's bake.
EarshotServer *server_create(EarshotLevel *level, const EarshotServerDef *def, const DedicatedDef *dedicated,
                             Error *error);
void server_set_keys(EarshotServer *server, const Keyring *keys);
// `ipv4` is in network byte order. The inspector answers whatever `routes` leave.
bool server_listen(EarshotServer *server, uint32_t ipv4, uint16_t port, Error *error);
bool server_open_http(EarshotServer *server, uint32_t ipv4, uint16_t port, const HttpRoute *routes, void *routes_user,
                      Error *error);

// `by` is for the log.
void server_reset(EarshotServer *server, const char *by);
// From now on it admits only those who are on their way back.
void server_drain(EarshotServer *server);
// Those who are connected, and those who are on their way back after a reset.
uint32_t server_company(const EarshotServer *server);
// From the latest step. INFINITY while no match runs.
double server_until_tick_s(const EarshotServer *server);

extern const double TICK_BUCKET_LIMITS_S[TICK_BUCKETS];

// Since the server was created, whatever resets there have been.
typedef struct ServerCounts {
    uint64_t ticks, late_ticks;
    uint64_t skipped_ticks; // that fell due and were never run
    uint64_t ticks_within[TICK_BUCKETS];
    double tick_work_s;
    double phases_s[TICK_PHASE_COUNT];
    int32_t strain;
    uint64_t recording_failures;
    MatchCounts match;
    SimCounts sim;
    TransportCounts transport;
} ServerCounts;

ServerCounts server_counts(const EarshotServer *server);
