#include <earshot/axes.h>

#include <math.h>
#include <stdbool.h>

typedef struct Convention {
    float units_per_m;
    float hand; // 1 for right, -1 for left
    bool z_is_up;
} Convention;

typedef EarshotVec3 Conversion(const Convention *convention, EarshotVec3 v);

static const Convention *convention_of(uint32_t engine)
{
    static const Convention ENGINES[] = {
        [EARSHOT_ENGINE_NONE] = {1, 1, false},     [EARSHOT_ENGINE_UNITY] = {1, -1, false},
        [EARSHOT_ENGINE_UNREAL] = {100, -1, true}, [EARSHOT_ENGINE_GODOT] = {1, 1, false},
        [EARSHOT_ENGINE_BLENDER] = {1, 1, true},
    };
    return engine < sizeof ENGINES / sizeof *ENGINES ? &ENGINES[engine] : NULL;
}

static EarshotVec3 scaled(EarshotVec3 v, float factor)
{
    return (EarshotVec3){v.x * factor, v.y * factor, v.z * factor};
}

static EarshotVec3 direction_from(const Convention *from, EarshotVec3 v)
{
    return from->z_is_up ? (EarshotVec3){v.x, v.z, -from->hand * v.y} : (EarshotVec3){from->hand * v.x, v.y, v.z};
}

static EarshotVec3 direction_to(const Convention *to, EarshotVec3 v)
{
    return to->z_is_up ? (EarshotVec3){v.x, -to->hand * v.z, v.y} : (EarshotVec3){to->hand * v.x, v.y, v.z};
}

static EarshotVec3 point_from(const Convention *from, EarshotVec3 v)
{
    return scaled(direction_from(from, v), 1 / from->units_per_m);
}

static EarshotVec3 point_to(const Convention *to, EarshotVec3 v)
{
    return scaled(direction_to(to, v), to->units_per_m);
}

static bool is_finite(EarshotVec3 v)
{
    return isfinite(v.x) && isfinite(v.y) && isfinite(v.z);
}

static EarshotStatus convert(Conversion *conversion, uint32_t engine, const EarshotVec3 *given, EarshotVec3 *result)
{
    const Convention *convention = convention_of(engine);
    if (!convention || !given || !result || !is_finite(*given)) {
        return EARSHOT_INVALID_ARGUMENT;
    }
    *result = conversion(convention, *given);
    return EARSHOT_OK;
}

static EarshotStatus convert_volume(Conversion *conversion, uint32_t engine, const EarshotVolume *given,
                                    EarshotVolume *result)
{
    const Convention *convention = convention_of(engine);
    if (!convention || !given || !result || !is_finite(given->centre) || !is_finite(given->half_m) ||
        !isfinite(given->yaw_deg)) {
        return EARSHOT_INVALID_ARGUMENT;
    }
    EarshotVec3 half = conversion(convention, given->half_m);
    // A left-handed engine turns clockwise. Engines let an angle wind up, where commands take one turn at most.
    *result = (EarshotVolume){.centre = conversion(convention, given->centre),
                              .half_m = {fabsf(half.x), fabsf(half.y), fabsf(half.z)},
                              .yaw_deg = fmodf(convention->hand * given->yaw_deg, 360)};
    return EARSHOT_OK;
}

float earshot_metres_per_unit(uint32_t engine)
{
    const Convention *convention = convention_of(engine);
    return convention ? 1 / convention->units_per_m : 0;
}

EarshotStatus earshot_point_from_engine(uint32_t engine, const EarshotVec3 *point, EarshotVec3 *result)
{
    return convert(point_from, engine, point, result);
}

EarshotStatus earshot_point_to_engine(uint32_t engine, const EarshotVec3 *point, EarshotVec3 *result)
{
    return convert(point_to, engine, point, result);
}

EarshotStatus earshot_direction_from_engine(uint32_t engine, const EarshotVec3 *direction, EarshotVec3 *result)
{
    return convert(direction_from, engine, direction, result);
}

EarshotStatus earshot_direction_to_engine(uint32_t engine, const EarshotVec3 *direction, EarshotVec3 *result)
{
    return convert(direction_to, engine, direction, result);
}

EarshotStatus earshot_volume_from_engine(uint32_t engine, const EarshotVolume *volume, EarshotVolume *result)
{
    return convert_volume(point_from, engine, volume, result);
}

EarshotStatus earshot_volume_to_engine(uint32_t engine, const EarshotVolume *volume, EarshotVolume *result)
{
    return convert_volume(point_to, engine, volume, result);
}

// To a ten-thousandth, as on the wire, so that an engine's right angles are exact.
static float degrees_of(double sine, double cosine)
{
    return (float)(round(atan2(sine, cosine) * 572957.79513082321) / 10000);
}

EarshotStatus earshot_rotation_from_engine(uint32_t engine, const EarshotQuaternion *rotation, EarshotRotation *result)
{
    const Convention *convention = convention_of(engine);
    if (!convention || !rotation || !result) {
        return EARSHOT_INVALID_ARGUMENT;
    }
    // A mirror reverses the turn about its mirrored axis.
    EarshotVec3 axis = direction_from(convention, (EarshotVec3){rotation->x, rotation->y, rotation->z});
    double x = convention->hand * axis.x;
    double y = convention->hand * axis.y;
    double z = convention->hand * axis.z;
    double w = rotation->w;
    double norm = x * x + y * y + z * z + w * w;
    if (!isfinite(norm) || norm == 0) {
        return EARSHOT_INVALID_ARGUMENT;
    }
    // The yaw and the pitch say where +Z goes. Where that is straight up or down, the yaw does the roll's work too.
    double ahead_x = 2 * (x * z + w * y);
    double ahead_z = norm - 2 * (x * x + y * y);
    double level = hypot(ahead_x, ahead_z);
    bool is_upright = level < 1e-6 * norm;
    *result =
        (EarshotRotation){.yaw_deg = is_upright ? degrees_of(2 * (w * y - x * z), norm - 2 * (y * y + z * z))
                                                : degrees_of(ahead_x, ahead_z),
                          .pitch_deg = degrees_of(2 * (w * x - y * z), level),
                          .roll_deg = is_upright ? 0 : degrees_of(2 * (x * y + w * z), norm - 2 * (x * x + z * z))};
    return EARSHOT_OK;
}
