#include "sim/sound/footing.h"

#define GRAVITY_M_PER_S2 9.8F
#define ANKLE_M 0.15F
#define KNEE_M 0.4F
// Feet this little above the floor are on it: a game's capsule floats on slopes and stairs.
#define CONTACT_M 0.3F
// Feet that keep level this little above it are on something that the level leaves out, such as a table.
#define UNMODELLED_M 1.2F
#define HANDHOLD_M 0.8F
#define STEEPEST_NORMAL_Y 0.3F
#define HIGHEST_STEP_M 0.6F // a longer drop ends in a landing

// Off the floor, the speeds of two spells of this length tell hanging on from falling.
#define SPELL_S 0.25
#define FALLING_M_PER_S2 4.0F
#define FASTEST_DESCENT_M_PER_S 3.5F // of a climber
#define LEVEL_M_PER_S 0.5F

static Vec3 bearing(int number, int count)
{
    return vec3_turned_about_y(vec3(1, 0, 0), 2 * PI_F * (float)number / (float)count);
}

// Low enough to be inside a duct that it crawls through.
static Vec3 knee_of(const Actor *actor)
{
    return vec3_raised(actor->at, clamp_f(actor_chest(actor).y - actor->at.y, ANKLE_M, KNEE_M));
}

static bool cast_for_floor(const Sim *sim, Vec3 from, Vec3 to, FootContact *hold)
{
    RayHit floor;
    if (!obstacles_first_hit(sim->obstacles, from, to, STOPS_BODIES, &floor, NULL) ||
        floor.normal.y < STEEPEST_NORMAL_Y) {
        return false;
    }
    *hold = (FootContact){SUPPORT_FLOOR, vec3_raised(floor.at, ANKLE_M), .surface = (int32_t)floor.material};
    return true;
}

// The middle of a body may be over a crack or past an edge, and its feet may have sunk into the ground.
static bool find_floor(const Sim *sim, const Actor *actor, float depth_m, FootContact *hold)
{
    enum {
        SIDES = 4
    };
    Vec3 knee = knee_of(actor);
    Vec3 below = vec3_raised(actor->at, -depth_m);
    bool found = cast_for_floor(sim, knee, below, hold);
    for (int side = 0; side < SIDES && !found; side++) {
        Vec3 beside = vec3_add_scaled(below, bearing(side, SIDES), actor->traits->body.width_m);
        found = cast_for_floor(sim, knee, beside, hold);
    }
    return found || cast_for_floor(sim, vec3_raised(actor->at, actor_eye(actor).y - actor->at.y), knee, hold);
}

// The nearest, since a ladder stands out from its wall.
static bool find_wall(const Sim *sim, const Actor *actor, FootContact *hold)
{
    enum {
        SIDES = 8
    };
    Vec3 knee = knee_of(actor);
    float nearest_m = HANDHOLD_M;
    for (int side = 0; side < SIDES; side++) {
        RayHit wall;
        Vec3 hand = vec3_add_scaled(knee, bearing(side, SIDES), nearest_m);
        if (obstacles_first_hit(sim->obstacles, knee, hand, STOPS_BODIES, &wall, NULL)) {
            nearest_m = wall.distance_m;
            Vec3 at = vec3_add_scaled(knee, bearing(side, SIDES), max_f(nearest_m - ANKLE_M, 0));
            *hold = (FootContact){SUPPORT_WALL, at, .surface = (int32_t)wall.material};
        }
    }
    return nearest_m < HANDHOLD_M;
}

static FootContact unseen_floor(const Actor *actor)
{
    return (FootContact){SUPPORT_FLOOR, vec3_raised(actor->at, ANKLE_M), .surface = NO_NAME};
}

// The game names the surface, or has given no ground here at all.
static bool walks_beyond_the_level(const Sim *sim, const Actor *actor)
{
    return actor->surface != NO_NAME || !obstacles_blocked(sim->obstacles, knee_of(actor),
                                                           vec3_raised(actor->at, -LEVEL_MAX_EXTENT_M), STOPS_BODIES);
}

// For one who is off the floor, and yet does not fall.
static FootContact find_support(const Sim *sim, const Actor *actor, float rise_m_per_s)
{
    bool keeps_level = fabsf(rise_m_per_s) < LEVEL_M_PER_S;
    bool is_walkable = fabsf(rise_m_per_s) < vec3_length(vec3_flat(actor_own_velocity(actor)));
    FootContact hold = {.support = SUPPORT_NONE};
    if ((keeps_level || is_walkable) && find_floor(sim, actor, keeps_level ? UNMODELLED_M : HIGHEST_STEP_M, &hold)) {
        return hold;
    }
    if ((keeps_level || is_walkable) && walks_beyond_the_level(sim, actor)) {
        return unseen_floor(actor);
    }
    find_wall(sim, actor, &hold);
    return hold;
}

static FootContact follow_flight(const Sim *sim, Actor *actor)
{
    Footing *footing = &actor->footing;
    footing->top_y = max_f(footing->top_y, actor->at.y);
    float spell_s = (float)(sim->now_s - footing->probed_s);
    if (spell_s < SPELL_S) {
        return (FootContact){.support = SUPPORT_NONE};
    }
    float rise_m_per_s = (actor->at.y - footing->probed_y) / spell_s;
    bool falls = rise_m_per_s < footing->rise_m_per_s - FALLING_M_PER_S2 * (float)SPELL_S ||
                 rise_m_per_s < -FASTEST_DESCENT_M_PER_S;
    FootContact hold = falls ? (FootContact){.support = SUPPORT_NONE} : find_support(sim, actor, rise_m_per_s);
    footing->is_held = hold.support != SUPPORT_NONE;
    footing->top_y = footing->is_held ? actor->at.y : footing->top_y;
    footing->rise_m_per_s = rise_m_per_s;
    footing->probed_y = actor->at.y;
    footing->probed_s = sim->now_s;
    return hold;
}

static FootContact come_down(const Sim *sim, Actor *actor, FootContact floor)
{
    const Footing *footing = &actor->footing;
    float drop_m = footing->top_y - (floor.at.y - ANKLE_M);
    bool climbed_down = footing->is_held && actor_own_velocity(actor).y > -FASTEST_DESCENT_M_PER_S;
    if (footing->is_off_floor && drop_m > HIGHEST_STEP_M && !climbed_down) {
        floor.support = SUPPORT_LANDING;
        // A parachute is slower than a free fall, and poses that arrive in a burst only seem faster.
        float free_m_per_s = sqrtf(2 * GRAVITY_M_PER_S2 * drop_m);
        bool fell_unseen = footing->probed_s == sim->now_s;
        floor.fall_m_per_s = fell_unseen ? free_m_per_s : clamp_f(-actor_own_velocity(actor).y, 0, free_m_per_s);
    }
    actor->footing = (Footing){.probed_y = actor->at.y};
    return floor;
}

static void take_off(const Sim *sim, Actor *actor, Vec3 moved)
{
    actor->footing = (Footing){.is_off_floor = true,
                               .top_y = actor->at.y - min_f(moved.y, 0),
                               .rise_m_per_s = INFINITY,
                               .probed_y = actor->at.y,
                               .probed_s = sim->now_s};
}

FootContact footing_follow(const Sim *sim, Actor *actor, Vec3 moved, bool step_is_due)
{
    const Footing *footing = &actor->footing;
    // A whole fall can lie between two poses.
    if (!footing->is_off_floor && -moved.y > max_f(HIGHEST_STEP_M, 2 * vec3_length(vec3_flat(moved)))) {
        take_off(sim, actor, moved);
    }
    if (!footing->is_off_floor && !step_is_due && fabsf(actor->at.y - footing->probed_y) < CONTACT_M / 2) {
        return (FootContact){.support = SUPPORT_NONE};
    }
    FootContact floor;
    if (find_floor(sim, actor, CONTACT_M, &floor)) {
        return come_down(sim, actor, floor);
    }
    if (moved.y == 0 && (!footing->is_off_floor || footing->is_held) && walks_beyond_the_level(sim, actor)) {
        return come_down(sim, actor, unseen_floor(actor));
    }
    if (!footing->is_off_floor) {
        take_off(sim, actor, moved);
    }
    return follow_flight(sim, actor);
}

FootContact footing_nearest(const Sim *sim, const Actor *actor)
{
    FootContact hold = unseen_floor(actor);
    if (!find_floor(sim, actor, UNMODELLED_M, &hold) && actor->footing.is_held) {
        find_wall(sim, actor, &hold);
    }
    return hold;
}
