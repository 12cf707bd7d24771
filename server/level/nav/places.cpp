// Finding points on a navmesh.
#include "nav/detour.hpp"

#include <algorithm>
#include <cassert>

namespace
{

constexpr int RANDOM_TRIES = 24;
constexpr int MOST_POLYGONS_NEAR = 384;
constexpr float FARTHEST_REACHABLE_M = 128;

// `accept` says which polygons count, and `measure` gives a point's distance, which is at least its level one.
template <typename Accept, typename Measure>
NavPoint find_nearest(const Navmesh *navmesh, Vec3 at, float reach_m, float height_m, Accept accept, Measure measure)
{
    NavPoint nearest = {};
    Bounds within = {};
    auto look_within = [&](float distance_m) {
        reach_m = distance_m;
        within = {vec3_sub(at, vec3(reach_m, height_m, reach_m)), vec3_add(at, vec3(reach_m, height_m, reach_m))};
    };
    look_within(reach_m);
    navmesh->for_each_polygon(within, [&](dtPolyRef polygon) {
        if (accept(polygon)) {
            NavPoint point = nav_closest_on(navmesh, polygon, at);
            float distance_m = measure(vec3_sub(point.at, at));
            if (distance_m <= reach_m) {
                nearest = point;
                look_within(distance_m);
            }
        }
    });
    return nearest;
}

auto reachable_from(NavQuery *query, NavPoint from, NavRights rights)
{
    const Navmesh *navmesh = query->navmesh;
    uint32_t region = navmesh->region_of(nav_admitted_start(navmesh, from, rights).polygon, rights);
    return [=](dtPolyRef polygon) {
        return navmesh->admits(polygon, rights) &&
               rooms_lead_to(query, region, navmesh->region_of(polygon, rights), rights);
    };
}

// The polygons round a point, nearest first, with where a walk from that point enters each.
struct Flood {
    dtPolyRef polygons[MOST_POLYGONS_NEAR];
    NavPlace entries[MOST_POLYGONS_NEAR];
    float area_up_to_m2[MOST_POLYGONS_NEAR];
    int count = 0;

    // Detour's own costs run between the middles of edges, which on open ground are many metres out.
    Flood(NavQuery *query, NavPoint from, float radius_m, NavRights rights)
    {
        dtPolyRef parents[MOST_POLYGONS_NEAR];
        dtQueryFilter filter = pages_filter(query->navmesh, rights);
        query->detour.findPolysAroundCircle(from.polygon, &from.at.x, radius_m, &filter, polygons, parents, nullptr,
                                            &count, MOST_POLYGONS_NEAR);
        float area_m2 = 0;
        for (int i = 0; i < count; i++) {
            auto parent = std::find(polygons, polygons + i, parents[i]) - polygons;
            NavPlace before = parent < i ? entries[parent] : NavPlace{from.at, 0};
            Vec3 entry = nav_closest_on(query->navmesh, polygons[i], before.at).at;
            entries[i] = {entry, before.walk_m + vec3_distance(before.at, entry)};
            area_m2 += entries[i].walk_m < radius_m ? Outline(query->navmesh, polygons[i]).area_m2() : 0;
            area_up_to_m2[i] = area_m2;
        }
    }

    NavPlace random_place(const NavQuery *query, Random *random) const
    {
        assert(count > 0);
        float share_m2 = random_unit(random) * area_up_to_m2[count - 1];
        auto i = std::upper_bound(area_up_to_m2, area_up_to_m2 + count - 1, share_m2) - area_up_to_m2;
        Vec3 at =
            nav_closest_on(query->navmesh, polygons[i], Outline(query->navmesh, polygons[i]).random_point(random)).at;
        return {at, entries[i].walk_m + vec3_distance(entries[i].at, at)};
    }
};

} // namespace

NavPoint nav_point_on(const Navmesh *navmesh, dtPolyRef polygon, Vec3 at)
{
    const Polygon &found = navmesh->polygons[navmesh->number_of(polygon)];
    return {vec3(at.x, nav_polygon_height(&navmesh->tiles[found.tile].baked, found.baked, at), at.z), polygon};
}

NavPoint nav_closest_on(const Navmesh *navmesh, dtPolyRef polygon, Vec3 at)
{
    return nav_point_on(navmesh, polygon, Outline(navmesh, polygon).closest(at));
}

NavPoint nav_closest(const Navmesh *navmesh, Vec3 at, float reach_m)
{
    auto any = [](dtPolyRef) { return true; };
    return vec3_in_world(at) ? find_nearest(navmesh, at, reach_m, reach_m, any, vec3_length) : NavPoint{};
}

NavPoint nav_beside_margin(const Navmesh *navmesh, NavPoint point)
{
    auto limits_of = [=](dtPolyRef polygon) {
        return navmesh->polygons[navmesh->number_of(polygon)].baked->cost.off_limits;
    };
    if (!point.polygon || limits_of(point.polygon) == OFF_LIMITS_NEVER) {
        return point;
    }
    const NavSettings &body = navmesh->header.settings;
    float reach_m = 1.5F * max_f(body.radius_m, 3 * body.cell_m) + body.cell_m; // a margin is widest on a diagonal
    auto is_freer = [&](dtPolyRef polygon) { return limits_of(polygon) < limits_of(point.polygon); };
    NavPoint beside = find_nearest(navmesh, point.at, reach_m, reach_m, is_freer, vec3_length);
    return beside.polygon ? beside : point;
}

bool nav_is_costly(const NavQuery *query, uint32_t polygon)
{
    return !walk_cost_is_ordinary(query->navmesh->polygons[query->navmesh->number_of(polygon)].baked->cost);
}

// A route runs along the very edge of costly ground, so `from` may be just inside it.
bool nav_ground_worsens(const NavQuery *query, NavPoint from, uint32_t to, NavRights rights)
{
    const Navmesh *navmesh = query->navmesh;
    auto rank = [=](dtPolyRef polygon) {
        const WalkCost &cost = navmesh->polygons[navmesh->number_of(polygon)].baked->cost;
        return std::pair(cost.off_limits > rights.may_enter, nav_cost_per_m(cost, rights.costs));
    };
    auto is_better = [&](dtPolyRef polygon) { return rank(polygon) < rank(to); };
    const NavSettings &body = navmesh->header.settings;
    auto flat_length = [](Vec3 offset) { return vec3_length(vec3_flat(offset)); };
    return rank(to) > std::pair(false, 1.0F) &&
           find_nearest(navmesh, from.at, body.cell_m, body.step_m, is_better, flat_length).polygon;
}

NavPoint nav_admitted_start(const Navmesh *navmesh, NavPoint point, NavRights rights)
{
    auto admitted = [=](dtPolyRef polygon) { return navmesh->admits(polygon, rights); };
    if (admitted(point.polygon)) {
        return point;
    }
    bool is_off_limits =
        navmesh->polygons[navmesh->number_of(point.polygon)].baked->cost.off_limits != OFF_LIMITS_NEVER;
    float reach_m = is_off_limits ? FARTHEST_REACHABLE_M : 4 * navmesh->header.settings.radius_m + 1;
    NavPoint beside = find_nearest(navmesh, point.at, reach_m, reach_m, admitted, vec3_length);
    return beside.polygon ? beside : point;
}

bool nav_nearest(NavQuery *query, Vec3 at, float reach_m, NavPoint *nearest)
{
    // The navmesh floats a little above the floor, which must not count against the reach.
    float slack_m = query->navmesh->header.settings.step_m;
    NavPoint found = nav_closest(query->navmesh, at, min_f(reach_m, 4 * WORLD_LIMIT_M) + slack_m);
    if (!found.polygon) {
        return false;
    }
    found.at = nav_floor_at(query, found.at);
    if (!(vec3_distance(found.at, at) <= reach_m)) {
        return false;
    }
    *nearest = found;
    return true;
}

bool nav_nearest_reachable(NavQuery *query, NavPoint from, Vec3 to, NavRights rights, NavPoint *nearest)
{
    // A noise is made anywhere from the floor to over head height, and seldom under the floor.
    const NavSettings &body = query->navmesh->header.settings;
    auto measure = [&body](Vec3 offset) {
        float excess_m = offset.y > 0 ? 3 * max_f(0, offset.y - body.step_m) : max_f(0, -offset.y - body.height_m);
        return vec3_length(vec3(offset.x, excess_m + fabsf(offset.y) / 16, offset.z));
    };
    if (!from.polygon || !vec3_in_world(to)) {
        return false;
    }
    auto reachable = reachable_from(query, from, rights);
    for (int reach = 0; (float)(1 << 2 * reach) / 2 <= FARTHEST_REACHABLE_M; reach++) {
        float reach_m = (float)(1 << 2 * reach) / 2;
        NavPoint found = find_nearest(query->navmesh, to, reach_m, reach_m + body.height_m, reachable, measure);
        if (found.polygon) {
            *nearest = found;
            return true;
        }
    }
    return false;
}

bool nav_random_point(NavQuery *query, Random *random, NavPoint *point)
{
    const Navmesh *navmesh = query->navmesh;
    const std::vector<double> &areas_m2 = navmesh->main_area_up_to_m2;
    for (int attempt = 0; attempt < RANDOM_TRIES && !areas_m2.empty(); attempt++) {
        auto chosen = std::upper_bound(areas_m2.begin(), areas_m2.end() - 1, random_unit(random) * areas_m2.back());
        dtPolyRef polygon = navmesh->main_polygons[chosen - areas_m2.begin()];
        *point = nav_closest_on(query->navmesh, polygon, Outline(navmesh, polygon).random_point(random));
        if (nav_find_floor(query, point->at, &point->at)) {
            break;
        }
    }
    return !areas_m2.empty();
}

bool nav_random_reachable(NavQuery *query, NavPoint from, Vec3 centre, float radius_m, NavRights rights, Random *random,
                          NavPoint *point)
{
    if (!from.polygon) {
        return false;
    }
    rights.links = 0;
    auto reachable = reachable_from(query, from, rights);
    auto flat_length = [](Vec3 offset) { return vec3_length(vec3_flat(offset)) + fabsf(offset.y) / 64; };
    // The circle shrinks with each miss, for a small room in a large radius.
    float spread_m = min_f(radius_m, LEVEL_MAX_EXTENT_M);
    for (int attempt = 0; attempt < RANDOM_TRIES; attempt++, spread_m *= 0.85F) {
        Vec3 direction = vec3_turned_about_y(vec3(1, 0, 0), random_between(random, 0, 2 * PI_F));
        Vec3 at = vec3_add_scaled(centre, direction, spread_m * sqrtf(random_unit(random)));
        NavPoint found = find_nearest(query->navmesh, at, 0.5F, 1 + spread_m, reachable, flat_length);
        if (found.polygon && vec3_distance(found.at, centre) <= radius_m &&
            nav_find_floor(query, found.at, &found.at)) {
            *point = found;
            return true;
        }
    }
    return false;
}

bool nav_random_point_near(NavQuery *query, NavPoint from, float radius_m, Random *random, NavPoint *point)
{
    return nav_random_reachable(query, from, from.at, radius_m, nav_on_foot(PASSAGE_SHUT), random, point);
}

uint32_t nav_places_near(NavQuery *query, NavPoint from, float radius_m, NavRights rights, Random *random,
                         NavPlace *places, uint32_t capacity, int32_t *budget)
{
    if (!from.polygon) {
        return 0;
    }
    rights.links = 0;
    Flood flood(query, nav_admitted_start(query->navmesh, from, rights), radius_m, rights);
    uint32_t count = 0;
    uint32_t tries = 0;
    for (; flood.count > 0 && count < capacity && tries < 8 * capacity; tries++) {
        places[count] = flood.random_place(query, random);
        if (places[count].walk_m <= radius_m) {
            places[count].at = nav_floor_at(query, places[count].at);
            count++;
        }
    }
    *budget -= 2 * flood.count + (int32_t)tries;
    return count;
}
