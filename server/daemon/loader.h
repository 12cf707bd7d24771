// The world, and the simulation that is played in it. Both are made on a thread, so that the ports answer meanwhile.
#pragma once

#include "tick_hooks.h"

#include <stdatomic.h>
#include <uv.h>

typedef struct Loader {
    const ServerOptions *options;
    uv_thread_t thread;
    bool has_thread;
    atomic_bool is_busy;

    // The thread's while it is busy. After that there is a simulation, or an error.
    LoadedWorld *world;
    Workers *workers;
    Sim *sim;
    TickHooks hooks;
    Error error;
} Loader;

bool loader_open(Loader *loader, const ServerOptions *options, Inspector *inspector, Error *error);
// These two make it busy. The second replaces the simulation by one that is made exactly as the first was.
void loader_load(Loader *loader);
void loader_reload(Loader *loader);
bool loader_is_busy(const Loader *loader);
// Waits for the thread. False where that had failed.
bool loader_close(Loader *loader, Error *error);
