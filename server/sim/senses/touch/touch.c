#include "sim/senses/touch/touch.h"

#include "sim/senses/bodies.h"
#include "sim/senses/hearing/ears.h"

// A hit tells where the attacker is from this close. From farther off it gives only a rough bearing.
#define MELEE_M 2.5F
#define BEARING_ERROR_DEG 15.0F
#define GUESSED_RANGE_M 12.0F
#define WALL_CLEARANCE_M 0.35F
// For this long, having seen or heard the attacker is better than that guess.
#define PLACED_S 1.0

// It keeps no state, and needs no step: sight calls it with the actors that each look has found.
const SenseModule TOUCH_SENSE = {0};

bool touch_can_feel(const Actor *npc)
{
    return npc->life == EARSHOT_LIFE_AWAKE && npc->traits->touch.enabled && npc->traits->body.height_m > 0;
}

float touch_range_m(const Actor *npc)
{
    return npc->traits->body.height_m + npc->traits->body.width_m + npc->traits->touch.reach_m;
}

// The least length of an offset, over the level stretch that it has just `moved`.
static inline float least_length_m(Vec3 offset, Vec3 moved)
{
    float share = clamp_f(vec3_dot(offset, moved) / max_f(vec3_length_squared(moved), 1e-6F), 0, 1);
    return vec3_length(vec3_add_scaled(offset, moved, -share));
}

// The same for the offset of a point from the NPC's upright axis.
static float closest_approach_m(const Actor *npc, Vec3 point, Vec3 moved)
{
    Vec3 axis = vec3(npc->at.x, clamp_f(point.y, npc->at.y, actor_eye(npc).y), npc->at.z);
    return least_length_m(vec3_sub(point, axis), moved);
}

static bool has_touched(const Sim *sim, const Actor *npc, const Actor *other, float seconds)
{
    static const BodyPoint SPINE[] = {BODY_CHEST, BODY_HEAD, BODY_LEGS};
    float touching_m = (npc->traits->body.width_m + other->traits->body.width_m) / 2 + npc->traits->touch.reach_m;
    // Two runners can pass through each other between two looks.
    Vec3 moved = vec3_scale(vec3_flat(vec3_sub(other->velocity, npc->velocity)), seconds);
    Vec3 offset = vec3_flat(vec3_sub(other->at, npc->at));
    float within_m = touching_m + (other->has_posture || actor_is_lying(other) ? other->traits->body.height_m : 0);
    if (vec3_length_squared(offset) > 2 * (square_f(within_m) + vec3_length_squared(moved)) ||
        least_length_m(offset, moved) > within_m) {
        return false;
    }
    Vec3 points[BODY_POINT_COUNT];
    actor_outline(other, npc->at, points);
    for (size_t i = 0; i < COUNT_OF(SPINE); i++) {
        // Legs that poke through a wall trip nobody.
        Vec3 point = points[SPINE[i]];
        if (closest_approach_m(npc, point, moved) <= touching_m &&
            !obstacles_blocked(sim->obstacles, actor_chest(npc), point, STOPS_BODIES) &&
            !obstacles_blocked(sim->obstacles, points[BODY_CHEST], point, STOPS_BODIES)) {
            return true;
        }
    }
    return false;
}

static void feel_enemy(const Sim *sim, const Actor *npc, const Actor *enemy)
{
    Percept percept = {SENSE_NONE,
                       EARSHOT_CAUSE_TOUCH,
                       enemy->id,
                       enemy->at,
                       .certainty = 1,
                       .urge = EARSHOT_ALERT,
                       .importance = npc->traits->touch.importance,
                       .distance_m = vec3_distance(npc->at, enemy->at),
                       .detects = true,
                       .has_distance = true};
    mind_perceive(actor_mind(sim, npc), &npc->traits->mind, &percept, sim->now_s);
}

void touch_feel_around(const Sim *sim, const Actor *npc, float seconds, SimScratch *scratch)
{
    for (uint32_t i = 0; i < scratch->near.count; i++) {
        const Actor *other = actor_get(sim, scratch->near.items[i]);
        // Games make invisible those who are not there: a spectator, or a player who has yet to be placed.
        if (other->prop || other == npc || !other->detectable[EARSHOT_SIGHT] ||
            !has_touched(sim, npc, other, seconds)) {
            continue;
        }
        if (bodies_is_news(sim, npc, other)) {
            bodies_find(sim, npc, other, &scratch->events);
        } else if (other->life == EARSHOT_LIFE_AWAKE && sim_relation(sim, npc, other) == RELATION_ENEMY) {
            feel_enemy(sim, npc, other);
        }
    }
}

static Vec3 place_on_bearing(const Sim *sim, const Actor *npc, const Actor *attacker)
{
    Random *random = &ears_of(sim, npc)->random;
    float error = radians_from_degrees(random_between(random, -BEARING_ERROR_DEG, BEARING_ERROR_DEG));
    Vec3 bearing = vec3_turned_about_y(vec3_unit_or(vec3_flat(vec3_sub(attacker->at, npc->at)), vec3(1, 0, 0)), error);
    Vec3 eye = actor_eye(npc);
    RayHit wall;
    bool is_walled = obstacles_first_hit(sim->obstacles, eye, vec3_add_scaled(eye, bearing, GUESSED_RANGE_M),
                                         STOPS_BODIES, &wall, NULL);
    Vec3 place =
        vec3_add_scaled(npc->at, bearing, is_walled ? max_f(wall.distance_m - WALL_CLEARANCE_M, 0) : GUESSED_RANGE_M);
    return vec3_in_world(place) ? place : npc->at;
}

// The game may have said where the attacker is, with a stimulus in this tick.
static bool is_placed(const Belief *belief, double now_s)
{
    return belief &&
           (belief->updated_s == now_s ||
            now_s - fmax(belief->by[EARSHOT_SIGHT].sensed_s, belief->by[EARSHOT_HEARING].sensed_s) < PLACED_S);
}

static void locate_attacker(const Sim *sim, const Actor *npc, const Actor *attacker, Percept *percept)
{
    const Belief *belief = mind_belief(actor_mind(sim, npc), attacker->id);
    if (vec3_distance(npc->at, attacker->at) <= MELEE_M) {
        percept->at = attacker->at;
    } else if (is_placed(belief, sim->now_s)) {
        percept->at = belief->at;
        percept->velocity = belief->velocity;
        percept->certainty = belief->certainty;
    } else {
        percept->at = place_on_bearing(sim, npc, attacker);
        percept->certainty = BEARING_CERTAINTY;
    }
}

// A fall, a falling crate, an ally's stray shot or the grenade of one who is known to be dead only startles.
static bool is_worth_hunting(const Sim *sim, const Actor *victim, const Actor *attacker)
{
    return attacker != victim && !attacker->prop && sim_relation(sim, victim, attacker) != RELATION_ALLY &&
           !bodies_is_known(sim, victim, attacker);
}

void touch_feel_damage(const Sim *sim, const Actor *victim, const Actor *attacker)
{
    if (victim->kind != EARSHOT_KIND_NPC || victim->life != EARSHOT_LIFE_AWAKE || !victim->traits->touch.feels_damage) {
        return;
    }
    Percept percept = {SENSE_NONE, EARSHOT_CAUSE_DAMAGE, UNKNOWN_SOURCE,
                       victim->at, .certainty = 1,       .urge = EARSHOT_SUSPICIOUS};
    if (is_worth_hunting(sim, victim, attacker)) {
        percept.source = attacker->id;
        percept.urge = EARSHOT_ALERT;
        percept.importance = victim->traits->touch.importance;
        percept.detects = true;
        locate_attacker(sim, victim, attacker, &percept);
    }
    mind_perceive(actor_mind(sim, victim), &victim->traits->mind, &percept, sim->now_s);
}
