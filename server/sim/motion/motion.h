// The behaviour and movement of all the NPCs in a match. It is given their minds and the level, and nothing else.
//
//     each tick:
//         motion_set_door(motion, door, open, locked);  // for each door
//         motion_begin_tick(motion, now_s);
//         motion_step(motion, npc, worker, &update);      // once for every NPC, on any number of threads
//         DoorRequests requests = motion_end_tick(motion);
#pragma once

#include "level/live/ride.h"
#include "mind/mind.h"
#include "motion/intent.h"
#include "motion/settings.h"
#include "nav/walking.h"

typedef struct Motion Motion;

// What it points to outlives the Motion.
typedef struct MotionDef {
    const Level *level; // without a navmesh, those who would use it move by sight
    const Obstacles *obstacles;
    const NavigationSettings *settings;
    float tick_s;
    uint32_t capacity; // callers number their NPCs below this
    uint32_t worker_count;
    bool no_shortcuts; // nobody rests, and nobody takes strides
} MotionDef;

Motion *motion_create(const MotionDef *def);
void motion_destroy(Motion *motion);
// All but the body may differ.
void motion_set_settings(Motion *motion, const NavigationSettings *settings);

// What a Motion keeps for one state of a changing level. Making and destroying it take time, so any thread may do them.
typedef struct MotionLevel MotionLevel;

// The level's `def` and `navmesh` outlive the result.
MotionLevel *motion_level_create(const Level *level, uint32_t worker_count);
void motion_level_destroy(MotionLevel *level);
// Between ticks. Takes `next`, and returns the one before it.
MotionLevel *motion_swap_level(Motion *motion, MotionLevel *next);

// What can change about an NPC. What it points to lasts until it is replaced, or the NPC is removed.
typedef struct NpcProfile {
    const MotionSettings *settings;
    const MindSettings *mind_settings;
    Mind *mind;
    Moves moves;  // overrides the settings
    int32_t side; // those of one side share their searches
    bool awake;
} NpcProfile;

typedef struct Pose {
    Vec3 at, facing;
} Pose;

// It holds its post there. One that walks is put on the floor if that is close: ask motion_pose().
void motion_add(Motion *motion, uint32_t npc, const NpcProfile *profile, Pose pose, uint64_t seed);
void motion_remove(Motion *motion, uint32_t npc);
void motion_set_profile(Motion *motion, uint32_t npc, const NpcProfile *profile);
// Copies the routine, but not its patrol points.
void motion_set_routine(Motion *motion, uint32_t npc, const Routine *routine, Pose post);
// It goes on along the points of `routine`, from the one that it had got to.
void motion_replace_patrol(Motion *motion, uint32_t npc, const Routine *routine);
// The game has moved it. Unless the game always does, its post moves along. As safe on a worker as motion_step().
void motion_place(Motion *motion, uint32_t npc, uint32_t worker, Pose pose);
// The same between ticks, but its post stays where it was.
void motion_displace(Motion *motion, uint32_t npc, Pose pose);

// Between ticks, when what it stands on has moved. Its post or its patrol goes along too, if all of that is aboard;
// but the caller may have moved the patrol's points already.
void motion_carry(Motion *motion, uint32_t npc, const Carriage *carriage, bool patrol_has_moved);

Pose motion_pose(const Motion *motion, uint32_t npc);
Pose motion_post(const Motion *motion, uint32_t npc);
const Intent *motion_intent(const Motion *motion, uint32_t npc);

// Doors have the numbers that the obstacles give them.
void motion_set_door(Motion *motion, uint32_t door, float open, bool locked);
void motion_begin_tick(Motion *motion, double now_s);

typedef struct MotionUpdate {
    Pose pose;
    bool barks;
    BarkReason bark;
    bool new_intent;
    bool stuck; // it has given up on getting to `stuck_goal`
    Vec3 stuck_goal;
    NavLink link; // that it has set out on, if any
} MotionUpdate;

// A step is short enough for cache misses to be half of its cost. Names those that will step before long, and after
// them.
void motion_prefetch(const Motion *motion, uint32_t soon, uint32_t later);
void motion_step(Motion *motion, uint32_t npc, uint32_t worker, MotionUpdate *update);

typedef struct DoorRequest {
    uint32_t npc, door;
    bool opens; // or shuts
} DoorRequest;

typedef LIST(const DoorRequest) DoorRequests;

// Does the work that NPCs share, within the budget. The requests last until the next call.
DoorRequests motion_end_tick(Motion *motion);

// Saves or loads it, between ticks. Before a load, add the same NPCs in the same order and give them their routines.
// After it, set their profiles.
void motion_archive(Motion *motion, Archive *archive);
// After a load into a level that has been edited: it finds the floor and its way again.
void motion_resettle(Motion *motion, uint32_t npc);

typedef struct MotionCounts {
    uint64_t path_searches, path_nodes;
    uint32_t waiting; // for a path or a place to search, now
} MotionCounts;

MotionCounts motion_counts(const Motion *motion);
