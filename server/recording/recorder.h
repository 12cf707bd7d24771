// Records a match. Whatever happens to the disk, it never holds up a tick, and never ends the match.
//
//     Recorder *recorder = recorder_open(path, &error);
//     recorder_start(recorder, sim, world, &options);  // before the first command
//     each tick: sim_step(sim); recorder_tick(recorder);
//     recorder_close(recorder, &error);
#pragma once

#include "content/world.h"
#include "sim/sim.h"

typedef struct Recorder Recorder;

typedef struct RecorderOptions {
    const char *started; // "2026-03-01 18:00:00", in UTC; or null
    // A tool can be run again, so it waits for a slow disk, and leaves no file if writing fails. A live match's
    // recording ends once 256 MB are waiting, and keeps what it has.
    bool is_offline;
    const char *what_if; // the other settings with which a match is being replayed, or null
} RecorderOptions;

// Claims the path. A file that holds anything is refused; a pipe or a device is written to.
Recorder *recorder_open(const char *path, Error *error);
// Writes the world, and from now on watches the simulation's commands. The simulation outlives the recorder.
void recorder_start(Recorder *recorder, Sim *sim, const LoadedWorld *world, const RecorderOptions *options);
void recorder_tick(Recorder *recorder);

// Before recorder_retuned(), where a tuning has new triangles. `tuned` lasts until the recorder is closed.
void recorder_new_meshes(Recorder *recorder, const WorldDef *tuned);
// Beside sim_retune(). It takes over `stored_text`, which stored_world_text() made of the changed world.
void recorder_retuned(Recorder *recorder, char *stored_text);
void recorder_note(Recorder *recorder, bool is_error, const char *text);

// Why the recording has ended early, or null.
const Error *recorder_failure(const Recorder *recorder);
// False where it has ended early. A match that never ticked leaves no file behind.
bool recorder_close(Recorder *recorder, Error *error);
// Closes it, and removes the file if it made one.
void recorder_discard(Recorder *recorder);
