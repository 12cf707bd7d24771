#include "workload/vehicles.h"

#include "base/random.h"
#include "nav/query.h"
#include "sim/environment/placements.h"
#include "sim/level_bakes.h"

#include <stdio.h>

#define SPEED_M_PER_S 8.0F
#define TURN_DEG_PER_S 120.0F
#define REACHED_M 5.0F
#define FLOOR_M 0.4F

enum {
    SEATS = 2
};

typedef struct Van {
    PlaceCommand place;
    NavPoint goal;
} Van;

struct Vehicles {
    Sim *sim;
    NavQuery *nav;
    Random random;
    ARRAY(Van) vans;
};

// Returns the last actor that it looked at.
static const Actor *seat_npcs(Sim *sim, const Van *van, const Actor *previous)
{
    for (int seat = 0; seat < SEATS && sim_next_actor(sim, previous);) {
        previous = sim_next_actor(sim, previous);
        if (previous->kind == EARSHOT_KIND_NPC) {
            Vec3 at = vec3_add(van->place.at, vec3(0, FLOOR_M, seat++ ? 1 : -1));
            sim_apply(sim, &(Command){COMMAND_TELEPORT, .teleport = {previous->id, at, .facing = vec3(0, 0, 1)}},
                      &(Error){0});
            sim_apply(sim, &(Command){COMMAND_POST, .post = {previous->id, .at = at}}, &(Error){0});
        }
    }
    return previous;
}

static bool add_van(Vehicles *vehicles, Error *error)
{
    Sim *sim = vehicles->sim;
    Van van = {.place = {.id = 1 + (int32_t)vehicles->vans.count, .part = sim_find_name(sim, "parts", "workload_van")}};
    if (!nav_random_point(vehicles->nav, &vehicles->random, &van.goal)) {
        return FAIL(error, "the level has no floor to put vehicles on");
    }
    van.place.at = van.goal.at;
    ARRAY_PUSH(&vehicles->vans, van);
    char door[32];
    snprintf(door, sizeof door, "#%d/back", van.place.id);
    return sim_apply(sim, &(Command){COMMAND_PLACE, .place = van.place}, error) &&
           sim_apply(sim,
                     &(Command){COMMAND_DOOR,
                                .door = {sim_find_name(sim, "doors", door), (float)(van.place.id % 2), .silent = true}},
                     error);
}

Vehicles *vehicles_create(Sim *sim, uint32_t count, Error *error)
{
    Vehicles *vehicles = NEW(Vehicles);
    *vehicles = (Vehicles){sim, nav_query_create(sim_level(sim)), .random = random_stream(sim_config(sim)->seed, 1)};
    for (const Actor *seated = NULL; vehicles->vans.count < count;) {
        if (!add_van(vehicles, error)) {
            vehicles_destroy(vehicles);
            return NULL;
        }
        seated = seat_npcs(sim, END_OF(vehicles->vans) - 1, seated);
    }
    return vehicles;
}

void vehicles_destroy(Vehicles *vehicles)
{
    nav_query_destroy(vehicles->nav);
    ARRAY_FREE(&vehicles->vans);
    free(vehicles);
}

// Straight at a goal, whatever is in the way, and never at rest.
static void drive(Vehicles *vehicles, Van *van, float tick_s)
{
    PlaceCommand *place = &van->place;
    if (vec3_length(vec3_flat(vec3_sub(van->goal.at, place->at))) < REACHED_M) {
        nav_random_point(vehicles->nav, &vehicles->random, &van->goal);
    }
    Vec3 way = vec3_sub(van->goal.at, place->at);
    float turn_deg = remainderf(degrees_from_radians(atan2f(way.x, way.z)) - place->yaw_deg, 360);
    float most_deg = TURN_DEG_PER_S * tick_s;
    place->yaw_deg = remainderf(place->yaw_deg + clamp_f(turn_deg, -most_deg, most_deg), 360);
    Vec3 ahead = vec3_turned_about_y(vec3(0, 0, 1), radians_from_degrees(place->yaw_deg));
    place->at = vec3_add_scaled(place->at, vec3_raised(ahead, vec3_unit_or(way, way).y), SPEED_M_PER_S * tick_s);
}

void vehicles_drive(Vehicles *vehicles)
{
    for (Van *van = vehicles->vans.items; van < END_OF(vehicles->vans); van++) {
        drive(vehicles, van, 1 / (float)sim_config(vehicles->sim)->tick_hz);
    }
    sim_bake_in_step(vehicles->sim, &(Error){0}); // the van's own acoustics, once, which a server bakes beside the tick
}

void vehicles_place(const Vehicles *vehicles)
{
    for (const Van *van = vehicles->vans.items; van < END_OF(vehicles->vans); van++) {
        sim_apply(vehicles->sim, &(Command){COMMAND_PLACE, .place = van->place}, &(Error){0});
    }
}
