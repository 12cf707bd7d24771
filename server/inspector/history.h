// The recent events that the page shows, whether they come from a simulation or a recording.
#pragma once

#include "plan/probe.h"
#include "recording/standing_world.h"

#define HISTORY_S 60

enum {
    HISTORY_MOST_HISTORY_EVENTS = 1 << 18,
    HISTORY_MOST_DOOR_MOVES = 256,
};

// An Event of one of the kinds that are shown, in less than half the room.
typedef struct HistoryEvent {
    uint64_t tick;
    EventKind kind;
    union {
        char fields;
        ActorId npc; // of all but a sound and a door
        HearingReport hearing;
        SightReport sight;
        TrackingEvent tracking;
        AlertEvent alert;
        SoundEvent sound;
        DoorEvent door;
    };
} HistoryEvent;

typedef ARRAY(HistoryEvent) HistoryEventArray;

typedef struct DoorMove {
    uint64_t tick;
    int32_t door; // its name in the match
    float from, to;
} DoorMove;

// Two rings. All zeroes is empty.
typedef struct History {
    HistoryEvent *history_events;
    uint64_t history_event_count; // ever
    DoorMove door_moves[HISTORY_MOST_DOOR_MOVES];
    uint64_t door_move_count;
    ARRAY(DoorMove) doors; // how far each stands open, as `to`
} History;

static inline bool is_shown(EventKind kind)
{
    return kind == EVENT_WHY_HEARING || kind == EVENT_WHY_SIGHT || kind == EVENT_ALERT || kind == EVENT_SEEN ||
           kind == EVENT_LOST || kind == EVENT_FORGOT || kind == EVENT_FOUND_BODY || kind == EVENT_CONFIRMED ||
           kind == EVENT_SOUND || kind == EVENT_DOOR;
}

static inline bool was_heard(const HistoryEvent *history_event)
{
    return history_event->kind == EVENT_WHY_HEARING && verdict_is_heard(history_event->hearing.verdict);
}

static inline bool was_seen(const HistoryEvent *history_event)
{
    return history_event->kind == EVENT_WHY_SIGHT && verdict_is_in_view(history_event->sight.verdict);
}

// For an event that is shown.
HistoryEvent history_event_of(uint64_t tick, const Event *event);

void history_clear(History *history);
void history_free(History *history);
// Says how the doors stand before whatever is added next.
void history_take_doors(History *history, const WorldDef *world, const WorldSnapshot *snapshot);
void history_add(History *history, const HistoryEvent *history_event);

// The newest is 0. Null past the oldest, or before `first_tick`.
const HistoryEvent *history_back(const History *history, uint32_t age, uint64_t first_tick);
// The tick from which on nothing has been overwritten.
uint64_t history_first_tick(const History *history);
// Puts the doors that have moved since a tick as they were then, and back again.
void history_undo_doors(const History *history, uint64_t tick, const StandingWorld *standing, Obstacles *obstacles);
void history_redo_doors(const History *history, uint64_t tick, const StandingWorld *standing, Obstacles *obstacles);
