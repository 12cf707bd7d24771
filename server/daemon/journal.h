// What the server does for a designer beside the match: it records it, and takes up the settings that are saved.
#pragma once

#include "options.h"
#include "tuner.h"

#include "recording/recorder.h"

typedef struct Journal {
    const ServerOptions *options;
    time_t opened_unix_s;
    Recorder *recorder; // or null
    Tuner *tuner;       // or null
    bool has_told_failure;
    const LoadedWorld *world;
    Sim *sim;
    Inspector *inspector; // set before the first tick
} Journal;

// Before the world is loaded, so that a path that will not do is refused at once.
bool journal_open(Journal *journal, const ServerOptions *options, Error *error);
// Before the simulation's first command.
void journal_start(Journal *journal, const LoadedWorld *world, Sim *sim);
void journal_before_tick(Journal *journal, Match *match);
void journal_after_tick(Journal *journal);
// Before the simulation is destroyed. Its tuned settings last until journal_free().
void journal_close(Journal *journal);
void journal_free(Journal *journal);
