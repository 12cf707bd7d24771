#include "level/acoustics/surfaces.h"

// How deep inside a surface a physics engine may report a contact, and how far off it the sound then starts.
#define SUNKEN_M 0.05F
#define CLEAR_M 0.05F

// A point within ON_SURFACE_M of a surface is on it, and is moved by OFF_SURFACE_M.
#define ON_SURFACE_M 0.002F
#define OFF_SURFACE_M 0.01F
#define SKIMMING_M 0.025F
// A side with this much room is a room, and not the inside of a wall.
#define ROOMY_M 2.0F

enum {
    SLANTS = 16,
    MOST_SURFACES = 3, // meet in a corner
};

// A bottle that is thrown up on to a roof lands on a face that is turned away from the thrower, with the solid between.
// A sheet that has only one side is not left again on the way to the striker.
static bool is_far_face(const Obstacles *obstacles, const RayHit *face, Vec3 striker)
{
    RayHit exit;
    Vec3 inside = vec3_add_scaled(face->at, face->normal, CLEAR_M / 10);
    return face->from_behind && obstacles_first_hit(obstacles, inside, striker, STOPS_AIR, &exit, NULL) &&
           exit.from_behind;
}

Vec3 surfaces_impact_origin(const Obstacles *obstacles, Vec3 contact, Vec3 striker)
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
        if (is_far_face(obstacles, &hit, striker)) {
            return vec3_add_scaled(origin, hit.normal, -CLEAR_M - height_m);
        }
        origin = vec3_add_scaled(origin, hit.normal, CLEAR_M - height_m);
    }
    return origin;
}

// Of some slanting directions, which lead out of any corner, the one with the most room. Winding cannot be trusted,
// so it only settles what room and gravity leave open.
static Vec3 towards_room(const Rays *rays, Vec3 point, Vec3 front)
{
    Vec3 best = front;
    float best_score = -1;
    for (int i = 0; i < SLANTS; i++) {
        Vec3 slant = vec3_turned_about_y(vec3(0.8F, i % 2 ? 0.6F : -0.6F, 0), 0.5F + 2 * PI_F * (float)i / SLANTS);
        Vec3 from = vec3_add_scaled(point, slant, OFF_SURFACE_M);
        float room = min_f(1, rays_clear_share(rays, from, vec3_add_scaled(from, slant, ROOMY_M), STOPS_AIR));
        float score = room + 0.02F * slant.y + 0.01F * vec3_dot(slant, front);
        best = score > best_score ? slant : best;
        best_score = max_f(best_score, score);
    }
    return best;
}

Vec3 surfaces_stand_off(const Rays *rays, Vec3 point)
{
    // One short ray, at an angle that no builder uses, crosses whatever the point is on.
    const Vec3 reach = vec3_scale(vec3(0.71F, 1, 0.43F), ON_SURFACE_M);
    RayHit hit;
    if (!rays_blocked(rays, vec3_add(point, reach), vec3_sub(point, reach), STOPS_AIR) ||
        !rays_first_hit(rays, vec3_add(point, reach), vec3_sub(point, reach), STOPS_AIR, &hit)) {
        return point;
    }
    Vec3 front = vec3_scale(hit.normal, hit.from_behind ? -1 : 1);
    return vec3_add_scaled(point, towards_room(rays, point, front), OFF_SURFACE_M);
}

// Finds a face in about this direction that the point is right over, unlike the faces of the edge that it is on.
static bool skims_face(const Rays *rays, Vec3 point, Vec3 direction, RayHit *face)
{
    return rays_first_hit(rays, point, vec3_add_scaled(point, direction, 2 * SKIMMING_M), STOPS_AIR, face) &&
           rays_first_hit(rays, point, vec3_add_scaled(point, face->normal, -SKIMMING_M), STOPS_AIR, face);
}

void surfaces_ease_path(const Rays *rays, Path *path)
{
    static const Vec3 AXES[] = {{1, 0, 0}, {-1, 0, 0}, {0, 1, 0}, {0, -1, 0}, {0, 0, 1}, {0, 0, -1}};
    for (uint32_t i = 1; i + 1 < path->count; i++) {
        Vec3 *corner = &path->points[i];
        for (size_t axis = 0; axis < COUNT_OF(AXES); axis++) {
            RayHit face;
            if (!skims_face(rays, *corner, AXES[axis], &face)) {
                continue;
            }
            Vec3 eased = vec3_add_scaled(*corner, face.normal, SKIMMING_M - face.distance_m);
            if (!rays_blocked(rays, corner[-1], eased, STOPS_AIR) && !rays_blocked(rays, eased, corner[1], STOPS_AIR)) {
                *corner = eased;
            }
        }
    }
}

bool surfaces_is_in_thin_solid(const Rays *rays, Vec3 point, Vec3 inward)
{
    RayHit hit;
    return rays_first_hit(rays, point, vec3_add_scaled(point, inward, THIN_SOLID_M), STOPS_AIR | STOPS_AS_SHUT_DOOR,
                          &hit) &&
           hit.from_behind;
}
