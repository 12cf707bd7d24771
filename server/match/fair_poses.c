// Where the server takes a player to be: at a pose that it has accepted, or where it has put the player.
#include "match/connection.h"
#include "match/fair_moves.h"
#include "match/relevancy.h"

#include "level/obstacles.h"

#define BODY_REACH_M 1.5F

Vec3 fair_core_of(Vec3 feet, Stance stance)
{
    static const float HEIGHT_M[STANCE_COUNT] = {0.9F, 0.6F, 0.3F};
    return vec3_raised(feet, HEIGHT_M[stance]);
}

static void take_actors_place(const Match *match, FairPlayer *fair_play, const Actor *actor)
{
    fair_play->core = fair_core_of(actor->at, actor->stance);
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

// An eye beyond a wall would show the player what is behind it, and a body inside one could never be seen.
static EarshotPose within_the_room(const Match *match, const EarshotPose *pose, Vec3 feet)
{
    Vec3 core = fair_core_of(feet, pose->stance);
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

void fair_pose_accept(Match *match, Session *session, const EarshotPose *pose, Vec3 feet)
{
    FairPlayer *fair_play = &session->fair_play;
    const Actor *actor = sim_actor(match->sim, session->actor);
    fair_play->posed_at = from_wire(pose->at);
    fair_play->posed_s = sim_time_s(match->sim);
    fair_play->core = fair_core_of(fair_play->posed_at, pose->stance);
    EarshotPose fair = within_the_room(match, pose, feet);
    if (actor->life != EARSHOT_LIFE_AWAKE) {
        fair.posture.eye = (EarshotVec3){0}; // or it could look over what it lies behind
    }
    ingest_pose(match, actor->id, &fair, !fair_play->placed);
    if (duck(match, actor, feet, fair_core_of(feet, pose->stance), &fair.posture)) {
        ingest_pose(match, actor->id, &fair, false);
    }
    fair_play->awake_at = actor->life == EARSHOT_LIFE_AWAKE ? actor->at : fair_play->awake_at;
    if (!fair_play->placed) {
        fair_play_settle(match, session);
    }
}
