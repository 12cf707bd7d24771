// Naming a polygon in a way that outlasts a bake: by its middle, which no other has.
#include "nav/detour.hpp"

namespace
{

struct MiddleSearch : dtPolyQuery {
    const Navmesh *navmesh;
    Vec3 middle;
    dtPolyRef found = 0;

    MiddleSearch(const Navmesh *in, Vec3 wanted) : navmesh(in), middle(wanted)
    {
    }

    void process(const dtMeshTile * /*tile*/, dtPoly ** /*polygons*/, dtPolyRef *references, int count) override
    {
        for (int i = 0; i < count; i++) {
            found = vec3_equal(Outline(navmesh, references[i]).middle(), middle) ? references[i] : found;
        }
    }
};

} // namespace

bool nav_polygon_middle(const NavQuery *query, uint32_t polygon, Vec3 *middle)
{
    bool exists = query->navmesh->detour.isValidPolyRef(polygon);
    *middle = exists ? Outline(query->navmesh, polygon).middle() : Vec3{};
    return exists;
}

uint32_t nav_polygon_with_middle(const NavQuery *query, Vec3 middle)
{
    // A polygon's bounds are those of its detailed surface, which may lie well above or below its corners.
    const float half_extents_m[3] = {0.1F, LEVEL_MAX_EXTENT_M, 0.1F};
    MiddleSearch search(query->navmesh, middle);
    query->detour.queryPolygons(&middle.x, half_extents_m, &query->filters[PASSAGE_NONE], &search);
    return search.found;
}
