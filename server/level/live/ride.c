#include "level/live/ride.h"

#include "level/live/state.h"

#define KNEE_M 0.4F
#define CHEST_M 1.0F
#define CEILING_M 6.0F
// Feet this near to a floor are on it. A game's capsule floats, and Earshot's own bodies do not.
#define CONTACT_M 0.3F
#define TOUCHING_M 0.1F
#define SAME_FLOOR_M 0.02F
#define HIGHEST_JUMP_M 2.5F
// A narrower box is a body's own, or a shield, and no vehicle.
#define NARROWEST_CABIN_M 1.4F

// The most that poses run ahead of their carrier, as a driver's do, and that they stray from their usual lag.
#define LEAD_S 0.2F
#define JITTER_S 0.1F
// The lag is taken as known once the body has been carried this far.
#define LEARNING_M 0.5F
#define POSE_NOISE_M 0.04F
#define PASSING_M_PER_S 1.0F
#define VELOCITY_OVER_S 0.09

bool ride_is_possible(const Obstacles *obstacles)
{
    return obstacles->trails.root != NULL;
}

static const LivePiece *moving_piece(const Obstacles *obstacles, Carrier carrier)
{
    const LivePiece *live = carrier ? obstacles_find_piece(obstacles, carrier) : NULL;
    return live && live->trail.count > 0 ? live : NULL;
}

static const TimedPose *latest_pose(const LivePiece *live)
{
    return &live->trail.items[live->trail.count - 1];
}

// Zero once its next move is overdue.
static Vec3 velocity_of(const LivePiece *live, Vec3 local, double now_s)
{
    const TimedPose *latest = latest_pose(live);
    const TimedPose *earlier = latest - 1;
    while (earlier > live->trail.items && latest->at_s - earlier->at_s < VELOCITY_OVER_S) {
        earlier--;
    }
    Vec3 moved = vec3_sub(transform_point(&latest->transform, local), transform_point(&earlier->transform, local));
    return vec3_scale(moved, now_s - latest->at_s < LEAD_S ? (float)(1 / (latest->at_s - earlier->at_s)) : 0);
}

Vec3 ride_velocity(const Obstacles *obstacles, Carrier carrier, Vec3 at)
{
    const LivePiece *live = moving_piece(obstacles, carrier);
    return live ? velocity_of(live, transform_point_back(&live->piece.transform, at), obstacles->now_s) : vec3(0, 0, 0);
}

typedef struct Passing {
    double now_s;
    Vec3 at;
    float within_m;
    bool is_found;
} Passing;

static bool is_not_passing(void *context, void *item)
{
    Passing *passing = context;
    const LivePiece *live = item;
    Vec3 local = transform_point_back(&live->piece.transform, passing->at);
    passing->is_found = box_distance_m(&live->occupant.obstacle.box, passing->at) <= passing->within_m &&
                        vec3_length(velocity_of(live, local, passing->now_s)) >= PASSING_M_PER_S;
    return !passing->is_found;
}

bool ride_is_passing(const Obstacles *obstacles, Vec3 at, float within_m)
{
    Passing passing = {obstacles->now_s, at, within_m, false};
    bounds_tree_within(&obstacles->trails, bounds_grown((Bounds){at, at}, within_m), is_not_passing, &passing);
    return passing.is_found;
}

// ---- What is under the feet ----

// A body, and a piece in one of its poses.
typedef struct Standing {
    const LivePiece *live;
    const Transform *pose;
    Vec3 feet;
} Standing;

static Box box_in_pose(const LivePiece *live, const Transform *pose)
{
    Piece piece = live->piece;
    piece.transform = *pose;
    return piece_box(&piece);
}

// How far the piece is on the way between two heights above the feet, or INFINITY.
static float share_to_piece(Standing on, float from_m, float to_m)
{
    Vec3 from = vec3_raised(on.feet, from_m);
    Vec3 to = vec3_raised(on.feet, to_m);
    const LevelPart *part = on.live->piece.part;
    if (part) {
        from = transform_point_back(on.pose, from);
        to = transform_point_back(on.pose, to);
        bool may_meet = bounds_overlap((Bounds){vec3_min(from, to), vec3_max(from, to)}, part->bounds);
        return may_meet ? rays_clear_share(part->rays, from, to, STOPS_BODIES) : INFINITY;
    }
    Box box = box_in_pose(on.live, on.pose);
    Span inside;
    bool meets = box_clip_segment(&box, from, to, &inside) && inside.enter > 0;
    return meets && on.live->occupant.obstacle.material->solid ? inside.enter : INFINITY;
}

// Of the feet above the piece, or INFINITY.
static float height_m(Standing on, float most_m)
{
    return share_to_piece(on, KNEE_M, -most_m) * (KNEE_M + most_m) - KNEE_M;
}

static bool is_in_cabin(Standing on)
{
    if (on.live->piece.part || !on.live->occupant.obstacle.material->solid) {
        return false;
    }
    Box box = box_in_pose(on.live, on.pose);
    bool is_cabin = true;
    for (int axis = 0; axis < 3; axis++) {
        is_cabin &= fabsf(box.axes[axis].y) > 0.7F || 2 * box.half_m[axis] >= NARROWEST_CABIN_M;
    }
    return is_cabin && box_contains(&box, vec3_raised(on.feet, KNEE_M));
}

static bool is_enclosed(Standing on)
{
    return is_in_cabin(on) || (height_m(on, HIGHEST_JUMP_M) < INFINITY && share_to_piece(on, KNEE_M, CEILING_M) <= 1);
}

static bool has_other_floor(const Obstacles *obstacles, Standing on, float within_m)
{
    Barriers others = {on.live->occupant.handle, .is_let_out = true};
    return ride_first_hit(obstacles, others, vec3_raised(on.feet, KNEE_M), vec3_raised(on.feet, -within_m),
                          &(RayHit){0});
}

// Up to `most_m` above it. The world outside may cut through a cabin, and is no floor to those inside.
static bool is_aboard(const Obstacles *obstacles, Standing on, float most_m)
{
    float above_m = height_m(on, most_m);
    if (isinf(above_m)) {
        return is_in_cabin(on);
    }
    return !has_other_floor(obstacles, on, above_m - SAME_FLOOR_M) || is_enclosed(on);
}

// ---- Bodies that are moved along ----

typedef struct CarrierSearch {
    const Obstacles *obstacles;
    Vec3 feet;
    const LivePiece *found;
} CarrierSearch;

// Something that is under way does not scoop up whoever it runs into.
static bool keep_carrier(void *context, void *item)
{
    CarrierSearch *search = context;
    const LivePiece *live = item;
    Standing on = {live, &live->before, search->feet};
    if (live->rest.is_at_rest || (search->found && search->found->occupant.handle < live->occupant.handle)) {
        return true;
    }
    bool is_on_it = fabsf(height_m(on, TOUCHING_M)) <= TOUCHING_M;
    if (live->rest.strays <= 1 ? (is_on_it || is_in_cabin(on)) && is_aboard(search->obstacles, on, TOUCHING_M)
                               : is_on_it && !has_other_floor(search->obstacles, on, SAME_FLOOR_M)) {
        search->found = live;
    }
    return true;
}

Carriage ride_find_carriage(const Obstacles *obstacles, Vec3 feet, Carrier was_on)
{
    CarrierSearch search = {obstacles, feet, moving_piece(obstacles, was_on)};
    const LivePiece *live = search.found;
    if (!live || live->rest.is_at_rest || !is_aboard(obstacles, (Standing){live, &live->before, feet}, CONTACT_M)) {
        search.found = NULL;
        bounds_tree_within(&obstacles->trails, bounds_grown((Bounds){feet, feet}, KNEE_M), keep_carrier, &search);
    }
    live = search.found;
    return live ? (Carriage){live->occupant.handle, live->before, live->piece.transform,
                             box_in_pose(live, &live->before)}
                : (Carriage){0};
}

Vec3 carriage_facing(const Carriage *carriage, Vec3 facing)
{
    Vec3 level = vec3_flat(facing);
    Vec3 turned = vec3_flat(transform_direction(&carriage->to, transform_direction_back(&carriage->from, level)));
    if (vec3_equal(turned, level)) {
        return facing;
    }
    return vec3_raised(vec3_scale(vec3_unit_or(turned, vec3_unit_or(level, level)), vec3_length(level)), facing.y);
}

// ---- Bodies that the game poses ----

// The moment at which a point of the carrier was nearest to a pose.
typedef struct Fit {
    double at_s;
    Vec3 miss; // from the point to the pose
    const Transform *pose;
} Fit;

typedef struct Fitting {
    Vec3 to;
    double from_s, until_s;
    Fit best;
    bool is_found;
} Fitting;

static void fit_stretch(Fitting *fitting, Vec3 from, double from_s, Vec3 to, double to_s, const Transform *pose)
{
    double length_s = to_s - from_s;
    float low = (float)fmax((fitting->from_s - from_s) / length_s, 0);
    float high = (float)fmin((fitting->until_s - from_s) / length_s, 1);
    Vec3 along = vec3_sub(to, from);
    float share = clamp_f(vec3_dot(vec3_sub(fitting->to, from), along) / vec3_length_squared(along), low, high);
    Vec3 miss = vec3_sub(fitting->to, vec3_add_scaled(from, along, share));
    if (low <= high && (!fitting->is_found || vec3_length_squared(miss) < vec3_length_squared(fitting->best.miss))) {
        fitting->best = (Fit){from_s + share * length_s, miss, pose};
        fitting->is_found = true;
    }
}

static Fit fit_pose(const Ride *ride, const LivePiece *live, Vec3 to, double now_s)
{
    const TimedPose *latest = latest_pose(live);
    bool knows_lag = ride->carried_m >= LEARNING_M;
    Fitting fitting = {to, knows_lag ? now_s - ride->lag_s - JITTER_S : now_s - TRAIL_S,
                       .until_s = knows_lag ? now_s - ride->lag_s + JITTER_S : now_s + LEAD_S};
    fitting.from_s = fmin(fitting.from_s, latest->at_s);
    fitting.until_s = fmax(fitting.until_s, live->trail.items->at_s);
    Vec3 end = transform_point(&latest->transform, ride->settled);
    fitting.best = (Fit){latest->at_s, vec3_sub(to, end), &latest->transform};
    Vec3 later = end;
    for (const TimedPose *pose = latest; pose > live->trail.items; pose--) {
        Vec3 earlier = transform_point(&pose[-1].transform, ride->settled);
        fit_stretch(&fitting, earlier, pose[-1].at_s, later, pose->at_s, &pose->transform);
        later = earlier;
    }
    Vec3 ahead = vec3_add_scaled(end, velocity_of(live, ride->settled, now_s), LEAD_S);
    fit_stretch(&fitting, end, latest->at_s, ahead, latest->at_s + LEAD_S, &latest->transform);
    return fitting.best;
}

// The carrier's nearest pose to the fit, moved so that it puts the rider's point where the fit has it.
static Transform pose_of_fit(const Ride *ride, const Fit *fit, Vec3 to)
{
    Transform pose = *fit->pose;
    pose.at = vec3_sub(vec3_sub(to, fit->miss), transform_direction(&pose, ride->settled));
    return pose;
}

typedef struct Boarding {
    const Obstacles *obstacles;
    Vec3 from, to;
    double from_s;
    Ride ride;
    float miss_m;
} Boarding;

// A body is on board where the carrier's motion explains its own better than standing still would.
static bool try_boarding_in(Boarding *boarding, const LivePiece *live, const TimedPose *pose)
{
    if (!is_aboard(boarding->obstacles, (Standing){live, &pose->transform, boarding->from}, CONTACT_M)) {
        return false;
    }
    Vec3 local = transform_point_back(&pose->transform, boarding->from);
    Ride ride = {live->occupant.handle, local, .settled = local};
    float miss_m = vec3_length(fit_pose(&ride, live, boarding->to, boarding->obstacles->now_s).miss);
    if (miss_m < boarding->miss_m || (miss_m == boarding->miss_m && ride.carrier < boarding->ride.carrier)) {
        boarding->ride = ride;
        boarding->miss_m = miss_m;
    }
    return true;
}

// Where it has just set off, the body was on it before that. Otherwise the lag is taken to be the least that fits.
static bool try_boarding(void *context, void *item)
{
    Boarding *boarding = context;
    const LivePiece *live = item;
    const TimedPose *first = live->trail.items;
    bool is_tried = boarding->obstacles->now_s - first->at_s < TRAIL_S && try_boarding_in(boarding, live, first);
    for (uint32_t place = live->trail.count; place-- > 0 && !is_tried;) {
        is_tried =
            (place == 0 || first[place].at_s <= boarding->from_s) && try_boarding_in(boarding, live, &first[place]);
    }
    return true;
}

bool ride_goes_on(Ride *ride, const Obstacles *obstacles)
{
    *ride = moving_piece(obstacles, ride->carrier) ? *ride : (Ride){0};
    return ride->carrier != 0;
}

RideStep ride_follow(Ride *ride, const Obstacles *obstacles, Vec3 from, double from_s, Vec3 to)
{
    if (!ride_goes_on(ride, obstacles)) {
        Boarding boarding = {obstacles, from, to, from_s, .miss_m = 0.9F * vec3_distance(from, to)};
        bounds_tree_within(&obstacles->trails, bounds_grown((Bounds){from, from}, KNEE_M), try_boarding, &boarding);
        *ride = boarding.ride;
    }
    const LivePiece *live = moving_piece(obstacles, ride->carrier);
    if (!live) {
        return (RideStep){0};
    }
    Fit fit = fit_pose(ride, live, to, obstacles->now_s);
    Transform then = pose_of_fit(ride, &fit, to);
    const Transform *now = &live->piece.transform;
    Vec3 local = transform_point_back(&then, to);
    float miss_m = vec3_length(fit.miss);
    Vec3 own = vec3_scale(fit.miss, miss_m > POSE_NOISE_M ? 1 - POSE_NOISE_M / miss_m : 0);
    RideStep step = {ride->carrier,
                     own,
                     transform_point(now, ride->local),
                     transform_point(now, local),
                     vec3_scale(velocity_of(live, local, obstacles->now_s), JITTER_S),
                     .is_ahead = fit.at_s > latest_pose(live)->at_s};
    step.is_enclosed = is_enclosed((Standing){live, now, step.from}) && is_enclosed((Standing){live, now, step.to});

    if (ride->carried_m < LEARNING_M) {
        ride->lag_s = (float)(obstacles->now_s - fit.at_s);
        ride->carried_m += vec3_distance(vec3_sub(to, from), own);
    }
    ride->local = local;
    ride->settled = vec3_add(ride->settled, transform_direction_back(&then, own));
    if (!is_aboard(obstacles, (Standing){live, &then, to}, HIGHEST_JUMP_M)) {
        *ride = (Ride){0};
    }
    return step;
}

Vec3 ride_feet(const Ride *ride, const Obstacles *obstacles, Vec3 given)
{
    const LivePiece *live = moving_piece(obstacles, ride->carrier);
    if (!live) {
        return given;
    }
    Standing as_given = {live, &live->piece.transform, given};
    Standing carried = {live, as_given.pose, transform_point(as_given.pose, ride->local)};
    Vec3 from = vec3_raised(given, CHEST_M);
    Vec3 to = vec3_raised(carried.feet, CHEST_M);
    RayHit hit;
    bool is_still_on = fabsf(given.y - carried.feet.y) < CONTACT_M / 2 &&
                       (height_m(as_given, HIGHEST_JUMP_M) < INFINITY || is_in_cabin(as_given)) &&
                       !ride_first_hit(obstacles, (Barriers){ride->carrier, true, true}, from, to, &hit);
    // A platform that passes under a wall takes nobody through it.
    return is_still_on || !vec3_in_world(carried.feet) ||
                   (!is_enclosed(carried) &&
                    ride_first_hit(obstacles, (Barriers){ride->carrier, .is_let_out = false}, from, to, &hit))
               ? given
               : carried.feet;
}
