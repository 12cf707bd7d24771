// The web page that shows what NPCs perceive, in a live match or a recording.
//
//     Inspector *inspector = inspector_create(&options, &error);
//     http_start(..., &(HttpSite){..., inspector_answer, inspector}, ...);
//     inspector_open_live(inspector, sim, name);
//     each tick: inspector_before_tick(inspector, sim); sim_step(sim); inspector_after_tick(inspector, sim);
//     inspector_close(inspector);
//
// HTTP's threads never touch the simulation, and the tick's thread never waits for them.
#pragma once

#include "http/http.h"
#include "recording/recording.h"

typedef struct Inspector Inspector;

typedef enum InspectorMode {
    INSPECTOR_ON,
    INSPECTOR_READ_ONLY,
    INSPECTOR_OFF,
} InspectorMode;

extern const char *const INSPECTOR_MODE_NAMES[]; // ends with null

typedef struct InspectorOptions {
    InspectorMode mode;
    const char *password_file; // without one it answers only on loopback
} InspectorOptions;

Inspector *inspector_create(const InspectorOptions *options, Error *error);
// After HTTP has stopped.
void inspector_destroy(Inspector *inspector);
// For an HttpSite. Any number of threads may call it.
HttpStatus inspector_answer(void *inspector, const HttpRequest *request, HttpAnswer *answer);

// Each inspector is opened at most once. `name` is the world's, and is copied.
void inspector_open_live(Inspector *inspector, const Sim *sim, const char *name);
// The recording's world needs all of its parts.
bool inspector_open_recording(Inspector *inspector, Recording *recording, Error *error);
// Waits until nothing reads the world or the recording any more.
void inspector_close(Inspector *inspector);

// For the tick's thread. With no page open, the first two only look at some flags.
void inspector_before_tick(Inspector *inspector, Sim *sim);
void inspector_after_tick(Inspector *inspector, const Sim *sim);
// While no ticks come, as in a pause. The simulation is as the last one left it, or as commands have since.
void inspector_between_ticks(Inspector *inspector, Sim *sim);
// No tick will come again, so that a page is told so at once.
void inspector_stop(Inspector *inspector);
// The next tick is the first of another simulation of the same world.
void inspector_reset(Inspector *inspector);
// New settings are in force. Every world that was given stays as it is until inspector_close().
void inspector_set_world(Inspector *inspector, const WorldDef *world);
// What came of a save of the world file. It is shown until the next one, or a reset.
void inspector_note(Inspector *inspector, bool is_error, const char *text);
// Shown until a reset.
void inspector_note_recording_failure(Inspector *inspector, const char *text);
