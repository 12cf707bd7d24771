// Recast's pipeline for one tile: triangles, voxels, regions, outlines, polygons, and the heights within them.
// It works from the tile's own corner, so that it is as exact far from the world's origin as near it.
#include "nav/bake/level_floor.hpp"
#include "nav/bake/marks.hpp"

#include <memory>

namespace
{

constexpr float FINEST_CELL_HEIGHT_M = 0.05F;
constexpr float OUTLINE_ERROR_CELLS = 1.1F;
constexpr float COSTLY_OUTLINE_ERROR_CELLS = 0.9F; // a margin may be one cell wide, and must not be smoothed away
constexpr float SMALLEST_ISLAND_M2 = 0.25F;
constexpr float MERGE_REGIONS_BELOW_M2 = 25;
constexpr float HEIGHT_SAMPLE_CELLS = 6;
constexpr float HEIGHT_ERROR_M = 0.15F;
constexpr float ONE_HEIGHT_M = 0.002F;
constexpr float LEDGE_EVERY_M = 1.5F;
constexpr float SHORTEST_LEDGE_M = 0.25F;

template <typename Part> using Owned = std::unique_ptr<Part, void (*)(Part *)>;

class TileBake
{
  public:
    TileBake(const TileSite &baked_site, const Sheet *sheet_above)
        : site(baked_site), roof(sheet_above), body(*baked_site.block->body), border_cells(nav_border_cells(&body))
    {
        for (const Face *face = site.faces.items; face < END_OF(site.faces); face++) {
            heights = face->may_be_floor ? bounds_joined(heights, face_bounds(face)) : heights;
        }
        has_one_height = heights.max.y - heights.min.y < ONE_HEIGHT_M;
        heights.max.y += body.height_m + body.step_m;
        cell_height_m = max_f(FINEST_CELL_HEIGHT_M, (heights.max.y - heights.min.y) / (RC_SPAN_MAX_HEIGHT - 8));
        height_cells = rcMax(3, (int)lroundf(body.height_m / cell_height_m));
        step_cells = rcMax(1, (int)lroundf(body.step_m / cell_height_m));
        // Floors at round heights lie mid-cell, so that rounding cannot make them bumpy.
        origin =
            vec3(site.bounds.min.x, (floorf(heights.min.y / cell_height_m) - 1.5F) * cell_height_m, site.bounds.min.z);
    }

    bool run(uint64_t key, NavBytes *tiles)
    {
        if (!find_level_floor() && !(voxelise(true) && find_floor())) {
            return false;
        }
        Marks marks(site, origin, *floor);
        if (!make_polygons(marks.has_costs() ? COSTLY_OUTLINE_ERROR_CELLS : OUTLINE_ERROR_CELLS) ||
            !add_polygons(marks)) {
            return false;
        }
        NavTileHeader header = {key,
                                site.square,
                                (uint32_t)vertices.size(),
                                (uint32_t)polygons.size(),
                                (uint32_t)triangles.size(),
                                (uint32_t)ledges.size(),
                                0};
        NavTile tile = {header, vertices.data(), polygons.data(), triangles.data(), ledges.data(), nullptr};
        nav_tile_pack(&tile, tiles);
        return true;
    }

  private:
    const TileSite &site;
    const Sheet *roof;
    const NavSettings &body;
    int border_cells;
    Bounds heights = bounds_empty(); // within which anything can matter to a floor
    bool has_one_height;
    bool is_level_floor = false;
    float cell_height_m;
    int height_cells, step_cells;
    Vec3 origin;

    rcContext context{false};
    Owned<rcHeightfield> voxels{nullptr, rcFreeHeightField};
    Owned<rcCompactHeightfield> floor{rcAllocCompactHeightfield(), rcFreeCompactHeightfield};
    Owned<rcContourSet> outlines{rcAllocContourSet(), rcFreeContourSet};
    Owned<rcPolyMesh> mesh{rcAllocPolyMesh(), rcFreePolyMesh};
    Owned<rcPolyMeshDetail> detail{rcAllocPolyMeshDetail(), rcFreePolyMeshDetail};

    std::vector<Vec3> vertices;
    std::vector<NavPolygon> polygons;
    std::vector<NavTriangle> triangles;
    std::vector<NavLedge> ledges;

    int cells_in(float area_m2) const
    {
        return (int)(area_m2 / square_f(body.cell_m));
    }

    bool rasterise(const Vec3 corners[3], bool is_floor)
    {
        Vec3 local[3] = {vec3_sub(corners[0], origin), vec3_sub(corners[1], origin), vec3_sub(corners[2], origin)};
        return rcRasterizeTriangle(&context, &local[0].x, &local[1].x, &local[2].x,
                                   is_floor ? RC_WALKABLE_AREA : RC_NULL_AREA, *voxels, step_cells);
    }

    bool add_windows()
    {
        Mesh panes = {};
        for (const uint32_t *number = site.block->doors.items; number < END_OF(site.block->doors); number++) {
            const DoorDef &door = site.block->def->doors.items[*number];
            if (door.kind == DOOR_KIND_WINDOW && site_has_door(&site, &door)) {
                mesh_add_box(&panes, &door.box, 0);
            }
        }
        bool added = true;
        for (uint32_t i = 0; added && i < panes.triangles.count; i++) {
            Vec3 corners[3] = {mesh_corner(&panes, i, 0), mesh_corner(&panes, i, 1), mesh_corner(&panes, i, 2)};
            added = rasterise(corners, false);
        }
        mesh_free(&panes);
        return added;
    }

    // Recast drops what lies above or below the heightfield, and so most ceilings and the undersides of slabs.
    bool voxelise(bool with_floors)
    {
        voxels.reset(rcAllocHeightfield());
        int cells_across = site.square.cells + 2 * border_cells;
        float across_m = (float)cells_across * body.cell_m;
        const float least[3] = {0, 0, 0};
        const float most[3] = {across_m, heights.max.y - origin.y, across_m};
        bool added =
            rcCreateHeightfield(&context, *voxels, cells_across, cells_across, least, most, body.cell_m, cell_height_m);
        for (const Face *face = site.faces.items; added && face < END_OF(site.faces); face++) {
            added =
                !face->is_solid || (face->may_be_floor && !with_floors) || rasterise(face->corners, face->may_be_floor);
        }
        return added && add_windows();
    }

    bool find_level_floor()
    {
        LevelFloor level = {(int)ceilf((heights.min.y - origin.y) / cell_height_m), height_cells, step_cells,
                            nav_erode_cells(&body)};
        is_level_floor = site.is_covered && has_one_height && voxelise(false) && level.find(*voxels, *floor);
        return is_level_floor;
    }

    // Stairs that end against the roof would otherwise make a piece of it floor for a second time.
    void leave_out_roof()
    {
        for (int i = 0; i < voxels->width * voxels->height; i++) {
            int row = i / voxels->width;
            Vec3 at = vec3_add_scaled(origin, vec3((float)(i % voxels->width), 0, (float)row), body.cell_m);
            for (rcSpan *span = voxels->spans[i]; span; span = span->next) {
                float head_y = origin.y + (float)span->smax * cell_height_m + body.height_m / 2;
                if (head_y > roof->bounds.min.y && head_y > sheet_height(roof, at)) {
                    span->area = RC_NULL_AREA;
                }
            }
        }
    }

    bool find_floor()
    {
        rcFilterLowHangingWalkableObstacles(&context, step_cells, *voxels);
        if (roof && roof->bounds.min.y < heights.max.y) {
            leave_out_roof();
        }
        rcFilterWalkableLowHeightSpans(&context, height_cells, *voxels);
        rcFilterLedgeSpans(&context, height_cells, step_cells, *voxels);
        return rcBuildCompactHeightfield(&context, height_cells, step_cells, *voxels, *floor) &&
               rcErodeWalkableArea(&context, nav_erode_cells(&body), *floor);
    }

    // Monotone regions take a fraction of the time of a watershed, and in a small tile cannot grow long and thin.
    bool make_polygons(float error_cells)
    {
        return rcBuildRegionsMonotone(&context, *floor, border_cells, cells_in(SMALLEST_ISLAND_M2),
                                      cells_in(MERGE_REGIONS_BELOW_M2)) &&
               rcBuildContours(&context, *floor, error_cells, 0, *outlines) &&
               rcBuildPolyMesh(&context, *outlines, NAV_CORNERS, *mesh) && mesh->npolys < NAV_TILE_EDGE;
    }

    bool has_other_height(int x, int z, int y) const
    {
        const rcCompactCell &column = floor->cells[x + border_cells + (z + border_cells) * floor->width];
        for (int i = column.index; i < column.index + column.count; i++) {
            if (floor->areas[i] != RC_NULL_AREA && floor->spans[i].y != y &&
                abs(floor->spans[i].y - y) < height_cells) {
                return true;
            }
        }
        return false;
    }

    // Judged on the voxels in and round its bounds, since the detail smooths a single step away.
    bool is_level(const NavPolygon &polygon) const
    {
        Bounds cells = bounds_empty();
        for (uint32_t i = 0; i < nav_corner_count(&polygon); i++) {
            const unsigned short *vertex = &mesh->verts[3 * polygon.corners[i]];
            cells = bounds_including(cells, vec3(vertex[0], vertex[1], vertex[2]));
        }
        bool level = cells.min.y == cells.max.y;
        for (int z = (int)cells.min.z - 2; level && z < (int)cells.max.z + 2; z++) {
            for (int x = (int)cells.min.x - 2; level && x < (int)cells.max.x + 2; x++) {
                level = !has_other_height(x, z, (int)cells.min.y);
            }
        }
        return level;
    }

    // Most tiles are level throughout, and never need Recast's detail.
    bool add_detail(int number, NavPolygon *polygon)
    {
        if (!detail->meshes &&
            !rcBuildPolyMeshDetail(&context, *mesh, *floor, max_f(0.5F, HEIGHT_SAMPLE_CELLS * body.cell_m),
                                   HEIGHT_ERROR_M, *detail)) {
            return false;
        }
        const unsigned *part = &detail->meshes[4 * number]; // first vertex, their count, first triangle, their count
        auto first = (uint32_t)vertices.size();
        for (size_t i = part[0]; i < part[0] + part[1]; i++) {
            const float *vertex = &detail->verts[3 * i];
            vertices.push_back(vec3_add(origin, vec3(vertex[0], vertex[1] - cell_height_m, vertex[2])));
        }
        polygon->first_triangle = (uint32_t)triangles.size();
        polygon->triangle_count = (uint16_t)part[3];
        for (size_t i = part[2]; i < part[2] + part[3]; i++) {
            const unsigned char *corners = &detail->tris[4 * i];
            triangles.push_back({{first + corners[0], first + corners[1], first + corners[2]}});
        }
        return true;
    }

    // The top of the highest voxels under a body's head, in cells, or -1.
    int top_under(Vec3 feet) const
    {
        Vec3 offset = vec3_sub(feet, origin);
        auto cell_at = [this](float offset_m) { return rcClamp((int)(offset_m / body.cell_m), 0, voxels->width - 1); };
        int top = -1;
        for (const rcSpan *span = voxels->spans[cell_at(offset.x) + cell_at(offset.z) * voxels->width];
             span && (float)span->smin * cell_height_m < offset.y + body.height_m - body.step_m; span = span->next) {
            top = span->smax;
        }
        return top;
    }

    // From the navmesh's rim to just beyond the floor's.
    int ledge_cells() const
    {
        return nav_erode_cells(&body) + 3;
    }

    // Whether the floor ends in a short drop, and not at a wall. The survey makes sure.
    bool may_be_ledge(Vec3 rim, Vec3 outwards) const
    {
        for (int cells = 1; cells <= ledge_cells(); cells++) {
            int top = top_under(vec3_add_scaled(rim, outwards, (float)cells * body.cell_m));
            float drop_m = rim.y - origin.y - (float)top * cell_height_m;
            if (top < 0 || fabsf(drop_m) > body.step_m) {
                return top >= 0 && drop_m > 0 && drop_m < body.ledge_m + body.step_m;
            }
        }
        return false;
    }

    void add_ledges(Vec3 from, Vec3 to)
    {
        Vec3 along = vec3_flat(vec3_sub(to, from));
        float length_m = vec3_length(along);
        Vec3 outwards = vec3_unit_or(vec3(-along.z, 0, along.x), along);
        int count = length_m < SHORTEST_LEDGE_M ? 0 : 1 + (int)(length_m / LEDGE_EVERY_M);
        for (int i = 0; i < count; i++) {
            Vec3 rim = vec3_lerp(from, to, ((float)i + 0.5F) / (float)count);
            if (may_be_ledge(rim, outwards)) {
                ledges.push_back({rim, vec3_add_scaled(rim, outwards, (float)(2 * ledge_cells() - 2) * body.cell_m)});
            }
        }
    }

    bool add_polygon(int number, const Marks &marks)
    {
        NavPolygon polygon = {};
        const unsigned short *baked = &mesh->polys[2 * NAV_CORNERS * number];
        std::copy_n(baked, NAV_CORNERS, polygon.corners);
        std::copy_n(baked + NAV_CORNERS, NAV_CORNERS, polygon.neighbours);
        Mark mark = marks.find(mesh->areas[number], vertices[polygon.corners[0]]);
        std::copy_n(mark.doorway.packed().begin(), NAV_DOORS, polygon.doors);
        polygon.cost = mark.cost;
        polygon.is_level = is_level_floor || is_level(polygon);
        uint32_t count = nav_corner_count(&polygon);
        for (uint32_t i = 0; i < count && body.ledge_m > body.step_m; i++) {
            if (polygon.neighbours[i] == NAV_UNUSED) {
                add_ledges(vertices[polygon.corners[i]], vertices[polygon.corners[(i + 1) % count]]);
            }
        }
        polygons.push_back(polygon);
        return polygon.is_level || add_detail(number, &polygons.back());
    }

    // Neighbouring tiles come to the very same coordinate for their seam.
    bool add_polygons(const Marks &marks)
    {
        for (int i = 0; i < mesh->nverts; i++) {
            const unsigned short *cells = &mesh->verts[3 * i];
            vertices.push_back(vec3(nav_cell_edge_m(site.square.x + cells[0], body.cell_m),
                                    origin.y + (float)cells[1] * cell_height_m,
                                    nav_cell_edge_m(site.square.z + cells[2], body.cell_m)));
        }
        bool added = true;
        for (int i = 0; added && i < mesh->npolys; i++) {
            added = add_polygon(i, marks);
        }
        return added;
    }
};

} // namespace

bool voxels_bake(const TileSite *site, const Sheet *roof, uint64_t key, NavBytes *tiles)
{
    return TileBake(*site, roof).run(key, tiles);
}
