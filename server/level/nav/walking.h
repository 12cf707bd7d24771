// What a match needs to walk many bodies over a navmesh: doors that change, searches in instalments, single steps.
// Heights here are the navmesh's own, mostly within a step of the real floor.
#pragma once

#include "nav/query.h"

// Ordered: whoever may pass one kind of door may pass those before it.
typedef enum Passage {
    PASSAGE_OPEN,
    PASSAGE_SHUT,
    PASSAGE_LOCKED,
    PASSAGE_NONE, // a wall that has not been destroyed
} Passage;

Passage passage_of_door(const DoorDef *door, float open, bool locked);
// One for each door. Release with free().
Passage *passage_of_doors_at_start(const LevelDef *def);

// A level's navmesh is shared and keeps its doors as they start. A match changes a copy of its own.
Navmesh *navmesh_copy(const Navmesh *navmesh);
// One for each of the level's doors. The cost grows with the number of doors, not with the level.
void navmesh_set_doors(Navmesh *navmesh, const Passage *passages);

// The point nearest to `to` that can be reached from `from` through doors up to `may_pass`, with a liking for the
// floor below `to` over the one above. False where there is none within a long way.
bool nav_nearest_reachable(NavQuery *query, NavPoint from, Vec3 to, Passage may_pass, NavPoint *nearest);
// As nav_random_point_near().
bool nav_random_reachable(NavQuery *query, NavPoint from, Vec3 centre, float radius_m, Passage may_pass, Random *random,
                          NavPoint *point);

// Moves towards `to`, which is near, sliding along walls. Doors do not stop it.
NavPoint nav_slide(NavQuery *query, NavPoint from, Vec3 to);

typedef struct NavRoom {
    float radius_m; // steps within this stay on the same polygon, and need no nav_slide()
    bool is_level;
} NavRoom;

NavRoom nav_room_at(const NavQuery *query, NavPoint point);

// Whether a straight walk gets there, and on the same floor.
bool nav_line_is_clear(NavQuery *query, NavPoint from, Vec3 to, Passage may_pass);
// A save names a polygon by its middle. False, and 0, where there is no such polygon.
bool nav_polygon_middle(const NavQuery *query, uint32_t polygon, Vec3 *middle);
uint32_t nav_polygon_with_middle(const NavQuery *query, Vec3 middle);
// The real floor at a point of the navmesh.
Vec3 nav_floor_at(const NavQuery *query, Vec3 at);

// A query holds one search at a time. Only nav_places_near(), nav_route() and nav_detour_path_m() disturb it.
void nav_search_begin(NavQuery *query, NavPoint from, NavPoint to, Passage may_pass);
// Takes the polygons that it visits off `budget`. True once the search is over.
bool nav_search_continue(NavQuery *query, int32_t *budget);
// The turning points after the start. They stop short of the end where there is no room, or no way was found.
uint32_t nav_search_corners(NavQuery *query, Vec3 *corners, uint32_t capacity);

typedef struct NavPlace {
    Vec3 at;
    float walk_m; // roughly
} NavPlace;

// Fills `places` with random ones within a walk of `radius_m`. Returns how many, and takes its work off `budget`.
uint32_t nav_places_near(NavQuery *query, NavPoint from, float radius_m, Passage may_pass, Random *random,
                         NavPlace *places, uint32_t capacity, int32_t *budget);
