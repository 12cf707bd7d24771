// A server's life: it waits for its level, runs a match, may be reset, and stops.
#include "library/state.h"

#include "content/text/sanitize.h"
#include "library/session_log.h"
#include "proto/sized.h"

#define LONGEST_STEP_S 1e6 // so that no clock can overflow

static void write_to_hook(void *user, const LogLine *line)
{
    static const uint32_t LEVELS[] = {
        [LOG_INFO] = EARSHOT_LOG_INFO, [LOG_WARNING] = EARSHOT_LOG_WARNING, [LOG_ERROR] = EARSHOT_LOG_ERROR};
    const EarshotServerDef *def = user;
    if (line->level != LOG_DEBUG) {
        Error sanitized = sanitize_line(line->message);
        def->log(def->user, LEVELS[line->level], sanitized.message);
    }
}

static void on_session_event(void *user, const SessionEvent *session_event)
{
    const EarshotServer *server = user;
    session_log_event(server->log, session_event, ports_address(server, session_event->connection).text,
                      server->dedicated.prints_players);
}

static void create_match(EarshotServer *server)
{
    MatchOptions options = definition_match_options(&server->def);
    options.on_session_event = on_session_event;
    options.user = server;
    crypto_random(&options.entropy, sizeof options.entropy);
    server->match = match_create(NULL, &options, ports_sink(server));
    match_set_time(server->match, 0, (uint64_t)time(NULL));
    uint32_t each = options.max_connections / 2;
    server->peers = (Peers){server->match, server->level->memory, .first_connection = each, .most = each};
}

static void fail(EarshotServer *server, const Error *error)
{
    server->failure = *error;
    server->phase = PHASE_FAILED;
    match_stop(server->match);
    log_to(server->log, LOG_ERROR, "failed", NO_FIELDS, "%s", error->message);
}

void server_run_match(EarshotServer *server)
{
    const LoadedWorld *world = server->level->world;
    Sim *sim = server->loader.sim;
    ticker_begin(server);
    if (!server->has_begun) {
        inspector_open_live(server->inspector, sim, world->name);
    }
    server->has_begun = true;
    server->phase = PHASE_RUNNING;
    MatchWatcher watcher = server->dedicated.watcher;
    if (watcher.began) {
        watcher.began(watcher.user, sim);
    }
    uint32_t npcs = world->def->npcs.count + server->def.scattered_npcs;
    uint32_t tick_hz = server->def.tick_hz;
    log_to(server->log, LOG_INFO, "ready",
           FIELDS({"world", .text = world->name}, {"npcs", .number = npcs}, {"tick_hz", .number = tick_hz}),
           "ready: %s, with %u NPCs, at %u Hz", world->name, npcs, tick_hz);
}

static void await_level(EarshotServer *server)
{
    const EarshotLevel *level = server->level;
    uint32_t state = level->state;
    if (state == EARSHOT_LEVEL_FAILED) {
        fail(server, &level->error);
    } else if (state == EARSHOT_LEVEL_READY) {
        for (uint32_t i = 0; i < level->world->warnings.count; i++) {
            log_to(server->log, LOG_WARNING, "world_warning", NO_FIELDS, "%s", level->world->warnings.items[i]);
        }
        server->phase = PHASE_BUILDING;
        loader_load(&server->loader);
    }
}

void server_go_on_loading(EarshotServer *server)
{
    if (server->phase == PHASE_AWAITING_LEVEL) {
        await_level(server);
    }
    if (server->phase == PHASE_BUILDING && !loader_is_busy(&server->loader)) {
        if (server->loader.sim) {
            match_begin(server->match, server->loader.sim);
            server_run_match(server);
        } else {
            fail(server, &server->loader.error);
        }
    }
}

EarshotStatus server_require_match(EarshotServer *server, Error *error)
{
    server_go_on_loading(server);
    if (server->phase == PHASE_RUNNING) {
        return EARSHOT_OK;
    }
    if (server->phase == PHASE_FAILED) {
        *error = server->failure;
    } else {
        error_set(error, server->phase == PHASE_STOPPED ? "the server has stopped" : "the level is not ready yet");
    }
    return EARSHOT_WRONG_STATE;
}

EarshotServer *server_create(EarshotLevel *level, const EarshotServerDef *def, const DedicatedDef *dedicated,
                             Error *error)
{
    USE_MEMORY(&level->memory);
    EarshotServer *server = NEW(EarshotServer);
    *server = (EarshotServer){.level = level_hold(level), .def = *def, .dedicated = *dedicated};
    server->def.match = def->match ? text_format(&server->arena, "%s", def->match) : NULL;
    server->def.record = def->record ? text_format(&server->arena, "%s", def->record) : NULL;
    server->log = def->log ? (LogSink){write_to_hook, &server->def} : dedicated->log;
    create_match(server);
    server->inspector = inspector_create(&dedicated->inspector, error);
    LoaderOptions options = {level, &server->def, server->log, server->inspector, dedicated->is_dedicated};
    if (!server->inspector || !loader_open(&server->loader, &options, error)) {
        earshot_server_destroy(server);
        return NULL;
    }
    return server;
}

EarshotStatus earshot_server_create(EarshotLevel *level, const EarshotServerDef *def, EarshotServer **server,
                                    EarshotReason *reason)
{
    if (server) {
        *server = NULL;
    }
    if (!level || !server) {
        return call_end(EARSHOT_INVALID_ARGUMENT, NULL, reason);
    }
    EarshotServerDef taken;
    Error error;
    if (!definition_take(&taken, def, &error)) {
        return call_end(EARSHOT_INVALID_ARGUMENT, &error, reason);
    }
    if (!crypto_start()) {
        return call_end(EARSHOT_SYSTEM_ERROR, NULL, reason);
    }
    EarshotServer *made = server_create(level, &taken, &(DedicatedDef){0}, &error);
    if (!made) {
        return call_end(EARSHOT_SYSTEM_ERROR, &error, reason);
    }
    if (level->state == EARSHOT_LEVEL_OPEN) {
        earshot_level_bake(level); // it is a step that tells how that ends, however soon it does
    } else {
        USE_MEMORY(&level->memory);
        server_go_on_loading(made);
    }
    if (made->phase == PHASE_FAILED) {
        error = made->failure;
        earshot_server_destroy(made);
        return call_end(level->failure ? level->failure : EARSHOT_BAD_DATA, &error, reason);
    }
    *server = made;
    return call_end(EARSHOT_OK, NULL, reason);
}

static void release(EarshotServer *server)
{
    USE_MEMORY(&server->level->memory);
    if (server->inspector) {
        inspector_close(server->inspector);
    }
    http_stop(server->http);
    inspector_destroy(server->inspector);
    loader_close(&server->loader);
    match_destroy(server->match);
    transport_destroy(server->transport);
    peers_free(&server->peers);
    ARRAY_FREE(&server->measured_save);
    arena_free(&server->arena);
    free(server);
}

void earshot_server_destroy(EarshotServer *server)
{
    if (server) {
        EarshotLevel *level = server->level;
        earshot_server_stop(server);
        release(server);
        earshot_level_destroy(level);
    }
}

EarshotStatus earshot_server_step(EarshotServer *server, double elapsed_s)
{
    if (!server || !(elapsed_s >= 0 && isfinite(elapsed_s))) {
        return EARSHOT_INVALID_ARGUMENT;
    }
    USE_MEMORY(&server->level->memory);
    elapsed_s = fmin(elapsed_s, LONGEST_STEP_S);
    server->time_s += elapsed_s;
    ARRAY_FREE(&server->measured_save);
    if (server->phase == PHASE_RUNNING) {
        ticker_step(server, elapsed_s);
    } else {
        server_go_on_loading(server);
        match_set_time(server->match, 0, (uint64_t)time(NULL));
        ports_drain(server); // unless it has just begun, the match tells whoever comes why not
    }
    if (server->phase == PHASE_RUNNING && match_wants_reset(server->match)) {
        server_reset(server, "host");
    }
    return server->phase < PHASE_STOPPED ? EARSHOT_OK : EARSHOT_SERVER_STOPPED;
}

void server_end_match(EarshotServer *server)
{
    match_reset(server->match);
    inspector_reset(server->inspector);
    ARRAY_FREE(&server->measured_save);
    server->counts.strain = 0;
    server->phase = PHASE_BUILDING;
    MatchWatcher watcher = server->dedicated.watcher;
    if (watcher.resetting) {
        watcher.resetting(watcher.user);
    }
}

void server_reset(EarshotServer *server, const char *by)
{
    log_to(server->log, LOG_INFO, "resetting", FIELDS({"by", .text = by}), "resetting the match, as the %s asked", by);
    server_end_match(server);
    loader_reload(&server->loader);
}

EarshotStatus earshot_server_reset(EarshotServer *server)
{
    if (!server) {
        return EARSHOT_INVALID_ARGUMENT;
    }
    USE_MEMORY(&server->level->memory);
    if (server_require_match(server, &(Error){0}) != EARSHOT_OK) {
        return EARSHOT_WRONG_STATE;
    }
    server_reset(server, "game");
    server_go_on_loading(server);
    return EARSHOT_OK;
}

EarshotStatus earshot_server_stop(EarshotServer *server)
{
    if (!server) {
        return EARSHOT_INVALID_ARGUMENT;
    }
    USE_MEMORY(&server->level->memory);
    match_stop(server->match);
    ports_flush(server);
    loader_end_match(&server->loader);
    if (server->inspector) {
        inspector_stop(server->inspector);
    }
    server->phase = server->phase == PHASE_FAILED ? PHASE_FAILED : PHASE_STOPPED;
    return EARSHOT_OK;
}

EarshotStatus earshot_server_get_info(const EarshotServer *server, EarshotServerInfo *info)
{
    static const uint32_t STATES[] = {[PHASE_RUNNING] = EARSHOT_SERVER_STATE_RUNNING,
                                      [PHASE_STOPPED] = EARSHOT_SERVER_STATE_STOPPED,
                                      [PHASE_FAILED] = EARSHOT_SERVER_STATE_FAILED};
    if (!server) {
        return EARSHOT_INVALID_ARGUMENT;
    }
    EarshotServerInfo ours = {.state = STATES[server->phase],
                              .tick = server->phase == PHASE_RUNNING ? sim_tick(server->loader.sim) : 0,
                              .time_s = server->time_s,
                              .clients = match_counts(server->match)->clients,
                              .port = server->transport ? transport_port(server->transport) : 0,
                              .inspector_port = server->http ? http_port(server->http) : 0,
                              .tick_ms = (float)server->ticker.report.work_us / 1000};
    call_end(server->phase == PHASE_FAILED ? EARSHOT_BAD_DATA : EARSHOT_OK, &server->failure, &ours.failure);
    return sized_give(info, &ours, sizeof ours) ? EARSHOT_OK : EARSHOT_INVALID_ARGUMENT;
}

void server_drain(EarshotServer *server)
{
    match_drain(server->match);
}

uint32_t server_company(const EarshotServer *server)
{
    return match_counts(server->match)->clients + match_clients_awaited(server->match);
}

ServerCounts server_counts(const EarshotServer *server)
{
    ServerCounts counts = server->counts;
    counts.match = *match_counts(server->match);
    counts.transport = server->transport ? transport_counts(server->transport) : (TransportCounts){0};
    return counts;
}
