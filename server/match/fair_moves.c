#include "match/connection.h"
#include "match/fair_play.h"
#include "match/interest.h"

#include "level/obstacles.h"

// Jitter delivers poses in bunches, so this much travel may be saved up.
#define SAVED_S 1.0F
// And this much more for a link that has been down.
#define OUTAGE_S 3.0F
#define FALLING_SPEED_FACTOR 6.0F
// A move that ends on a wall's very surface would let the next one start beyond it.
#define CLEARANCE_M 0.02F
#define BODY_REACH_M 1.5F
#define FOOTHOLD_REACH_M 1.0F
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

// The player has been put somewhere, by its first pose or by a host. Until the first time, nobody could see it.
static void arrive(Match *match, Session *session)
{
    view_restart(rows_at(&session->views, 0));
    if (!session->conduct.placed) {
        Error ignored;
        bool visible = sim_actor(match->sim, session->actor)->traits->body.visible;
        Command appear = {COMMAND_DETECTABLE, .detectable = {session->actor, SENSE_SIGHT, visible}};
        sim_apply(match->sim, &appear, &ignored);
        session->conduct.placed = true;
    }
}

void fair_play_correct(Match *match, Session *session, uint32_t why)
{
    const Actor *actor = sim_actor(match->sim, session->actor);
    Conduct *conduct = &session->conduct;
    if (why == EARSHOT_MOVED_BY_HOST) {
        conduct->core = core_of(actor->at, actor->stance);
        arrive(match, session);
    } else {
        match->counts.corrections++;
    }
    if (session->connection) {
        EarshotCorrected corrected = {0, why, ++conduct->jumps, to_wire(actor->at), to_wire(actor->facing)};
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
    const DoorDef *def = &sim_level(match->sim)->def->doors.items[door];
    Error ignored;
    return def->kind == DOOR_KIND_DOOR && !sim_door(match->sim, (uint32_t)door).locked
               ? sim_apply(match->sim, &(Command){COMMAND_DOOR, .door = {door, 1, who, false}}, &ignored)
               : box_contains(&def->box, from);
}

static bool is_clear(Match *match, ActorId who, Vec3 from, Vec3 to)
{
    const Obstacles *obstacles = sim_obstacles(match->sim);
    Vec3 beyond = vec3_add_scaled(to, vec3_unit_or(vec3_sub(to, from), vec3(0, 0, 0)), CLEARANCE_M);
    RayHit hit;
    int32_t door;
    if (!obstacles_first_hit(obstacles, from, beyond, STOPS_BODIES, &hit, &door)) {
        return true;
    }
    bool is_let_out = door == NO_DOOR ? hit.distance_m == 0 : gets_through(match, who, door, from);
    return is_let_out && !rays_blocked(sim_level(match->sim)->rays, from, beyond, STOPS_BODIES);
}

// The length of a way round on foot, or infinity.
static float detour_m(Match *match, const Actor *actor, Vec3 from_core, const EarshotPose *pose, float most_m)
{
    NavPoint start;
    Vec3 to = from_wire(pose->at);
    if (!match->nav || vec3_distance(actor->at, to) < CORNER_CUT_MIN_M ||
        !nav_nearest(match->nav, actor->at, FOOTHOLD_REACH_M, &start) ||
        !nav_route(match->nav, start, to, &match->route)) {
        return INFINITY;
    }
    ARRAY_PUSH(&match->route, to);
    float length_m = 0;
    for (uint32_t i = 0; i < match->route.count; i++) {
        Vec3 core = core_of(match->route.items[i], pose->stance);
        length_m += effort_m(from_core, core);
        if (length_m > most_m || !is_clear(match, actor->id, from_core, core)) {
            return INFINITY;
        }
        from_core = core;
    }
    return length_m;
}

// An eye beyond a wall would show the player what is behind it, and a body inside one could never be seen.
static EarshotPose within_the_room(const Match *match, const EarshotPose *pose, Vec3 core)
{
    EarshotPose fair = *pose;
    EarshotPosture *posture = &fair.posture;
    EarshotVec3 *points[] = {&posture->eye,  &posture->head,  &posture->chest,
                             &posture->left, &posture->right, &posture->legs};
    for (size_t i = 0; i < COUNT_OF(points); i++) {
        Vec3 offset = from_wire(*points[i]);
        Vec3 point = vec3_add(from_wire(pose->at), offset);
        if (vec3_length_squared(offset) > 0 &&
            (vec3_distance(core, point) > BODY_REACH_M ||
             obstacles_blocked(sim_obstacles(match->sim), core, point, STOPS_BODIES))) {
            *points[i] = (EarshotVec3){0};
        }
    }
    return fair;
}

static void accept(Match *match, Session *session, const EarshotPose *pose)
{
    Conduct *conduct = &session->conduct;
    conduct->core = core_of(from_wire(pose->at), pose->stance);
    EarshotPose fair = within_the_room(match, pose, conduct->core);
    pose_apply(match, session->actor, &fair, !conduct->placed);
    if (!conduct->placed) {
        arrive(match, session);
    }
}

void fair_play_move(Match *match, Session *session, const EarshotPose *pose)
{
    Conduct *conduct = &session->conduct;
    if (pose->jumps != conduct->jumps || !allowance_take(&conduct->poses, POSES, match->now_s, 1)) {
        return;
    }
    if (!conduct->placed) {
        accept(match, session, pose);
        return;
    }
    const Actor *actor = sim_actor(match->sim, session->actor);
    float speed = match->options.max_speed_m_per_s;
    float outage_m = speed * min_f((float)(match->now_s - session->heard_s), OUTAGE_S);
    float left_m = allowance_left(&conduct->travel, (Rate){speed, speed * SAVED_S}, match->now_s);
    left_m = max_f(left_m, outage_m);

    Vec3 core = core_of(from_wire(pose->at), pose->stance);
    float cost_m = effort_m(actor->at, from_wire(pose->at));
    if (cost_m > left_m) {
        fair_play_correct(match, session, EARSHOT_MOVED_TOO_FAST);
        return;
    }
    if (!is_clear(match, actor->id, conduct->core, core)) {
        bool may_search = allowance_take(&conduct->detours, DETOURS, match->now_s, 1);
        cost_m = may_search ? detour_m(match, actor, conduct->core, pose, left_m) : INFINITY;
    }
    if (cost_m > left_m) {
        fair_play_correct(match, session, EARSHOT_MOVED_THROUGH_A_WALL);
        return;
    }
    conduct->travel.spent = min_f(conduct->travel.spent + cost_m, speed * SAVED_S);
    accept(match, session, pose);
}
