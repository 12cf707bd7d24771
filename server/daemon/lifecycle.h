// What the server does next, and what each signal means.
//
//     loading --> running --> draining, after SIGTERM --> exit
//                  |   ^  `-> ended, by itself ---------> exit
//                resetting
#pragma once

#include "state.h"

// For a LoopHandler whose `user` is the Daemon.
double lifecycle_wake(void *user);
void lifecycle_signalled(void *user, int number);

MatchWatcher lifecycle_watcher(Daemon *daemon);
