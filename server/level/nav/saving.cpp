// Naming a polygon in a way that outlasts a bake: by its middle, which no other has.
#include "nav/detour.hpp"

bool nav_polygon_middle(const NavQuery *query, uint32_t polygon, Vec3 *middle)
{
    bool exists = query->navmesh->is_ground(polygon);
    *middle = exists ? Outline(query->navmesh, polygon).middle() : Vec3{};
    return exists;
}

uint32_t nav_polygon_with_middle(const NavQuery *query, Vec3 middle)
{
    dtPolyRef found = 0;
    query->navmesh->for_each_polygon(bounds_grown({middle, middle}, 0.1F), [&](dtPolyRef polygon) {
        found = vec3_equal(Outline(query->navmesh, polygon).middle(), middle) ? polygon : found;
    });
    return found;
}
