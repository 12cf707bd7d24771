// Reads the socket, runs each tick when it is due, and measures both.
#pragma once

#include "state.h"

void ticker_begin(Server *server);
// Returns the seconds until it should next be called.
double ticker_serve(Server *server);
