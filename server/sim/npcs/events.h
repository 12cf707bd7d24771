// What NPCs report of their behaviour: rows for sim/events.h.
#pragma once

#include "motion/intent.h"
#include "sim/ids.h"

#define NPC_EVENTS(X)              \
    X(INTENT, intent, IntentEvent) \
    X(BARK, bark, BarkEvent)       \
    X(STUCK, stuck, StuckEvent)

// It has taken up another activity, or set out for another place. One that the game moves reports every change.
typedef struct IntentEvent {
    ActorId npc;
    Activity activity;
    Vec3 to;
    float speed_m_per_s; // 0 to stand
    Vec3 facing;
} IntentEvent;

typedef struct BarkEvent {
    ActorId npc;
    BarkReason reason;
} BarkEvent;

// It has given up on getting somewhere, and goes on with something else.
typedef struct StuckEvent {
    ActorId npc;
    Vec3 at, goal;
} StuckEvent;
