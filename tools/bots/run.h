// Plays one load, or searches among many, and records what happens.
#pragma once

#include "options.h"
#include "report/report.h"

// SIGINT and SIGTERM end it early. Fills in the results' trials, timeline and tick rate.
void run_crowd(Crowd *crowd, const Options *options, Results *results);
