#include "inspector/driver.h"

#include <stdio.h>

#define STEER_HOLDS_S 1.0
#define ABANDONED_S 30.0
#define STEP_UP_M 0.55F
#define HEAD_ROOM_SHARE 0.8F // of the eye's height
#define FALL_M_PER_S 7.0F
#define LONGEST_FALL_M 100.0F

// MOST_DRIVERS where there is none.
static uint32_t place_of(const Drivers *drivers, uint32_t page)
{
    uint32_t place = 0;
    while (place < MOST_DRIVERS && (drivers->items[place].player == NO_ACTOR || drivers->items[place].page != page)) {
        place++;
    }
    return place;
}

ActorId drivers_player(const Drivers *drivers, uint32_t page)
{
    uint32_t place = place_of(drivers, page);
    return place < MOST_DRIVERS ? drivers->items[place].player : NO_ACTOR;
}

bool drivers_place(Drivers *drivers, Sim *sim, uint32_t page, Vec3 at, Error *error)
{
    ActorId player = drivers_player(drivers, page);
    if (player != NO_ACTOR) {
        return sim_apply(sim, &(Command){COMMAND_TELEPORT, .teleport = {player, .to = at}}, error);
    }
    uint32_t place = 0;
    while (place < MOST_DRIVERS && drivers->items[place].player != NO_ACTOR) {
        place++;
    }
    if (place == MOST_DRIVERS) {
        return FAIL(error, "%d pages are driving a player already", MOST_DRIVERS);
    }
    char name[ACTOR_NAME_SIZE];
    snprintf(name, sizeof name, place == 0 ? "you" : "you_%u", place + 1);
    SpawnCommand spawn = {name, EARSHOT_KIND_PLAYER, NO_NAME, NO_NAME, .at = at, .facing = {0, 0, -1}};
    if (!sim_apply(sim, &(Command){COMMAND_SPAWN, .spawn = spawn}, error)) {
        return false;
    }
    drivers->items[place] = (Driver){page, sim_newest_actor(sim), .steered_s = sim_time_s(sim)};
    return true;
}

void drivers_steer(Drivers *drivers, const Sim *sim, uint32_t page, Vec3 heading, Gait gait)
{
    uint32_t place = place_of(drivers, page);
    if (place < MOST_DRIVERS) {
        Driver *driver = &drivers->items[place];
        *driver =
            (Driver){page, driver->player, vec3_unit_or(vec3_flat(heading), vec3(0, 0, 0)), gait, sim_time_s(sim)};
    }
}

bool drivers_make_sound(const Drivers *drivers, Sim *sim, uint32_t page, int32_t kind, Error *error)
{
    ActorId who = drivers_player(drivers, page);
    Command sound = kind == SOUND_FOOTSTEP ? (Command){COMMAND_FOOTSTEP, .footstep = {who, .surface = NO_NAME}}
                                           : (Command){COMMAND_SOUND, .sound = {who, .kind = kind}};
    return who != NO_ACTOR ? sim_apply(sim, &sound, error) : FAIL(error, "nobody is being driven");
}

void drivers_leave(Drivers *drivers, Sim *sim, uint32_t page)
{
    uint32_t place = place_of(drivers, page);
    if (place < MOST_DRIVERS) {
        sim_apply(sim, &(Command){COMMAND_REMOVE, .remove = {drivers->items[place].player}}, &(Error){0});
        drivers->items[place] = (Driver){0};
    }
}

// Feels ahead at the knee and the head.
static bool meets_wall(const Sim *sim, const Actor *player, Vec3 stride, RayHit *hit)
{
    Vec3 feeler = vec3_add_scaled(stride, vec3_unit_or(stride, stride), player->traits->body.width_m / 2);
    Vec3 knee = vec3_raised(player->at, STEP_UP_M);
    Vec3 head = vec3_lerp(player->at, actor_eye(player), HEAD_ROOM_SHARE);
    return obstacles_first_hit(sim_obstacles(sim), knee, vec3_add(knee, feeler), STOPS_BODIES, hit, &hit->door) ||
           obstacles_first_hit(sim_obstacles(sim), head, vec3_add(head, feeler), STOPS_BODIES, hit, &hit->door);
}

// As for a game's player: a door that is not locked gives way, aloud, and is put down to whoever pushed it.
static void push_door(Sim *sim, const Actor *player, Vec3 stride)
{
    RayHit hit;
    if (vec3_length(stride) > 0 && meets_wall(sim, player, stride, &hit) && hit.door != NO_DOOR &&
        obstacles_door(sim_obstacles(sim), (uint32_t)hit.door)->kind == DOOR_KIND_DOOR &&
        !sim_door(sim, (uint32_t)hit.door).locked) {
        sim_apply(sim, &(Command){COMMAND_DOOR, .door = {sim_door_name(sim, (uint32_t)hit.door), 1, player->id, false}},
                  &(Error){0});
    }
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

static void walk(const Driver *driver, Sim *sim, const Actor *player)
{
    const BodySettings *body = &player->traits->body;
    const float speeds_m_per_s[GAIT_COUNT] = {[EARSHOT_GAIT_WALK] = body->walk_m_per_s,
                                              [EARSHOT_GAIT_RUN] = body->run_m_per_s,
                                              [EARSHOT_GAIT_CROUCH] = body->crouch_m_per_s};
    float tick_s = 1 / (float)sim_config(sim)->tick_hz;
    Vec3 heading = sim_time_s(sim) - driver->steered_s < STEER_HOLDS_S ? driver->heading : vec3(0, 0, 0);
    Vec3 stride = vec3_scale(heading, speeds_m_per_s[driver->gait] * tick_s);
    push_door(sim, player, stride);
    Vec3 to = next_place(sim, player, stride, tick_s);
    Stance stance = driver->gait == EARSHOT_GAIT_CROUCH ? EARSHOT_STANCE_CROUCHING : EARSHOT_STANCE_STANDING;
    if (vec3_length(heading) > 0 || fabsf(to.y - player->at.y) > 1e-3F || stance != player->stance) {
        sim_apply(sim, &(Command){COMMAND_POSE, .pose = {player->id, to, heading, driver->gait, stance}}, &(Error){0});
    }
}

void drivers_step(Drivers *drivers, Sim *sim)
{
    for (Driver *driver = drivers->items; driver < drivers->items + MOST_DRIVERS; driver++) {
        if (driver->player == NO_ACTOR) {
            continue;
        }
        const Actor *player = sim_actor(sim, driver->player);
        if (!player || sim_time_s(sim) > driver->steered_s + ABANDONED_S) {
            drivers_leave(drivers, sim, driver->page);
        } else if (player->life == EARSHOT_LIFE_AWAKE) {
            walk(driver, sim, player);
        }
    }
}
