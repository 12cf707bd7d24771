// What an NPC does while nothing is the matter.
#include "motion/walker.h"

#define AT_POST_M 0.02F
#define AT_POINT_M 0.1F
#define NEAR_POST_M 0.75F
#define TRY_AGAIN_S 4.0F
#define LEAST_TRIP_S 0.25F // or a patrol whose points coincide would spin through them
#define SHORTEST_STROLL_M 1.0F

enum {
    STROLL_TRIES = 4
};

static bool trip_is_over(const Walker *walker)
{
    return walker->trip.progress > TRIP_UNDER_WAY;
}

static bool wait_is_over(const Walker *walker, const Moment *moment)
{
    return walker->trip.progress == TRIP_NONE && moment->now_s >= walker->reaction.until_s;
}

static void hold_post(Walker *walker, const Moment *moment)
{
    const Pose *post = &walker->duty.post;
    if (trip_is_over(walker)) {
        stand(walker, moment, ACTIVITY_POST, post->facing, TRY_AGAIN_S, false);
    } else if (wait_is_over(walker, moment) && vec3_distance(walker->body.pose.at, post->at) > NEAR_POST_M) {
        walk_to(walker, moment, ACTIVITY_RETURN, post->at, AT_POST_M);
    }
}

static void choose_next_point(Duty *duty)
{
    uint32_t last = duty->routine.patrol.count - 1;
    if (duty->routine.patrol_order == PATROL_LOOP || last == 0) {
        duty->point = duty->point == last ? 0 : duty->point + 1;
        return;
    }
    duty->backwards = duty->point == last || (duty->backwards && duty->point > 0);
    duty->point = duty->backwards ? duty->point - 1 : duty->point + 1;
}

static void patrol(Walker *walker, const Moment *moment)
{
    Duty *duty = &walker->duty;
    if (trip_is_over(walker)) {
        const PatrolPoint *point = &duty->routine.patrol.items[duty->point];
        bool hurried = moment->now_s - walker->trip.started_s < LEAST_TRIP_S;
        float least_s = walker->trip.progress == TRIP_STUCK ? 1 : hurried ? LEAST_TRIP_S : 0;
        float wait_s = max_f(point->wait_s, least_s);
        if (duty->routine.patrol.count == 1 && vec3_distance(walker->body.pose.at, point->at) < NEAR_POST_M) {
            wait_s = max_f(wait_s, TRY_AGAIN_S);
        }
        stand(walker, moment, ACTIVITY_PATROL, vec3_unit_or(point->facing, walker->body.pose.facing), wait_s,
              point->looks_around);
        choose_next_point(duty);
    }
    if (wait_is_over(walker, moment)) {
        walk_to(walker, moment, ACTIVITY_PATROL, duty->routine.patrol.items[duty->point].at, AT_POINT_M);
    }
}

// A place that it can see its way to, so that a stroll needs no detour.
static bool stroll_by_sight(Walker *walker, const Moment *moment, Vec3 *to)
{
    const Duty *duty = &walker->duty;
    Vec3 from = walker->body.pose.at;
    for (int attempt = 0; attempt < STROLL_TRIES; attempt++) {
        Vec3 outwards = vec3_turned_about_y(vec3(1, 0, 0), random_between(&walker->random, 0, 2 * PI_F));
        Vec3 wish =
            vec3_add_scaled(duty->post.at, outwards, duty->routine.wander_m * sqrtf(random_unit(&walker->random)));
        float length_m = min_f(flat_distance(from, wish), 4 * walker->persona.settings->feeler_m);
        Feeling way = terrain_feel(&moment->terrain, from, flat_direction(from, wish, outwards), length_m,
                                   walker_may_pass(walker));
        if (way.free_m >= min_f(SHORTEST_STROLL_M, duty->routine.wander_m / 2)) {
            *to = way.reached;
            return true;
        }
    }
    return false;
}

static bool choose_stroll(Walker *walker, const Moment *moment, Vec3 *to)
{
    NavPoint from;
    if (!walker_on_navmesh(walker, &moment->terrain, &from)) {
        return stroll_by_sight(walker, moment, to);
    }
    NavPoint point;
    if (!nav_random_reachable(moment->terrain.query, from, walker->duty.post.at, walker->duty.routine.wander_m,
                              walker_may_pass(walker), &walker->random, &point)) {
        return false;
    }
    *to = point.at;
    return true;
}

static void go_back(Walker *walker, const Moment *moment)
{
    const Duty *duty = &walker->duty;
    if (duty->routine.patrol.count > 0) {
        walk_to(walker, moment, ACTIVITY_RETURN, duty->routine.patrol.items[duty->point].at, AT_POINT_M);
    } else {
        walk_to(walker, moment, ACTIVITY_RETURN, duty->post.at, max_f(AT_POST_M, duty->routine.wander_m / 2));
    }
}

static void wander(Walker *walker, const Moment *moment)
{
    if (trip_is_over(walker)) {
        float wait_s = walker->duty.routine.wander_wait_s * random_between(&walker->random, 0.5F, 1.5F);
        bool kept_out = walker->intent.activity == ACTIVITY_RETURN && walker->trip.progress != TRIP_ARRIVED;
        wait_s = kept_out ? TRY_AGAIN_S : wait_s;
        stand(walker, moment, ACTIVITY_WANDER, walker->body.pose.facing, wait_s, false);
    }
    if (!wait_is_over(walker, moment)) {
        return;
    }
    Vec3 to;
    if (choose_stroll(walker, moment, &to)) {
        walk_to(walker, moment, ACTIVITY_WANDER, to, AT_POINT_M);
    } else if (vec3_distance(walker->body.pose.at, walker->duty.post.at) > walker->duty.routine.wander_m) {
        go_back(walker, moment);
    } else {
        stand(walker, moment, ACTIVITY_WANDER, walker->body.pose.facing, 1, false);
    }
}

void follow_routine(Walker *walker, const Moment *moment)
{
    const Routine *routine = &walker->duty.routine;
    if (!is_routine(walker->intent.activity)) {
        go_back(walker, moment);
    } else if (walker->trip.progress == TRIP_UNDER_WAY) {
        return;
    } else if (routine->patrol.count > 0) {
        patrol(walker, moment);
    } else if (routine->wander_m > 0) {
        wander(walker, moment);
    } else {
        hold_post(walker, moment);
    }
}
