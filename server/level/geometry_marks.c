#include "level/geometry_marks.h"

#include "base/id_map.h"
#include "base/random.h"

#include <assert.h>

// Faces are marked in groups: those of about one size that start in one cell of that size.
#define SMALLEST_GROUP_M 2.0F

typedef struct Grouping {
    const uint64_t *qualities;
    Marks marks;
    IdMap mark_of_group;
} Grouping;

static void mark_quad(void *context, const RayQuad *quad)
{
    Grouping *grouping = context;
    Bounds bounds = bounds_empty();
    uint64_t hash = grouping->qualities[quad->material] + quad->stops;
    for (int corner = 0; corner < 4; corner++) {
        bounds = bounds_including(bounds, quad->corners[corner]);
        hash = hash_u64(hash + place_hash(quad->corners[corner]));
    }
    float size_m = SMALLEST_GROUP_M;
    while (size_m < vec3_distance(bounds.min, bounds.max)) {
        size_m *= 2;
    }
    Vec3 cell = vec3_scale(bounds.min, 1 / size_m);
    int32_t group[] = {floor_to_int(cell.x), floor_to_int(cell.y), floor_to_int(cell.z), (int32_t)size_m};
    // All but the small ones stand alone, since a floor that shared a mark with a wall would change with it.
    uint64_t key =
        size_m > 2 * SMALLEST_GROUP_M ? hash_more(0, &bounds, sizeof bounds) : hash_more(0, group, sizeof group);
    uint32_t place = id_map_get(&grouping->mark_of_group, key);
    if (place >= grouping->marks.count) {
        id_map_set(&grouping->mark_of_group, key, place = grouping->marks.count);
        ARRAY_PUSH(&grouping->marks, (Mark){0, bounds});
    }
    assert(place < grouping->marks.count);
    Mark *mark = &grouping->marks.items[place];
    *mark = (Mark){hash_u64(mark->hash + hash), bounds_joined(mark->bounds, bounds)};
}

// So that a ray which left the level is cast again if the level grows on that side.
static void mark_sides(Marks *marks, Bounds limits)
{
    for (int side = 0; side < 6; side++) {
        float far_m = RAY_BEYOND_LIMITS_M;
        float wide_m = 1.5F * WORLD_LIMIT_M; // and so clear of the other sides
        float ends[2][3] = {{-wide_m, -wide_m, -wide_m}, {wide_m, wide_m, wide_m}};
        Vec3 corner = side % 2 ? limits.max : limits.min;
        float at_m = (const float[]){corner.x, corner.y, corner.z}[side / 2];
        ends[0][side / 2] = side % 2 ? far_m - 1 : -far_m;
        ends[1][side / 2] = side % 2 ? far_m : 1 - far_m;
        ARRAY_PUSH(marks, (Mark){hash_more((uint64_t)side, &at_m, sizeof at_m),
                                 {{ends[0][0], ends[0][1], ends[0][2]}, {ends[1][0], ends[1][1], ends[1][2]}}});
    }
}

Marks geometry_marks(const Level *level, Bounds limits, uint64_t (*quality)(const Material *material))
{
    const LevelDef *def = level->def;
    uint64_t *qualities = NEW_ARRAY(uint64_t, def->materials.count);
    for (uint32_t i = 0; i < def->materials.count; i++) {
        qualities[i] = hash_u64(quality(&def->materials.items[i]));
    }
    Grouping grouping = {.qualities = qualities};
    rays_visit_quads(level->rays, mark_quad, &grouping);
    mark_sides(&grouping.marks, limits);
    id_map_free(&grouping.mark_of_group);
    free(qualities);
    return grouping.marks;
}
