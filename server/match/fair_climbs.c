// A player may rise as far as it likes while it has something to stand on or hold on to, and only so far without.
#include "match/fair_play.h"

#include "level/obstacles.h"

// Below this a rise is not looked into, so that a walk on the flat casts no rays.
#define STEP_M 0.25F
#define KNEE_M 0.5F
// To the wall behind a ladder, or round a lift that the level does not model.
#define HANDHOLD_REACH_M 2.0F
// No leap lasts so long without sinking so far. Higher up, it is taken to fly.
#define HOVER_S 2.0
#define SINKING_M 0.5F
#define HIGHEST_HOVER_M 3.5F

enum {
    HANDHOLD_BEARINGS = 8
};

static bool has_handhold(const Obstacles *obstacles, Vec3 knee)
{
    for (int i = 0; i < HANDHOLD_BEARINGS; i++) {
        float bearing = 2 * PI_F * (float)i / HANDHOLD_BEARINGS;
        Vec3 hand = vec3_add_scaled(knee, vec3(sinf(bearing), 0, cosf(bearing)), HANDHOLD_REACH_M);
        if (obstacles_blocked(obstacles, knee, hand, STOPS_BODIES)) {
            return true;
        }
    }
    return false;
}

// The height of the best one near these feet, or minus infinity.
static float foothold_y(const Obstacles *obstacles, Vec3 feet, float depth_m)
{
    Vec3 knee = vec3_raised(feet, KNEE_M);
    RayHit floor;
    bool has_floor = obstacles_first_hit(obstacles, knee, vec3_raised(feet, -depth_m), STOPS_BODIES, &floor, NULL);
    float floor_y = has_floor ? knee.y - floor.distance_m : -INFINITY;
    return feet.y - floor_y < STEP_M || has_handhold(obstacles, knee) ? feet.y : floor_y;
}

bool fair_play_may_climb(const Match *match, FairPlayer *fair_play, Vec3 from, Vec3 to)
{
    float most_m = match->options.max_climb_m;
    float held_y = min_f(fair_play->foothold_y, to.y);
    if (to.y > held_y + STEP_M && obstacles_has_ground(sim_obstacles(match->sim))) {
        held_y = max_f(held_y, foothold_y(sim_obstacles(match->sim), to, most_m));
        if (to.y > from.y && to.y > held_y + most_m) {
            return false;
        }
    }
    fair_play->foothold_y = held_y;
    return true;
}

void fair_play_watch_feet(Match *match, Session *session)
{
    FairPlayer *fair_play = &session->fair_play;
    const Actor *player = sim_actor(match->sim, session->actor);
    if (!player) {
        return;
    }
    if (!player->footing.is_off_floor || player->at.y < fair_play->sunk_to_y - SINKING_M) {
        fair_play->sunk_to_y = player->at.y;
        fair_play->sunk_s = match->now_s;
    }
    bool owes_step = player->stride_share >= 1 && !player->footing.is_held && player->derives_steps &&
                     player->life == EARSHOT_LIFE_AWAKE;
    if (owes_step && match->now_s - fair_play->sunk_s > HOVER_S &&
        obstacles_blocked(sim_obstacles(match->sim), player->at, vec3_raised(player->at, -HIGHEST_HOVER_M),
                          STOPS_BODIES)) {
        Error ignored;
        sim_apply(match->sim, &(Command){COMMAND_FOOTSTEP, .footstep = {.who = player->id, .surface = NO_NAME}},
                  &ignored);
    }
}
