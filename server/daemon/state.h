// The inside of the daemon. All of it is the main thread's, but for the board.
#pragma once

#include "agones.h"
#include "event_printer.h"
#include "loop.h"
#include "options.h"
#include "status.h"
#include "systemd.h"

#include "content/world_arguments.h"

typedef struct Daemon {
    const ServerOptions *options;
    Loop *loop;
    Agones *agones; // or null
    Systemd systemd;
    bool began_on_terminal;
    bool drains_after_reset; // a SIGTERM came during it
    bool is_stopping;        // the loop is in its last turn

    EarshotLevel *level;
    EarshotServer *server;
    double stepped_s; // on clock_steady_s()'s clock, as are the times below
    ProgressBar bake_bar;
    EventPrinter *event_printer; // or null

    Status status;
    StatusBoard board;
    double time_up_s;  // by --seconds
    double deadline_s; // of draining, or of waiting for Agones
    double wanted_s;   // when the match was last occupied, or free for the taking
} Daemon;
