// The level as the page shows it, which follows the match's parts and boxes. What is at rest is drawn in the plan and
// baked for the paths of sounds; what moves only gets in their way.
#pragma once

#include "inspector/resting.h"
#include "plan/plan.h"
#include "plan/sandbox.h"

typedef struct RetiredLevel {
    StandingWorld *standing;
    Plan *plan;
} RetiredLevel;

// All zeroes is empty.
typedef struct Stage {
    StandingWorld *standing;
    Plan *plan; // made when first asked for
    uint64_t parts_key, boxes_key;
    Resting resting;
    double next_bake_s;
    DoorStates doors;  // of `standing`, in the latest snapshot that was arranged
    ARRAY(Box) moving; // round each part of that snapshot which the plan lacks

    bool is_lent;
    ARRAY(RetiredLevel) retired; // meanwhile
} Stage;

typedef struct StageMoment {
    const WorldDef *world;
    const Level *level;
    const WorldSnapshot *snapshot; // whose tick is 0 before there is one
    uint32_t tick_hz;
    bool may_lag; // so that baking takes at most a third of the time, beside a running match
} StageMoment;

// True where `standing` is another now.
bool stage_follow(Stage *stage, const StageMoment *moment);
const Plan *stage_plan(Stage *stage);
// Gives a sandbox of `standing` the snapshot's parts, boxes and doors.
void stage_arrange(Stage *stage, const WorldSnapshot *snapshot, Sandbox *sandbox);
// While it is lent, to a thread that has let go of the viewer, no world or plan that it has had is freed.
void stage_lend(Stage *stage, bool is_lent);
void stage_free(Stage *stage);
