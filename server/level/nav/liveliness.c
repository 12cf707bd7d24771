// A mesh does not say where the game is played. Recast finds floor on roofs, on the backs of ceilings and inside
// pillars, and on a roofed level there is more of that than of the real thing. Winding and what lies above and below
// are hints, so they only weigh areas against each other.
#include "level/rays.h"
#include "nav/tile_bake.h"

enum {
    LIKELY = 255,
    INSIDE_A_SOLID = 40,
    ON_A_ROOF = 24,
    UPSIDE_DOWN = 8,
    MOST_LAYERS_IN_A_ROOF = 4,
};

static bool hit_vertically(const Level *level, Vec3 from, float rise_m, RayHit *hit)
{
    return rays_first_hit(level->rays, from, vec3_raised(from, rise_m), STOPS_BODIES, hit);
}

static bool has_room_below(const Level *level, const NavSettings *body, Vec3 surface)
{
    RayHit hit = {.at = surface};
    for (int layer = 0; layer < MOST_LAYERS_IN_A_ROOF; layer++) {
        if (!hit_vertically(level, vec3_raised(hit.at, -0.02F), -LEVEL_MAX_EXTENT_M, &hit)) {
            return false;
        }
        if (!hit.from_behind && hit.distance_m >= body->height_m) {
            return true;
        }
    }
    return false;
}

// Where a solid stands on the floor, a ray may meet the solid's underside first.
static bool faces_up(const Level *level, const RayHit *floor)
{
    RayHit under;
    return !floor->from_behind ||
           (hit_vertically(level, vec3_raised(floor->at, -0.005F), -0.1F, &under) && !under.from_behind);
}

uint8_t nav_liveliness(const Level *level, const NavSettings *body, Vec3 at)
{
    Vec3 waist = vec3_raised(at, body->height_m / 2);
    RayHit floor;
    if (!hit_vertically(level, waist, -body->height_m, &floor)) {
        return UPSIDE_DOWN;
    }
    RayHit ceiling;
    bool has_ceiling = hit_vertically(level, waist, LEVEL_MAX_EXTENT_M, &ceiling);
    if (has_ceiling && ceiling.from_behind) {
        return INSIDE_A_SOLID;
    }
    if (!has_ceiling && has_room_below(level, body, floor.at)) {
        return faces_up(level, &floor) ? ON_A_ROOF : UPSIDE_DOWN;
    }
    return faces_up(level, &floor) ? LIKELY : UPSIDE_DOWN;
}
