// Moving over a navmesh: single steps, straight lines and searches.
#include "nav/detour.hpp"

extern "C" {
#include "level/part.h"
#include "level/rays.h"
}

#include <algorithm>
#include <cassert>

namespace
{

constexpr int MOST_SEARCH_NODES = 65535; // Detour's limit
constexpr int MOST_CORRIDOR_POLYGONS = 8192;
constexpr int MOST_CORNERS = 1024;
constexpr int MOST_POLYGONS_IN_A_STEP = 16;
constexpr float LINE_END_SLACK_M = 0.02F; // corners lie on the navmesh's very edge
constexpr float BESIDE_SEAM_M = 0.002F;
constexpr float BENCHMARK_REACH_M = 3;

// Includes the start.
int straighten(NavQuery *query, Vec3 from, Vec3 to, int polygon_count, int capacity)
{
    int count = 0;
    query->detour.findStraightPath(&from.x, &to.x, query->corridor.data(), polygon_count, &query->corners[0].x, nullptr,
                                   query->corner_polygons.data(), &count, std::min(capacity, MOST_CORNERS));
    return count;
}

} // namespace

NavQuery *nav_query_create(const Level *level)
{
    assert(level->rays && level->navmesh);
    auto *query = new NavQuery();
    query->level = level;
    query->navmesh = level->navmesh;
    query->detour.init(&level->navmesh->detour, MOST_SEARCH_NODES);
    query->corridor.resize(MOST_CORRIDOR_POLYGONS);
    query->corners.resize(MOST_CORNERS);
    query->corner_polygons.resize(MOST_CORNERS);
    return query;
}

void nav_query_destroy(NavQuery *query)
{
    delete query;
}

bool nav_find_floor(const NavQuery *query, Vec3 at, Vec3 *floor)
{
    const NavSettings &body = query->navmesh->header.settings;
    Vec3 above = vec3_raised(at, body.height_m / 2);
    Vec3 below = vec3_raised(at, -2 * body.step_m - 0.1F);
    RayHit hit;
    bool found = rays_first_hit(query->level->rays, above, below, STOPS_BODIES, &hit);
    *floor = found ? vec3(at.x, hit.at.y, at.z) : at;
    return found;
}

Vec3 nav_floor_at(const NavQuery *query, Vec3 at)
{
    nav_find_floor(query, at, &at);
    return at;
}

// Where rounding leaves `to` in the seam between two polygons, Detour answers with a wall, however far away. A walk
// along a seam, as past the closed leaf of a double door, meets that at every step, so it then aims just beside it.
NavPoint nav_slide(NavQuery *query, NavPoint from, Vec3 to)
{
    if (dtPolyRef unhindered = nav_line_end(query->navmesh, from, to, nullptr)) {
        return nav_closest_on(query->navmesh, unhindered, to);
    }
    static const dtQueryFilter ANY_POLYGON;
    Vec3 step = vec3_flat(vec3_sub(to, from.at));
    Vec3 aside = vec3_unit_or(vec3(step.z, 0, -step.x), vec3(1, 0, 0));
    for (float aside_m : {0.0F, BESIDE_SEAM_M, -BESIDE_SEAM_M}) {
        Vec3 aim = vec3_add_scaled(to, aside, aside_m);
        dtPolyRef crossed[MOST_POLYGONS_IN_A_STEP];
        int count = 0;
        Vec3 reached;
        query->detour.moveAlongSurface(from.polygon, &from.at.x, &aim.x, &ANY_POLYGON, &reached.x, crossed, &count,
                                       MOST_POLYGONS_IN_A_STEP);
        if (count > 0 && vec3_length(vec3_flat(vec3_sub(reached, to))) <= vec3_length(step) + LINE_END_SLACK_M) {
            return nav_closest_on(query->navmesh, crossed[count - 1], reached);
        }
    }
    return nav_closest_on(query->navmesh, from.polygon, to);
}

NavPoint nav_step(NavQuery *query, NavPoint from, Vec3 to, NavRoom *room)
{
    const Navmesh *navmesh = query->navmesh;
    Outline outline(navmesh, from.polygon);
    NavPoint end = outline.holds(to) ? nav_point_on(navmesh, from.polygon, to) : nav_slide(query, from, to);
    room->radius_m =
        end.polygon == from.polygon ? outline.room_m(end.at) : Outline(navmesh, end.polygon).room_m(end.at);
    room->is_level = navmesh->polygons[navmesh->number_of(end.polygon)].baked->is_level;
    return end;
}

bool nav_line_reaches(const NavQuery *query, NavPoint from, Vec3 to, NavRights rights, NavPoint *end)
{
    dtPolyRef last = nav_line_end(query->navmesh, from, to, &rights);
    *end = last ? nav_point_on(query->navmesh, last, to) : NavPoint{};
    return last;
}

bool nav_line_is_clear(NavQuery *query, NavPoint from, Vec3 to, NavRights rights)
{
    Vec3 end = vec3_add_scaled(to, vec3_unit_or(vec3_flat(vec3_sub(from.at, to)), {}), LINE_END_SLACK_M);
    NavPoint reached;
    return nav_line_reaches(query, from, end, rights, &reached) &&
           fabsf(reached.at.y - to.y) < query->navmesh->header.settings.height_m / 2;
}

void nav_search_begin(NavQuery *query, NavPoint from, NavPoint to, NavRights rights)
{
    const Navmesh *navmesh = query->navmesh;
    NavPoint start = query->search_from = nav_admitted_start(navmesh, from, rights);
    query->search_starts_apart =
        start.polygon != from.polygon && navmesh->polygons[navmesh->number_of(from.polygon)].doorway.empty();
    query->search_to = to;
    query->search_filter = pages_filter(navmesh, rights);
    query->detour.initSlicedFindPath(start.polygon, to.polygon, &start.at.x, &to.at.x, &query->search_filter);
}

bool nav_search_continue(NavQuery *query, int32_t *budget)
{
    int visited = 0;
    dtStatus status = query->detour.updateSlicedFindPath(*budget, &visited);
    *budget -= visited;
    return !dtStatusInProgress(status);
}

uint32_t nav_search_corners(NavQuery *query, Vec3 *corners, uint32_t capacity, NavLink *link)
{
    assert(capacity > 1);
    const Navmesh *navmesh = query->navmesh;
    const dtPolyRef *corridor = query->corridor.data();
    int polygon_count = 0;
    query->detour.finalizeSlicedFindPath(query->corridor.data(), &polygon_count, MOST_CORRIDOR_POLYGONS);
    auto on_foot = (int)(std::find_if_not(corridor, corridor + polygon_count,
                                          [=](dtPolyRef polygon) { return navmesh->is_ground(polygon); }) -
                         corridor);
    *link = on_foot < polygon_count ? navmesh->links[corridor[on_foot] - FIRST_REFERENCE - navmesh->polygons.size()].way
                                    : NavLink{};
    if (on_foot == 0) {
        return 0;
    }
    Vec3 end = nav_closest_on(navmesh, corridor[on_foot - 1], link->takes_s > 0 ? link->from : query->search_to.at).at;
    int first = query->search_starts_apart ? 0 : 1;
    int count = straighten(query, query->search_from.at, end, on_foot, (int)capacity + first);
    if (count < 2) {
        corners[0] = end;
        return (uint32_t)count;
    }
    // Detour's heights ignore the hills between the corners of a polygon.
    for (int i = first; i < count; i++) {
        dtPolyRef polygon = query->corner_polygons[i];
        corners[i - first] = polygon ? nav_closest_on(navmesh, polygon, query->corners[i]).at : query->corners[i];
    }
    return (uint32_t)(count - first);
}

float nav_detour_path_m(NavQuery *query, Vec3 from, Vec3 to)
{
    dtQueryFilter filter = pages_filter(query->navmesh, {PASSAGE_NONE, OFF_LIMITS_ALWAYS, NAV_NO_COSTS, 0});
    NavPoint start = nav_closest(query->navmesh, from, BENCHMARK_REACH_M);
    NavPoint end = nav_closest(query->navmesh, to, BENCHMARK_REACH_M);
    int polygon_count = 0;
    query->detour.findPath(start.polygon, end.polygon, &start.at.x, &end.at.x, &filter, query->corridor.data(),
                           &polygon_count, MOST_CORRIDOR_POLYGONS);
    if (polygon_count == 0) {
        return INFINITY;
    }
    int count = straighten(query, start.at, end.at, polygon_count, MOST_CORNERS);
    float length_m = 0;
    for (int i = 1; i < count; i++) {
        length_m += vec3_distance(query->corners[i - 1], query->corners[i]);
    }
    return query->corridor[polygon_count - 1] == end.polygon ? length_m : INFINITY;
}
