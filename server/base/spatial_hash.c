#include "base/spatial_hash.h"

#include <assert.h>
#include <string.h>

// A line is a row of cells along X. Its cells get neighbouring buckets, so a search reads each line as one run.
typedef struct HashedPoint {
    Vec3 at;
    uint32_t id;
    uint32_t line, column;
} HashedPoint;

enum {
    LANES = 4,
    RUNS_AT_ONCE = 16,
};
typedef float Floats __attribute__((vector_size(LANES * sizeof(float))));
typedef int32_t Ints __attribute__((vector_size(LANES * sizeof(int32_t))));

typedef struct PointBlock {
    Floats x, y, z;
    Ints ids, lines;
} PointBlock;

struct SpatialHash {
    float cells_per_m;
    ARRAY(HashedPoint) added; // over those of the last build
    bool has_changed;

    uint32_t count, bucket_count;
    ARRAY(PointBlock) blocks; // the points by bucket
    IdArray starts;           // of each bucket, and one past the last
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
    assert(cell_m > 0);
    SpatialHash *hash = NEW(SpatialHash);
    hash->cells_per_m = 1 / cell_m;
    hash->has_changed = true;
    spatial_hash_build(hash);
    return hash;
}

void spatial_hash_destroy(SpatialHash *hash)
{
    if (!hash) {
        return;
    }
    ARRAY_FREE(&hash->added);
    ARRAY_FREE(&hash->blocks);
    ARRAY_FREE(&hash->starts);
    free(hash);
}

void spatial_hash_clear(SpatialHash *hash)
{
    hash->added.count = 0;
}

void spatial_hash_add(SpatialHash *hash, uint32_t id, Vec3 at)
{
    bool may_be_same = !hash->has_changed && hash->added.count < hash->count;
    if (may_be_same && END_OF(hash->added)->id == id && vec3_equal(END_OF(hash->added)->at, at)) {
        hash->added.count++;
        return;
    }
    hash->has_changed = true;
    uint32_t line = line_of(cell_of(hash, at.y), cell_of(hash, at.z));
    ARRAY_PUSH(&hash->added, (HashedPoint){at, id, line, (uint32_t)cell_of(hash, at.x)});
}

static void make_room(SpatialHash *hash)
{
    hash->count = hash->added.count;
    hash->bucket_count = 64;
    while (hash->bucket_count / 4 < hash->count) {
        hash->bucket_count *= 2;
    }
    ARRAY_RESERVE(&hash->starts, hash->bucket_count + 1);
    ARRAY_RESERVE(&hash->blocks, hash->count / LANES + 1);
    hash->blocks.items[hash->count / LANES] = (PointBlock){0};
}

static void put(SpatialHash *hash, uint32_t place, const HashedPoint *point)
{
    PointBlock *block = &hash->blocks.items[place / LANES];
    block->x[place % LANES] = point->at.x;
    block->y[place % LANES] = point->at.y;
    block->z[place % LANES] = point->at.z;
    block->ids[place % LANES] = (int32_t)point->id;
    block->lines[place % LANES] = (int32_t)point->line;
}

// Replaces each count with the sum up to and including it.
static void add_up(uint32_t *counts, uint32_t length)
{
    Ints before = {0};
    for (uint32_t i = 0; i < length; i += LANES) {
        Ints sums;
        memcpy(&sums, &counts[i], sizeof sums);
        sums += (Ints){0, sums[0], sums[1], sums[2]};
        sums += (Ints){0, 0, sums[0], sums[1]};
        sums += before;
        memcpy(&counts[i], &sums, sizeof sums);
        before = (Ints){0} + sums[LANES - 1];
    }
}

void spatial_hash_build(SpatialHash *hash)
{
    if (!hash->has_changed && hash->added.count == hash->count) {
        return;
    }
    hash->has_changed = false;
    make_room(hash);
    uint32_t *starts = memset(hash->starts.items, 0, (hash->bucket_count + 1) * sizeof *starts);
    float lowest_m = WORLD_LIMIT_M;
    float highest_m = -WORLD_LIMIT_M;
    for (const HashedPoint *point = hash->added.items; point < END_OF(hash->added); point++) {
        starts[bucket_of(hash, point->line, point->column)]++;
        lowest_m = min_f(lowest_m, point->at.y);
        highest_m = max_f(highest_m, point->at.y);
    }
    hash->lowest_m = lowest_m;
    hash->highest_m = highest_m;
    add_up(starts, hash->bucket_count);
    starts[hash->bucket_count] = hash->count;
    // Each bucket fills backwards from its end, which leaves `starts` at the beginnings.
    for (uint32_t i = hash->count; i-- > 0;) {
        const HashedPoint *point = &hash->added.items[i];
        put(hash, --starts[bucket_of(hash, point->line, point->column)], point);
    }
}

void spatial_hash_freeze(SpatialHash *hash)
{
    spatial_hash_build(hash);
    ARRAY_FREE(&hash->added);
    hash->has_changed = true;
}

typedef struct CellRun {
    uint32_t first, end;
    uint32_t line, line_mask; // other lines share these buckets, and are found in their own turn
} CellRun;

// Runs are gathered before any is read, so that their cache misses overlap.
typedef struct RangeSearch {
    const SpatialHash *hash;
    Vec3 centre;
    float radius_m2;
    IdArray *found;
    uint32_t run_count;
    CellRun runs[RUNS_AT_ONCE];
} RangeSearch;

// No branch depends on a point, since none could be predicted.
static inline void read_run(const RangeSearch *search, CellRun run)
{
    IdArray *found = search->found;
    ARRAY_RESERVE(found, (size_t)found->count + (run.end - run.first) + 1);
    uint32_t *next = END_OF(*found);
    for (uint32_t i = run.first / LANES; i * LANES < run.end; i++) {
        const PointBlock *block = &search->hash->blocks.items[i];
        Floats x = block->x - search->centre.x;
        Floats y = block->y - search->centre.y;
        Floats z = block->z - search->centre.z;
        Ints places = (Ints){0, 1, 2, 3} + (int32_t)(i * LANES);
        Ints other_line = (block->lines ^ (int32_t)run.line) & (int32_t)run.line_mask;
        Ints wanted = (x * x + y * y + z * z <= search->radius_m2) & (other_line == 0) &
                      (places >= (int32_t)run.first) & (places < (int32_t)run.end);
#pragma GCC unroll 4
        for (uint32_t lane = 0; lane < LANES; lane++) {
            *next = (uint32_t)block->ids[lane];
            next -= wanted[lane];
        }
    }
    found->count = (uint32_t)(next - found->items);
}

static void read_runs(RangeSearch *search)
{
    for (uint32_t i = 0; i < search->run_count; i++) {
        read_run(search, search->runs[i]);
    }
    search->run_count = 0;
}

static inline void add_run(RangeSearch *search, CellRun run)
{
    assert(run.first <= run.end && run.end <= search->hash->count);
    __builtin_prefetch(&search->hash->blocks.items[run.first / LANES]);
    __builtin_prefetch(&search->hash->blocks.items[run.first / LANES].lines);
    search->runs[search->run_count] = run;
    search->run_count += run.first < run.end;
    if (search->run_count == RUNS_AT_ONCE) {
        read_runs(search);
    }
}

static inline void add_line(RangeSearch *search, uint32_t line, uint32_t column, uint32_t columns)
{
    const SpatialHash *hash = search->hash;
    const uint32_t *starts = hash->starts.items;
    uint32_t first = bucket_of(hash, line, column);
    uint32_t end = min_u32(first + columns, hash->bucket_count);
    add_run(search, (CellRun){starts[first], starts[end], line, UINT32_MAX});
    if (end < first + columns) {
        add_run(search, (CellRun){0, starts[first + columns - end], line, UINT32_MAX});
    }
}

void spatial_hash_find_more(const SpatialHash *hash, Vec3 centre, float radius_m, IdArray *found)
{
    int32_t column = cell_of(hash, centre.x - radius_m);
    uint32_t columns = (uint32_t)(cell_of(hash, centre.x + radius_m) - column + 1);
    int32_t first_layer = cell_of(hash, max_f(centre.y - radius_m, hash->lowest_m));
    int32_t last_layer = cell_of(hash, min_f(centre.y + radius_m, hash->highest_m));
    int32_t first_row = cell_of(hash, centre.z - radius_m);
    int32_t last_row = cell_of(hash, centre.z + radius_m);
    int64_t line_count = (int64_t)(last_layer - first_layer + 1) * (last_row - first_row + 1);

    RangeSearch search; // its runs are left unset
    search.hash = hash;
    search.centre = centre;
    search.radius_m2 = square_f(radius_m);
    search.found = found;
    search.run_count = 0;
    if (columns > hash->bucket_count || line_count > hash->count / (2 * LANES)) {
        add_run(&search, (CellRun){.end = hash->count});
    } else {
        for (int32_t layer = first_layer; layer <= last_layer; layer++) {
            for (int32_t row = first_row; row <= last_row; row++) {
                add_line(&search, line_of(layer, row), (uint32_t)column, columns);
            }
        }
    }
    read_runs(&search);
}

void spatial_hash_find(const SpatialHash *hash, Vec3 centre, float radius_m, IdArray *found)
{
    found->count = 0;
    spatial_hash_find_more(hash, centre, radius_m, found);
}

// Puts a zero bit above each of the low 16.
static uint32_t spread_bits(uint32_t bits)
{
    bits &= 0xFFFF;
    bits = (bits | bits << 8) & 0x00FF00FF;
    bits = (bits | bits << 4) & 0x0F0F0F0F;
    bits = (bits | bits << 2) & 0x33333333;
    return (bits | bits << 1) & 0x55555555;
}

// Morton's order, in squares of 8 m.
uint32_t spatial_hash_place_key(Vec3 at)
{
    Vec3 squares = vec3_scale(vec3_add(at, vec3(WORLD_LIMIT_M, 0, WORLD_LIMIT_M)), 1.0F / 8);
    return spread_bits((uint32_t)floor_to_int(squares.x)) | spread_bits((uint32_t)floor_to_int(squares.z)) << 1;
}
