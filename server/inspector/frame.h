// What the page draws at one moment, as JSON. The same code serves a live match and a recording.
#pragma once

#include "inspector/history.h"
#include "plan/sandbox.h"

#include <stdio.h>

typedef struct PageFrame {
    const WorldDef *world;
    uint32_t tick_hz;
    const Moment *moment;
    const History *history; // up to the moment
    Sandbox *sandbox;       // with the moment's doors and boxes
    ActorId selected;
    Bounds view; // cones, sounds and paths are left out beyond it
} PageFrame;

// The members of an object, each after a comma.
void frame_write(FILE *out, const PageFrame *frame);

// ---- Shared with selection.c ----

// `selection`: all that is known of the selected actor, or null.
void frame_write_selection(FILE *out, const PageFrame *frame);
// `path`: the way that the sound took, with the doors as they stood then.
void frame_write_path(FILE *out, const PageFrame *frame, const Happening *hearing);
// The newest is 0. Null past the oldest, or longer ago than `seconds`.
const Happening *frame_back(const PageFrame *frame, uint32_t age, double seconds);

static inline bool was_heard(const Happening *happening)
{
    return happening->kind == EVENT_WHY_HEARING &&
           (happening->hearing.verdict == HEARING_HEARD || happening->hearing.verdict == HEARING_OCCUPIED);
}
