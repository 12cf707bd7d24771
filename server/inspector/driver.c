#include "inspector/driver.h"

#define STEER_HOLDS_S 1.0
#define STEP_UP_M 0.55F
#define HEAD_ROOM_SHARE 0.8F // of the eye's height
#define FALL_M_PER_S 7.0F
#define LONGEST_FALL_M 100.0F

bool driver_place(Driver *driver, Sim *sim, Vec3 at, Error *error)
{
    if (sim_actor(sim, driver->player)) {
        return sim_apply(sim, &(Command){COMMAND_TELEPORT, .teleport = {driver->player, .to = at}}, error);
    }
    SpawnCommand spawn = {"you", ACTOR_PLAYER, NO_NAME, NO_NAME, .at = at, .facing = {0, 0, -1}};
    if (!sim_apply(sim, &(Command){COMMAND_SPAWN, .spawn = spawn}, error)) {
        return false;
    }
    *driver = (Driver){.player = sim_newest_actor(sim)};
    return true;
}

void driver_steer(Driver *driver, const Sim *sim, Vec3 heading, Gait gait)
{
    *driver = (Driver){driver->player, vec3_unit_or(vec3_flat(heading), vec3(0, 0, 0)), gait, sim_time_s(sim)};
}

void driver_leave(Driver *driver, Sim *sim)
{
    if (sim_actor(sim, driver->player)) {
        sim_apply(sim, &(Command){COMMAND_REMOVE, .remove = {driver->player}}, &(Error){0});
    }
    *driver = (Driver){0};
}

// Feels ahead at the knee and the head.
static bool meets_wall(const Sim *sim, const Actor *player, Vec3 stride, RayHit *hit)
{
    Vec3 feeler = vec3_add_scaled(stride, vec3_unit_or(stride, stride), player->traits->body.width_m / 2);
    Vec3 knee = vec3_raised(player->at, STEP_UP_M);
    Vec3 head = vec3_lerp(player->at, actor_eye(player), HEAD_ROOM_SHARE);
    return obstacles_first_hit(sim_obstacles(sim), knee, vec3_add(knee, feeler), STOPS_BODIES, hit, NULL) ||
           obstacles_first_hit(sim_obstacles(sim), head, vec3_add(head, feeler), STOPS_BODIES, hit, NULL);
}

static Vec3 slide_along_walls(const Sim *sim, const Actor *player, Vec3 stride)
{
    RayHit hit;
    if (vec3_length(stride) == 0 || !meets_wall(sim, player, stride, &hit)) {
        return stride;
    }
    Vec3 normal = vec3_unit_or(vec3_flat(hit.normal), vec3_unit_or(stride, stride));
    Vec3 along = vec3_add_scaled(stride, normal, -vec3_dot(stride, normal));
    return vec3_length(along) < 1e-3F || meets_wall(sim, player, along, &hit) ? vec3(0, 0, 0) : along;
}

// It will step off a ledge, but not off the level.
static Vec3 next_place(const Sim *sim, const Actor *player, Vec3 stride, float tick_s)
{
    Vec3 to = vec3_add(player->at, slide_along_walls(sim, player, stride));
    RayHit floor;
    if (!obstacles_first_hit(sim_obstacles(sim), vec3_raised(to, STEP_UP_M), vec3_raised(to, -LONGEST_FALL_M),
                             STOPS_BODIES, &floor, NULL)) {
        return player->at;
    }
    to.y = max_f(floor.at.y, to.y - FALL_M_PER_S * tick_s);
    return to;
}

void driver_step(Driver *driver, Sim *sim)
{
    const Actor *player = sim_actor(sim, driver->player);
    if (!player || player->life != LIFE_AWAKE) {
        return;
    }
    const BodySettings *body = &player->traits->body;
    const float speeds_m_per_s[GAIT_COUNT] = {
        [GAIT_WALK] = body->walk_m_per_s, [GAIT_RUN] = body->run_m_per_s, [GAIT_CROUCH] = body->crouch_m_per_s};
    float tick_s = 1 / (float)sim_config(sim)->tick_hz;
    Vec3 heading = sim_time_s(sim) - driver->steered_s < STEER_HOLDS_S ? driver->heading : vec3(0, 0, 0);
    Vec3 to = next_place(sim, player, vec3_scale(heading, speeds_m_per_s[driver->gait] * tick_s), tick_s);
    Stance stance = driver->gait == GAIT_CROUCH ? STANCE_CROUCHING : STANCE_STANDING;
    if (vec3_length(heading) > 0 || fabsf(to.y - player->at.y) > 1e-3F || stance != player->stance) {
        sim_apply(sim, &(Command){COMMAND_POSE, .pose = {player->id, to, heading, driver->gait, stance}}, &(Error){0});
    }
}
