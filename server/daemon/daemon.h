// Puts the server together, runs it, and takes it apart.
#pragma once

#include "options.h"

// Returns when it is told to stop, its match has ended, or it cannot start.
// Of the world that the options name. It has read nothing yet.
bool daemon_create_level(const ServerOptions *options, EarshotLevel **level, Error *error);
// Where the log already has the failure, `error` is left alone.
bool daemon_run(const ServerOptions *options, Error *error);
