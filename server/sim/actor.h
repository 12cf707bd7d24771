// A player, an NPC or a prop, as it truly is.
#pragma once

#include "level/live/ride.h"
#include "sim/commands.h"
#include "sim/world_def.h"

// What sound/footing.c has made of a character's movement. All zeroes stands on the floor.
typedef struct Footing {
    bool is_off_floor;
    bool is_held;       // off the floor, by a wall or by something that the level leaves out
    float top_y;        // from where it would have fallen
    float rise_m_per_s; // up to the latest probe
    float probed_y;
    double probed_s;
} Footing;

// What carrying.c has made of it. All zeroes is on nothing that moves.
typedef struct Riding {
    Ride ride;
    bool is_moved_along; // by the simulation; the ride then has only its carrier
    Vec3 velocity;       // the carrier's share of the actor's
    Vec3 given_at;       // by the latest pose
    double given_s;
} Riding;

typedef struct Actor {
    ActorId id; // NO_ACTOR in an empty slot
    ActorKind kind;
    Life life;
    int32_t faction; // NO_NAME for a prop
    int32_t team;
    bool detectable[SENSE_COUNT]; // by NPCs: false is invisibility, or silence
    bool hosted;                  // an NPC that was spawned for the game to move
    bool has_posture;

    Vec3 at;       // its feet
    Vec3 facing;   // unit length
    Vec3 velocity; // smoothed over about a fifth of a second
    Gait gait;
    Stance stance;
    const Traits *traits;   // null for a prop
    const PropTraits *prop; // null for a character
    double impaired_until_s[SENSE_COUNT];
    double explained_until_s;
    double strayed_s;  // when it last got a couple of metres from its anchor
    float light;       // measured for players only; ask lighting_on()
    float given_light; // that the game supplies, or below 0

    // What follows is read less often.
    Vec3 anchor;       // where it was at `strayed_s`
    int32_t archetype; // or, for a prop, its kind
    int32_t character; // whose lines it speaks and whose signature its sounds have, or NO_NAME
    int32_t listed;    // its name among the NPCs or the props, or NO_NAME unless the world file or a part brought it
    const NpcDef *def; // of such an NPC, for its traits. A part's may be in the part's own coordinates.

    Vec3 stepped_from;  // where it was at the latest tick
    float stride_share; // walked since its last footstep
    float stride_m;     // the same, but never carried over
    double stepped_s;   // when that step was
    Footing footing;
    Riding riding;
    bool derives_steps, reports_steps;
    int32_t surface;    // that the game supplies, or NO_NAME
    double wakes_s;     // while it is knocked out
    uint64_t fell_tick; // the first in which it lay dead or knocked out, the latest time that it did; or 0
    uint64_t luck;      // from the seed and its name, for starting random streams
    Posture posture;
    char name[ACTOR_NAME_SIZE];
} Actor;

// Without that of what carries it.
static inline Vec3 actor_own_velocity(const Actor *actor)
{
    return vec3_sub(actor->velocity, actor->riding.velocity);
}

static inline bool actor_is_lying(const Actor *actor)
{
    return !actor->prop && (actor->life != EARSHOT_LIFE_AWAKE || actor->stance == EARSHOT_STANCE_PRONE);
}

// As it now stands, crouches or lies.
static inline float actor_height_m(const Actor *actor)
{
    if (actor->prop) {
        return actor->prop->size_m;
    }
    const BodySettings *body = &actor->traits->body;
    float upright_m = actor->stance == EARSHOT_STANCE_STANDING ? body->height_m : body->crouch_height_m;
    return min_f(actor_is_lying(actor) ? body->prone_height_m : upright_m, body->height_m);
}

// No part of it is farther from its feet.
static inline float actor_reach_m(const Actor *actor)
{
    float size_m = actor->prop ? actor->prop->size_m : actor->traits->body.height_m;
    return actor->has_posture ? 2 * size_m + 1 : size_m;
}

// Shares of the height.
#define ACTOR_EYE_SHARE 0.92F
#define ACTOR_CHEST_SHARE 0.68F

// Where its posture puts a part of it; or else `usual`.
static inline Vec3 actor_part_or(const Actor *actor, const Vec3 *part, Vec3 usual)
{
    return actor->has_posture && vec3_length_squared(*part) > 0 ? vec3_add(actor->at, *part) : usual;
}

// Its ears are there too. For a prop, this is its centre.
static inline Vec3 actor_eye(const Actor *actor)
{
    float share = actor->prop ? 0.5F : ACTOR_EYE_SHARE;
    return actor_part_or(actor, &actor->posture.eye, vec3_raised(actor->at, share * actor_height_m(actor)));
}

// Where its sounds start, but for footsteps.
static inline Vec3 actor_chest(const Actor *actor)
{
    float share = actor->prop ? 0.5F : ACTOR_CHEST_SHARE;
    return actor_part_or(actor, &actor->posture.chest, vec3_raised(actor->at, share * actor_height_m(actor)));
}

// Unit length.
Vec3 actor_gaze(const Actor *actor);

// Awake, with that sense, and not blinded or deafened.
static inline bool actor_can_sense(const Actor *actor, Sense sense, double now_s)
{
    if (!actor->traits || actor->life != EARSHOT_LIFE_AWAKE || now_s < actor->impaired_until_s[sense]) {
        return false;
    }
    return sense == EARSHOT_SIGHT ? actor->traits->sight.enabled : actor->traits->hearing.enabled;
}

// An actor's eye and gaze, as the origin and the x, y and z axes.
typedef struct EyeFrame {
    Vec3 origin, left, up, ahead;
} EyeFrame;

EyeFrame actor_frame(const Actor *actor);

typedef enum BodyPoint {
    BODY_CHEST,
    BODY_HEAD,
    BODY_LEFT,
    BODY_RIGHT,
    BODY_LEGS,
    BODY_POINT_COUNT
} BodyPoint;

// The points by which it can be seen.
void actor_outline(const Actor *actor, Vec3 seen_from, Vec3 points[BODY_POINT_COUNT]);
