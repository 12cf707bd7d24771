// Turns the time of a server's steps into ticks.
#pragma once

#include "match/governor.h"
#include "match/match.h"

#include <earshot/server.h>

// The pace of one match.
typedef struct Ticker {
    double time_s, due_s; // the game's, since the match began
    double hold_s;        // for which time may yet stand still, after a load
    // The rest are on clock_steady_s()'s clock.
    double origin_s; // when the match would have begun, had the game's time always kept up
    double lag_s;    // for match_set_lag()
    double sent_s;   // when the clients last heard from the match
    double lap_s;    // when the latest phase of a tick ended
    double work_s;   // since the last tick finished
    TickReport report;
    Governor governor;
    SimCounts counted; // what the server's counts already have of this simulation's work
} Ticker;

void ticker_begin(EarshotServer *server);
// After that, for a loaded match. Time waits a moment for its clients, so that they miss none of its events.
void ticker_resume(EarshotServer *server, double until_tick_s);
// Reads what has arrived, and runs the ticks that are due.
void ticker_step(EarshotServer *server, double elapsed_s);
