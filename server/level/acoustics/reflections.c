#include "level/acoustics/reflections.h"

// A wall this far away encloses half as much as one at arm's length.
#define HALF_ENCLOSING_M 12.0F

static float distance_to_wall_m(const Obstacles *obstacles, Vec3 at, Vec3 direction, float range_m)
{
    RayHit hit;
    bool found = obstacles_first_hit(obstacles, at, vec3_add_scaled(at, direction, range_m), STOPS_AIR, &hit, NULL);
    return found ? hit.distance_m : INFINITY;
}

static float enclosing(float distance_m)
{
    return 1 / (1 + square_f(distance_m / HALF_ENCLOSING_M));
}

Reflections reflections_measure(const Level *level, const Obstacles *obstacles, Vec3 at, Vec3 facing)
{
    static const float RIGHT[QUADRANT_COUNT] = {1, 1, -1, -1};
    static const float AHEAD[QUADRANT_COUNT] = {1, -1, -1, 1};
    const AcousticSettings *settings = &level->def->acoustics;
    float ms_per_m = settings->echo_ms_per_m > 0 ? settings->echo_ms_per_m : 2000 / settings->speed_of_sound_m_per_s;
    Vec3 up = vec3(0, 1, 0);
    Vec3 ahead = vec3_scale(vec3_unit_or(vec3_flat(facing), vec3(0, 0, -1)), (float)M_SQRT1_2);
    Vec3 right = vec3_cross(ahead, up);

    Reflections reflections;
    float walls = 0;
    for (int quadrant = 0; quadrant < QUADRANT_COUNT; quadrant++) {
        Vec3 direction = vec3_add_scaled(vec3_scale(ahead, AHEAD[quadrant]), right, RIGHT[quadrant]);
        float wall_m = distance_to_wall_m(obstacles, at, direction, settings->echo_range_m);
        reflections.wall_m[quadrant] = wall_m;
        reflections.delay_ms[quadrant] = isinf(wall_m) ? 0 : wall_m * ms_per_m;
        walls += enclosing(wall_m) / QUADRANT_COUNT;
    }
    float ceiling_m = distance_to_wall_m(obstacles, at, up, settings->echo_range_m);
    reflections.outdoors = isinf(ceiling_m);
    reflections.enclosure = lerp_f(walls, enclosing(ceiling_m), 1.0F / 3);
    return reflections;
}
