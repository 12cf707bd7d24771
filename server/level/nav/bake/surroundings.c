// A mesh does not say where the game is played. Recast finds floor on roofs, on the backs of ceilings and inside
// pillars, and on a roofed level there is more of that than of the real thing. Winding and what lies above and below
// are hints, so they only weigh areas against each other.
#include "level/rays.h"
#include "nav/bake/baking.h"

enum {
    MOST_LAYERS_IN_A_ROOF = 4,
};

static bool first_hit(const Level *level, Vec3 from, Vec3 direction, RayHit *hit)
{
    return rays_first_hit(level->rays, from, vec3_add_scaled(from, direction, LEVEL_MAX_EXTENT_M), STOPS_BODIES, hit);
}

static bool sees_a_back(const Level *level, Vec3 from, Vec3 direction)
{
    RayHit hit;
    return first_hit(level, from, direction, &hit) && hit.from_behind;
}

// One side may be another solid that cuts into this one.
static bool is_inside_a_solid(const Level *level, Vec3 at)
{
    int backs = sees_a_back(level, at, vec3(1, 0, 0)) + sees_a_back(level, at, vec3(-1, 0, 0)) +
                sees_a_back(level, at, vec3(0, 0, 1)) + sees_a_back(level, at, vec3(0, 0, -1));
    return backs == 4 || (backs == 3 && sees_a_back(level, at, vec3(0, 1, 0)));
}

static bool has_room_below(const Level *level, const NavSettings *body, Vec3 surface)
{
    RayHit hit = {.at = surface};
    for (int layer = 0; layer < MOST_LAYERS_IN_A_ROOF; layer++) {
        if (!first_hit(level, vec3_raised(hit.at, -0.02F), vec3(0, -1, 0), &hit)) {
            return false;
        }
        if (hit.distance_m >= body->height_m && !is_inside_a_solid(level, vec3_raised(hit.at, body->height_m / 2))) {
            return true;
        }
    }
    return false;
}

Surroundings nav_surroundings(const Level *level, const NavSettings *body, Vec3 at)
{
    Vec3 waist = vec3_raised(at, body->height_m / 2);
    RayHit hit;
    if (first_hit(level, waist, vec3(0, 1, 0), &hit)) {
        return hit.from_behind && is_inside_a_solid(level, waist) ? SURROUNDINGS_UNLIKELY : SURROUNDINGS_INDOORS;
    }
    if (!first_hit(level, waist, vec3(0, -1, 0), &hit) || hit.from_behind) {
        return SURROUNDINGS_UNLIKELY;
    }
    return has_room_below(level, body, hit.at) ? SURROUNDINGS_OVER_A_ROOM : SURROUNDINGS_OUTDOORS;
}
