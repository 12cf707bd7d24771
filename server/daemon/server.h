// Puts the server together, runs it, and takes it apart.
#pragma once

#include "options.h"

// Returns when it is told to stop, its match has ended, or it cannot start.
bool server_run(const ServerOptions *options, Error *error);
