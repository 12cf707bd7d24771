#include "level/acoustics/bake/creases.h"

#include "level/acoustics/crest.h"

#define BLUNTEST_HALF_SIN 0.93F // a bend of 43 degrees
// Anchors at head height see each other over a ridge that stands no higher than this above the ground to each side.
#define HIGHEST_RIDGE_M 1.0F
#define ASIDE_M 6.0F
#define FAR_M 200.0F

static bool falls_away(const Rays *rays, Vec3 aside, Vec3 inward)
{
    // Where there is nothing at all, the ground has come to its rim.
    float share = rays_clear_share(rays, vec3_add_scaled(aside, inward, -ASIDE_M),
                                   vec3_add_scaled(aside, inward, ASIDE_M), STOPS_AIR);
    return share <= 1 ? (2 * share - 1) * ASIDE_M > HIGHEST_RIDGE_M
                      : rays_blocked(rays, aside, vec3_add_scaled(aside, inward, FAR_M), STOPS_AIR);
}

bool crease_is_of_open_ground(const Rays *rays, const DiffractionEdge *edge, Vec3 at)
{
    Vec3 across = vec3_cross(edge->along, edge->inward);
    return edge->half_sin > BLUNTEST_HALF_SIN && fabsf(edge->inward.y) > GENTLE_NORMAL_Y &&
           !rays_blocked(rays, at, vec3_raised(at, edge->inward.y < 0 ? FAR_M : -FAR_M), STOPS_AIR) &&
           !falls_away(rays, vec3_add_scaled(at, across, ASIDE_M), edge->inward) &&
           !falls_away(rays, vec3_add_scaled(at, across, -ASIDE_M), edge->inward);
}
