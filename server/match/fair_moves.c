// Judges each pose of a player. One that is on no ride has to be within a walk of the last.
#include "match/fair_moves.h"

#include <assert.h>

#define FOOTHOLD_REACH_M 1.0F
// Where poses were lost, the straight line may cut a corner that the player went round.
#define CORNER_CUT_MIN_M 0.5F

// One message can hold a hundred poses, and each could ask for a search of the navmesh.
static const Rate POSES = {.per_s = 300, .burst = 600};
static const Rate DETOURS = {.per_s = 10, .burst = 20};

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
        Vec3 core = fair_core_of(match->route.items[i], pose->stance);
        length_m += fair_effort_m(from_core, core);
        if (length_m > most_m || !fair_way_is_clear(match, actor->id, (Barriers){0}, from_core, core)) {
            return INFINITY;
        }
        from_core = core;
    }
    return length_m;
}

// False, with an EarshotCorrection, for a move that is not allowed.
static bool pay_for_move(Match *match, const Actor *actor, FairPlayer *fair_play, const EarshotPose *pose,
                         uint32_t *why)
{
    Vec3 to = from_wire(pose->at);
    float left_m = fair_travel_left_m(match, fair_play);
    float cost_m = fair_effort_m(actor->at, to);
    *why = EARSHOT_MOVED_TOO_FAST;
    if (cost_m <= left_m &&
        !fair_way_is_clear(match, actor->id, (Barriers){0}, fair_play->core, fair_core_of(to, pose->stance))) {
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
    fair_travel_spend(fair_play, cost_m);
    return true;
}

// A local client sends one in each frame, however slowly the game steps the server.
static bool may_pose(const Match *match, Session *session)
{
    return session->connection->voucher.is_local ||
           rate_limiter_take(&session->fair_play.poses, POSES, match->now_s, 1);
}

void fair_play_move(Match *match, Session *session, const EarshotPose *pose)
{
    assert(is_player(session));
    FairPlayer *fair_play = &session->fair_play;
    const Actor *actor = sim_actor(match->sim, session->actor);
    if (pose->teleports != fair_play->teleports || !may_pose(match, session) ||
        (fair_play->placed && fair_ride_move(match, session, actor, pose)) ||
        fair_strays_while_down(actor, fair_play, from_wire(pose->at))) {
        return;
    }
    uint32_t why = EARSHOT_MOVED_FROM_SPAWN;
    if (fair_play->placed ? pay_for_move(match, actor, fair_play, pose, &why)
                          : session->borrowed || fair_play_may_start(match, session, from_wire(pose->at))) {
        fair_play->ride = (Ride){0};
        fair_pose_accept(match, session, pose, from_wire(pose->at));
    } else {
        fair_play_correct(match, session, why);
    }
}
