#include "motion/placement.h"

enum {
    DIRECTIONS = 8,
    RINGS = 4,
};
#define LEAST_SNAP_M 0.02F // for rounding in a file

static Vec3 compass(int direction)
{
    return vec3_turned_about_y(vec3(1, 0, 0), (float)direction * 2 * PI_F / DIRECTIONS);
}

// Inside a solid, a point sees only the backs of triangles. So it does in a room that is wound inside out, but there
// the floor ends at the walls.
static bool is_inside_a_solid(const Terrain *terrain, Vec3 feet)
{
    static const Vec3 OUTWARDS[] = {{0, 1, 0}, {1, 0, 0}, {-1, 0, 0}, {0, 0, 1}, {0, 0, -1}};
    float step_m = terrain->settings->body.step_m;
    Vec3 knee = vec3_raised(feet, step_m);
    bool floor_goes_on = false;
    for (size_t i = 0; i < COUNT_OF(OUTWARDS); i++) {
        RayHit hit;
        Vec3 far = vec3_add_scaled(knee, OUTWARDS[i], LEVEL_MAX_EXTENT_M);
        if (!rays_first_hit(terrain->level->rays, knee, far, STOPS_BODIES, &hit) || !hit.from_behind) {
            return false;
        }
        floor_goes_on |=
            i > 0 && terrain_floor(terrain, vec3_add_scaled(hit.at, OUTWARDS[i], 0.1F), 0, 2 * step_m, &hit);
    }
    return floor_goes_on;
}

static void note_solid_box(void *found, const Obstacle *obstacle, Span inside)
{
    (void)inside;
    *(bool *)found |= obstacle->door == NO_DOOR && obstacle->material->solid;
}

// Rays do not meet a box that they start in.
static bool has_headroom(const Terrain *terrain, Vec3 feet)
{
    const NavSettings *body = &terrain->settings->body;
    Vec3 ankle = vec3_raised(feet, 0.05F);
    Vec3 head = vec3_raised(feet, 0.9F * body->height_m);
    bool is_in_a_box = false;
    obstacles_along(terrain->obstacles, ankle, head, note_solid_box, &is_in_a_box);
    return !is_in_a_box && !rays_blocked(terrain->level->rays, ankle, head, STOPS_BODIES);
}

bool placement_in_line(const Terrain *terrain, Vec3 at, float reach_m, Vec3 *feet)
{
    const float starts_m[] = {min_f(reach_m, 0.1F), reach_m};
    for (size_t i = 0; i < COUNT_OF(starts_m); i++) {
        RayHit floor;
        if (terrain_floor(terrain, at, starts_m[i], reach_m, &floor) && has_headroom(terrain, floor.at) &&
            !is_inside_a_solid(terrain, floor.at)) {
            *feet = fabsf(floor.at.y - at.y) < 1e-3F ? at : floor.at;
            return true;
        }
    }
    return false;
}

static bool floor_beside(const Terrain *terrain, Vec3 at, float reach_m, Vec3 *feet)
{
    for (int ring = 1; ring <= RINGS; ring++) {
        for (int direction = 0; direction < DIRECTIONS; direction++) {
            Vec3 beside = vec3_add_scaled(at, compass(direction), reach_m * (float)ring / RINGS);
            if (placement_in_line(terrain, beside, reach_m, feet) && vec3_distance(*feet, at) <= reach_m * 1.001F) {
                return true;
            }
        }
    }
    return false;
}

// The very nearest point may be on the far side of a thin wall.
static bool navmesh_beside(const Terrain *terrain, Vec3 feet, NavPoint *nav)
{
    const NavSettings *body = &terrain->settings->body;
    float reach_m = 2 * (body->radius_m + 2 * body->cell_m);
    for (int attempt = 0; attempt <= DIRECTIONS; attempt++) {
        Vec3 near = attempt == 0 ? feet : vec3_add_scaled(feet, compass(attempt), reach_m / 3);
        Obstruction obstruction;
        if (nav_nearest(terrain->query, near, reach_m, nav) && fabsf(nav->at.y - feet.y) <= 2 * body->step_m &&
            !terrain_walled(terrain, feet, nav->at) &&
            !terrain_obstruction(terrain, feet, nav->at, PASSAGE_OPEN, &obstruction)) {
            return true;
        }
    }
    return false;
}

FloorPoint placement_on_floor(const Terrain *terrain, Vec3 at, bool wants_navmesh)
{
    float snap_m = max_f(terrain->settings->snap_m, LEAST_SNAP_M);
    FloorPoint placement = {.ground = GROUND_NONE};
    if (!placement_in_line(terrain, at, snap_m, &placement.feet) &&
        !floor_beside(terrain, at, snap_m, &placement.feet)) {
        return (FloorPoint){.ground = GROUND_NONE, .feet = at};
    }
    bool on_navmesh = wants_navmesh && terrain->query && navmesh_beside(terrain, placement.feet, &placement.nav);
    placement.ground = on_navmesh ? GROUND_NAVMESH : GROUND_FLOOR;
    placement.nav = on_navmesh ? placement.nav : (NavPoint){0};
    return placement;
}
