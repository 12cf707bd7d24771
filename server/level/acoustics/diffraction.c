#include "level/acoustics/diffraction.h"

// The standard jumps from 0 to 4.8 dB at the edge of a shadow, and leaves the lit side to a second formula. Here that
// step fades in just inside the shadow: half of it is there when 40 detour / wavelength reaches this.
#define HALF_SHADOW 0.25F
// The standard is for ends far from the edge. Close to it, its shadow would be sharper than a head is wide.
#define STEEPEST_DB_PER_M 27.0F

// How far the end nearer to the edge would have to step aside to come into view.
static float depth_in_shadow_m(float detour_m, Bending bending)
{
    float near_m = max_f(bending.nearer_end_m, detour_m / 2);
    float far_m = bending.length_m > 0 ? max_f(bending.length_m - near_m, near_m) : INFINITY;
    return sqrtf(2 * detour_m * near_m * (1 + near_m / (far_m + 1e-9F)));
}

void diffraction_add(const AcousticSettings *settings, float detour_m, Bending bending, float loss_db[BAND_COUNT])
{
    detour_m = max_f(detour_m, 0);
    float most_db = STEEPEST_DB_PER_M * depth_in_shadow_m(detour_m, bending);
    for (int band = 0; band < BAND_COUNT; band++) {
        float waves_per_m = band_hz(band) / settings->speed_of_sound_m_per_s;
        float spread = square_f(bending.spread_m * waves_per_m / 5);
        float c3 = (spread + 1) / (spread / 3 + 1);
        float depth = 40 * detour_m * waves_per_m;
        float bent_db = db_from_power(1 + 2 * depth / (depth + HALF_SHADOW) + c3 * depth);
        loss_db[band] += min_f(bent_db, min_f(most_db, settings->diffraction_limit_db[band]));
    }
}

float diffraction_detour_for_m(const AcousticSettings *settings, float power_share)
{
    return (1 / max_f(power_share, 1e-9F) - 3) * settings->speed_of_sound_m_per_s / (40 * band_hz(BAND_MID));
}

Bending diffraction_bending(const Route *route)
{
    float weights[PATH_MAX_POINTS];
    float places_m[PATH_MAX_POINTS];
    float total = 1e-12F;
    float middle_m = 0;
    float travelled_m = vec3_distance(route->points[0].at, route->points[1].at);
    Vec3 heading = vec3_unit_or(vec3_sub(route->points[1].at, route->points[0].at), vec3(0, 0, 0));
    for (uint32_t i = 1; i + 1 < route->count; i++) {
        Vec3 leg = vec3_sub(route->points[i + 1].at, route->points[i].at);
        float leg_m = vec3_length(leg);
        Vec3 next = leg_m > 1e-4F ? vec3_scale(leg, 1 / leg_m) : heading;
        weights[i] = vec3_distance_squared(heading, next);
        places_m[i] = travelled_m;
        total += weights[i];
        middle_m += weights[i] * travelled_m;
        travelled_m += leg_m;
        heading = next;
    }
    middle_m /= total;
    float deviation_m = 0;
    for (uint32_t i = 1; i + 1 < route->count; i++) {
        deviation_m += weights[i] * fabsf(places_m[i] - middle_m);
    }
    // For two equal bends, twice their mean distance from the middle is the distance between them.
    return (Bending){2 * deviation_m / total, min_f(middle_m, travelled_m - middle_m), travelled_m};
}
