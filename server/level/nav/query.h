// Places and routes on a level's navmesh. Every point is a pair of feet, on the real floor.
//
//     NavQuery *query = nav_query_create(level);
//     NavPoint from, to;
//     if (nav_random_point(query, &random, &from) && nav_random_point_near(query, from, 30, &random, &to)) {
//         nav_route(query, from, to.at, &route);
//     }
//
// Routes go through doors unless those are locked, use no links, and heed no costs.
#pragma once

#include "base/random.h"
#include "nav/navmesh.h"

typedef struct NavPoint {
    Vec3 at;
    uint32_t polygon; // 0 off the navmesh
} NavPoint;

// Scratch space for one thread.
typedef struct NavQuery NavQuery;

// Needs the level's `rays` and `navmesh`. On an empty navmesh every search fails.
NavQuery *nav_query_create(const Level *level);
void nav_query_destroy(NavQuery *query);

// False where nothing walkable lies within `reach_m`.
bool nav_nearest(NavQuery *query, Vec3 at, float reach_m, NavPoint *nearest);

// Evenly over the main area: the largest connected floor that is neither a roof nor the inside of a solid.
bool nav_random_point(NavQuery *query, Random *random, NavPoint *point);
// Within `radius_m` of `from`, and reachable from there.
bool nav_random_point_near(NavQuery *query, NavPoint from, float radius_m, Random *random, NavPoint *point);

typedef ARRAY(Vec3) NavRoute;

// Replaces `route` with points from `from` onwards, such that the straight lines between them follow the floor, up
// stairs and over hills. False where `to` cannot be reached: the route then ends as near to it as one can get.
bool nav_route(NavQuery *query, NavPoint from, Vec3 to, NavRoute *route);

// The yardstick for benchmarks, and nothing but the nearest polygon twice, and Detour's findPath and findStraightPath.
// The points may be at head height. Returns the path's length, or INFINITY where it is missing or partial.
float nav_detour_path_m(NavQuery *query, Vec3 from, Vec3 to);
