// From baked bytes to Detour's tiles.
#include "nav/detour.hpp"

#include <DetourNavMeshBuilder.h>

#include <cassert>
#include <memory>

namespace
{

unsigned short flag_of(Passage passage)
{
    return (unsigned short)(1U << passage);
}

dtNavMeshCreateParams tile_parameters(const NavHeader &header, const NavTile &tile)
{
    dtNavMeshCreateParams parameters = {};
    parameters.verts = tile.vertices;
    parameters.vertCount = (int)tile.header.vertex_count;
    parameters.polys = tile.polygons;
    parameters.polyCount = (int)tile.header.polygon_count;
    parameters.nvp = NAV_CORNERS;
    parameters.detailMeshes = tile.details;
    parameters.detailVerts = tile.detail_vertices;
    parameters.detailVertsCount = (int)tile.header.detail_vertex_count;
    parameters.detailTris = tile.detail_triangles;
    parameters.detailTriCount = (int)tile.header.detail_triangle_count;
    parameters.tileX = (int)tile.header.column;
    parameters.tileY = (int)tile.header.row;
    parameters.bmin[0] = header.origin_x + (float)tile.header.column * header.tile_m;
    parameters.bmin[1] = tile.header.min_y;
    parameters.bmin[2] = header.origin_z + (float)tile.header.row * header.tile_m;
    parameters.bmax[0] = parameters.bmin[0] + header.tile_m;
    parameters.bmax[1] = tile.header.max_y;
    parameters.bmax[2] = parameters.bmin[2] + header.tile_m;
    parameters.walkableHeight = header.settings.height_m;
    parameters.walkableRadius = header.settings.radius_m;
    parameters.walkableClimb = header.settings.step_m;
    parameters.cs = tile.header.cell_m;
    parameters.ch = tile.header.cell_height_m;
    parameters.buildBvTree = true;
    return parameters;
}

void number_polygons(Navmesh *navmesh, const NavTile &tile, dtTileRef first)
{
    navmesh->first_of_tile[navmesh->detour.decodePolyIdTile(first)] = (uint32_t)navmesh->references.size();
    for (uint32_t i = 0; i < tile.header.polygon_count; i++) {
        Doorway doorway(&tile.doors[(size_t)NAV_DOORS * i]);
        if (!doorway.empty()) {
            navmesh->doorway_polygons.push_back((uint32_t)navmesh->references.size());
        }
        navmesh->references.push_back(first | i);
        navmesh->doorways.push_back(doorway);
        navmesh->surroundings.push_back(tile.surroundings[i]);
        navmesh->is_level.push_back(tile.is_level[i]);
    }
}

bool add_tile(Navmesh *navmesh, const NavTile &tile)
{
    std::vector<unsigned short> flags(tile.header.polygon_count, flag_of(PASSAGE_OPEN));
    std::vector<unsigned char> areas(tile.header.polygon_count, 0);
    dtNavMeshCreateParams parameters = tile_parameters(navmesh->header, tile);
    parameters.polyFlags = flags.data();
    parameters.polyAreas = areas.data();

    unsigned char *data = nullptr;
    int size = 0;
    dtTileRef added = 0;
    if (!dtCreateNavMeshData(&parameters, &data, &size) ||
        dtStatusFailed(navmesh->detour.addTile(data, size, DT_TILE_FREE_DATA, 0, &added))) {
        dtFree(data);
        return false;
    }
    number_polygons(navmesh, tile, added);
    return true;
}

bool add_tiles(Navmesh *navmesh, ByteRange rest)
{
    const NavHeader &header = navmesh->header;
    std::vector<NavTile> tiles(header.tile_count);
    uint32_t most_polygons = 2; // Detour shifts by 32 where it has nothing to number
    for (NavTile &tile : tiles) {
        if (!nav_tile_unpack(&rest, &header, &tile)) {
            return false;
        }
        most_polygons = max_u32(most_polygons, tile.header.polygon_count);
    }
    uint32_t tile_count = max_u32(header.tile_count, 1);
    dtNavMeshParams grid = {
        {header.origin_x, 0, header.origin_z}, header.tile_m, header.tile_m, (int)tile_count, (int)most_polygons};
    bool added =
        rest.size == 0 && nav_references_fit(tile_count, most_polygons) && dtStatusSucceed(navmesh->detour.init(&grid));
    navmesh->first_of_tile.resize(tile_count);
    for (const NavTile &tile : tiles) {
        added = added && add_tile(navmesh, tile);
    }
    return added;
}

} // namespace

Navmesh *navmesh_open(const LevelDef *def, const void *bytes, size_t size, Error *error)
{
    auto navmesh = std::make_unique<Navmesh>();
    navmesh->def = def;
    navmesh->bytes = {static_cast<const uint8_t *>(bytes), size};
    ByteRange rest = navmesh->bytes;
    if (!nav_header_unpack(&rest, &navmesh->header) || navmesh->header.door_count != def->doors.count ||
        !add_tiles(navmesh.get(), rest)) {
        error_set(error, "the baked navmesh is damaged, or was made for another level");
        return nullptr;
    }
    rooms_find(navmesh.get());
    Passage *passages = passage_of_doors_at_start(def);
    navmesh_set_doors(navmesh.get(), passages);
    memory_free(passages);
    rooms_choose_main_area(navmesh.get());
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
    for (uint32_t polygon : navmesh->doorway_polygons) {
        navmesh->detour.setPolyFlags(navmesh->references[polygon],
                                     flag_of(navmesh->passage_at(navmesh->doorways[polygon])));
    }
    rooms_connect(navmesh);
}

NavmeshSummary navmesh_summary(const Navmesh *navmesh)
{
    const std::vector<double> &areas_m2 = navmesh->main_area_up_to_m2;
    return {(uint32_t)navmesh->references.size(), areas_m2.empty() ? 0 : (float)areas_m2.back()};
}
