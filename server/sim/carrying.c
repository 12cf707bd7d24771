#include "sim/carrying.h"

#include "sim/npcs/npcs.h"

// With no pose for this long, the game is taken to mean that the actor stays behind.
#define LONGEST_SILENCE_S 1.0
#define WITHIN_A_PART_M 0.3F

static bool walks_by_itself(const Actor *actor)
{
    return actor->kind == EARSHOT_KIND_NPC && !actor->hosted && actor->traits->motion.moves != MOVES_HOST;
}

static void set_carried_velocity(Actor *actor, Vec3 velocity)
{
    actor->velocity = vec3_add(actor_own_velocity(actor), velocity);
    actor->riding.velocity = velocity;
}

static void put(const Sim *sim, Actor *actor, Vec3 at, Vec3 facing, Vec3 own)
{
    Vec3 from = vec3_sub(at, own);
    actor->footing.top_y += from.y - actor->stepped_from.y;
    actor->footing.probed_y += from.y - actor->stepped_from.y;
    actor->stepped_from = from;
    actor_move(sim, actor, at, facing, actor->gait);
}

void carrying_alight(const Sim *sim, Actor *actor)
{
    set_carried_velocity(actor, vec3(0, 0, 0));
    actor->riding = (Riding){.given_s = sim->now_s};
}

static void carry(Sim *sim, Actor *actor, const Carriage *carriage)
{
    Vec3 own = vec3_sub(actor->at, actor->stepped_from);
    Pose pose = actor->kind == EARSHOT_KIND_NPC
                    ? npcs_carry(sim, actor, carriage)
                    : (Pose){carriage_point(carriage, actor->at), carriage_facing(carriage, actor->facing)};
    put(sim, actor, pose.at, pose.facing, own);
}

static void move_along(Sim *sim, Actor *actor)
{
    Riding *riding = &actor->riding;
    Carriage carriage = ride_find_carriage(sim->obstacles, actor->at, riding->ride.carrier);
    Vec3 at = carriage_point(&carriage, actor->at);
    if (!carriage.carrier || !vec3_in_world(at)) {
        if (riding->ride.carrier) {
            carrying_alight(sim, actor);
        }
        return;
    }
    riding->ride.carrier = carriage.carrier;
    riding->is_moved_along = true;
    if (transform_equal(&carriage.from, &carriage.to)) {
        return;
    }
    carry(sim, actor, &carriage);
}

static void follow_poses(Sim *sim, Actor *actor)
{
    Riding *riding = &actor->riding;
    if (riding->is_moved_along) {
        carrying_alight(sim, actor);
    }
    bool was_riding = ride_goes_on(&riding->ride, sim->obstacles);
    Vec3 own = vec3(0, 0, 0);
    if (!vec3_equal(actor->at, actor->stepped_from)) {
        Vec3 from = was_riding ? riding->given_at : actor->stepped_from;
        RideStep step = ride_follow(&riding->ride, sim->obstacles, from, riding->given_s, actor->at);
        riding->given_at = actor->at;
        riding->given_s = sim->now_s;
        if (!step.carrier) {
            return;
        }
        own = vec3_equal(from, actor->at) ? own : step.own;
    } else if (!was_riding) {
        return;
    } else if (sim->now_s - riding->given_s > LONGEST_SILENCE_S) {
        riding->ride = (Ride){0};
    }
    put(sim, actor, ride_feet(&riding->ride, sim->obstacles, riding->given_at), actor->facing, own);
}

// A prop is the game's to move, for as long as the game does so.
static bool is_moved_along(const Actor *actor)
{
    const Riding *riding = &actor->riding;
    return walks_by_itself(actor) || (actor->prop && vec3_equal(actor->at, actor->stepped_from) &&
                                      (riding->is_moved_along || !riding->ride.carrier));
}

void carrying_take_along(Sim *sim, Actor *actor, const Carriage *carriage)
{
    if (is_moved_along(actor) && box_distance_m(&carriage->box, actor->at) <= WITHIN_A_PART_M &&
        vec3_in_world(carriage_point(carriage, actor->at))) {
        carry(sim, actor, carriage);
    }
}

void carrying_follow(Sim *sim, Actor *actor)
{
    if (actor->riding.ride.carrier || ride_is_possible(sim->obstacles)) {
        (is_moved_along(actor) ? move_along : follow_poses)(sim, actor);
        set_carried_velocity(actor, ride_velocity(sim->obstacles, actor->riding.ride.carrier, actor->at));
    }
}
