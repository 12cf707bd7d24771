#include "base/spatial_hash.h"

#include <string.h>

typedef struct Entry {
    Vec3 at;
    uint32_t id;
    int32_t column, row;
} Entry;

struct SpatialHash {
    float cells_per_m;
    uint32_t bucket_mask;
    ARRAY(Entry) added;
    ARRAY(Entry) sorted;    // by bucket
    ARRAY(uint32_t) starts; // of each bucket in `sorted`, and one past the last
};

static int32_t cell_of(const SpatialHash *hash, float coordinate_m)
{
    return floor_to_int(clamp_f(coordinate_m, -WORLD_LIMIT_M, WORLD_LIMIT_M) * hash->cells_per_m);
}

// Neighbours in a row get neighbouring buckets, so a search reads memory in runs.
static uint32_t bucket_of(const SpatialHash *hash, int32_t column, int32_t row)
{
    return ((uint32_t)column + ((uint32_t)row * 0x9E3779B1U >> 8)) & hash->bucket_mask;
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
    if (hash) {
        ARRAY_FREE(&hash->added);
        ARRAY_FREE(&hash->sorted);
        ARRAY_FREE(&hash->starts);
        free(hash);
    }
}

void spatial_hash_clear(SpatialHash *hash)
{
    hash->added.count = 0;
}

void spatial_hash_add(SpatialHash *hash, uint32_t id, Vec3 at)
{
    ARRAY_PUSH(&hash->added, (Entry){at, id, cell_of(hash, at.x), cell_of(hash, at.z)});
}

void spatial_hash_build(SpatialHash *hash)
{
    uint32_t bucket_count = 16;
    while (bucket_count / 2 < hash->added.count) {
        bucket_count *= 2;
    }
    hash->bucket_mask = bucket_count - 1;
    ARRAY_RESERVE(&hash->starts, bucket_count + 1);
    ARRAY_RESERVE(&hash->sorted, hash->added.count);
    hash->sorted.count = hash->added.count;

    uint32_t *starts = memset(hash->starts.items, 0, (bucket_count + 1) * sizeof *starts);
    for (uint32_t i = 0; i < hash->added.count; i++) {
        starts[bucket_of(hash, hash->added.items[i].column, hash->added.items[i].row)]++;
    }
    for (uint32_t bucket = 0; bucket < bucket_count; bucket++) {
        starts[bucket + 1] += starts[bucket];
    }
    // Each bucket fills backwards from its end, which leaves `starts` at the beginnings.
    for (uint32_t i = hash->added.count; i-- > 0;) {
        const Entry *entry = &hash->added.items[i];
        hash->sorted.items[--starts[bucket_of(hash, entry->column, entry->row)]] = *entry;
    }
}

static void find_in_cell(const SpatialHash *hash, int32_t column, int32_t row, Vec3 centre, float radius_m,
                         IdArray *found)
{
    const uint32_t *start = &hash->starts.items[bucket_of(hash, column, row)];
    for (uint32_t i = start[0]; i < start[1]; i++) {
        const Entry *entry = &hash->sorted.items[i];
        if (entry->column == column && entry->row == row &&
            vec3_distance_squared(entry->at, centre) <= square_f(radius_m)) {
            ARRAY_PUSH(found, entry->id);
        }
    }
}

static void find_among_all(const SpatialHash *hash, Vec3 centre, float radius_m, IdArray *found)
{
    for (uint32_t i = 0; i < hash->sorted.count; i++) {
        if (vec3_distance_squared(hash->sorted.items[i].at, centre) <= square_f(radius_m)) {
            ARRAY_PUSH(found, hash->sorted.items[i].id);
        }
    }
}

void spatial_hash_find(const SpatialHash *hash, Vec3 centre, float radius_m, IdArray *found)
{
    int32_t first_column = cell_of(hash, centre.x - radius_m);
    int32_t last_column = cell_of(hash, centre.x + radius_m);
    int32_t first_row = cell_of(hash, centre.z - radius_m);
    int32_t last_row = cell_of(hash, centre.z + radius_m);

    found->count = 0;
    if ((int64_t)(last_column - first_column + 1) * (last_row - first_row + 1) > hash->sorted.count) {
        find_among_all(hash, centre, radius_m, found);
        return;
    }
    for (int32_t row = first_row; row <= last_row; row++) {
        for (int32_t column = first_column; column <= last_column; column++) {
            find_in_cell(hash, column, row, centre, radius_m, found);
        }
    }
}
