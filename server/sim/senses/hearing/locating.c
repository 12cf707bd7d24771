#include "sim/senses/hearing/locating.h"

#define WALL_CLEARANCE_M 0.35F
#define FLOOR_CLEARANCE_M 0.05F
#define LONGEST_DROP_M 4.0F
#define SAME_FLOOR_M 0.1F
// What walls and corners take makes a sound seem farther off: by this many error shares at most, for this loss.
#define MUFFLED_SHARES 1.5F
#define MUFFLED_DB 30.0F
// An error of this size leaves the listener half sure.
#define HALF_SURE_M 4.0F

// As far from `from` towards `to` as a character could get, with room to stand.
static Vec3 reach_towards(const Sim *sim, Vec3 from, Vec3 to)
{
    Vec3 direction = vec3_unit_or(vec3_sub(to, from), vec3(0, 0, 0));
    Vec3 beyond = vec3_add_scaled(to, direction, WALL_CLEARANCE_M);
    RayHit wall;
    if (vec3_length_squared(direction) > 0 &&
        obstacles_first_hit(sim->obstacles, from, beyond, STOPS_BODIES, &wall, NULL)) {
        return vec3_add_scaled(from, direction, max_f(wall.distance_m - WALL_CLEARANCE_M, 0));
    }
    return to;
}

static Vec3 dropped_to_floor(const Sim *sim, Vec3 at, float most_m)
{
    RayHit floor;
    if (obstacles_first_hit(sim->obstacles, at, vec3_raised(at, -most_m), STOPS_BODIES, &floor, NULL)) {
        return vec3_raised(at, -max_f(floor.distance_m - FLOOR_CLEARANCE_M, 0));
    }
    return at;
}

// A game may put a sound deep inside a solid. From there the faces all round are seen from behind, but for those of
// other solids that overlap it, such as the ceiling on a wall. One alone may be a wall that has only one side.
static bool is_buried(const Sim *sim, Vec3 at, Vec3 ear)
{
    Vec3 reach = vec3_scale(vec3_unit_or(vec3_flat(vec3_sub(ear, at)), vec3(1, 0, 0)), LEVEL_MAX_EXTENT_M);
    int backs = 0;
    int others = 0;
    while (backs < 2 && others < 3) {
        Vec3 end = vec3_add(at, vec3_turned_about_y(reach, (float)(backs + others) * PI_F / 2));
        RayHit hit;
        bool is_back = obstacles_first_hit(sim->obstacles, at, end, STOPS_BODIES, &hit, NULL) && hit.from_behind;
        backs += is_back;
        others += !is_back;
    }
    return backs == 2;
}

static bool changes_storey(const Propagation *propagation)
{
    return !vec3_equal(propagation->storey_entry, propagation->last_corner);
}

// The farthest place along the direction of arrival that is known to be in the open. A straight sound leads back to
// its own room, through walls if need be; a bent one only as far as the listener could see that way. What comes up or
// down stairs is plainly from another storey, and leads to where they reach it.
static Vec3 open_place_towards(const Sim *sim, Vec3 ear, const Propagation *propagation)
{
    bool through_walls = propagation->loss_db.transmission[BAND_MID] > 0;
    if (propagation->bend_count == 0 && !(through_walls && is_buried(sim, propagation->last_corner, ear))) {
        return propagation->last_corner;
    }
    return changes_storey(propagation) ? propagation->storey_entry : reach_towards(sim, ear, propagation->apparent_at);
}

static bool leads_off_the_floor(const Sim *sim, Vec3 from, Vec3 step, float drop_m)
{
    Vec3 beyond = reach_towards(sim, from, vec3_add_scaled(from, step, 2));
    return fabsf(dropped_to_floor(sim, beyond, drop_m).y - dropped_to_floor(sim, from, drop_m).y) > SAME_FLOOR_M;
}

PositionEstimate locating_estimate(const Sim *sim, const Actor *listener, const Reception *reception, Random *random)
{
    const HearingSettings *hearing = &listener->traits->hearing;
    const Propagation *propagation = &reception->propagation;
    float spread_m = hearing->error_share * propagation->route_m;
    float error_m =
        spread_m * (1 + hearing->error_per_bend * (float)propagation->bend_count +
                    hearing->error_for_reflections * losses_reflected_share(&propagation->loss_db, BAND_MID));
    const Losses *loss = &propagation->loss_db;
    float muffled_db = loss->diffraction[BAND_MID] + loss->transmission[BAND_MID] + loss->reflections[BAND_MID];
    float farther_m = spread_m * MUFFLED_SHARES * clamp_f(muffled_db / MUFFLED_DB, 0, 1);

    // Drawn about the direction of arrival, so that turning the whole scene turns the error with it.
    Vec3 onwards = vec3_unit_or(vec3_flat(propagation->arrives_from), vec3(1, 0, 0));
    Vec3 astray = vec3_turned_about_y(onwards, random_between(random, 0, 2 * PI_F));
    Vec3 error = vec3_add_scaled(vec3_scale(onwards, farther_m), astray, error_m * random_between(random, 0.5F, 1));

    Vec3 open = open_place_towards(sim, actor_eye(listener), propagation);
    // What comes over a wall seems to come from high in the air.
    float drop_m = LONGEST_DROP_M + (propagation->bend_count > 0 ? propagation->route_m : 0);
    if (changes_storey(propagation) && leads_off_the_floor(sim, open, error, drop_m)) {
        error = vec3_scale(error, -1); // it is in the place on that storey, and does not lead back down the stairs
    }
    Vec3 guess = dropped_to_floor(sim, reach_towards(sim, open, vec3_add(open, error)), drop_m);
    Vec3 limit = vec3(WORLD_LIMIT_M, WORLD_LIMIT_M, WORLD_LIMIT_M);
    return (PositionEstimate){vec3_max(vec3_min(guess, limit), vec3_scale(limit, -1)),
                              HALF_SURE_M / (HALF_SURE_M + error_m + farther_m)};
}
