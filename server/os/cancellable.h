// Work that can be given up half way, with no check of its own. It ends at its next parallel loop, and whatever it had
// allocated and not yet released is freed.
#pragma once

#include "base/workers.h"

#include <stdatomic.h>
#include <stdbool.h>

typedef struct CancellableWork {
    // Its loops go through these workers. While one runs, all that it holds is memory from base/memory.h, or is known
    // to `abandon`. No thread that it starts outlives it.
    void (*run)(void *context, Workers *workers);
    // After it was given up: releases whatever it has made that is reachable from outside. Optional.
    void (*abandon)(void *context);
    void *context;
} CancellableWork;

// False where it was given up. `workers` may be null, and any thread may set the flag.
bool cancellable_run(const CancellableWork *work, Workers *workers, const atomic_bool *is_cancelled);
