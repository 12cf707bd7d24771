// How the server is doing. The main thread posts copies on a board, and HTTP's and Agones' threads read those.
#pragma once

#include "library/dedicated.h"

#include <math.h>
#include <uv.h>

typedef enum ServerState {
    SERVER_LOADING,
    SERVER_RUNNING,
    SERVER_RESETTING,
    SERVER_DRAINING,
    SERVER_ENDED,
} ServerState;

extern const char *const SERVER_STATE_NAMES[]; // ends with null

typedef struct Status {
    ServerState state;
    double progressed_s; // the latest tick or change of state, on clock_steady_s()'s clock
    bool was_occupied;   // ever, by a player or a host

    uint64_t started_unix_s;
    uint32_t tick_hz, max_clients;
    ServerCounts counts;
} Status;

// Whether ticks are due in this state.
bool status_has_ticks(const Status *status);
// Null where it is healthy.
const char *status_ailment(const Status *status);

typedef struct StatusBoard {
    uv_mutex_t lock;
    Status status;
} StatusBoard;

// Never waits: if somebody is reading, the next post will do.
void status_post(StatusBoard *board, const Status *status);
Status status_read(StatusBoard *board);
