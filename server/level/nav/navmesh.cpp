// Opening baked bytes.
#include "nav/detour.hpp"

#include <memory>

namespace
{

Bounds bounds_of(const NavTile &tile, const NavPolygon &polygon)
{
    Bounds bounds = bounds_empty();
    for (uint32_t i = 0, count = nav_corner_count(&polygon); i < count; i++) {
        bounds = bounds_including(bounds, tile.vertices[polygon.corners[i]]);
    }
    auto include_height = [&bounds](float y) {
        bounds = bounds_including(bounds, vec3(bounds.min.x, y, bounds.min.z));
    };
    for (uint32_t i = 0; i < polygon.triangle_count; i++) {
        for (uint32_t corner : tile.triangles[polygon.first_triangle + i].corners) {
            include_height(tile.vertices[corner].y);
        }
    }
    std::for_each(tile.grid, tile.grid + nav_grid_size(&tile.header), include_height);
    return bounds;
}

void add_tile(Navmesh *navmesh, const NavBlock &block, const NavTile &baked)
{
    Tile tile = {baked, (uint32_t)navmesh->blocks.size(), (uint32_t)navmesh->polygons.size(), bounds_empty()};
    for (const NavPolygon *own = baked.polygons; own < baked.polygons + baked.header.polygon_count; own++) {
        Polygon polygon = {own, (uint32_t)navmesh->tiles.size(), bounds_of(baked, *own), {}};
        for (uint16_t door : Doorway(own->doors)) {
            polygon.doorway.add((uint16_t)block.doors[door]);
        }
        if (!polygon.doorway.empty()) {
            navmesh->doorway_polygons.push_back((uint32_t)navmesh->polygons.size());
        }
        tile.bounds = bounds_joined(tile.bounds, polygon.bounds);
        navmesh->polygons.push_back(polygon);
    }
    navmesh->tiles.push_back(tile);
}

bool add_block(Navmesh *navmesh, ByteRange *rest)
{
    NavBlock baked;
    if (!nav_block_unpack(rest, &navmesh->header, &baked)) {
        return false;
    }
    Block block = {baked.header, (uint32_t)navmesh->tiles.size(), 0, (uint32_t)navmesh->polygons.size()};
    for (NavTile tile; baked.tiles.size > 0; add_tile(navmesh, baked, tile)) {
        if (!nav_tile_unpack(&baked.tiles, &tile) || !nav_tile_is_valid(&tile, &baked)) {
            return false;
        }
    }
    block.end_tile = (uint32_t)navmesh->tiles.size();
    navmesh->blocks.push_back(block);
    return true;
}

bool make_grid(Navmesh *navmesh)
{
    Bounds all = navmesh->blocks.empty() ? Bounds{} : bounds_empty();
    for (const Block &block : navmesh->blocks) {
        all = bounds_including(all, vec3((float)block.header.column, 0, (float)block.header.row));
    }
    navmesh->first_column = (int32_t)all.min.x;
    navmesh->first_row = (int32_t)all.min.z;
    navmesh->columns = (int32_t)(all.max.x - all.min.x) + 1;
    navmesh->rows = (int32_t)(all.max.z - all.min.z) + 1;
    if (std::max(navmesh->columns, navmesh->rows) > NAV_MAX_BLOCKS_ACROSS) {
        return false;
    }
    navmesh->grid.resize((size_t)navmesh->columns * navmesh->rows);
    for (const Block &block : navmesh->blocks) {
        int32_t row = block.header.row - navmesh->first_row;
        navmesh->grid[row * navmesh->columns + block.header.column - navmesh->first_column] = &block;
    }
    return true;
}

bool open_bytes(Navmesh *navmesh)
{
    const NavHeader &header = navmesh->header;
    ByteRange rest = navmesh->bytes;
    bool sound = nav_header_unpack(&rest, &navmesh->header) && header.door_count == navmesh->def->doors.count;
    for (uint32_t i = 0; sound && i < header.block_count; i++) {
        sound = add_block(navmesh, &rest);
    }
    const NavLedge *ledges = nullptr;
    const NavSample *samples = nullptr;
    if (!sound || !nav_survey_unpack(rest, &header, (uint32_t)navmesh->polygons.size(), &ledges, &samples) ||
        !make_grid(navmesh)) {
        return false;
    }
    Passage *passages = passage_of_doors_at_start(navmesh->def);
    navmesh->passages.assign(passages, passages + header.door_count);
    memory_free(passages);
    links_add(navmesh, ledges);
    std::vector<Join> joins = joins_find(navmesh);
    rooms_find(navmesh, joins);
    rooms_connect(navmesh);
    rooms_choose_main_area(navmesh, samples);
    return pages_create(navmesh, joins);
}

} // namespace

Navmesh *navmesh_open(const LevelDef *def, const void *bytes, size_t size, Error *error)
{
    auto navmesh = std::make_unique<Navmesh>();
    navmesh->def = def;
    navmesh->bytes = {static_cast<const uint8_t *>(bytes), size};
    if (!open_bytes(navmesh.get())) {
        error_set(error, "the baked navmesh is damaged, or was made for another level");
        return nullptr;
    }
    return navmesh.release();
}

Navmesh *navmesh_copy(const Navmesh *navmesh)
{
    Error cannot_happen;
    Navmesh *copy = navmesh_open(navmesh->def, navmesh->bytes.bytes, navmesh->bytes.size, &cannot_happen);
    assert(copy); // the same bytes have been opened before
    return copy;
}

void navmesh_close(Navmesh *navmesh)
{
    delete navmesh;
}

void navmesh_set_doors(Navmesh *navmesh, const Passage *passages)
{
    navmesh->passages.assign(passages, passages + navmesh->header.door_count);
    for (uint32_t number : navmesh->doorway_polygons) {
        navmesh->detour.setPolyFlags(FIRST_REFERENCE + number, pages_flags(navmesh, navmesh->polygons[number]));
    }
    rooms_connect(navmesh);
}

NavmeshSummary navmesh_summary(const Navmesh *navmesh)
{
    const std::vector<double> &areas_m2 = navmesh->main_area_up_to_m2;
    return {(uint32_t)navmesh->polygons.size(), areas_m2.empty() ? 0 : (float)areas_m2.back()};
}
