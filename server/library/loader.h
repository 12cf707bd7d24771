// Builds each match's simulation from a level that is ready.
#pragma once

#include "library/tick_hooks.h"

typedef struct Loader {
    LoaderOptions options;
    uv_thread_t thread;
    bool has_thread;
    atomic_bool is_busy;

    // The thread's while it is busy. After that there is a simulation, or an error.
    Workers *workers;
    Sim *sim;
    TickHooks hooks;
    Error error;
} Loader;

bool loader_open(Loader *loader, const LoaderOptions *options, Error *error);
// These two may make it busy. The second replaces the simulation by one that is made exactly as the first was.
void loader_load(Loader *loader);
void loader_reload(Loader *loader);
// Takes a simulation that was loaded from a save, with this configuration, in place of the running one.
SimConfig loader_sim_config(const Loader *loader);
void loader_replace(Loader *loader, Sim *sim);
bool loader_is_busy(const Loader *loader);
// Waits for the thread, and destroys the simulation.
void loader_end_match(Loader *loader);
// After that.
void loader_close(Loader *loader);
