#include "daemon.h"

#include "keys/key_file.h"
#include "lifecycle.h"
#include "log.h"
#include "os/clock.h"
#include "os/process.h"
#include "routes.h"

#include <inttypes.h>
#include <time.h>

static bool create_server(Daemon *daemon, Error *error)
{
    const ServerOptions *options = daemon->options;
    Keyring keys = {0};
    if (options->key_file && !key_file_read(options->key_file, &keys, error)) {
        return false;
    }
    DedicatedDef dedicated = {.is_dedicated = true,
                              .prints_players = options->narrate,
                              .log = PROCESS_LOG,
                              .inspector = options->inspector,
                              .watcher = lifecycle_watcher(daemon)};
    daemon->server = server_create(daemon->level, &options->server, &dedicated, error);
    if (daemon->server) {
        server_set_keys(daemon->server, &keys);
    }
    crypto_wipe(&keys, sizeof keys);
    return daemon->server;
}

static bool open_ports(Daemon *daemon, Error *error)
{
    const ServerOptions *options = daemon->options;
    if (!server_listen(daemon->server, options->ipv4, (uint16_t)options->port, error)) {
        return FAIL(error, "%s%s", error->message, error->is_full ? "; choose another with --port" : "");
    }
    return server_open_http(daemon->server, options->ipv4, (uint16_t)options->http_port, STATUS_ROUTES, &daemon->board,
                            error) ||
           FAIL(error, "%s%s", error->message, error->is_full ? "; choose another with --http-port" : "");
}

static bool join_agones(Daemon *daemon, Error *error)
{
    if (daemon->options->agones) {
        daemon->agones = agones_start((uint16_t)daemon->options->agones_port, &daemon->board, error);
    }
    return daemon->agones || !daemon->options->agones;
}

static EarshotServerInfo info_of(const Daemon *daemon)
{
    EarshotServerInfo info = {.size = sizeof info};
    earshot_server_get_info(daemon->server, &info);
    return info;
}

static void announce(const Daemon *daemon)
{
    const ServerOptions *options = daemon->options;
    EarshotServerInfo info = info_of(daemon);
    LOG(LOG_INFO, "listening",
        FIELDS({"address", .text = options->listen}, {"port", .number = info.port},
               {"http_port", .number = info.inspector_port}, {"version", .text = EARSHOT_VERSION_TEXT}),
        "listening on %s, UDP port %u, HTTP port %u", options->listen, info.port, info.inspector_port);
    if (options->inspector.mode != INSPECTOR_OFF) {
        LOG(LOG_INFO, "inspector", NO_FIELDS, "the inspector is at http://%s:%u/",
            options->ipv4 == INADDR_ANY ? "127.0.0.1" : options->listen, info.inspector_port);
    }
}

static void say_farewell(const ServerCounts *counts)
{
    LOG(LOG_INFO, "stopped",
        FIELDS({"ticks", .number = (double)counts->ticks}, {"late_ticks", .number = (double)counts->late_ticks}),
        "stopped after %" PRIu64 " ticks, %" PRIu64 " of them late", counts->ticks, counts->late_ticks);
}

static bool serve(Daemon *daemon)
{
    announce(daemon);
    daemon->bake_bar = progress_bar_create(log_is_on_terminal());
    daemon->stepped_s = clock_steady_s();
    earshot_level_bake(daemon->level);
    loop_run(daemon->loop);

    systemd_report_stopping();
    event_printer_destroy(daemon->event_printer);
    earshot_server_stop(daemon->server);
    bool has_failed = info_of(daemon).state == EARSHOT_SERVER_STATE_FAILED;
    if (!has_failed) {
        say_farewell(&daemon->status.counts);
    }
    return !has_failed;
}

bool daemon_create_level(const ServerOptions *options, EarshotLevel **level, Error *error)
{
    Arena arena = {0};
    EarshotLevelDef def = {.size = sizeof def,
                           .path = options->world.path,
                           .scale = (float)options->world.scale,
                           .importer = process_sibling_path(&arena, "earshot")};
    def.path = def.path ? def.path : "built-in";
    EarshotReason reason;
    bool is_made = earshot_level_create(&def, level, &reason) == EARSHOT_OK || FAIL(error, "%s", reason.text);
    arena_free(&arena);
    return is_made;
}

bool daemon_run(const ServerOptions *options, Error *error)
{
    Status status = {.state = SERVER_LOADING,
                     .started_unix_s = (uint64_t)time(NULL),
                     .tick_hz = options->server.tick_hz,
                     .max_clients = options->server.max_clients};
    Daemon daemon = {.options = options,
                     .began_on_terminal = file_is_terminal(FILE_STDERR),
                     .status = status,
                     .board = {.status = status}};
    daemon.loop = loop_create((LoopHandler){&daemon, lifecycle_wake, lifecycle_signalled}, error);
    if (!daemon.loop) {
        return false;
    }
    uv_mutex_init(&daemon.board.lock);
    daemon.systemd = systemd_open();
    bool served = daemon_create_level(options, &daemon.level, error) && create_server(&daemon, error) &&
                  open_ports(&daemon, error) && join_agones(&daemon, error) && serve(&daemon);
    agones_stop(daemon.agones, served);
    earshot_server_destroy(daemon.server);
    earshot_level_destroy(daemon.level);
    systemd_close();
    uv_mutex_destroy(&daemon.board.lock);
    loop_destroy(daemon.loop);
    return served;
}
