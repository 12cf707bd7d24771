// The event loop: ports, ticks and signals.
#pragma once

#include "options.h"

// Returns when it is told to stop, its time is up, or it cannot start.
bool server_run(const ServerOptions *options, Error *error);
