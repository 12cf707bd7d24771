// The match as HTTP's threads know it: the moment that was last fetched, from the mailbox or from a recording, and the
// history before it. For one thread at a time.
#pragma once

#include "inspector/frame.h"
#include "inspector/mailbox.h"
#include "inspector/pose_log.h"
#include "inspector/stage.h"
#include "inspector/zone_log.h"
#include "recording/recording.h"

// All zeroes is closed.
typedef struct Viewer {
    char name[256];
    uint32_t tick_hz;
    Level level;
    const WorldDef *world;
    uint64_t revision; // differs between runs of the program, and rises with each new world or match
    Recording *recording;

    Delivery latest;
    History history;
    Alarms alarms;    // of a recording, all
    ActorNames names; // likewise
    ZoneLog zones;    // of a recording
    PoseLog poses;    // of a live match
    Stage stage;
    Sandbox *sandbox; // of the stage; made when first asked for
} Viewer;

void viewer_open(Viewer *viewer, const char *name, uint32_t tick_hz, const WorldDef *world, const Level *level);
bool viewer_open_recording(Viewer *viewer, Recording *recording, Error *error);
void viewer_close(Viewer *viewer);

// Takes in the mailbox's latest delivery, if nobody else has.
void viewer_catch_up(Viewer *viewer, Mailbox *mailbox);
bool viewer_seek(Viewer *viewer, uint64_t tick, Error *error);

// The world with the parts of the present moment.
const StandingWorld *viewer_standing(Viewer *viewer);
const Plan *viewer_plan(Viewer *viewer);
// Gives the sandbox the zones of that tick. Of a live match only the present ones are known.
void viewer_set_zones(const Viewer *viewer, uint64_t tick, Sandbox *sandbox);
// With the present moment's doors, boxes and zones. The caller destroys it.
Sandbox *viewer_new_sandbox(Viewer *viewer);
// Somebody as they were at about a recent tick. The id is NO_ACTOR where they were not there.
LoggedPose viewer_recall(Viewer *viewer, ActorId id, uint64_t tick);
// Of the present moment. It lasts until the viewer changes.
PageFrame viewer_frame(Viewer *viewer, const FrameQuery *query);

void viewer_write_level(Viewer *viewer, FILE *out, bool can_change);
void viewer_write_frame(Viewer *viewer, FILE *out, const FrameQuery *query);
