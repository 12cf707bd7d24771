// The inside of an EarshotServer. All of it belongs to whoever steps it, but for the loader while that is busy.
#pragma once

#include "library/dedicated.h"
#include "library/loader.h"
#include "library/peers.h"
#include "library/ticker.h"

typedef enum ServerPhase {
    PHASE_AWAITING_LEVEL,
    PHASE_BUILDING, // a simulation: the first, or the one after a reset
    PHASE_RUNNING,
    PHASE_STOPPED,
    PHASE_FAILED,
} ServerPhase;

struct EarshotServer {
    EarshotLevel *level;
    EarshotServerDef def; // its texts are in the arena
    DedicatedDef dedicated;
    LogSink log;
    Arena arena;

    ServerPhase phase;
    bool has_begun; // a match, ever
    Error failure;
    double time_s; // the sum of all steps

    Loader loader;
    Match *match;
    Ticker ticker;
    ServerCounts counts;
    Bytes measured_save; // the latest that was too large for its caller, until the next step

    // UDP's connections are numbered first, and the peers' after them.
    Transport *transport; // or null
    Peers peers;
    Inspector *inspector;
    Http *http; // or null
};

// server.c
// Begins the match, if the level and the simulation are ready.
void server_go_on_loading(EarshotServer *server);
// Goes on loading first, so that a call needs no step before it.
EarshotStatus server_require_match(EarshotServer *server, Error *error);
// Sends the clients away, to come back for the next. The simulation is yet to be replaced.
void server_end_match(EarshotServer *server);
// Once the match has the loader's simulation.
void server_run_match(EarshotServer *server);

// definition.c
// Fills in what the game's struct lacks.
bool definition_take(EarshotServerDef *def, const EarshotServerDef *given, Error *error);
MatchOptions definition_match_options(const EarshotServerDef *def);

// ports.c
MessageSink ports_sink(EarshotServer *server);
// Passes what has arrived to the match.
void ports_drain(EarshotServer *server);
void ports_flush(EarshotServer *server);
PeerAddress ports_address(const EarshotServer *server, uint32_t connection);
