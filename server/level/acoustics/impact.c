#include "level/acoustics/propagation.h"

// How deep inside a surface a physics engine may report a contact, and how far off it the sound then starts.
#define SUNKEN_M 0.05F
#define CLEAR_M 0.05F

enum {
    MOST_SURFACES = 3 // meet in a corner
};

Vec3 impact_origin(const Obstacles *obstacles, Vec3 contact, Vec3 striker)
{
    Vec3 origin = contact;
    for (int surface = 0; surface < MOST_SURFACES; surface++) {
        Vec3 back = vec3_unit_or(vec3_sub(striker, origin), vec3(0, 1, 0));
        // At a glancing angle a surface 1 cm away is met far down the ray.
        Vec3 outside = vec3_add_scaled(origin, back, min_f(20 * SUNKEN_M, vec3_distance(origin, striker)));
        RayHit hit;
        if (!obstacles_first_hit(obstacles, outside, vec3_add_scaled(origin, back, -SUNKEN_M), STOPS_AIR, &hit, NULL)) {
            break;
        }
        float height_m = vec3_dot(vec3_sub(origin, hit.at), hit.normal);
        if (height_m < -SUNKEN_M || height_m > CLEAR_M / 2) {
            break;
        }
        origin = vec3_add_scaled(origin, hit.normal, CLEAR_M - height_m);
    }
    return origin;
}
