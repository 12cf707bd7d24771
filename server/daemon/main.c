#include "daemon.h"
#include "event_printer.h"
#include "log.h"
#include "os/process.h"
#include "preflight.h"

#include <errno.h>
#include <string.h>

static bool run(const ServerOptions *options, Error *error)
{
    if (!crypto_start()) {
        return FAIL(error, "the system refused random numbers");
    }
    return options->only_checks ? preflight_check(options, error) : daemon_run(options, error);
}

int main(int argc, char **argv)
{
    process_prepare();
    process_survive_failed_writes(); // which end the recording, not the match
    ServerOptions options;
    ExitStatus status;
    Error error = {0};
    bool goes_on = server_options_parse(&options, argc - 1, argv + 1, &status);
    bool is_printed = fflush(stdout) == 0 || FAIL(&error, "cannot write the results: %s", strerror(errno));
    log_start();
    if (!is_printed || (goes_on && !run(&options, &error))) {
        if (*error.message) {
            log_fatal(&error);
        }
        status = EXIT_BAD_INPUT;
    }
    event_printers_drain();
    log_stop();
    arena_free(&options.arena);
    return status;
}
