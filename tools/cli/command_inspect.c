#include "cli.h"

#include "content/world_arguments.h"
#include "http/address.h"
#include "inspector/inspector.h"
#include "os/clock.h"
#include "os/process.h"

#include <signal.h>

typedef struct Options {
    const char *path, *listen;
    uint32_t ipv4;
    int port, seconds;
    InspectorOptions inspector;
} Options;

static _Atomic bool is_interrupted;

static void note_interruption(int signal_number)
{
    (void)signal_number;
    is_interrupted = true;
}

static bool serve(Inspector *inspector, const Options *options, Error *error)
{
    signal(SIGINT, note_interruption);
    signal(SIGTERM, note_interruption);
    process_survive_failed_writes();
    HttpSite site = {(const HttpRoute[]){{0}}, NULL, inspector_answer, inspector};
    Http *http = http_start(options->ipv4, (uint16_t)options->port, &site, error);
    if (!http) {
        return FAIL(error, "%s%s", error->message, error->is_full ? "; choose another with --http-port" : "");
    }
    printf("http://%s:%u/\n", options->ipv4 == INADDR_ANY ? "127.0.0.1" : options->listen, http_port(http));
    fflush(stdout);
    fputs("earshot: open that address in a browser; Ctrl-C ends it\n", stderr);
    double ends_s = clock_steady_s() + options->seconds;
    while (!is_interrupted && (!options->seconds || clock_steady_s() < ends_s)) {
        clock_sleep_s(0.1);
    }
    http_stop(http);
    return true;
}

static bool open_and_serve(const Options *options, Error *error)
{
    Inspector *inspector = inspector_create(&options->inspector, error);
    Recording *recording = inspector ? recording_open(options->path, error) : NULL;
    if (recording && recording_info(recording)->notice) {
        fprintf(stderr, "earshot: %s\n", recording_info(recording)->notice);
    }
    bool has_served = recording && world_add_bakes_with_progress(recording_world(recording), WORLD_ALL, error) &&
                      inspector_open_recording(inspector, recording, error) && serve(inspector, options, error);
    inspector_destroy(inspector);
    if (recording) {
        recording_close(recording);
    }
    return has_served;
}

static bool check_address(Options *options, Error *error)
{
    return ipv4_to_listen_on(options->listen, &options->ipv4, error) &&
           (ipv4_is_loopback(options->ipv4) || options->inspector.password_file ||
            FAIL(error, "listening on %s needs --inspector-password-file", options->listen));
}

static bool run(const Invocation *invocation, Error *error)
{
    Options options = {.listen = "127.0.0.1"};
    const Argument arguments[] = {
        {"RECORDING", .about = "as written by earshot-server --record", .required = true, .text = &options.path},
        {"--http-port", "N", "0 for any that is free", .integer = &options.port, .max = 65535},
        {"--listen", "ADDRESS", "an IPv4 address; beyond loopback it needs a password", .text = &options.listen},
        {"--inspector-password-file", "FILE", "ask for this password", .text = &options.inspector.password_file},
        {"--seconds", "N", "stop after this long; 0 for never", .integer = &options.seconds, .max = 1e9},
        {0},
    };
    cli_parse(invocation, arguments);
    if (!check_address(&options, error)) {
        cli_refuse_usage(error->message);
    }
    return open_and_serve(&options, error);
}

const Subcommand COMMAND_INSPECT = {
    .name = "inspect",
    .summary = "open a recording in the inspector",
    .about = "Opens a recording in the inspector, and prints the page's address.",
    .examples = "earshot inspect bug.earshot\n",
    .run = run,
};
