// Straight walks. Detour's own raycast() has no limit, so links that lead in a circle would hold it for ever.
#include "nav/detour.hpp"

#include <DetourCommon.h>

namespace
{

constexpr int MOST_POLYGONS_IN_A_LINE = 128;
constexpr float ON_EDGE_M = 0.004F;

// At a seam an edge may have several neighbours. 0 at a wall.
dtPolyRef beyond_edge(const Navmesh *navmesh, dtPolyRef polygon, int edge, Vec3 exit)
{
    const Polygon &found = navmesh->polygons[navmesh->number_of(polygon)];
    uint16_t beyond = found.baked->neighbours[edge];
    if (!(beyond & NAV_TILE_EDGE)) {
        return FIRST_REFERENCE + navmesh->tiles[found.tile].first_polygon + beyond;
    }
    const dtMeshTile *tile = nullptr;
    const dtPoly *shape = nullptr;
    navmesh->detour.getTileAndPolyByRefUnsafe(polygon, &tile, &shape);
    dtPolyRef nearest = 0;
    float nearest_m = ON_EDGE_M;
    for (unsigned i = shape->firstLink; i != DT_NULL_LINK; i = tile->links[i].next) {
        const dtLink &link = tile->links[i];
        if (link.edge != edge) {
            continue;
        }
        if (link.side == WHOLE_EDGE) {
            return link.ref;
        }
        float off_m = vec3_length(vec3_flat(vec3_sub(Outline(navmesh, link.ref).closest(exit), exit)));
        nearest = off_m < nearest_m ? link.ref : nearest;
        nearest_m = min_f(nearest_m, off_m);
    }
    return nearest;
}

// Only a search can tell whether costly ground is worth crossing.
bool is_free_to_cross(const Navmesh *navmesh, dtPolyRef polygon, NavRights rights)
{
    const WalkCost &cost = navmesh->polygons[navmesh->number_of(polygon)].baked->cost;
    return navmesh->admits(polygon, rights) && nav_cost_per_m(cost, rights.costs) == 1;
}

} // namespace

dtPolyRef nav_line_end(const Navmesh *navmesh, NavPoint from, Vec3 to, const NavRights *rights)
{
    dtPolyRef polygon = navmesh->is_ground(from.polygon) ? from.polygon : 0;
    for (int crossed = 0; polygon && crossed < MOST_POLYGONS_IN_A_LINE; crossed++) {
        // The first counts too: from the rim of a doorway that may not be passed, a line can lead through the leaf.
        if (rights && !is_free_to_cross(navmesh, polygon, *rights)) {
            return 0;
        }
        Outline outline(navmesh, polygon);
        if (outline.holds(to)) {
            return polygon;
        }
        float enters = 0;
        float leaves = 0;
        int first_edge = 0;
        int last_edge = 0;
        if (!dtIntersectSegmentPoly2D(&from.at.x, &to.x, &outline.corners[0].x, outline.count, enters, leaves,
                                      first_edge, last_edge)) {
            return 0;
        }
        if (last_edge < 0) {
            return polygon;
        }
        polygon = beyond_edge(navmesh, polygon, last_edge, vec3_lerp(from.at, to, leaves));
    }
    return 0;
}
