#include "base/spatial_hash.h"

#include <string.h>

// A line is a row of cells along X. Its cells get neighbouring buckets, so a search reads each line as one run.
typedef struct Point {
    Vec3 at;
    uint32_t id;
    uint32_t line, column;
} Point;

enum {
    LANES = 4
};
typedef float Floats __attribute__((vector_size(LANES * sizeof(float)), aligned(4), may_alias));
typedef int32_t Ints __attribute__((vector_size(LANES * sizeof(int32_t)), aligned(4), may_alias));

struct SpatialHash {
    float cells_per_m;
    ARRAY(Point) added;

    // The points by bucket, each array with LANES items to spare.
    uint32_t count, bucket_count;
    ARRAY(float) x, y, z;
    IdArray ids, lines;
    IdArray starts; // of each bucket, and one past the last
    float lowest_m, highest_m;
};

static int32_t cell_of(const SpatialHash *hash, float coordinate_m)
{
    return floor_to_int(clamp_f(coordinate_m, -WORLD_LIMIT_M, WORLD_LIMIT_M) * hash->cells_per_m);
}

static uint32_t line_of(int32_t layer, int32_t row)
{
    return ((uint32_t)layer << 16) + (uint32_t)row;
}

static uint32_t bucket_of(const SpatialHash *hash, uint32_t line, uint32_t column)
{
    return (column + (uint32_t)(line * UINT64_C(0x9E3779B97F4A7C15) >> 36)) & (hash->bucket_count - 1);
}

SpatialHash *spatial_hash_create(float cell_m)
{
    SpatialHash *hash = NEW(SpatialHash);
    hash->cells_per_m = 1 / cell_m;
    spatial_hash_build(hash);
    return hash;
}

void spatial_hash_destroy(SpatialHash *hash)
{
    if (!hash) {
        return;
    }
    ARRAY_FREE(&hash->added);
    ARRAY_FREE(&hash->x);
    ARRAY_FREE(&hash->y);
    ARRAY_FREE(&hash->z);
    ARRAY_FREE(&hash->ids);
    ARRAY_FREE(&hash->lines);
    ARRAY_FREE(&hash->starts);
    free(hash);
}

void spatial_hash_clear(SpatialHash *hash)
{
    hash->added.count = 0;
}

void spatial_hash_add(SpatialHash *hash, uint32_t id, Vec3 at)
{
    uint32_t line = line_of(cell_of(hash, at.y), cell_of(hash, at.z));
    ARRAY_PUSH(&hash->added, (Point){at, id, line, (uint32_t)cell_of(hash, at.x)});
}

static void make_room(SpatialHash *hash)
{
    hash->count = hash->added.count;
    hash->bucket_count = 64;
    while (hash->bucket_count / 4 < hash->count) {
        hash->bucket_count *= 2;
    }
    ARRAY_RESERVE(&hash->starts, hash->bucket_count + 1);
    ARRAY_RESERVE(&hash->x, hash->count + LANES);
    ARRAY_RESERVE(&hash->y, hash->count + LANES);
    ARRAY_RESERVE(&hash->z, hash->count + LANES);
    ARRAY_RESERVE(&hash->ids, hash->count + LANES);
    ARRAY_RESERVE(&hash->lines, hash->count + LANES);
}

static void put(SpatialHash *hash, uint32_t place, const Point *point)
{
    hash->x.items[place] = point->at.x;
    hash->y.items[place] = point->at.y;
    hash->z.items[place] = point->at.z;
    hash->ids.items[place] = point->id;
    hash->lines.items[place] = point->line;
}

void spatial_hash_build(SpatialHash *hash)
{
    make_room(hash);
    uint32_t *starts = memset(hash->starts.items, 0, (hash->bucket_count + 1) * sizeof *starts);
    hash->lowest_m = WORLD_LIMIT_M;
    hash->highest_m = -WORLD_LIMIT_M;
    for (uint32_t i = 0; i < hash->count; i++) {
        const Point *point = &hash->added.items[i];
        starts[bucket_of(hash, point->line, point->column)]++;
        hash->lowest_m = min_f(hash->lowest_m, point->at.y);
        hash->highest_m = max_f(hash->highest_m, point->at.y);
    }
    for (uint32_t bucket = 0; bucket < hash->bucket_count; bucket++) {
        starts[bucket + 1] += starts[bucket];
    }
    // Each bucket fills backwards from its end, which leaves `starts` at the beginnings.
    for (uint32_t i = hash->count; i-- > 0;) {
        const Point *point = &hash->added.items[i];
        put(hash, --starts[bucket_of(hash, point->line, point->column)], point);
    }
    for (uint32_t spare = 0; spare < LANES; spare++) {
        put(hash, hash->count + spare, &(Point){0});
    }
}

typedef struct Search {
    Vec3 centre;
    float radius_m2;
    uint32_t line, line_mask; // other lines share these buckets, and are found in their own turn
} Search;

// No branch depends on a point, since none could be predicted.
static inline void search_run(const SpatialHash *hash, const Search *search, uint32_t first, uint32_t end,
                              IdArray *found)
{
    ARRAY_RESERVE(found, (size_t)found->count + (end - first) + LANES);
    uint32_t *next = found->items + found->count;
    for (uint32_t i = first; i < end; i += LANES) {
        Floats x = *(const Floats *)&hash->x.items[i] - search->centre.x;
        Floats y = *(const Floats *)&hash->y.items[i] - search->centre.y;
        Floats z = *(const Floats *)&hash->z.items[i] - search->centre.z;
        Ints other_line = (*(const Ints *)&hash->lines.items[i] ^ (int32_t)search->line) & (int32_t)search->line_mask;
        Ints wanted = (x * x + y * y + z * z <= search->radius_m2) & (other_line == 0) &
                      ((Ints){0, 1, 2, 3} < (int32_t)(end - i));
#pragma GCC unroll 4
        for (uint32_t lane = 0; lane < LANES; lane++) {
            *next = hash->ids.items[i + lane];
            next -= wanted[lane];
        }
    }
    found->count = (uint32_t)(next - found->items);
}

static void search_line(const SpatialHash *hash, const Search *search, uint32_t column, uint32_t columns,
                        IdArray *found)
{
    const uint32_t *starts = hash->starts.items;
    uint32_t first = bucket_of(hash, search->line, column);
    uint32_t end = min_u32(first + columns, hash->bucket_count);
    search_run(hash, search, starts[first], starts[end], found);
    if (end < first + columns) {
        search_run(hash, search, 0, starts[first + columns - end], found);
    }
}

void spatial_hash_find(const SpatialHash *hash, Vec3 centre, float radius_m, IdArray *found)
{
    int32_t column = cell_of(hash, centre.x - radius_m);
    uint32_t columns = (uint32_t)(cell_of(hash, centre.x + radius_m) - column + 1);
    int32_t first_layer = cell_of(hash, max_f(centre.y - radius_m, hash->lowest_m));
    int32_t last_layer = cell_of(hash, min_f(centre.y + radius_m, hash->highest_m));
    int32_t first_row = cell_of(hash, centre.z - radius_m);
    int32_t last_row = cell_of(hash, centre.z + radius_m);

    found->count = 0;
    Search search = {.centre = centre, .radius_m2 = square_f(radius_m)};
    if (columns > hash->bucket_count ||
        (int64_t)(last_layer - first_layer + 1) * (last_row - first_row + 1) > hash->count / 8) {
        search_run(hash, &search, 0, hash->count, found);
        return;
    }
    search.line_mask = UINT32_MAX;
    for (int32_t layer = first_layer; layer <= last_layer; layer++) {
        for (int32_t row = first_row; row <= last_row; row++) {
            search.line = line_of(layer, row);
            search_line(hash, &search, (uint32_t)column, columns, found);
        }
    }
}
