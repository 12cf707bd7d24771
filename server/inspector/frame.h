// What the page draws of one snapshot, as JSON. The same code serves a live match and a recording.
#pragma once

#include "inspector/alarms.h"
#include "inspector/names.h"
#include "inspector/stage.h"

#include <stdio.h>

typedef enum ListChoice {
    LIST_ALL,
    LIST_NOTICED,
    LIST_MISSED,
    LIST_SOUNDS, // that were made anywhere, whatever came of them
} ListChoice;

// What a page wants to see.
typedef struct FrameQuery {
    uint32_t page; // its own number, which tells whom it drives
    ActorId selected;
    Bounds view; // cones, sounds and paths are left out beyond it

    // For the selected NPC's list.
    ListChoice list;
    const char *filter;  // words that each row has to have
    uint64_t until_tick; // a paused list ends here
} FrameQuery;

typedef struct PageFrame {
    const WorldDef *world;
    uint32_t tick_hz;
    const WorldSnapshot *snapshot;
    const History *history; // up to the snapshot
    const Alarms *alarms;
    const ActorNames *names;
    Sandbox *sandbox; // with the snapshot's doors and boxes
    const Stage *stage;
    FrameQuery query;
} PageFrame;

// The members of an object, each after a comma.
void frame_write(FILE *out, const PageFrame *frame);

// ---- Shared with selection.c, stimuli.c and why.c ----

// `selection`: all that is known of the selected actor, or null.
void frame_write_selection(FILE *out, const PageFrame *frame);
// `list`: the selected NPC's stimuli, or the recent sounds.
void frame_write_list(FILE *out, const PageFrame *frame);
// Its members. A report of hearing also gets its `path`, with the doors as they stood then.
void frame_write_history_event(FILE *out, const PageFrame *frame, const HistoryEvent *history_event);
// The newest is 0. Null past the oldest, or longer ago than `seconds`.
const HistoryEvent *frame_back(const PageFrame *frame, uint32_t age, double seconds);
// Guards' footsteps are most of a large match's sounds, and say nothing.
bool frame_shows_sound(const PageFrame *frame, const SoundEvent *sound);
