// Loads the world and builds the simulation on a thread, so that the ports answer in the meantime.
#pragma once

#include "journal.h"

#include <pthread.h>
#include <stdatomic.h>

typedef struct Loader {
    const ServerOptions *options;
    pthread_t thread;
    atomic_bool finished;
    // Once it has finished: a simulation, or an error.
    LoadedWorld *world;
    Workers *workers;
    Sim *sim;
    Error error;
    Journal journal;
} Loader;

bool loader_start(Loader *loader, const ServerOptions *options, Error *error);
// Only once it has finished.
void loader_free(Loader *loader);
