// What the HTTP port says about the server. The loop posts a copy after each tick, and the HTTP thread reads that.
#pragma once

#include "http/http.h"
#include "match/counts.h"
#include "match/phases.h"
#include "transport.h"

#include <pthread.h>

typedef struct Status {
    bool ready;
    uint64_t posted_ns; // on uv_hrtime()'s clock
    uint64_t ticks, late_ticks;
    double tick_work_s; // in all
    double phases_s[TICK_PHASE_COUNT];
    int32_t strain;
    MatchCounts match;
    SimCounts sim;
    TransportCounts transport;
} Status;

typedef struct StatusBoard {
    pthread_mutex_t lock;
    Status status;
} StatusBoard;

void status_post(StatusBoard *board, const Status *status);

// Their `user` is a StatusBoard.
extern const HttpRoute STATUS_ROUTES[];
