// Which polygon leads to which: within a tile, across the seams between tiles of any size, and by links.
#include "nav/detour.hpp"

#include <tuple>

namespace
{

constexpr float LEAST_OVERLAP_M = 0.01F;

// A polygon's edge on the side of its tile.
struct SeamEdge {
    float line;      // the coordinate that both its ends have
    float low, high; // the other one
    uint32_t polygon;
    uint8_t edge, side;

    bool runs_along_z() const
    {
        return side % 2 == 0;
    }

    float along(Vec3 point) const
    {
        return runs_along_z() ? point.z : point.x;
    }

    bool operator<(const SeamEdge &other) const
    {
        return std::tie(line, low, polygon, edge) < std::tie(other.line, other.low, other.polygon, other.edge);
    }
};

float height_at(const Navmesh *navmesh, const SeamEdge &edge, float along)
{
    const Polygon &polygon = navmesh->polygons[edge.polygon];
    Vec3 at = edge.runs_along_z() ? vec3(edge.line, 0, along) : vec3(along, 0, edge.line);
    return nav_polygon_height(&navmesh->tiles[polygon.tile].baked, polygon.baked, at);
}

// Detour is given the shared part of the edge in 255ths.
Join join_across(const Navmesh *navmesh, const SeamEdge &from, const SeamEdge &to)
{
    const Polygon &polygon = navmesh->polygons[from.polygon];
    float start = from.along(navmesh->tiles[polygon.tile].baked.vertices[polygon.baked->corners[from.edge]]);
    auto share = [&](float along) {
        return (unsigned char)lroundf(255 * fabsf(clamp_f(along, from.low, from.high) - start) /
                                      (from.high - from.low));
    };
    auto [least, most] = std::minmax({share(to.low), share(to.high)});
    unsigned char side = least == 0 && most == 255 ? WHOLE_EDGE : from.side;
    return {from.polygon, {FIRST_REFERENCE + to.polygon, DT_NULL_LINK, from.edge, side, least, most}};
}

// Two floors over one place are a body's height apart, so half of that tells them apart.
void join_if_they_meet(const Navmesh *navmesh, const SeamEdge &a, const SeamEdge &b, std::vector<Join> &joins)
{
    float low = max_f(a.low, b.low);
    float high = min_f(a.high, b.high);
    float middle = (low + high) / 2;
    if (a.side != b.side && high - low >= LEAST_OVERLAP_M &&
        fabsf(height_at(navmesh, a, middle) - height_at(navmesh, b, middle)) < navmesh->header.settings.height_m / 2) {
        joins.push_back(join_across(navmesh, a, b));
        joins.push_back(join_across(navmesh, b, a));
    }
}

void join_seams(const Navmesh *navmesh, std::vector<SeamEdge> &edges, std::vector<Join> &joins)
{
    std::sort(edges.begin(), edges.end());
    for (auto a = edges.begin(); a != edges.end(); ++a) {
        for (auto b = a + 1; b != edges.end() && b->line == a->line && b->low < a->high; ++b) {
            join_if_they_meet(navmesh, *a, *b, joins);
        }
    }
}

// Detour finds a link's ends through its joins, so it has one back to where it starts too.
void join_links(const Navmesh *navmesh, std::vector<Join> &joins)
{
    auto number = (uint32_t)navmesh->polygons.size();
    for (const Link &link : navmesh->links) {
        joins.push_back({link.from, {FIRST_REFERENCE + number, DT_NULL_LINK, NO_EDGE, WHOLE_EDGE, 0, 0}});
        joins.push_back({number, {FIRST_REFERENCE + link.from, DT_NULL_LINK, 0, WHOLE_EDGE, 0, 0}});
        joins.push_back({number++, {FIRST_REFERENCE + link.to, DT_NULL_LINK, 1, WHOLE_EDGE, 0, 0}});
    }
}

} // namespace

std::vector<Join> joins_find(const Navmesh *navmesh)
{
    std::vector<Join> joins;
    std::vector<SeamEdge> seams[2];
    for (uint32_t number = 0; number < navmesh->polygons.size(); number++) {
        const Polygon &polygon = navmesh->polygons[number];
        Outline outline(navmesh, FIRST_REFERENCE + number);
        for (int i = 0; i < outline.count; i++) {
            uint16_t beyond = polygon.baked->neighbours[i];
            if (!(beyond & NAV_TILE_EDGE)) {
                dtPolyRef neighbour = FIRST_REFERENCE + navmesh->tiles[polygon.tile].first_polygon + beyond;
                joins.push_back({number, {neighbour, DT_NULL_LINK, (uint8_t)i, WHOLE_EDGE, 0, 0}});
            } else if (beyond != NAV_UNUSED) {
                SeamEdge edge = {0, 0, 0, number, (uint8_t)i, (uint8_t)(beyond % 4)};
                edge.line = edge.runs_along_z() ? outline.corners[i].x : outline.corners[i].z;
                std::tie(edge.low, edge.high) =
                    std::minmax({edge.along(outline.corners[i]), edge.along(outline.corners[(i + 1) % outline.count])});
                seams[edge.side % 2].push_back(edge);
            }
        }
    }
    for (std::vector<SeamEdge> &edges : seams) {
        join_seams(navmesh, edges, joins);
    }
    join_links(navmesh, joins);
    return joins;
}
