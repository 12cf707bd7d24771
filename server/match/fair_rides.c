// The moves of a player who rides on something that moves.
#include "match/fair_moves.h"

// Where on the carrier the player is can only be told to within the jitter of its poses, so any way within that will
// do.
static bool is_clear_aboard(Match *match, ActorId who, const RideStep *step, Vec3 from, Vec3 to, bool stays)
{
    static const float SHIFTS[] = {0.25F, -0.25F, 0.5F, -0.5F, 1, -1};
    Barriers carrier = {step->carrier, .of_carrier = true};
    bool found = fair_way_is_clear(match, who, carrier, from, to);
    for (size_t i = 0; i < COUNT_OF(SHIFTS) && !found; i++) {
        Vec3 shift = vec3_scale(step->doubt, SHIFTS[i]);
        found = fair_way_is_clear(match, who, carrier, from, vec3_add(from, shift)) &&
                fair_way_is_clear(match, who, carrier, vec3_add(from, shift), vec3_add(to, shift)) &&
                (!stays || fair_way_is_clear(match, who, carrier, vec3_add(to, shift), to));
    }
    return found;
}

// The carrier's walls are where it is now, and the world's are met where the poses are. Those may not leave the
// carrier at a place that it has yet to get to.
static bool is_clear_on_ride(Match *match, ActorId who, const FairPlayer *fair_play, const EarshotPose *pose,
                             const RideStep *step, bool stays)
{
    Barriers world = {step->carrier, .of_carrier = false};
    Vec3 from = vec3_add(step->from, vec3_sub(fair_play->core, fair_play->posed_at));
    Vec3 core = fair_core_of(from_wire(pose->at), pose->stance);
    return is_clear_aboard(match, who, step, from, fair_core_of(step->to, pose->stance), stays) &&
           ((step->is_enclosed && stays) || fair_way_is_clear(match, who, world, fair_play->core, core)) &&
           (!step->is_ahead || stays || fair_way_is_clear(match, who, world, from, core));
}

// As pay_for_move(), but the carrier's share of the move is free.
static bool pay_for_ride(Match *match, ActorId who, FairPlayer *fair_play, const EarshotPose *pose,
                         const RideStep *step, bool stays, uint32_t *why)
{
    Vec3 to = from_wire(pose->at);
    float cost_m = min_f(fair_effort_m(step->from, step->to), fair_effort_m(fair_play->posed_at, to));
    *why = EARSHOT_MOVED_TOO_FAST;
    if (cost_m > fair_travel_left_m(match, fair_play)) {
        return false;
    }
    *why = EARSHOT_MOVED_THROUGH_A_WALL;
    if (!is_clear_on_ride(match, who, fair_play, pose, step, stays)) {
        return false;
    }
    *why = EARSHOT_MOVED_TOO_HIGH;
    float foothold_y = fair_play->foothold_y;
    fair_play->foothold_y += step->from.y - fair_play->posed_at.y;
    if (!fair_play_may_climb(match, fair_play, step->from, step->to)) {
        fair_play->foothold_y = foothold_y;
        return false;
    }
    fair_play->foothold_y += to.y - step->to.y;
    fair_travel_spend(fair_play, cost_m);
    return true;
}

bool fair_ride_move(Match *match, Session *session, const Actor *actor, const EarshotPose *pose)
{
    FairPlayer *fair_play = &session->fair_play;
    Vec3 to = from_wire(pose->at);
    Ride ride = fair_play->ride;
    RideStep step = ride_follow(&ride, sim_obstacles(match->sim), fair_play->posed_at, fair_play->posed_s, to);
    if (!step.carrier) {
        return false;
    }
    Vec3 carried = vec3_sub(vec3_sub(to, fair_play->posed_at), vec3_sub(step.to, step.from));
    if (fair_strays_while_down(actor, fair_play, vec3_sub(to, carried))) {
        return true;
    }
    uint32_t why;
    if (pay_for_ride(match, actor->id, fair_play, pose, &step, ride.carrier != 0, &why)) {
        fair_play->ride = ride;
        fair_play->awake_at = vec3_add(fair_play->awake_at, carried);
        fair_pose_accept(match, session, pose, ride.carrier ? step.to : to);
        return true;
    }
    if (fair_play->ride.carrier) {
        fair_play_correct(match, session, why);
    }
    return fair_play->ride.carrier != 0;
}
