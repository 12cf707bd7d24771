// Reads a recording, and shows any tick of it without simulating. For one thread at a time.
//
//     Recording *recording = recording_open("bug.earshot", &error);
//     recording_snapshot(recording, tick, &snapshot, &error);
//     recording_events(recording, tick - 300, tick, show, user, &error);
#pragma once

#include "recording/provenance.h"
#include "recording/world_snapshot.h"

typedef struct Recording Recording;

typedef enum RecordingEnd {
    RECORDING_COMPLETE,
    RECORDING_CUT_SHORT, // as by a kill or a full disk
    RECORDING_DAMAGED,   // it is read up to the damage
} RecordingEnd;

// What the server remarked on, such as a change of settings.
typedef struct RecordingNote {
    uint64_t tick; // the latest before it
    bool is_error;
    const char *text; // may have several lines
} RecordingNote;

typedef struct RecordingInfo {
    const char *path;
    const char *world_name;
    const char *program; // the version of Earshot that wrote it
    const char *started; // in UTC; may be empty
    const char *what_if; // the other settings with which a match was replayed to make it; null for a real one
    Provenance provenance;
    SimConfig config;   // the tick rate, the seed and the room for actors
    uint64_t last_tick; // the first is 1; 0 where it has none
    RecordingEnd end;
    const char *notice; // says how it is incomplete; null for a complete one
    LIST(const RecordingNote) notes;
} RecordingInfo;

// Safe for any bytes, as is all that follows.
Recording *recording_open(const char *path, Error *error);
void recording_close(Recording *recording);

const RecordingInfo *recording_info(const Recording *recording);
// The world as the match began, with its mesh, for as long as the recording is open. For rays and paths, call
// world_add_bakes() on it.
LoadedWorld *recording_world(const Recording *recording);
// The settings with which that tick ran: the same lists in the same order. They last as long.
const WorldDef *recording_settings(Recording *recording, uint64_t tick);
// Another copy of that, with an object laid over its keys. Free it before the recording is closed.
LoadedWorld *recording_load_world(Recording *recording, const Json *overrides, Error *error);

// Replaces the snapshot with the one after that tick, which is held to those that there are. Every actor is detailed.
// Going forward in small steps is cheapest.
bool recording_snapshot(Recording *recording, uint64_t tick, WorldSnapshot *snapshot, Error *error);

// Visits, in order, the events of the ticks after `after_tick` up to `last_tick`. Those of the mix are not recorded.
// Their choices and names are valid for the recording's world; an actor's id may name nobody.
typedef void EventVisitor(void *user, uint64_t tick, const Event *event);
bool recording_events(Recording *recording, uint64_t after_tick, uint64_t last_tick, EventVisitor *visit, void *user,
                      Error *error);
// The same for records of every kind (format/records.h).
struct Record;
typedef void RecordVisitor(void *user, uint64_t tick, const struct Record *record);
bool recording_records(Recording *recording, uint64_t after_tick, uint64_t last_tick, RecordVisitor *visit, void *user,
                       Error *error);
