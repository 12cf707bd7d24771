// What a world file says about how NPCs move and behave.
#pragma once

#include "base/memory.h"
#include "base/settings.h"
#include "base/vec3.h"
#include "nav/navmesh.h"

#define WANDER_WAIT_S 2

enum {
    PATROL_MAX_POINTS = 1024
};

typedef enum Moves {
    MOVES_NAVMESH,
    MOVES_SIGHT, // by rays alone
    MOVES_HOST,  // the game moves it, and is told what it would like to do
    MOVES_NEVER, // stands and never turns
} Moves;

extern const char *const MOVES_NAMES[]; // ends with null

typedef enum DoorRights {
    OPENS_NO_DOORS,
    OPENS_UNLOCKED_DOORS,
    OPENS_ALL_DOORS,
} DoorRights;

// Part of an archetype. Its keys sit beside the archetype's own.
typedef struct MotionSettings {
    Moves moves;
    DoorRights opens_doors;
    bool shuts_doors;
    bool climbs_ladders, jumps;
    float patrol_m_per_s;
    float search_m_per_s;
    float chase_m_per_s;
    float turn_deg_per_s;
    float feeler_m;
    float pause_s;
    float look_s;
    float search_radius_m;
    float chase_gap_m;
    bool barks;
    float bark_cooldown_s;
} MotionSettings;

typedef struct PatrolPoint {
    Vec3 at;
    float wait_s;
    Vec3 facing; // while it waits; any length, and zero keeps the way that it came
    bool looks_around;
} PatrolPoint;

typedef enum PatrolOrder {
    PATROL_LOOP,
    PATROL_BACK_AND_FORTH,
} PatrolOrder;

// What one NPC does while it is idle. Its keys sit beside the NPC's own. All zeroes holds a post.
typedef struct Routine {
    LIST(PatrolPoint) patrol;
    PatrolOrder patrol_order;
    float wander_m;
    float wander_wait_s;
} Routine;

// For the whole world, under the key "navigation".
typedef struct NavigationSettings {
    NavSettings body;
    float snap_m;
    int32_t path_nodes_per_tick;
    float door_s;
} NavigationSettings;

extern const SettingTable MOTION_SETTINGS;
extern const SettingTable ROUTINE_SETTINGS;
extern const SettingTable NAVIGATION_SETTINGS;
