// Deals a level out to blocks, bakes those that have changed on all workers, and joins their bytes in a fixed order.
#include "nav/bake/baking.h"

#include <string.h>

enum {
    BLOCKS_PER_REPORT = 128,
    MOST_DETAILED_TILES = 300000, // at about ten polygons each, and a millisecond or two
    MOST_DEALT_TRIANGLES = 50000000,
};

typedef struct BlockJob {
    BlockInput input;
    NavBlock earlier;
    NavBytes baked;
    NavBlock result;
    bool failed;
} BlockJob;

// Of squares of one size, both ends included.
typedef struct SquareRange {
    int32_t first_column, last_column, first_row, last_row;
} SquareRange;

typedef struct Baking {
    const LevelDef *def;
    const NavSettings *body;
    SquareRange range;
    BlockJob *jobs;
    uint32_t first_of_batch;
} Baking;

// A cell too generous, which is more than rounding can take away.
static SquareRange squares_affected_by(Bounds bounds, const NavSettings *body, int32_t cells)
{
    bounds = bounds_grown(bounds, (float)(nav_border_cells(body) + 1) * body->cell_m);
    return (SquareRange){
        nav_square_at(bounds.min.x, body->cell_m, cells), nav_square_at(bounds.max.x, body->cell_m, cells),
        nav_square_at(bounds.min.z, body->cell_m, cells), nav_square_at(bounds.max.z, body->cell_m, cells)};
}

static uint32_t place_in(SquareRange range, int32_t column, int32_t row)
{
    return (uint32_t)((row - range.first_row) * (range.last_column - range.first_column + 1) + column -
                      range.first_column);
}

static uint32_t count_in(SquareRange range)
{
    return place_in(range, range.last_column, range.last_row) + 1;
}

static SquareRange common_range(SquareRange a, SquareRange b)
{
    return (SquareRange){a.first_column > b.first_column ? a.first_column : b.first_column,
                         a.last_column < b.last_column ? a.last_column : b.last_column,
                         a.first_row > b.first_row ? a.first_row : b.first_row,
                         a.last_row < b.last_row ? a.last_row : b.last_row};
}

static bool range_holds(SquareRange range, int32_t column, int32_t row)
{
    return column >= range.first_column && column <= range.last_column && row >= range.first_row &&
           row <= range.last_row;
}

static bool touches_square(const Face *face, const NavSettings *body, int32_t column, int32_t row, int32_t cells)
{
    return face_touches(face, nav_square_with_border((NavSquare){column * cells, row * cells, cells}, body));
}

static Bounds bounds_of_mesh(const LevelDef *def)
{
    return def->mesh.triangles.count > 0 ? mesh_bounds(&def->mesh) : (Bounds){0};
}

// Marks the tiles that the face touches, and returns how many were not marked before.
static uint32_t mark_tiles(const Face *face, const NavSettings *body, SquareRange all, bool *marked)
{
    uint32_t count = 0;
    SquareRange range = squares_affected_by(face_bounds(face), body, NAV_SMALLEST_TILE_CELLS);
    for (int32_t row = range.first_row; row <= range.last_row; row++) {
        for (int32_t column = range.first_column; column <= range.last_column; column++) {
            bool *mark = &marked[place_in(all, column, row)];
            if (!*mark && touches_square(face, body, column, row, NAV_SMALLEST_TILE_CELLS)) {
                *mark = true;
                count++;
            }
        }
    }
    return count;
}

bool navmesh_check(const LevelDef *def, const NavSettings *settings, Error *error)
{
    Bounds bounds = bounds_of_mesh(def);
    Vec3 extent_m = vec3_sub(bounds.max, bounds.min);
    if (!(max_f(extent_m.x, max_f(extent_m.y, extent_m.z)) <= LEVEL_MAX_EXTENT_M)) {
        return FAIL(error, "a navmesh can be at most %g m across", LEVEL_MAX_EXTENT_M);
    }
    SquareRange all = squares_affected_by(bounds, settings, NAV_SMALLEST_TILE_CELLS);
    bool *marked = NEW_ARRAY(bool, count_in(all));
    uint32_t detailed = 0;
    uint32_t dealt = 0;
    for (uint32_t i = 0; i < def->mesh.triangles.count && dealt <= MOST_DEALT_TRIANGLES; i++) {
        Face face;
        if (face_of_triangle(def, settings, i, &face)) {
            dealt += count_in(squares_affected_by(face_bounds(&face), settings, NAV_BLOCK_CELLS));
            detailed += face.may_be_floor ? 0 : mark_tiles(&face, settings, all, marked);
        }
    }
    free(marked);
    if (dealt > MOST_DEALT_TRIANGLES) {
        return FAIL(error,
                    "too many large triangles lie over one another for a navmesh: their bounds may cover %d "
                    "squares of %g m in all",
                    MOST_DEALT_TRIANGLES, NAV_BLOCK_CELLS * settings->cell_m);
    }
    return detailed <= MOST_DETAILED_TILES ||
           FAIL(error,
                "walls and steep ground touch %u squares of %g m, and a navmesh can have %d such; raise "
                "navigation.cell_m",
                detailed, NAV_SMALLEST_TILE_CELLS * settings->cell_m, MOST_DETAILED_TILES);
}

static void create_jobs(Baking *baking)
{
    SquareRange range = baking->range = squares_affected_by(bounds_of_mesh(baking->def), baking->body, NAV_BLOCK_CELLS);
    baking->jobs = NEW_ARRAY(BlockJob, count_in(range));
    for (int32_t row = range.first_row; row <= range.last_row; row++) {
        for (int32_t column = range.first_column; column <= range.last_column; column++) {
            uint64_t key = nav_key_with(0, (int32_t[]){column, row}, 2 * sizeof(int32_t));
            baking->jobs[place_in(range, column, row)].input = (BlockInput){
                baking->def, baking->body, column, row, .key = nav_key_with(key, baking->body, sizeof *baking->body)};
        }
    }
}

// Adds `number` to the list at `list_offset` of each block that it may affect. `face` is null for a box.
static void deal(Baking *baking, size_t list_offset, uint32_t number, uint64_t key, Bounds bounds, const Face *face)
{
    SquareRange all = baking->range;
    SquareRange range = common_range(all, squares_affected_by(bounds, baking->body, NAV_BLOCK_CELLS));
    bool may_miss = face && range.last_row > range.first_row && range.last_column > range.first_column;
    for (int32_t row = range.first_row; row <= range.last_row; row++) {
        for (int32_t column = range.first_column; column <= range.last_column; column++) {
            if (may_miss && !touches_square(face, baking->body, column, row, NAV_BLOCK_CELLS)) {
                continue;
            }
            BlockInput *input = &baking->jobs[place_in(all, column, row)].input;
            ARRAY_PUSH((IdArray *)((char *)input + list_offset), number);
            input->key = hash_u64(input->key ^ key);
        }
    }
}

static void deal_level(Baking *baking)
{
    const LevelDef *def = baking->def;
    for (uint32_t i = 0; i < def->mesh.triangles.count; i++) {
        Face face;
        if (face_of_triangle(def, baking->body, i, &face)) {
            uint64_t key = nav_key_with(face.is_solid, &face, offsetof(Face, is_solid));
            deal(baking, offsetof(BlockInput, triangles), i, key, face_bounds(&face), &face);
        }
    }
    for (uint32_t i = 0; i < def->doors.count; i++) {
        const DoorDef *door = &def->doors.items[i];
        deal(baking, offsetof(BlockInput, doors), i, nav_key_with_door(0, door), box_bounds(&door->box), NULL);
    }
    for (uint32_t i = 0; i < def->areas.count; i++) {
        Box reach = nav_area_reach(&def->areas.items[i], baking->body);
        deal(baking, offsetof(BlockInput, areas), i, nav_key_with_area(0, &def->areas.items[i]), box_bounds(&reach),
             NULL);
    }
}

static void find_earlier_blocks(Baking *baking, Baked earlier)
{
    ByteRange rest = {earlier.bytes, earlier.size};
    SquareRange all = baking->range;
    NavHeader header;
    if (!nav_header_unpack(&rest, &header)) {
        return;
    }
    NavBlock block;
    for (uint32_t i = 0; i < header.block_count && nav_block_unpack(&rest, &header, &block); i++) {
        if (range_holds(all, block.header.column, block.header.row)) {
            baking->jobs[place_in(all, block.header.column, block.header.row)].earlier = block;
        }
    }
}

static void bake_job(void *context, uint32_t item, uint32_t worker)
{
    (void)worker;
    const Baking *baking = context;
    BlockJob *job = &baking->jobs[baking->first_of_batch + item];
    const BlockInput *input = &job->input;
    ByteRange tiles = job->earlier.tiles;
    uint64_t checksum = job->earlier.header.checksum;
    bool is_sound = tiles.bytes && checksum == nav_key_with(job->earlier.header.key, tiles.bytes, tiles.size);
    if (!is_sound || job->earlier.header.key != input->key) {
        job->failed = !block_bake(input, is_sound ? tiles : (ByteRange){0}, &job->baked);
        tiles = (ByteRange){job->baked.items, job->baked.count};
        checksum = nav_key_with(input->key, tiles.bytes, tiles.size);
    }
    NavBlockHeader header = {input->key, checksum, input->column, input->row, input->doors.count, (uint32_t)tiles.size};
    job->result = (NavBlock){header, input->doors.items, tiles};
}

static bool bake_blocks(Baking *baking, const BakeContext *context, Error *error)
{
    uint32_t count = count_in(baking->range);
    uint64_t polygon_count = 0;
    for (uint32_t first = 0; first < count; first += BLOCKS_PER_REPORT) {
        bake_report(context, "navmesh", (float)first / (float)count);
        uint32_t end = min_u32(first + BLOCKS_PER_REPORT, count);
        baking->first_of_batch = first;
        workers_run(context->workers, end - first, bake_job, baking);
        for (const BlockJob *job = &baking->jobs[first]; job < &baking->jobs[end]; job++) {
            float cell_m = baking->body->cell_m;
            if (job->failed) {
                return FAIL(
                    error,
                    "no navmesh could be made for the %g m square from x = %g, z = %g; simplify the level there "
                    "or try another navigation.cell_m",
                    NAV_BLOCK_CELLS * cell_m, nav_cell_edge_m(job->input.column * NAV_BLOCK_CELLS, cell_m),
                    nav_cell_edge_m(job->input.row * NAV_BLOCK_CELLS, cell_m));
            }
            NavTile tile;
            for (ByteRange rest = job->result.tiles; nav_tile_unpack(&rest, &tile);) {
                polygon_count += tile.header.polygon_count + 2 * tile.header.ledge_count;
            }
        }
        if (polygon_count > NAV_MAX_POLYGONS - 2 * LEVEL_MAX_LINKS) {
            return FAIL(error, "the navmesh would have more than about %d polygons; raise navigation.cell_m",
                        NAV_MAX_POLYGONS / 1000000 * 1000000);
        }
    }
    return true;
}

static NavBytes join_blocks(const Baking *baking)
{
    NavHeader header = {NAV_MAGIC, NAVMESH_REVISION, *baking->body, .door_count = baking->def->doors.count};
    NavBytes bytes = {0};
    nav_bytes_append(&bytes, &header, sizeof header);
    for (uint32_t i = 0; i < count_in(baking->range); i++) {
        const NavBlock *block = &baking->jobs[i].result;
        if (block->tiles.size > 0) {
            nav_bytes_append(&bytes, &block->header, sizeof block->header);
            nav_bytes_append(&bytes, block->doors, block->header.door_count * sizeof *block->doors);
            nav_bytes_append(&bytes, block->tiles.bytes, block->tiles.size);
            header.block_count++;
        }
    }
    memcpy(bytes.items, &header, sizeof header);
    return bytes;
}

static void free_jobs(Baking *baking)
{
    for (BlockJob *job = baking->jobs; job < baking->jobs + count_in(baking->range); job++) {
        ARRAY_FREE(&job->input.triangles);
        ARRAY_FREE(&job->input.doors);
        ARRAY_FREE(&job->input.areas);
        ARRAY_FREE(&job->baked);
    }
    free(baking->jobs);
}

bool navmesh_bake(const Level *level, const NavSettings *settings, const BakeContext *context, Baked *baked,
                  Error *error)
{
    if (!navmesh_check(level->def, settings, error)) {
        return false;
    }
    Baking baking = {.def = level->def, .body = settings};
    create_jobs(&baking);
    deal_level(&baking);
    find_earlier_blocks(&baking, context->earlier);
    bool sound = bake_blocks(&baking, context, error);
    if (sound) {
        NavBytes bytes = join_blocks(&baking);
        survey_append(level, &bytes);
        *baked = (Baked){bytes.items, bytes.count};
        bake_report(context, "navmesh", 1);
    }
    free_jobs(&baking);
    return sound;
}
