// What a body can find out about the level with rays: where the floor is, and how far it can walk.
#pragma once

#include "level/obstacles.h"
#include "motion/settings.h"
#include "motion/unbaked.h"
#include "nav/walking.h"

// One thread's view of the level.
typedef struct Terrain {
    const Level *level; // its rays meet what is there now, and its navmesh may lag behind
    const Obstacles *obstacles;
    const NavigationSettings *settings;
    const Passage *doors; // by the obstacles' numbers
    NavQuery *query;      // null without a navmesh
    const Unbaked *unbaked;
} Terrain;

static inline Passage passage_by_rights(DoorRights rights)
{
    return rights == OPENS_ALL_DOORS ? PASSAGE_LOCKED : rights == OPENS_UNLOCKED_DOORS ? PASSAGE_SHUT : PASSAGE_OPEN;
}

static inline NavRights rights_by_settings(const MotionSettings *settings)
{
    NavRights rights = nav_on_foot(passage_by_rights(settings->opens_doors));
    rights.links = 1U << LINK_STEP_DOWN | (settings->climbs_ladders ? 1U << LINK_LADDER : 0) |
                   (settings->jumps ? 1U << LINK_JUMP | 1U << LINK_VAULT : 0);
    return rights;
}

// The first surface from `above_m` over a point to `below_m` under it.
bool terrain_floor(const Terrain *terrain, Vec3 at, float above_m, float below_m, RayHit *floor);
// Whether a point nearby belongs to the floor that the feet are on. A noise may be believed to be high in the air.
bool terrain_same_storey(const Terrain *terrain, Vec3 feet, Vec3 point);
// Where the feet land after a short stride towards `to`. False at a ledge, a high step, a steep slope, or a forbidden
// area of a part that moves.
bool terrain_footing(const Terrain *terrain, Vec3 from, Vec3 to, Vec3 *feet);

typedef struct Obstruction {
    float share; // of the way there
    int32_t door;
} Obstruction;

// The first door beyond `may_pass` between two pairs of feet. One that the walk starts in does not count.
bool terrain_obstruction(const Terrain *terrain, Vec3 from, Vec3 to, Passage may_pass, Obstruction *obstruction);
// Whether anything but a door stands in the way.
bool terrain_walled(const Terrain *terrain, Vec3 from, Vec3 to);
// Combs a short step with upright rays, for a rail, a beam or a table top that level ones would miss.
bool terrain_overhung(const Terrain *terrain, Vec3 from, Vec3 to, Vec3 *under);

typedef struct FeelerHit {
    bool blocked;
    float free_m;
    Vec3 reached;  // the feet, `free_m` along
    Vec3 obstacle; // the point that stopped it
    Vec3 into;     // square to the obstacle's face there, and level; zero at a ledge or a door
} FeelerHit;

// How far a body could walk along `direction`, which is level and of unit length.
FeelerHit terrain_feel(const Terrain *terrain, Vec3 from, Vec3 direction, float length_m, Passage may_pass);

static inline float flat_distance(Vec3 a, Vec3 b)
{
    return vec3_length(vec3_flat(vec3_sub(a, b)));
}

// Level and of unit length, or `otherwise` where the points are one above the other.
static inline Vec3 flat_direction(Vec3 from, Vec3 to, Vec3 otherwise)
{
    Vec3 offset = vec3_flat(vec3_sub(to, from));
    float length_m = vec3_length(offset);
    return length_m > 1e-4F ? vec3_scale(offset, 1 / length_m) : otherwise;
}

static inline Vec3 left_of(Vec3 direction)
{
    return vec3(direction.z, 0, -direction.x);
}

// Between two level directions, from -pi to pi.
static inline float leftward_angle(Vec3 from, Vec3 to)
{
    return atan2f(vec3_dot(left_of(from), to), vec3_dot(from, to));
}
