// What the server does beside each match: it records it, bakes its level again as that changes, and takes up the
// settings that are saved.
#pragma once

#include "inspector/inspector.h"
#include "library/log_sink.h"
#include "library/rebaker.h"
#include "library/tuner.h"
#include "match/match.h"
#include "recording/recorder.h"

typedef struct LoaderOptions {
    const EarshotLevel *level;
    const EarshotServerDef *def;
    LogSink log;
    Inspector *inspector;
    bool in_background;
} LoaderOptions;

typedef struct TickHooks {
    const LoaderOptions *options;
    Arena arena;

    Tuner *tuner;      // or null
    ARRAY(Save) saves; // each one that changed a setting; a new match goes through them all again
    uint32_t saves_applied;
    Save latest; // its error, or what needs a restart, holds for the next match too

    Sim *sim;
    Rebaker *rebaker;
    Recorder *recorder; // or null
    const char *path;   // of the recording
    uint32_t number;    // in that path; the first has none
    bool has_used_path; // a match that is replaced before its first tick leaves it to the next
    bool has_told_failure;
    uint64_t failures;
} TickHooks;

// Before the world is loaded, so that a path that will not do is refused at once.
bool tick_hooks_open(TickHooks *hooks, const LoaderOptions *options, Error *error);
void tick_hooks_watch(TickHooks *hooks);
// After the last simulation is destroyed, since that uses the tuned settings.
void tick_hooks_close(TickHooks *hooks);

// Before the simulation's first command.
void tick_hooks_begin_match(TickHooks *hooks, const LoadedWorld *world, Sim *sim);
void tick_hooks_before_tick(TickHooks *hooks, Match *match);
void tick_hooks_after_tick(TickHooks *hooks);
// Before the simulation is destroyed.
void tick_hooks_end_match(TickHooks *hooks);
// Between two matches. The recording after finals.earshot is finals.2.earshot.
void tick_hooks_next_recording(TickHooks *hooks);
