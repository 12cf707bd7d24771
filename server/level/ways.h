// What a designer tells NPCs about getting round a level: where they climb or jump, and where they keep off.
#pragma once

#include "base/box.h"
#include "base/settings.h"

enum {
    LEVEL_MAX_LINKS = 16384,
    LEVEL_MAX_AREAS = 4096,
    PART_MAX_LINKS = 256,
    PART_MAX_AREAS = 64,
};

typedef enum OffLimits {
    OFF_LIMITS_NEVER,
    OFF_LIMITS_UNLESS_ALERT,
    OFF_LIMITS_ALWAYS,
} OffLimits;

// What a metre counts as in the choice of a route. Below 1 is 1, so all zeroes is ordinary ground.
typedef struct WalkCost {
    float walk_cost;
    float chase_cost; // in its place, for one who is alert
    OffLimits off_limits;
} WalkCost;

// The floor in the box has this cost, whatever its material.
typedef struct AreaDef {
    const char *name;
    Box box;
    WalkCost walking;
} AreaDef;

// Numbered as the SDK's EarshotTraversalKind.
typedef enum LinkKind {
    LINK_LADDER,
    LINK_JUMP,
    LINK_VAULT,
    LINK_STEP_DOWN, // this and the next are found by the bake
    LINK_CLIMB_UP,
    LINK_KIND_COUNT
} LinkKind;

// Ends with null.
extern const char *const LINK_KIND_NAMES[];

// A way between two places on the floor, other than walking.
typedef struct LinkDef {
    const char *name;
    LinkKind kind;
    Vec3 from, to;
    bool both_ways;
    float takes_s; // 0 for what suits its kind and length
} LinkDef;

extern const SettingTable WALK_COST_SETTINGS, AREA_SETTINGS, LINK_SETTINGS;

static inline WalkCost walk_cost_normalised(WalkCost cost)
{
    WalkCost normal = {max_f(1, cost.walk_cost), max_f(1, cost.chase_cost), cost.off_limits};
    return normal;
}

static inline bool walk_cost_equal(WalkCost a, WalkCost b)
{
    return max_f(1, a.walk_cost) == max_f(1, b.walk_cost) && max_f(1, a.chase_cost) == max_f(1, b.chase_cost) &&
           a.off_limits == b.off_limits;
}

static inline bool walk_cost_is_ordinary(WalkCost cost)
{
    return cost.walk_cost <= 1 && cost.chase_cost <= 1 && cost.off_limits == OFF_LIMITS_NEVER;
}
