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

static bool wait_is_over(const Walker *walker, const MotionContext *context)
{
    return walker->trip.progress == TRIP_NONE && context->now_s >= walker->reaction.until_s;
}

// Its post; or, while that has no floor, the nearest place that it can get to.
static Vec3 find_home(const Walker *walker, const Terrain *terrain)
{
    Vec3 post = walker->routine_state.post.at;
    if (placement_on_floor(terrain, post, false).ground != GROUND_NONE) {
        return post;
    }
    NavPoint from;
    NavPoint nearest;
    if (body_is_on_navmesh(walker, terrain, &from) &&
        nav_nearest_reachable(terrain->query, from, post, walker_rights(walker), &nearest)) {
        return nav_floor_at(terrain->query, nearest.at);
    }
    Vec3 feet;
    return footing_find_refuge(terrain, post, &feet) ? feet : post;
}

static void hold_post(Walker *walker, const MotionContext *context)
{
    const Pose *post = &walker->routine_state.post;
    if (trip_is_over(walker)) {
        behaviour_stand(walker, context, EARSHOT_ACTIVITY_POST, post->facing, TRY_AGAIN_S, false);
    } else if (wait_is_over(walker, context) && vec3_distance(walker->body.pose.at, post->at) > NEAR_POST_M) {
        Vec3 home = find_home(walker, &context->terrain);
        if (vec3_distance(walker->body.pose.at, home) > NEAR_POST_M) {
            behaviour_walk_to(walker, context, EARSHOT_ACTIVITY_RETURN, home, AT_POST_M);
        } else {
            walker->reaction.until_s = context->now_s + TRY_AGAIN_S; // the floor may come back
        }
    }
}

static void choose_next_point(RoutineState *routine_state)
{
    uint32_t last = routine_state->routine.patrol.count - 1;
    if (routine_state->routine.patrol_order == PATROL_LOOP || last == 0) {
        routine_state->point = routine_state->point == last ? 0 : routine_state->point + 1;
        return;
    }
    routine_state->backwards = routine_state->point == last || (routine_state->backwards && routine_state->point > 0);
    routine_state->point = routine_state->backwards ? routine_state->point - 1 : routine_state->point + 1;
}

PatrolPoint routine_point(const RoutineState *routine_state, uint32_t place)
{
    PatrolPoint point = routine_state->routine.patrol.items[place];
    point.at = transform_point(&routine_state->frame, point.at);
    point.facing = transform_direction(&routine_state->frame, point.facing);
    return point;
}

static void patrol(Walker *walker, const MotionContext *context)
{
    RoutineState *routine_state = &walker->routine_state;
    if (trip_is_over(walker)) {
        PatrolPoint point = routine_point(routine_state, routine_state->point);
        bool hurried = context->now_s - walker->trip.started_s < LEAST_TRIP_S;
        float least_s = walker->trip.progress == TRIP_STUCK ? 1 : hurried ? LEAST_TRIP_S : 0;
        float wait_s = max_f(point.wait_s, least_s);
        if (routine_state->routine.patrol.count == 1 && vec3_distance(walker->body.pose.at, point.at) < NEAR_POST_M) {
            wait_s = max_f(wait_s, TRY_AGAIN_S);
        }
        behaviour_stand(walker, context, EARSHOT_ACTIVITY_PATROL, vec3_unit_or(point.facing, walker->body.pose.facing),
                        wait_s, point.looks_around);
        choose_next_point(routine_state);
    }
    if (wait_is_over(walker, context)) {
        behaviour_walk_to(walker, context, EARSHOT_ACTIVITY_PATROL,
                          routine_point(routine_state, routine_state->point).at, AT_POINT_M);
    }
}

// A place that it can see its way to, so that a stroll needs no detour.
static bool stroll_by_sight(Walker *walker, const MotionContext *context, Vec3 home, Vec3 *to)
{
    const RoutineState *routine_state = &walker->routine_state;
    Vec3 from = walker->body.pose.at;
    for (int attempt = 0; attempt < STROLL_TRIES; attempt++) {
        Vec3 outwards = vec3_turned_about_y(vec3(1, 0, 0), random_between(&walker->random, 0, 2 * PI_F));
        Vec3 wish =
            vec3_add_scaled(home, outwards, routine_state->routine.wander_m * sqrtf(random_unit(&walker->random)));
        float length_m = min_f(flat_distance(from, wish), 4 * walker->profile.settings->feeler_m);
        FeelerHit way = terrain_feel(&context->terrain, from, flat_direction(from, wish, outwards), length_m,
                                     walker_may_pass(walker));
        if (way.free_m >= min_f(SHORTEST_STROLL_M, routine_state->routine.wander_m / 2)) {
            *to = way.reached;
            return true;
        }
    }
    return false;
}

static bool choose_stroll(Walker *walker, const MotionContext *context, Vec3 home, Vec3 *to)
{
    NavPoint from;
    if (!body_is_on_navmesh(walker, &context->terrain, &from)) {
        return stroll_by_sight(walker, context, home, to);
    }
    NavPoint point;
    if (!nav_random_reachable(context->terrain.query, from, home, walker->routine_state.routine.wander_m,
                              walker_rights(walker), &walker->random, &point)) {
        return false;
    }
    *to = point.at;
    return true;
}

static void go_back(Walker *walker, const MotionContext *context)
{
    const RoutineState *routine_state = &walker->routine_state;
    if (routine_state->routine.patrol.count > 0) {
        behaviour_walk_to(walker, context, EARSHOT_ACTIVITY_RETURN,
                          routine_point(routine_state, routine_state->point).at, AT_POINT_M);
    } else {
        behaviour_walk_to(walker, context, EARSHOT_ACTIVITY_RETURN, find_home(walker, &context->terrain),
                          max_f(AT_POST_M, routine_state->routine.wander_m / 2));
    }
}

static void wander(Walker *walker, const MotionContext *context)
{
    if (trip_is_over(walker)) {
        float wait_s = walker->routine_state.routine.wander_wait_s * random_between(&walker->random, 0.5F, 1.5F);
        bool kept_out = walker->intent.activity == EARSHOT_ACTIVITY_RETURN && walker->trip.progress != TRIP_ARRIVED;
        wait_s = kept_out ? TRY_AGAIN_S : wait_s;
        behaviour_stand(walker, context, EARSHOT_ACTIVITY_WANDER, walker->body.pose.facing, wait_s, false);
    }
    if (!wait_is_over(walker, context)) {
        return;
    }
    Vec3 home = find_home(walker, &context->terrain);
    Vec3 to;
    if (choose_stroll(walker, context, home, &to)) {
        behaviour_walk_to(walker, context, EARSHOT_ACTIVITY_WANDER, to, AT_POINT_M);
    } else if (vec3_distance(walker->body.pose.at, home) > walker->routine_state.routine.wander_m) {
        go_back(walker, context);
    } else {
        behaviour_stand(walker, context, EARSHOT_ACTIVITY_WANDER, walker->body.pose.facing, 1, false);
    }
}

void routine_follow(Walker *walker, const MotionContext *context)
{
    const Routine *routine = &walker->routine_state.routine;
    if (!is_routine(walker->intent.activity)) {
        go_back(walker, context);
    } else if (walker->trip.progress == TRIP_UNDER_WAY) {
        return;
    } else if (routine->patrol.count > 0) {
        patrol(walker, context);
    } else if (routine->wander_m > 0) {
        wander(walker, context);
    } else {
        hold_post(walker, context);
    }
}
