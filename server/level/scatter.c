#include "level/scatter.h"

#include "base/random.h"

#define SEEDS_PER_M 128.0F

static float along(Vec3 v, int axis)
{
    return axis % 3 == 0 ? v.x : axis % 3 == 1 ? v.y : v.z;
}

void scatter_over(const Vec3 corners[3], Bounds within, float area_m2, uint64_t seed, PointVisitor *visit,
                  void *context)
{
    Vec3 first = vec3_sub(corners[1], corners[0]);
    Vec3 second = vec3_sub(corners[2], corners[0]);
    Vec3 normal = vec3_cross(first, second);
    // A wall at 45 degrees must not flicker between two axes.
    int axis = fabsf(normal.y) > 1.01F * fabsf(normal.x) ? 1 : 0;
    axis = fabsf(normal.z) > 1.02F * fabsf(along(normal, axis)) ? 2 : axis;
    float determinant = along(normal, axis);
    if (fabsf(determinant) < 1e-9F) {
        return;
    }
    float cell_m = sqrtf(area_m2 * fabsf(determinant) / vec3_length(normal));
    Vec3 low = vec3_scale(vec3_max(within.min, vec3_min(corners[0], vec3_min(corners[1], corners[2]))), 1 / cell_m);
    Vec3 high = vec3_scale(vec3_min(within.max, vec3_max(corners[0], vec3_max(corners[1], corners[2]))), 1 / cell_m);
    for (int32_t row = floor_to_int(along(low, axis + 2)); row <= floor_to_int(along(high, axis + 2)); row++) {
        for (int32_t column = floor_to_int(along(low, axis + 1)); column <= floor_to_int(along(high, axis + 1));
             column++) {
            Random random = {hash_u64((uint64_t)(uint32_t)row << 32 | (uint32_t)column) + seed};
            float u_m = ((float)column + random_unit(&random)) * cell_m - along(corners[0], axis + 1);
            float v_m = ((float)row + random_unit(&random)) * cell_m - along(corners[0], axis + 2);
            float a = (u_m * along(second, axis + 2) - v_m * along(second, axis + 1)) / determinant;
            float b = (v_m * along(first, axis + 1) - u_m * along(first, axis + 2)) / determinant;
            if (a >= 0 && b >= 0 && a + b < 1) {
                Vec3 at = vec3_add_scaled(vec3_add_scaled(corners[0], first, a), second, b);
                visit(context, &(ScatteredPoint){at, (uint32_t)column, (uint32_t)row});
            }
        }
    }
}

uint64_t scatter_seed_at(Vec3 point)
{
    uint64_t seed = 0;
    for (int axis = 0; axis < 3; axis++) { // off the round numbers that levels are built on
        seed = hash_u64(seed + (uint32_t)floor_to_int(along(point, axis) * SEEDS_PER_M + 0.37F));
    }
    return seed;
}
