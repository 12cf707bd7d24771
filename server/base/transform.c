#include "base/transform.h"

typedef struct Turn {
    float sine, cosine;
} Turn;

static Turn turn_of(float degrees)
{
    // Systems differ in the last bit of sinf(), and a shipped bake is found by the exact bits of its doors.
    double radians = radians_from_degrees(degrees);
    Turn turn = {(float)sin(radians), (float)cos(radians)};
    return fmodf(degrees, 90) == 0 ? (Turn){roundf(turn.sine), roundf(turn.cosine)} : turn;
}

static Vec3 turned_about_y(Vec3 v, Turn turn)
{
    return vec3(v.x * turn.cosine + v.z * turn.sine, v.y, v.z * turn.cosine - v.x * turn.sine);
}

Transform transform_turned(Vec3 at, float yaw_deg, float pitch_deg, float roll_deg)
{
    Transform transform = transform_identity();
    transform.at = at;
    Turn yaw = turn_of(yaw_deg);
    Turn pitch = turn_of(pitch_deg);
    Turn roll = turn_of(roll_deg);
    for (Vec3 *axis = transform.axes; axis < transform.axes + 3; axis++) {
        // A turn about Z or X is the turn about Y with the axes renamed.
        Vec3 rolled = turned_about_y(vec3(axis->y, axis->z, axis->x), roll);
        Vec3 pitched = turned_about_y(vec3(rolled.y, rolled.z, rolled.x), pitch);
        *axis = turned_about_y(vec3(pitched.y, pitched.z, pitched.x), yaw);
    }
    return transform;
}
