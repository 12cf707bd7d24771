// The main thread's loop: one timer, and the signals that an operator sends.
#pragma once

#include "base/error.h"

#include <signal.h>
#include <stdint.h>

#ifdef _WIN32
#define SIGUSR1 (-1) // nothing there stands for it
#endif

typedef struct Loop Loop;

typedef struct LoopHandler {
    void *user;
    // Returns the seconds until it should next be called.
    double (*wake)(void *user);
    // SIGINT, SIGTERM, SIGHUP or SIGUSR1.
    void (*signalled)(void *user, int number);
} LoopHandler;

// From here on those signals wait for loop_run().
Loop *loop_create(LoopHandler handler, Error *error);
// And from here on they are ignored, so that a late one cannot change the exit status.
void loop_destroy(Loop *loop);

void loop_run(Loop *loop);
void loop_stop(Loop *loop);
