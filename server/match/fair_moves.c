#include "match/connection.h"
#include "match/fair_play.h"
#include "match/relevancy.h"

#include "level/obstacles.h"

#include <assert.h>

// Jitter delivers poses in bunches, so this much travel may be saved up.
#define SAVED_S 1.0F
// And up to this much for a link that has been down.
#define OUTAGE_S 3.0F
#define FALLING_SPEED_FACTOR 6.0F
// A move that ends on a wall's very surface would let the next one start beyond it.
#define CLEARANCE_M 0.02F
#define BODY_REACH_M 1.5F
#define FOOTHOLD_REACH_M 1.0F
// A body may slide or tumble this far from where it fell.
#define TUMBLE_M 3.0F
// Where poses were lost, the straight line may cut a corner that the player went round.
#define CORNER_CUT_MIN_M 0.5F

// One message can hold a hundred poses, and each could ask for a search of the navmesh.
static const Rate POSES = {.per_s = 300, .burst = 600};
static const Rate DETOURS = {.per_s = 10, .burst = 20};

static Vec3 core_of(Vec3 feet, Stance stance)
{
    static const float HEIGHT_M[STANCE_COUNT] = {0.9F, 0.6F, 0.3F};
    return vec3_raised(feet, HEIGHT_M[stance]);
}

static void take_actors_place(const Match *match, FairPlayer *fair_play, const Actor *actor)
{
    fair_play->core = core_of(actor->at, actor->stance);
    fair_play->posed_at = actor->at;
    fair_play->posed_s = sim_time_s(match->sim);
}

void fair_play_watch_ride(Match *match, Session *session)
{
    FairPlayer *fair_play = &session->fair_play;
    const Actor *actor = sim_actor(match->sim, session->actor);
    if (actor && fair_play->ride.carrier && !ride_goes_on(&fair_play->ride, sim_obstacles(match->sim))) {
        take_actors_place(match, fair_play, actor);
    }
}

void fair_play_settle(Match *match, Session *session)
{
    const Actor *actor = sim_actor(match->sim, session->actor);
    take_actors_place(match, &session->fair_play, actor);
    session->fair_play.ride = (Ride){0};
    session->fair_play.awake_at = actor->at;
    session->fair_play.foothold_y = actor->at.y;
    relevancy_restart(rows_at(&session->views, 0));
    if (!session->fair_play.placed) {
        Error ignored;
        Command appear = {COMMAND_DETECTABLE, .detectable = {actor->id, EARSHOT_SIGHT, actor->traits->body.visible}};
        sim_apply(match->sim, &appear, &ignored);
        session->fair_play.placed = true;
    }
}

void fair_play_correct(Match *match, Session *session, uint32_t why)
{
    const Actor *actor = sim_actor(match->sim, session->actor);
    FairPlayer *fair_play = &session->fair_play;
    if (why == EARSHOT_MOVED_BY_HOST || !fair_play->placed) {
        fair_play_settle(match, session);
    } else if (fair_play->ride.carrier) {
        take_actors_place(match, fair_play, actor);
        fair_play->ride.carried_m = 0; // its lag may be another now
    }
    match->counts.corrections += why != EARSHOT_MOVED_BY_HOST;
    if (session->connection) {
        EarshotCorrected corrected = {0, why, ++fair_play->teleports, to_wire(actor->at), to_wire(actor->facing)};
        connection_queue(session->connection, RECORD_CORRECTED, &corrected);
    }
}

static float effort_m(Vec3 from, Vec3 to)
{
    Vec3 step = vec3_sub(to, from);
    step.y /= step.y < 0 ? FALLING_SPEED_FACTOR : 1;
    return vec3_length(step);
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

static bool is_clear(Match *match, ActorId who, Barriers barriers, Vec3 from, Vec3 to)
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

// The length of a way round on foot, or infinity.
static float detour_m(Match *match, const Actor *actor, Vec3 from_core, const EarshotPose *pose, float most_m)
{
    NavPoint start;
    Vec3 to = from_wire(pose->at);
    if (!match_nav(match) || vec3_distance(actor->at, to) < CORNER_CUT_MIN_M ||
        !nav_nearest(match->nav, actor->at, FOOTHOLD_REACH_M, &start) ||
        !nav_route(match->nav, start, to, &match->route)) {
        return INFINITY;
    }
    ARRAY_PUSH(&match->route, to);
    float length_m = 0;
    for (uint32_t i = 0; i < match->route.count; i++) {
        Vec3 core = core_of(match->route.items[i], pose->stance);
        length_m += effort_m(from_core, core);
        if (length_m > most_m || !is_clear(match, actor->id, (Barriers){0}, from_core, core)) {
            return INFINITY;
        }
        from_core = core;
    }
    return length_m;
}

// An eye beyond a wall would show the player what is behind it, and a body inside one could never be seen.
static EarshotPose within_the_room(const Match *match, const EarshotPose *pose, Vec3 feet)
{
    Vec3 core = core_of(feet, pose->stance);
    EarshotPose fair = *pose;
    EarshotPosture *posture = &fair.posture;
    EarshotVec3 *points[] = {&posture->eye,  &posture->head,  &posture->chest,
                             &posture->left, &posture->right, &posture->legs};
    for (size_t i = 0; i < COUNT_OF(points); i++) {
        Vec3 offset = from_wire(*points[i]);
        Vec3 point = vec3_add(feet, offset);
        if (vec3_length_squared(offset) > 0 &&
            (vec3_distance(core, point) > BODY_REACH_M ||
             obstacles_blocked(sim_obstacles(match->sim), core, point, STOPS_BODIES))) {
            *points[i] = (EarshotVec3){0};
        }
    }
    return fair;
}

// The usual eye and chest are higher than the core, and would poke through a low ceiling.
static bool duck(const Match *match, const Actor *actor, Vec3 feet, Vec3 core, EarshotPosture *posture)
{
    Vec3 eye = vec3_add(actor_eye(actor), vec3_sub(feet, actor->at));
    if (!obstacles_blocked(sim_obstacles(match->sim), core, eye, STOPS_BODIES)) {
        return false;
    }
    posture->eye = posture->chest = to_wire(vec3_sub(core, feet));
    return true;
}

// `feet` is the pose's place, or on a ride that place on the carrier as it is now.
static void accept(Match *match, Session *session, const EarshotPose *pose, Vec3 feet)
{
    FairPlayer *fair_play = &session->fair_play;
    const Actor *actor = sim_actor(match->sim, session->actor);
    fair_play->posed_at = from_wire(pose->at);
    fair_play->posed_s = sim_time_s(match->sim);
    fair_play->core = core_of(fair_play->posed_at, pose->stance);
    EarshotPose fair = within_the_room(match, pose, feet);
    if (actor->life != EARSHOT_LIFE_AWAKE) {
        fair.posture.eye = (EarshotVec3){0}; // or it could look over what it lies behind
    }
    ingest_pose(match, actor->id, &fair, !fair_play->placed);
    if (duck(match, actor, feet, core_of(feet, pose->stance), &fair.posture)) {
        ingest_pose(match, actor->id, &fair, false);
    }
    fair_play->awake_at = actor->life == EARSHOT_LIFE_AWAKE ? actor->at : fair_play->awake_at;
    if (!fair_play->placed) {
        fair_play_settle(match, session);
    }
}

void fair_play_note_silence(const Match *match, Session *session)
{
    float unsaved_s = min_f((float)(match->now_s - session->heard_s), OUTAGE_S) - SAVED_S;
    if (unsaved_s > 0) {
        session->fair_play.outage_m = unsaved_s * match->options.max_speed_m_per_s;
        session->fair_play.outage_lapses_s = match->now_s + SAVED_S;
    }
}

static float travel_left_m(const Match *match, FairPlayer *fair_play)
{
    float speed = match->options.max_speed_m_per_s;
    fair_play->outage_m = match->now_s < fair_play->outage_lapses_s ? fair_play->outage_m : 0;
    return fair_play->outage_m + rate_limiter_left(&fair_play->travel, (Rate){speed, speed * SAVED_S}, match->now_s);
}

static void spend_travel(FairPlayer *fair_play, float cost_m)
{
    float late_m = min_f(cost_m, fair_play->outage_m);
    fair_play->outage_m -= late_m;
    fair_play->travel.spent += cost_m - late_m;
}

// False, with an EarshotCorrection, for a move that is not allowed.
static bool pay_for_move(Match *match, const Actor *actor, FairPlayer *fair_play, const EarshotPose *pose,
                         uint32_t *why)
{
    Vec3 to = from_wire(pose->at);
    float left_m = travel_left_m(match, fair_play);
    float cost_m = effort_m(actor->at, to);
    *why = EARSHOT_MOVED_TOO_FAST;
    if (cost_m <= left_m && !is_clear(match, actor->id, (Barriers){0}, fair_play->core, core_of(to, pose->stance))) {
        bool may_search = rate_limiter_take(&fair_play->detours, DETOURS, match->now_s, 1);
        cost_m = may_search ? detour_m(match, actor, fair_play->core, pose, left_m) : INFINITY;
        *why = EARSHOT_MOVED_THROUGH_A_WALL;
    }
    if (cost_m > left_m) {
        return false;
    }
    if (!fair_play_may_climb(match, fair_play, actor->at, to)) {
        *why = EARSHOT_MOVED_TOO_HIGH;
        return false;
    }
    spend_travel(fair_play, cost_m);
    return true;
}

// Where on the carrier the player is can only be told to within the jitter of its poses, so any way within that will
// do.
static bool is_clear_aboard(Match *match, ActorId who, const RideStep *step, Vec3 from, Vec3 to, bool stays)
{
    static const float SHIFTS[] = {0.25F, -0.25F, 0.5F, -0.5F, 1, -1};
    Barriers carrier = {step->carrier, .of_carrier = true};
    bool found = is_clear(match, who, carrier, from, to);
    for (size_t i = 0; i < COUNT_OF(SHIFTS) && !found; i++) {
        Vec3 shift = vec3_scale(step->doubt, SHIFTS[i]);
        found = is_clear(match, who, carrier, from, vec3_add(from, shift)) &&
                is_clear(match, who, carrier, vec3_add(from, shift), vec3_add(to, shift)) &&
                (!stays || is_clear(match, who, carrier, vec3_add(to, shift), to));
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
    Vec3 core = core_of(from_wire(pose->at), pose->stance);
    return is_clear_aboard(match, who, step, from, core_of(step->to, pose->stance), stays) &&
           ((step->is_enclosed && stays) || is_clear(match, who, world, fair_play->core, core)) &&
           (!step->is_ahead || stays || is_clear(match, who, world, from, core));
}

// As pay_for_move(), but the carrier's share of the move is free.
static bool pay_for_ride(Match *match, ActorId who, FairPlayer *fair_play, const EarshotPose *pose,
                         const RideStep *step, bool stays, uint32_t *why)
{
    Vec3 to = from_wire(pose->at);
    float cost_m = min_f(effort_m(step->from, step->to), effort_m(fair_play->posed_at, to));
    *why = EARSHOT_MOVED_TOO_FAST;
    if (cost_m > travel_left_m(match, fair_play)) {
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
    spend_travel(fair_play, cost_m);
    return true;
}

// Whoever is down makes no footsteps and alarms nobody, and so may not scout.
static bool strays_while_down(const Actor *actor, const FairPlayer *fair_play, Vec3 to)
{
    Vec3 moved = vec3_sub(to, fair_play->awake_at);
    moved.y = max_f(moved.y, 0); // it may fall any distance
    return fair_play->placed && actor->life != EARSHOT_LIFE_AWAKE && vec3_length(moved) > TUMBLE_M;
}

// False for a move that is to be judged as one on foot.
static bool move_on_ride(Match *match, Session *session, const Actor *actor, const EarshotPose *pose)
{
    FairPlayer *fair_play = &session->fair_play;
    Vec3 to = from_wire(pose->at);
    Ride ride = fair_play->ride;
    RideStep step = ride_follow(&ride, sim_obstacles(match->sim), fair_play->posed_at, fair_play->posed_s, to);
    if (!step.carrier) {
        return false;
    }
    Vec3 carried = vec3_sub(vec3_sub(to, fair_play->posed_at), vec3_sub(step.to, step.from));
    if (strays_while_down(actor, fair_play, vec3_sub(to, carried))) {
        return true;
    }
    uint32_t why;
    if (pay_for_ride(match, actor->id, fair_play, pose, &step, ride.carrier != 0, &why)) {
        fair_play->ride = ride;
        fair_play->awake_at = vec3_add(fair_play->awake_at, carried);
        accept(match, session, pose, ride.carrier ? step.to : to);
        return true;
    }
    if (fair_play->ride.carrier) {
        fair_play_correct(match, session, why);
    }
    return fair_play->ride.carrier != 0;
}

void fair_play_move(Match *match, Session *session, const EarshotPose *pose)
{
    assert(is_player(session));
    FairPlayer *fair_play = &session->fair_play;
    const Actor *actor = sim_actor(match->sim, session->actor);
    if (pose->teleports != fair_play->teleports || !rate_limiter_take(&fair_play->poses, POSES, match->now_s, 1) ||
        (fair_play->placed && move_on_ride(match, session, actor, pose)) ||
        strays_while_down(actor, fair_play, from_wire(pose->at))) {
        return;
    }
    uint32_t why = EARSHOT_MOVED_FROM_SPAWN;
    if (fair_play->placed ? pay_for_move(match, actor, fair_play, pose, &why)
                          : session->borrowed || fair_play_may_start(match, session, from_wire(pose->at))) {
        fair_play->ride = (Ride){0};
        accept(match, session, pose, from_wire(pose->at));
    } else {
        fair_play_correct(match, session, why);
    }
}
