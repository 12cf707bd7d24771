// Who noticed whom, and when: in a recording, in a replay of it under other settings, and the difference.
#pragma once

#include "recording/replay.h"

typedef enum DetectionKind {
    DETECTION_HEARS,
    DETECTION_SEES,
    DETECTION_FINDS_BODY,
    DETECTION_GROWS_SUSPICIOUS, // these three follow AlertLevel
    DETECTION_SEARCHES,
    DETECTION_GROWS_ALERT,
    DETECTION_KIND_COUNT
} DetectionKind;

// One that has changed. Its tick is 0 on the side that does not have it.
typedef struct Detection {
    DetectionKind kind;
    const char *npc, *target; // the target is empty for a level of alertness
    Cause cause;              // of such a level
    uint64_t recorded_tick, replayed_tick;
} Detection;

typedef struct Comparison {
    ARRAY(Detection) changes; // by time
    uint32_t recorded[DETECTION_KIND_COUNT], replayed[DETECTION_KIND_COUNT];
    uint32_t unchanged;
    Arena arena;
} Comparison;

// Runs the replay. One NPC's detections of one target that lie within a few seconds count as the same one, moved.
bool detections_compare(Replay *replay, Comparison *comparison, Error *error);
void comparison_free(Comparison *comparison);
