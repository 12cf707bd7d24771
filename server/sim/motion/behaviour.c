// From what an NPC believes to what it does.
//
//     suspicious:  stare -> investigate -> look -> return
//     searching:            investigate -> look -> search -> return
//     alert:       chase -> pursue -> intercept -> look -> search -> return
//
// Watching takes the place of looking where it cannot get there.
#include "motion/walker.h"

#define AT_FOCUS_M 0.6F
#define AT_TARGET_M 0.4F
#define GAP_SLACK_M 0.5F
#define CHASE_AGAIN_S 2.0F // a door may have opened, or the crowd thinned
#define SAME_PLACE_M 1.5F
#define WORTH_GOING_BACK_M 1.0F // nearer to what it watches
#define LOOK_ASIDE_DEG 100.0F
#define HEADING_S 2.0F // how far ahead it follows a lost target's course
#define FARTHEST_HEADING_M 12.0F
#define REAIM_EVERY_S 0.25
#define STILL_GAINING_S 2.0

enum {
    PLACES_TO_INSIST_ON = 2 // however long it took to get to the scene
};

static float speed_for(const Walker *walker, Activity activity)
{
    const MotionSettings *settings = walker->profile.settings;
    AlertLevel level = walker->profile.mind->level;
    if (is_routine(activity) || level <= EARSHOT_SUSPICIOUS) {
        return settings->patrol_m_per_s;
    }
    return level == EARSHOT_ALERT && activity != EARSHOT_ACTIVITY_SEARCH ? settings->chase_m_per_s
                                                                         : settings->search_m_per_s;
}

// Only a game that moves the NPC needs to hear of each new goal on one errand.
static void intend(Walker *walker, Intent intent)
{
    const Intent *before = &walker->intent;
    bool new_goal =
        intent.speed_m_per_s > 0 && (is_routine(intent.activity) || intent.activity == EARSHOT_ACTIVITY_SEARCH);
    walker->new_intent |= intent.activity != before->activity || new_goal || walker->profile.moves == MOVES_HOST;
    walker->intent = intent;
}

void behaviour_walk_to(Walker *walker, const MotionContext *context, Activity activity, Vec3 goal, float within_m)
{
    Vec3 facing = flat_direction(walker->body.pose.at, goal, walker->body.pose.facing);
    intend(walker, (Intent){activity, goal, speed_for(walker, activity), facing});
    trip_start(walker, context, goal, within_m);
}

void behaviour_stand(Walker *walker, const MotionContext *context, Activity activity, Vec3 gaze, float seconds,
                     bool looks_around)
{
    intend(walker, (Intent){activity, walker->body.pose.at, 0, gaze});
    trip_end(walker, TRIP_NONE);
    Reaction *reaction = &walker->reaction;
    reaction->since_s = context->now_s;
    reaction->until_s = context->now_s + seconds;
    reaction->gaze = gaze;
    reaction->looks_around = looks_around;
}

// Ahead, then to one side, then to the other; a long wait goes round again.
static void look_around(Walker *walker, const MotionContext *context)
{
    enum {
        GLANCES = 4
    };
    static const float SIDES[GLANCES] = {0, 1, 0, -1};
    const Reaction *reaction = &walker->reaction;
    double glance_s = clamp_f((float)(reaction->until_s - reaction->since_s) / GLANCES, 0.1F, 1.5F);
    uint64_t glance = (uint64_t)((context->now_s - reaction->since_s) / glance_s);
    float side = SIDES[glance % GLANCES] * (walker->stagger & 1 ? 1.0F : -1.0F);
    walker->intent.facing = vec3_turned_about_y(reaction->gaze, side * radians_from_degrees(LOOK_ASIDE_DEG));
}

static const Focus *focus_of(const Walker *walker)
{
    return &walker->profile.mind->focus;
}

static Vec3 towards_focus(const Walker *walker)
{
    const Pose *pose = &walker->body.pose;
    return flat_distance(pose->at, focus_of(walker)->at) < 0.1F
               ? pose->facing
               : flat_direction(pose->at, focus_of(walker)->at, pose->facing);
}

static void face_focus(Walker *walker)
{
    walker->intent.facing = towards_focus(walker);
    // A host is told when that has swung by about 20 degrees.
    if (vec3_dot(walker->intent.facing, walker->reaction.gaze) < 0.94F) {
        walker->reaction.gaze = walker->intent.facing;
        walker->new_intent |= walker->profile.moves == MOVES_HOST;
    }
}

// A far goal has to move farther than a near one to be worth a new path.
static bool focus_has_left_goal(const Walker *walker, const MotionContext *context)
{
    const Trip *trip = &walker->trip;
    float slack_m = max_f(0.5F, 0.15F * vec3_distance(walker->body.pose.at, trip->goal));
    return context->now_s - trip->started_s >= REAIM_EVERY_S &&
           vec3_distance(trip->goal, focus_of(walker)->at) > slack_m;
}

// Once it has had to stop short, it is watching for as long as it keeps level with a target that it cannot reach.
static void chase(Walker *walker, const MotionContext *context)
{
    Vec3 target = focus_of(walker)->at;
    float gap_m = walker->profile.settings->chase_gap_m;
    float distance_m = vec3_distance(walker->body.pose.at, target);
    TripProgress progress = walker->trip.progress;
    bool was_on_it =
        walker->intent.activity == EARSHOT_ACTIVITY_CHASE || walker->intent.activity == EARSHOT_ACTIVITY_WATCH;
    bool caught_up = distance_m <= gap_m && (progress == TRIP_UNDER_WAY || !was_on_it);
    if (caught_up || (was_on_it && progress > TRIP_UNDER_WAY)) {
        Activity activity = progress >= TRIP_FELL_SHORT ? EARSHOT_ACTIVITY_WATCH : EARSHOT_ACTIVITY_CHASE;
        behaviour_stand(walker, context, activity, towards_focus(walker), CHASE_AGAIN_S, false);
    } else if (!was_on_it) {
        behaviour_walk_to(walker, context, EARSHOT_ACTIVITY_CHASE, target, AT_TARGET_M);
    } else if (distance_m > gap_m + (progress == TRIP_NONE ? GAP_SLACK_M : 0)) {
        bool rested = progress == TRIP_NONE && context->now_s >= walker->reaction.until_s;
        if (rested || focus_has_left_goal(walker, context)) {
            behaviour_walk_to(walker, context, walker->intent.activity, target, AT_TARGET_M);
        }
    }
    if (walker->trip.progress == TRIP_NONE) {
        face_focus(walker);
    }
}

static void approach(Walker *walker, const MotionContext *context)
{
    Activity activity =
        walker->profile.mind->level == EARSHOT_ALERT ? EARSHOT_ACTIVITY_PURSUE : EARSHOT_ACTIVITY_INVESTIGATE;
    behaviour_walk_to(walker, context, activity, focus_of(walker)->at, AT_FOCUS_M);
}

static void react(Walker *walker, const MotionContext *context, bool rose)
{
    Activity activity = walker->intent.activity;
    bool hesitates =
        walker->profile.mind->level == EARSHOT_SUSPICIOUS && focus_of(walker)->cause != EARSHOT_CAUSE_DISTRACTION;
    bool same_place = vec3_distance(walker->trip.goal, focus_of(walker)->at) < SAME_PLACE_M;
    bool on_its_way = activity == EARSHOT_ACTIVITY_INVESTIGATE || activity == EARSHOT_ACTIVITY_PURSUE;
    bool there = (activity == EARSHOT_ACTIVITY_LOOK || activity == EARSHOT_ACTIVITY_WATCH) && same_place;
    if (hesitates && is_routine(activity)) {
        behaviour_stand(walker, context, EARSHOT_ACTIVITY_STARE, towards_focus(walker),
                        walker->profile.settings->pause_s, false);
    } else if (!(hesitates && activity == EARSHOT_ACTIVITY_STARE) && !there && (rose || !on_its_way)) {
        approach(walker, context);
    }
}

// Along the floor from the last known position, sliding along whatever is in the way.
static Vec3 where_it_was_heading(const Walker *walker, const Terrain *terrain)
{
    const Focus *focus = focus_of(walker);
    Vec3 course = vec3_unit_or(walker->reaction.course, vec3(1, 0, 0));
    float length_m = min_f(HEADING_S * vec3_length(walker->reaction.course), FARTHEST_HEADING_M);
    NavPoint point;
    if (!body_is_on_navmesh(walker, terrain, &point) ||
        !nav_nearest_reachable(terrain->query, point, focus->at, walker_rights(walker), &point)) {
        Vec3 from = vec3(focus->at.x, walker->body.pose.at.y, focus->at.z);
        return terrain_feel(terrain, from, course, length_m, walker_may_pass(walker)).reached;
    }
    for (int stride = 0; stride < (int)(2 * length_m); stride++) {
        point = nav_slide(terrain->query, point, vec3_add_scaled(point.at, course, 0.5F));
    }
    return nav_floor_at(terrain->query, point.at);
}

// By sight, it learns that there is no way only after going on past the nearest point.
static void take_up_watch(Walker *walker, const MotionContext *context)
{
    const Trip *trip = &walker->trip;
    bool went_past = walker->intent.activity != EARSHOT_ACTIVITY_WATCH && walker->profile.moves == MOVES_SIGHT &&
                     vec3_distance(trip->probing.nearest, trip->goal) + WORTH_GOING_BACK_M <
                         vec3_distance(walker->body.pose.at, trip->goal);
    if (went_past) {
        behaviour_walk_to(walker, context, EARSHOT_ACTIVITY_WATCH, trip->probing.nearest, AT_FOCUS_M);
    } else {
        behaviour_stand(walker, context, EARSHOT_ACTIVITY_WATCH, towards_focus(walker),
                        2 * walker->profile.settings->look_s, false);
    }
}

static void arrive(Walker *walker, const MotionContext *context)
{
    Activity activity = walker->intent.activity;
    if (walker->trip.progress != TRIP_ARRIVED && activity != EARSHOT_ACTIVITY_INTERCEPT) {
        take_up_watch(walker, context);
    } else if (activity == EARSHOT_ACTIVITY_PURSUE && vec3_length(walker->reaction.course) > 0.5F) {
        behaviour_walk_to(walker, context, EARSHOT_ACTIVITY_INTERCEPT, where_it_was_heading(walker, &context->terrain),
                          AT_FOCUS_M);
    } else {
        Vec3 gaze = activity == EARSHOT_ACTIVITY_INTERCEPT ? walker->body.pose.facing : towards_focus(walker);
        behaviour_stand(walker, context, EARSHOT_ACTIVITY_LOOK, gaze, walker->profile.settings->look_s, true);
    }
}

static void give_all_clear(Walker *walker, const MotionContext *context)
{
    mind_finish_search(walker->profile.mind, walker->profile.mind_settings, context->now_s);
}

static void begin_search(Walker *walker, const MotionContext *context)
{
    behaviour_stand(walker, context, EARSHOT_ACTIVITY_SEARCH, walker->body.pose.facing, 0, false);
    walker->search = (Searching){.party = walker->search.party, .state = PLACE_WANTED, .starts_afresh = true};
}

static void search(Walker *walker, const MotionContext *context)
{
    Searching *search = &walker->search;
    if (search->state == PLACE_GIVEN) {
        search->state = PLACE_NOT_WANTED;
        behaviour_walk_to(walker, context, EARSHOT_ACTIVITY_SEARCH, search->place, AT_FOCUS_M);
    } else if (search->state == PLACE_NONE_LEFT) {
        // While it is alert it will not believe that there is nobody.
        search->state = PLACE_NOT_WANTED;
        search->checked = PLACES_TO_INSIST_ON;
        behaviour_stand(walker, context, EARSHOT_ACTIVITY_SEARCH, walker->body.pose.facing,
                        1 + walker->profile.settings->look_s, true);
        if (walker->profile.mind->level == EARSHOT_SEARCHING) {
            give_all_clear(walker, context);
        }
    } else if (walker->trip.progress > TRIP_UNDER_WAY) {
        behaviour_stand(walker, context, EARSHOT_ACTIVITY_SEARCH, walker->body.pose.facing,
                        walker->profile.settings->look_s, true);
        search->checked++;
    } else if (walker->trip.progress == TRIP_NONE && context->now_s >= walker->reaction.until_s) {
        search->state = PLACE_WANTED;
    }
}

static bool can_see_focus(const Walker *walker, const Terrain *terrain)
{
    float eye_m = 0.9F * terrain->settings->body.height_m;
    return !obstacles_blocked(terrain->obstacles, vec3_raised(walker->body.pose.at, eye_m),
                              vec3_raised(focus_of(walker)->at, eye_m), STOPS_SIGHT);
}

// It keeps a place that it can see covered until it calms down. Staring at a wall is worth only a moment.
static void watch(Walker *walker, const MotionContext *context)
{
    if (walker->trip.progress == TRIP_UNDER_WAY) {
        return;
    }
    if (walker->trip.progress != TRIP_NONE) {
        take_up_watch(walker, context);
    }
    face_focus(walker);
    if (context->now_s < walker->reaction.until_s) {
        return;
    }
    walker->reaction.until_s = INFINITY;
    if (walker->profile.mind->level >= EARSHOT_SEARCHING && walker->body.ground != GROUND_NONE &&
        !can_see_focus(walker, &context->terrain)) {
        begin_search(walker, context);
    }
}

static void finish_looking(Walker *walker, const MotionContext *context)
{
    if (walker->profile.mind->level >= EARSHOT_SEARCHING) {
        begin_search(walker, context);
    } else if (focus_of(walker)->updated_s > walker->reaction.since_s) {
        behaviour_stand(walker, context, EARSHOT_ACTIVITY_LOOK, towards_focus(walker), walker->profile.settings->look_s,
                        true);
    } else {
        give_all_clear(walker, context);
    }
}

static void carry_on(Walker *walker, const MotionContext *context)
{
    bool waited = context->now_s >= walker->reaction.until_s;
    switch (walker->intent.activity) {
    case EARSHOT_ACTIVITY_STARE:
        face_focus(walker);
        if (waited) {
            approach(walker, context);
        }
        break;
    case EARSHOT_ACTIVITY_INVESTIGATE:
    case EARSHOT_ACTIVITY_PURSUE:
    case EARSHOT_ACTIVITY_INTERCEPT:
        if (walker->intent.activity != EARSHOT_ACTIVITY_INTERCEPT && focus_has_left_goal(walker, context)) {
            approach(walker, context);
        } else if (walker->trip.progress != TRIP_UNDER_WAY) {
            arrive(walker, context);
        }
        break;
    case EARSHOT_ACTIVITY_LOOK:
        if (waited) {
            finish_looking(walker, context);
        }
        break;
    case EARSHOT_ACTIVITY_WATCH:
        watch(walker, context);
        break;
    case EARSHOT_ACTIVITY_SEARCH:
        search(walker, context);
        break;
    default: // it has just lost sight of what it chased
        approach(walker, context);
    }
}

// Not for an NPC whose game ignores its intent.
static bool is_busy(const Walker *walker, const MotionContext *context)
{
    Activity activity = walker->intent.activity;
    if (activity == EARSHOT_ACTIVITY_SEARCH &&
        (walker->search.checked >= PLACES_TO_INSIST_ON || walker->profile.mind->level == EARSHOT_ALERT)) {
        return false;
    }
    if (walker->trip.progress == TRIP_UNDER_WAY) {
        return walker->profile.moves != MOVES_HOST || context->now_s - walker->trip.gained_s < STILL_GAINING_S;
    }
    return activity != EARSHOT_ACTIVITY_WATCH || isfinite(walker->reaction.until_s);
}

// A footstep from just round the corner has no velocity, and must not wipe out the one that was seen.
static void note_course(Reaction *reaction, const Focus *focus)
{
    if (focus->in_view || vec3_length_squared(focus->velocity) > 0) {
        reaction->course = vec3_flat(focus->velocity);
        reaction->seen_s = focus->updated_s;
    } else if (focus->changed_s > reaction->seen_s || focus->updated_s > reaction->seen_s + HEADING_S) {
        reaction->course = vec3(0, 0, 0);
    }
}

static void attend(Walker *walker, const MotionContext *context, bool stirred, bool rose)
{
    Mind *mind = walker->profile.mind;
    if (is_routine(walker->intent.activity)) {
        walker->reaction.came_from = walker->body.pose.at;
    }
    note_course(&walker->reaction, &mind->focus);
    if (mind->level == EARSHOT_ALERT && mind->focus.in_view) {
        chase(walker, context);
        return;
    }
    if (stirred) {
        react(walker, context, rose);
    }
    carry_on(walker, context);
    if (is_busy(walker, context)) {
        mind_persist(mind, context->now_s);
    }
}

static void keep_pace(Walker *walker)
{
    float speed_m_per_s = speed_for(walker, walker->intent.activity);
    if (walker->intent.speed_m_per_s > 0 && walker->intent.speed_m_per_s != speed_m_per_s) {
        walker->intent.speed_m_per_s = speed_m_per_s;
        walker->new_intent |= walker->profile.moves == MOVES_HOST;
    }
}

void behaviour_step(Walker *walker, const MotionContext *context)
{
    const Mind *mind = walker->profile.mind;
    Reaction *reaction = &walker->reaction;
    bool rose = mind->level > reaction->level;
    bool stirred = mind->level != EARSHOT_IDLE && (rose || mind->focus.revision != reaction->revision);
    bool calmed = mind->level < reaction->level && mind->level <= EARSHOT_SUSPICIOUS;
    reaction->satisfied = !stirred && (reaction->satisfied || calmed);
    reaction->level = mind->level;
    reaction->revision = stirred ? mind->focus.revision : reaction->revision;
    bool is_only_wary = mind->level == EARSHOT_SUSPICIOUS && mind->is_only_held;

    if (mind->level == EARSHOT_IDLE || reaction->satisfied || is_only_wary) {
        routine_follow(walker, context);
    } else {
        attend(walker, context, stirred, rose);
    }
    keep_pace(walker);
    if (walker->trip.progress == TRIP_NONE && reaction->looks_around) {
        look_around(walker, context);
    }
}
