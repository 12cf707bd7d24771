// What an NPC would like to do, and what it says about it.
#pragma once

#include "base/vec3.h"

#include <earshot/events.h>
#include <earshot/state.h>

typedef enum EarshotActivity Activity;

typedef struct Intent {
    Activity activity;
    Vec3 to;             // where it stands, if its speed is 0
    float speed_m_per_s; // 0 to stand
    Vec3 facing;         // while it stands
} Intent;

typedef enum EarshotBarkReason BarkReason;
#define BARK_REASON_COUNT (EARSHOT_BARK_ALL_CLEAR + 1)

// Both end with null.
extern const char *const ACTIVITY_NAMES[];
extern const char *const BARK_REASON_NAMES[];

static inline bool is_routine(Activity activity)
{
    return activity <= EARSHOT_ACTIVITY_RETURN;
}
