#include "server.h"

#include <signal.h>
#include <stdio.h>

int main(int argc, char **argv)
{
    ServerOptions options;
    ExitStatus status;
    if (!server_options_parse(&options, argc - 1, argv + 1, &status)) {
        return status;
    }
    signal(SIGPIPE, SIG_IGN);
    signal(SIGXFSZ, SIG_IGN); // a limit on the size of files ends the recording, not the match
    Error error;
    if (!server_run(&options, &error)) {
        fprintf(stderr, "earshot-server: %s\n", error.message);
        return EXIT_BAD_INPUT;
    }
    return EXIT_OK;
}
