// The match as HTTP's threads know it: the moment that was last fetched, from the tap or from a recording, and the
// history before it. For one thread at a time.
#pragma once

#include "inspector/frame.h"
#include "inspector/tap.h"
#include "recording/recording.h"

// A rise of an alert level, for a recording's timeline.
typedef struct Mark {
    uint64_t tick;
    ActorId npc;
    AlertLevel level;
} Mark;

// All zeroes is closed.
typedef struct Viewer {
    char name[256];
    uint32_t tick_hz;
    Level level;
    const WorldDef *world;
    uint64_t revision; // differs between runs of the program, and rises with each new world or match
    Recording *recording;
    ARRAY(Mark) marks;

    Delivery latest;
    History history;
    Plan *plan;       // made when first asked for
    Sandbox *sandbox; // likewise
} Viewer;

void viewer_open(Viewer *viewer, const char *name, uint32_t tick_hz, const WorldDef *world, const Level *level);
bool viewer_open_recording(Viewer *viewer, Recording *recording, Error *error);
void viewer_close(Viewer *viewer);

// Takes in the tap's latest delivery, if nobody else has.
void viewer_catch_up(Viewer *viewer, Tap *tap);
bool viewer_seek(Viewer *viewer, uint64_t tick, Error *error);

const Plan *viewer_plan(Viewer *viewer);
// With the present moment's doors and boxes. The caller destroys it.
Sandbox *viewer_new_sandbox(const Viewer *viewer, Error *error);

void viewer_write_level(Viewer *viewer, FILE *out, bool can_change);
bool viewer_write_frame(Viewer *viewer, FILE *out, ActorId selected, Bounds view, Error *error);
