#include "nav/format.h"

#include <string.h>

enum {
    ARRAY_COUNT = 5,
    MOST_GRID_STEPS = 64,
};

void nav_bytes_append(NavBytes *bytes, const void *items, size_t size)
{
    if (size > 0) {
        ARRAY_RESERVE(bytes, bytes->count + size);
        memcpy(bytes->items + bytes->count, items, size);
        bytes->count += (uint32_t)size;
    }
}

size_t nav_grid_size(const NavTileHeader *header)
{
    return header->grid_steps > 0 ? (size_t)(header->grid_steps + 1) * (header->grid_steps + 1) : 0;
}

// In the order of NavTile's fields.
static void array_sizes(const NavTileHeader *header, size_t sizes[ARRAY_COUNT])
{
    sizes[0] = sizeof(Vec3) * header->vertex_count;
    sizes[1] = sizeof(NavPolygon) * header->polygon_count;
    sizes[2] = sizeof(NavTriangle) * header->triangle_count;
    sizes[3] = sizeof(NavLedge) * header->ledge_count;
    sizes[4] = sizeof(float) * nav_grid_size(header);
}

void nav_tile_pack(const NavTile *tile, NavBytes *bytes)
{
    const void *arrays[ARRAY_COUNT] = {tile->vertices, tile->polygons, tile->triangles, tile->ledges, tile->grid};
    size_t sizes[ARRAY_COUNT];
    array_sizes(&tile->header, sizes);
    nav_bytes_append(bytes, &tile->header, sizeof tile->header);
    for (int i = 0; i < ARRAY_COUNT; i++) {
        nav_bytes_append(bytes, arrays[i], sizes[i]);
    }
}

// Null where there are too few.
static const void *take(ByteRange *rest, size_t size)
{
    if (size > rest->size) {
        return NULL;
    }
    const uint8_t *taken = rest->bytes;
    *rest = (ByteRange){taken + size, rest->size - size};
    return taken;
}

static bool take_copy(ByteRange *rest, void *copy, size_t size)
{
    const void *taken = take(rest, size);
    return taken && memcpy(copy, taken, size);
}

static bool within(float value, float low, float high)
{
    return value >= low && value <= high;
}

// A tile may reach a little past the edge of the world.
static bool is_coordinate(float value_m)
{
    return fabsf(value_m) <= 2 * WORLD_LIMIT_M;
}

static bool is_point(Vec3 point)
{
    return is_coordinate(point.x) && is_coordinate(point.y) && is_coordinate(point.z);
}

static bool settings_are_valid(const NavSettings *settings)
{
    for (uint32_t i = 0; i < NAV_SETTINGS.row_count; i++) {
        const Setting *row = &NAV_SETTINGS.rows[i];
        if (!within(*(const float *)((const char *)settings + row->offset), (float)row->min, (float)row->max)) {
            return false;
        }
    }
    return true;
}

bool nav_header_unpack(ByteRange *rest, NavHeader *header)
{
    return take_copy(rest, header, sizeof *header) && header->magic == NAV_MAGIC &&
           header->revision == NAVMESH_REVISION && settings_are_valid(&header->settings) &&
           header->block_count <= rest->size / sizeof(NavBlockHeader);
}

bool nav_block_unpack(ByteRange *rest, const NavHeader *header, NavBlock *block)
{
    const NavBlockHeader *own = &block->header;
    if (!take_copy(rest, &block->header, sizeof *own)) {
        return false;
    }
    block->doors = take(rest, sizeof(uint32_t) * own->door_count);
    block->tiles = (ByteRange){take(rest, own->tile_bytes), own->tile_bytes};
    float block_m = NAV_BLOCK_CELLS * header->settings.cell_m;
    bool sound = block->doors && block->tiles.bytes && own->tile_bytes % sizeof(uint32_t) == 0 &&
                 is_coordinate((float)own->column * block_m) && is_coordinate((float)own->row * block_m);
    for (uint32_t i = 0; sound && i < own->door_count; i++) {
        sound = block->doors[i] < header->door_count;
    }
    return sound;
}

bool nav_tile_unpack(ByteRange *rest, NavTile *tile)
{
    if (!take_copy(rest, &tile->header, sizeof tile->header) || tile->header.grid_steps > MOST_GRID_STEPS) {
        return false;
    }
    size_t sizes[ARRAY_COUNT];
    array_sizes(&tile->header, sizes);
    tile->vertices = take(rest, sizes[0]);
    tile->polygons = take(rest, sizes[1]);
    tile->triangles = take(rest, sizes[2]);
    tile->ledges = take(rest, sizes[3]);
    tile->grid = take(rest, sizes[4]);
    return tile->vertices && tile->polygons && tile->triangles && tile->ledges && tile->grid;
}

bool nav_survey_unpack(ByteRange rest, const NavHeader *header, uint32_t polygon_count, const NavLedge **ledges,
                       const NavSample **samples)
{
    *ledges = take(&rest, sizeof(NavLedge) * header->ledge_count);
    *samples = take(&rest, sizeof(NavSample) * header->sample_count);
    bool sound = *ledges && *samples && rest.size == 0;
    for (uint32_t i = 0; sound && i < header->ledge_count; i++) {
        sound = is_point((*ledges)[i].top) && is_point((*ledges)[i].foot);
    }
    for (uint32_t i = 0; sound && i < header->sample_count; i++) {
        sound = (*samples)[i].polygon < polygon_count && (*samples)[i].surroundings < SURROUNDINGS_COUNT;
    }
    return sound;
}

uint32_t nav_corner_count(const NavPolygon *polygon)
{
    uint32_t count = 0;
    while (count < NAV_CORNERS && polygon->corners[count] != NAV_UNUSED) {
        count++;
    }
    return count;
}

static bool polygon_is_valid(const NavTileHeader *tile, const NavPolygon *polygon, uint32_t door_count)
{
    const WalkCost *cost = &polygon->cost;
    uint32_t corner_count = nav_corner_count(polygon);
    bool valid = corner_count >= 3 && within(cost->walk_cost, 1, 1e6F) && within(cost->chase_cost, 1, 1e6F) &&
                 (unsigned)cost->off_limits <= OFF_LIMITS_ALWAYS &&
                 (uint64_t)polygon->first_triangle + polygon->triangle_count <= tile->triangle_count;
    for (uint32_t i = 0; i < corner_count; i++) {
        valid &= polygon->corners[i] < tile->vertex_count &&
                 ((polygon->neighbours[i] & NAV_TILE_EDGE) || polygon->neighbours[i] < tile->polygon_count);
    }
    for (uint32_t i = corner_count; i < NAV_CORNERS; i++) {
        valid &= polygon->corners[i] == NAV_UNUSED;
    }
    for (uint32_t i = 0; i < NAV_DOORS; i++) {
        valid &= polygon->doors[i] == NAV_UNUSED || polygon->doors[i] < door_count;
    }
    return valid;
}

bool nav_tile_is_valid(const NavTile *tile, const NavBlock *block)
{
    const NavTileHeader *header = &tile->header;
    bool valid = true;
    for (const Vec3 *vertex = tile->vertices; vertex < tile->vertices + header->vertex_count; vertex++) {
        valid &= is_point(*vertex);
    }
    for (size_t i = 0; i < nav_grid_size(header); i++) {
        valid &= is_coordinate(tile->grid[i]);
    }
    for (size_t i = 0; i < 3 * (size_t)header->triangle_count; i++) {
        valid &= tile->triangles[i / 3].corners[i % 3] < header->vertex_count;
    }
    for (uint32_t i = 0; i < header->polygon_count; i++) {
        valid &= polygon_is_valid(header, &tile->polygons[i], block->header.door_count);
    }
    return valid;
}
