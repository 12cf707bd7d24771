#include "options.h"

#include "configuration.h"
#include "http/address.h"
#include "log.h"
#include "match/match.h"
#include "os/worker_pool.h"

#include <stdio.h>
#include <string.h>

enum {
    FIRST_SETTING = 3, // in the table, after the flags that are about settings
    SAME_AS_PORT = -1,
    USUAL_MAX_CLIENTS = 1024,
    USUAL_DRAIN_S = 25, // Kubernetes kills after 30
    AGONES_END_WHEN_EMPTY_S = 120,
    AGONES_USUAL_PORT = 9358,
};

// What the table cannot write straight into the options.
typedef struct RawOptions {
    const char *config;
    bool prints;
    int inspector, log_format, log_level;
    bool insecure, no_withholding, no_tuning, no_shedding;
    int npcs, tick_hz, seed, threads, per_address;
    int max_clients, bytes_per_s, loudest_impact;
    double view_range_m, heard_step_deg, max_speed_m_per_s, max_climb_m, reach_m;
} RawOptions;

typedef struct ArgumentTable {
    Argument rows[MAX_ARGUMENTS];
} ArgumentTable;

static ArgumentTable table_for(ServerOptions *options, RawOptions *given)
{
    // clang-format off
    return (ArgumentTable){{
        {"--config", "FILE", "read settings from this JSON file", .text = &given->config},
        {"--print-config", NULL, "print the settings as such a file, with where each came from", .on = &given->prints},
        {"--check-config", NULL, "check the settings, the secrets and the world, and start nothing",
         .on = &options->only_checks},

        WORLD_ARGUMENTS(&options->world, false),
        {"--npcs", "N", "scatter this many wandering guards over the level", .integer = &given->npcs, 
         .max = SERVER_MAX_SCATTERED_NPCS},
        {"--tick-hz", "N", "the tick rate", .integer = &given->tick_hz,
         .min = SIM_MIN_TICK_HZ, .max = SIM_MAX_TICK_HZ},
        {"--seed", "N", "the simulation's random seed", .integer = &given->seed, .max = INT32_MAX},
        {"--threads", "N", "worker threads; 0 for one per core", .integer = &given->threads, .max = WORKERS_MAX},
        {"--seconds", "N", "stop this long after becoming ready; 0 for never", .number = &options->seconds, .max = 1e9},
        {"--narrate", NULL, "print who heard and saw what", .on = &options->narrate},
        {"--record", "FILE", "record the match to this new file, for `earshot replay`", .text = &options->server.record,
         .is_path = true},
        {"--no-tuning", NULL, "keep the settings as they are when the world file is saved", .on = &given->no_tuning},

        {"--listen", "ADDRESS", "an IPv4 address; beyond loopback it needs --key-file or --insecure",
         .text = &options->listen},
        {"--port", "N", "the UDP port for clients; 0 for any that is free", .integer = &options->port, .max = 65535},
        {"--http-port", "N", "the TCP port for HTTP; 0 for any that is free, -1 for the same number as --port",
         .integer = &options->http_port, .min = SAME_AS_PORT, .max = 65535},
        {"--key-file", "FILE", "admit only tokens made with these keys; SIGHUP reads it again",
         .text = &options->key_file, .is_path = true},
        {"--match", "NAME", "admit only tokens made for this match", .text = &options->server.match},
        {"--insecure", NULL, "let anybody who can reach the port join, in any role", .on = &given->insecure},
        {"--max-clients", "N", "the most at once", .integer = &given->max_clients, .min = 1, .max = SERVER_MAX_CLIENTS},
        {"--max-per-address", "N", "connections from one address; 0 for 32, or on loopback for any number",
         .integer = &given->per_address, .max = SERVER_MAX_CLIENTS + SERVER_SPARE_CONNECTIONS},

        {"--inspector", "MODE", "the page at / on the HTTP port: on, read-only or off", .integer = &given->inspector,
         .choices = INSPECTOR_MODE_NAMES},
        {"--inspector-password-file", "FILE", "ask for this password; without one the page answers only on loopback",
         .text = &options->inspector.password_file, .is_path = true},

        {"--log-format", "FORMAT", "the log's format: text or json", .integer = &given->log_format,
         .choices = LOG_FORMAT_NAMES},
        {"--log-level", "LEVEL", "the lowest level logged: debug, info, warning or error",
         .integer = &given->log_level, .choices = LOG_LEVEL_NAMES},
        {"--drain-seconds", "N", "how long the match may go on after SIGTERM", .number = &options->drain_s, .max = 1e6},
        {"--end-when-empty-seconds", "N", "stop after this long without a player or a host; 0 for never",
         .number = &options->end_when_empty_s, .max = 1e9},
        {"--agones", NULL, "report to the Agones sidecar; --end-when-empty-seconds is then 120 unless given",
         .on = &options->agones},

        {"--no-withholding", NULL, "replicate all in view range, even behind walls: for cooperative games",
         .on = &given->no_withholding},
        {"--no-shedding", NULL, "under overload, do all the work and let ticks run late", .on = &given->no_shedding},
        {"--view-range-m", "N", "how far a player can see", .number = &given->view_range_m, .min = 1, .max = 4096},
        {"--heard-step-deg", "N", "the precision of directions to actors that are only heard",
         .number = &given->heard_step_deg, .min = 1, .max = 90},
        {"--bytes-per-s", "N", "each player's bandwidth", .integer = &given->bytes_per_s, .min = 4000, .max = 1e6},
        {"--max-speed-m-per-s", "N", "the highest speed allowed to a player", .number = &given->max_speed_m_per_s,
         .min = 0.1, .max = 1000},
        {"--max-climb-m", "N", "how high a player may rise with no floor under it and no wall beside it",
         .number = &given->max_climb_m, .min = 0.5, .max = 10000},
        {"--impact-reach-m", "N", "how far from itself a player may report an impact", .number = &given->reach_m,
         .max = 4096},
        {"--loudest-impact", "CLASS", "a player's loudest: very_quiet, quiet, medium, loud or very_loud",
         .integer = &given->loudest_impact, .choices = LOUDNESS_NAMES},
    }};
    // clang-format on
}

static bool find_sidecar(ServerOptions *options, Error *error)
{
    const Argument port = {"AGONES_SDK_HTTP_PORT", .integer = &options->agones_port, .min = 1, .max = 65535};
    const char *value = getenv(port.name);
    return !value || !*value || command_line_store(&port, port.name, value, error);
}

static bool check(ServerOptions *options, const RawOptions *given, Error *error)
{
    if (!ipv4_to_listen_on(options->listen, &options->ipv4, error)) {
        return false;
    }
    if (!ipv4_is_loopback(options->ipv4) && !options->key_file && !given->insecure) {
        return FAIL(error,
                    "listening on %s would let anybody join as the host: give --key-file (`earshot token --new-key "
                    "FILE` makes one), or --insecure",
                    options->listen);
    }
    if (options->agones && !find_sidecar(options, error)) {
        return false;
    }
    if (options->key_file && given->insecure) {
        return FAIL(error, "--key-file and --insecure contradict each other");
    }
    if (*options->server.match && !options->key_file) {
        return FAIL(error, "--match needs --key-file, since only a token names a match");
    }
    return strlen(options->server.match) < EARSHOT_TEXT_SIZE || FAIL(error, "--match takes at most 63 bytes");
}

static void settle(ServerOptions *options, const RawOptions *given)
{
    EarshotServerDef *server = &options->server;
    server->tick_hz = (uint32_t)given->tick_hz;
    server->seed = (uint32_t)given->seed;
    server->threads = (uint32_t)given->threads;
    server->max_clients = (uint32_t)given->max_clients;
    server->scattered_npcs = (uint32_t)given->npcs;
    server->sheds_work = !given->no_shedding;
    server->live_tuning = !given->no_tuning;
    server->insecure = !options->key_file; // which check() allows only on loopback, or with --insecure
    server->no_withholding = given->no_withholding;
    server->bytes_per_s = (uint32_t)given->bytes_per_s;
    server->loudest_impact = (uint32_t)given->loudest_impact;
    server->view_range_m = (float)given->view_range_m;
    server->heard_step_deg = (float)given->heard_step_deg;
    server->max_speed_m_per_s = (float)given->max_speed_m_per_s;
    server->max_climb_m = (float)given->max_climb_m;
    server->impact_reach_m = (float)given->reach_m;
    server->max_per_address = (uint32_t)given->per_address;
    options->inspector.mode = (InspectorMode)given->inspector;
    options->http_port = options->http_port == SAME_AS_PORT ? options->port : options->http_port;
}

static bool resolve(Configuration *configuration, ServerOptions *options, RawOptions *given, ExitStatus *status)
{
    Error error;
    bool is_read = configuration_read(configuration, &error);
    log_configure((LogFormat)given->log_format, (LogLevel)given->log_level);
    configuration_warn_of_slips(configuration);
    if (!is_read || !check(options, given, &error)) {
        log_fatal(&error);
        *status = EXIT_BAD_INPUT;
        return false;
    }
    if (options->agones && !configuration_gives(configuration, &options->end_when_empty_s)) {
        options->end_when_empty_s = AGONES_END_WHEN_EMPTY_S;
    }
    if (given->prints) {
        configuration_print(configuration, stdout);
    }
    settle(options, given);
    return !given->prints || options->only_checks;
}

static bool parse(ServerOptions *options, RawOptions *given, int word_count, char **words, ExitStatus *status)
{
    const ArgumentTable table = table_for(options, given);
    const CommandLine line = {
        .program = "earshot-server",
        .about =
            "Runs one match. Without a world it runs the built-in one.\n"
            "A flag such as --tick-hz wins over the variable EARSHOT_TICK_HZ, and that over the file's \"tick_hz\".\n"
#ifdef _WIN32
            "Ctrl-C stops it, and Ctrl-Break drains.",
#else
            "SIGTERM drains, SIGINT stops, SIGUSR1 resets the match, and SIGHUP reads the keys again.",
#endif
        .examples = "earshot-server --narrate\n"
                    "earshot-server dungeon.obj --npcs 200\n"
                    "earshot-server keep.json --listen 0.0.0.0 --key-file earshot.key\n"
                    "earshot-server --config server.json --check-config\n",
        .arguments = table.rows,
    };
    Configuration configuration = {.arguments = table.rows, .first_setting = FIRST_SETTING, .arena = &options->arena};
    return command_line_split(&line, word_count, words, configuration.typed, status) &&
           resolve(&configuration, options, given, status);
}

bool server_options_parse(ServerOptions *options, int word_count, char **words, ExitStatus *status)
{
    EarshotServerDef usual = {.size = sizeof usual};
    earshot_server_defaults(&usual);
    usual.match = "";
    usual.max_hosted_actors = MATCH_MAX_HOSTED_ACTORS;
    *options = (ServerOptions){.listen = "127.0.0.1",
                               .port = EARSHOT_DEFAULT_PORT,
                               .http_port = SAME_AS_PORT,
                               .drain_s = USUAL_DRAIN_S,
                               .agones_port = AGONES_USUAL_PORT,
                               .server = usual};
    RawOptions given = {.inspector = INSPECTOR_ON,
                        .log_level = LOG_INFO,
                        .tick_hz = (int)usual.tick_hz,
                        .seed = (int)usual.seed,
                        .threads = (int)workers_usual_count(),
                        .max_clients = USUAL_MAX_CLIENTS,
                        .bytes_per_s = (int)usual.bytes_per_s,
                        .loudest_impact = (int)usual.loudest_impact,
                        .view_range_m = usual.view_range_m,
                        .heard_step_deg = usual.heard_step_deg,
                        .max_speed_m_per_s = usual.max_speed_m_per_s,
                        .max_climb_m = usual.max_climb_m,
                        .reach_m = usual.impact_reach_m};
    return parse(options, &given, word_count, words, status);
}
