// How far a player may go and what stops it, on foot or on a ride.
#include "match/fair_moves.h"

#include "level/obstacles.h"

// Jitter delivers poses in bunches, so this much travel may be saved up.
#define SAVED_S 1.0F
// And up to this much for a link that has been down.
#define OUTAGE_S 3.0F
#define FALLING_SPEED_FACTOR 6.0F
// A move that ends on a wall's very surface would let the next one start beyond it.
#define CLEARANCE_M 0.02F
// A body may slide or tumble this far from where it fell.
#define TUMBLE_M 3.0F

float fair_effort_m(Vec3 from, Vec3 to)
{
    Vec3 step = vec3_sub(to, from);
    step.y /= step.y < 0 ? FALLING_SPEED_FACTOR : 1;
    return vec3_length(step);
}

void fair_play_note_silence(const Match *match, Session *session)
{
    float unsaved_s = min_f((float)(match->now_s - session->heard_s), OUTAGE_S) - SAVED_S;
    if (unsaved_s > 0) {
        session->fair_play.outage_m = unsaved_s * match->options.max_speed_m_per_s;
        session->fair_play.outage_lapses_s = match->now_s + SAVED_S;
    }
}

float fair_travel_left_m(const Match *match, FairPlayer *fair_play)
{
    float speed = match->options.max_speed_m_per_s;
    fair_play->outage_m = match->now_s < fair_play->outage_lapses_s ? fair_play->outage_m : 0;
    return fair_play->outage_m + rate_limiter_left(&fair_play->travel, (Rate){speed, speed * SAVED_S}, match->now_s);
}

void fair_travel_spend(FairPlayer *fair_play, float cost_m)
{
    float late_m = min_f(cost_m, fair_play->outage_m);
    fair_play->outage_m -= late_m;
    fair_play->travel.spent += cost_m - late_m;
}

// A player may push through a door that it could have opened, and then makes the noise of opening it. One that has
// shut on the player lets it out.
static bool gets_through(Match *match, ActorId who, int32_t door, Vec3 from)
{
    const DoorDef *def = obstacles_door(sim_obstacles(match->sim), (uint32_t)door);
    Error ignored;
    bool can_open = def->kind == DOOR_KIND_DOOR && !sim_door(match->sim, (uint32_t)door).locked &&
                    sim_actor(match->sim, who)->life == EARSHOT_LIFE_AWAKE;
    return can_open
               ? sim_apply(match->sim,
                           &(Command){COMMAND_DOOR, .door = {sim_door_name(match->sim, (uint32_t)door), 1, who, false}},
                           &ignored)
               : box_contains(&def->box, from);
}

bool fair_way_is_clear(Match *match, ActorId who, Barriers barriers, Vec3 from, Vec3 to)
{
    const Obstacles *obstacles = sim_obstacles(match->sim);
    Vec3 beyond = vec3_add_scaled(to, vec3_unit_or(vec3_sub(to, from), vec3(0, 0, 0)), CLEARANCE_M);
    RayHit hit;
    if (!ride_first_hit(obstacles, barriers, from, beyond, &hit)) {
        return true;
    }
    barriers.is_let_out = hit.door == NO_DOOR ? hit.distance_m == 0 : gets_through(match, who, hit.door, from);
    return barriers.is_let_out && !ride_first_hit(obstacles, barriers, from, beyond, &hit);
}

bool fair_strays_while_down(const Actor *actor, const FairPlayer *fair_play, Vec3 to)
{
    Vec3 moved = vec3_sub(to, fair_play->awake_at);
    moved.y = max_f(moved.y, 0); // it may fall any distance
    return fair_play->placed && actor->life != EARSHOT_LIFE_AWAKE && vec3_length(moved) > TUMBLE_M;
}
