#include "level/acoustics/aperture.h"

// Beyond this many times its width and height together, a face is as good as a point.
#define FAR_SIZES 0.75F

// Of the rectangle from the foot of the perpendicular to this corner. It has the sign of x times y.
static float solid_angle_to_corner(float x_m, float y_m, float height_m)
{
    return atan2f(x_m * y_m, height_m * sqrtf(square_f(x_m) + square_f(y_m) + square_f(height_m)));
}

float aperture_direct_per_m2(const Aperture *face, Vec3 at)
{
    Vec3 offset = vec3_sub(at, face->centre);
    float height_m = vec3_dot(offset, face->normal);
    float distance_m = vec3_length(offset);
    if (height_m <= 0 || face->area_m2 <= 0) {
        return 0;
    }
    if (distance_m > 2 * FAR_SIZES * (face->half_width_m + face->half_height_m)) {
        return height_m / (4 * PI_F * distance_m * square_f(distance_m));
    }
    float x_m = vec3_dot(offset, face->across);
    float y_m = vec3_dot(offset, vec3_cross(face->normal, face->across));
    float solid_angle = 0;
    for (int corner = 0; corner < 4; corner++) {
        solid_angle += solid_angle_to_corner(face->half_width_m + (corner & 1 ? x_m : -x_m),
                                             face->half_height_m + (corner & 2 ? y_m : -y_m), height_m);
    }
    return max_f(solid_angle, 0) / (4 * PI_F * face->area_m2);
}

Bounds aperture_upright_bounds(const Aperture *face)
{
    Vec3 side = vec3_scale(face->across, face->half_width_m);
    Vec3 half = vec3(fabsf(side.x), face->half_height_m, fabsf(side.z));
    return (Bounds){vec3_sub(face->centre, half), vec3_add(face->centre, half)};
}

bool aperture_is_crossed(const Aperture *face, Vec3 from, Vec3 to)
{
    float before_m = vec3_dot(vec3_sub(from, face->centre), face->normal);
    float after_m = vec3_dot(vec3_sub(to, face->centre), face->normal);
    if (before_m * after_m >= 0) {
        return false;
    }
    Vec3 offset = vec3_sub(vec3_lerp(from, to, before_m / (before_m - after_m)), face->centre);
    return fabsf(vec3_dot(offset, face->across)) < face->half_width_m &&
           fabsf(vec3_dot(offset, vec3_cross(face->normal, face->across))) < face->half_height_m;
}
