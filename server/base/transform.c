#include "base/transform.h"

static Vec3 turned_about_y(Vec3 v, float degrees)
{
    // Systems differ in the last bit of sinf(), and a shipped bake is found by the exact bits of its doors.
    double radians = radians_from_degrees(degrees);
    float sine = (float)sin(radians);
    float cosine = (float)cos(radians);
    if (fmodf(degrees, 90) == 0) {
        sine = roundf(sine);
        cosine = roundf(cosine);
    }
    return vec3(v.x * cosine + v.z * sine, v.y, v.z * cosine - v.x * sine);
}

Transform transform_turned(Vec3 at, float yaw_deg, float pitch_deg, float roll_deg)
{
    Transform transform = transform_identity();
    transform.at = at;
    for (Vec3 *axis = transform.axes; axis < transform.axes + 3; axis++) {
        // A turn about Z or X is the turn about Y with the axes renamed.
        Vec3 rolled = turned_about_y(vec3(axis->y, axis->z, axis->x), roll_deg);
        Vec3 pitched = turned_about_y(vec3(rolled.y, rolled.z, rolled.x), pitch_deg);
        *axis = turned_about_y(vec3(pitched.y, pitched.z, pitched.x), yaw_deg);
    }
    return transform;
}
