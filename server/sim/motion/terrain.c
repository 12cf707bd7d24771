#include "motion/terrain.h"

#define STRIDE_M 0.3F        // between two checks of the ground
#define LEVEL_WITHIN_M 0.05F // ground this even is crossed by one set of rays
#define LONGEST_STRETCH_M 2.0F
#define COMB_M 0.06F
#define COMBED_M 0.65F // of a feeler; farther on it takes too many rays

enum {
    RUNGS = 4
};

static float knee_m(const Terrain *terrain)
{
    return terrain->settings->body.step_m + 0.02F;
}

// The heights of the rays, from the knee to the head. Most things in the way are low.
static float rung_m(const Terrain *terrain, int rung)
{
    static const float SHARES[RUNGS] = {0, 0.25F, 0.58F, 1};
    return lerp_f(knee_m(terrain), terrain->settings->body.height_m - 0.05F, SHARES[rung]);
}

bool terrain_floor(const Terrain *terrain, Vec3 at, float above_m, float below_m, RayHit *floor)
{
    if (!rays_first_hit(terrain->level->rays, vec3_raised(at, above_m), vec3_raised(at, -below_m), STOPS_BODIES,
                        floor)) {
        return false;
    }
    // Rounded so that a floor at a round height gives that very height, wherever the ray began.
    floor->at = vec3(at.x, roundf(floor->at.y * 4096) / 4096 + 0, at.z);
    return true;
}

bool terrain_same_storey(const Terrain *terrain, Vec3 feet, Vec3 point)
{
    float height_m = terrain->settings->body.height_m;
    float rise_m = point.y - feet.y;
    RayHit floor;
    return fabsf(rise_m) <= height_m ||
           (rise_m > 0 && !terrain_floor(terrain, point, 0.1F, rise_m - height_m / 2, &floor));
}

static bool floor_within_a_step(const Terrain *terrain, Vec3 from, Vec3 to, RayHit *floor)
{
    return terrain_floor(terrain, vec3(to.x, from.y, to.z), knee_m(terrain), knee_m(terrain), floor);
}

static bool is_gentle(const Terrain *terrain, const RayHit *floor)
{
    return floor->normal.y > 0.999F || floor->normal.y >= cosf(radians_from_degrees(terrain->settings->body.slope_deg));
}

// No navmesh marks the areas of a part that moves. One who is in such an area already may walk out.
static bool enters_forbidden_area(const Terrain *terrain, Vec3 from, Vec3 to)
{
    float above_m = terrain->settings->body.step_m / 2;
    return unbaked_forbids(terrain->unbaked, to, above_m) && !unbaked_forbids(terrain->unbaked, from, above_m);
}

// Something steep can be stepped across if it is as small as a kerb's bevel or a stone.
bool terrain_footing(const Terrain *terrain, Vec3 from, Vec3 to, Vec3 *feet)
{
    RayHit floor;
    if (!floor_within_a_step(terrain, from, to, &floor) || enters_forbidden_area(terrain, from, floor.at)) {
        return false;
    }
    *feet = floor.at;
    Vec3 beyond = vec3_add_scaled(to, flat_direction(from, to, vec3(0, 0, 0)), STRIDE_M);
    return is_gentle(terrain, &floor) || (floor_within_a_step(terrain, from, beyond, &floor) &&
                                          is_gentle(terrain, &floor) && feet->y - floor.at.y <= knee_m(terrain));
}

typedef struct ObstructionSearch {
    const Passage *doors;
    Passage may_pass;
    Obstruction first;
} ObstructionSearch;

static void consider_obstacle(void *context, const Obstacle *obstacle, Span inside)
{
    ObstructionSearch *search = context;
    bool hinders = obstacle->door != NO_DOOR && search->doors[obstacle->door] > search->may_pass;
    if (hinders && inside.enter > 0 && inside.enter < search->first.share) {
        search->first = (Obstruction){inside.enter, obstacle->door};
    }
}

static bool obstruction_on_ray(const Terrain *terrain, Vec3 from, Vec3 to, Passage may_pass, Obstruction *obstruction)
{
    ObstructionSearch search = {terrain->doors, may_pass, {INFINITY, NO_DOOR}};
    obstacles_along(terrain->obstacles, from, to, consider_obstacle, &search);
    *obstruction = search.first;
    return search.first.share <= 1;
}

bool terrain_obstruction(const Terrain *terrain, Vec3 from, Vec3 to, Passage may_pass, Obstruction *obstruction)
{
    if (obstacles_door_count(terrain->obstacles) == 0) {
        return false;
    }
    float waist_m = rung_m(terrain, 2);
    return obstruction_on_ray(terrain, vec3_raised(from, knee_m(terrain)), vec3_raised(to, knee_m(terrain)), may_pass,
                              obstruction) ||
           obstruction_on_ray(terrain, vec3_raised(from, waist_m), vec3_raised(to, waist_m), may_pass, obstruction);
}

bool terrain_walled(const Terrain *terrain, Vec3 from, Vec3 to)
{
    for (int rung = 0; rung < RUNGS; rung++) {
        float height_m = rung_m(terrain, rung);
        if (rays_blocked(terrain->level->rays, vec3_raised(from, height_m), vec3_raised(to, height_m), STOPS_BODIES)) {
            return true;
        }
    }
    return false;
}

bool terrain_overhung(const Terrain *terrain, Vec3 from, Vec3 to, Vec3 *under)
{
    uint32_t count = 1 + (uint32_t)(flat_distance(from, to) / COMB_M);
    for (uint32_t i = 1; i <= count; i++) {
        *under = vec3_lerp(from, to, (float)i / (float)count);
        Vec3 knee = vec3(under->x, max_f(from.y, to.y) + knee_m(terrain), under->z);
        if (rays_blocked(terrain->level->rays, knee, vec3_raised(*under, rung_m(terrain, RUNGS - 1)), STOPS_BODIES)) {
            return true;
        }
    }
    return false;
}

static const Vec3 NO_FACE = {0, 0, 0};

typedef struct Feeler {
    const Terrain *terrain;
    Vec3 start, direction;
    Passage may_pass;
    FeelerHit feeling;
} Feeler;

static float along_m(const Feeler *feeler, Vec3 point)
{
    return vec3_dot(vec3_sub(point, feeler->start), feeler->direction);
}

static void stop_at(Feeler *feeler, Vec3 obstacle, Vec3 into)
{
    float free_m = max_f(0, along_m(feeler, obstacle) - feeler->terrain->settings->body.radius_m);
    if (!feeler->feeling.blocked || free_m < feeler->feeling.free_m) {
        feeler->feeling = (FeelerHit){true, free_m, feeler->feeling.reached, obstacle, into};
    }
}

static void cast(Feeler *feeler, Vec3 from, Vec3 to)
{
    RayHit hit;
    if (rays_first_hit(feeler->terrain->level->rays, from, to, STOPS_BODIES, &hit)) {
        stop_at(feeler, hit.at, flat_direction(hit.normal, NO_FACE, NO_FACE));
    }
    Obstruction obstruction;
    if (obstruction_on_ray(feeler->terrain, from, to, feeler->may_pass, &obstruction)) {
        stop_at(feeler, vec3_lerp(from, to, obstruction.share), NO_FACE);
    }
}

// The rays at the sides start from the middle and spread out. Started at full width, they could start inside a wall.
static Vec3 flank_at(const Feeler *feeler, Vec3 feet, float side)
{
    float half_width_m = min_f(feeler->terrain->settings->body.radius_m, 0.85F * along_m(feeler, feet));
    return vec3_add_scaled(vec3_raised(feet, knee_m(feeler->terrain)), left_of(feeler->direction), side * half_width_m);
}

static void feel_stretch(Feeler *feeler, Vec3 to)
{
    Vec3 from = feeler->feeling.reached;
    if (feeler->feeling.blocked || along_m(feeler, to) <= along_m(feeler, from)) {
        return;
    }
    for (int side = -1; side <= 1; side++) {
        cast(feeler, flank_at(feeler, from, (float)side), flank_at(feeler, to, (float)side));
    }
    for (int rung = 1; rung < RUNGS; rung++) {
        float height_m = rung_m(feeler->terrain, rung);
        cast(feeler, vec3_raised(from, height_m), vec3_raised(to, height_m));
    }
    Vec3 under;
    if (along_m(feeler, to) < COMBED_M && terrain_overhung(feeler->terrain, from, to, &under)) {
        stop_at(feeler, under, NO_FACE);
    }
    feeler->feeling.reached = feeler->feeling.blocked ? from : to;
}

// It follows the ground, or every ramp and stair would be a wall.
FeelerHit terrain_feel(const Terrain *terrain, Vec3 from, Vec3 direction, float length_m, Passage may_pass)
{
    Feeler feeler = {terrain, from, direction, may_pass, {.free_m = length_m, .reached = from}};
    Vec3 feet = from;
    for (uint32_t stride = 0; (float)stride * STRIDE_M < length_m && !feeler.feeling.blocked; stride++) {
        Vec3 ahead = vec3_add_scaled(from, direction, min_f((float)(stride + 1) * STRIDE_M, length_m));
        Vec3 next;
        if (!terrain_footing(terrain, feet, ahead, &next)) {
            feel_stretch(&feeler, feet);
            feel_stretch(&feeler, vec3(ahead.x, feet.y, ahead.z));
            stop_at(&feeler, vec3(ahead.x, feet.y, ahead.z), NO_FACE);
            break;
        }
        if (fabsf(next.y - feeler.feeling.reached.y) > LEVEL_WITHIN_M) {
            feel_stretch(&feeler, feet);
            feel_stretch(&feeler, next);
        } else if (along_m(&feeler, next) < COMBED_M ||
                   flat_distance(feeler.feeling.reached, next) > LONGEST_STRETCH_M) {
            feel_stretch(&feeler, next);
        }
        feet = next;
    }
    feel_stretch(&feeler, feet);
    Vec3 end = vec3_add_scaled(from, direction, feeler.feeling.free_m);
    feeler.feeling.reached = vec3(end.x, feeler.feeling.reached.y, end.z);
    return feeler.feeling;
}
