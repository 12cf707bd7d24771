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

typedef enum NavCosts {
    NAV_WALK_COSTS,
    NAV_CHASE_COSTS,
    NAV_NO_COSTS,
} NavCosts;

// Where somebody may go, and what they would rather not cross.
typedef struct NavRights {
    Passage may_pass;
    OffLimits may_enter; // and all before it
    NavCosts costs;
    unsigned links; // a bit for each LinkKind that it may use
} NavRights;

static inline NavRights nav_on_foot(Passage may_pass)
{
    NavRights rights = {may_pass, OFF_LIMITS_NEVER, NAV_WALK_COSTS, 0};
    return rights;
}

// A level's navmesh is shared and keeps its doors as they start. A match changes a copy of its own.
Navmesh *navmesh_copy(const Navmesh *navmesh);
// One for each of the level's doors. The cost grows with the number of doors, not with the level.
void navmesh_set_doors(Navmesh *navmesh, const Passage *passages);

// The point nearest to `to` that can be reached from `from`, with a liking for the
// floor below `to` over the one above. False where there is none within a long way.
bool nav_nearest_reachable(NavQuery *query, NavPoint from, Vec3 to, NavRights rights, NavPoint *nearest);
// As nav_random_point_near(). It uses no links, and nor does nav_places_near().
bool nav_random_reachable(NavQuery *query, NavPoint from, Vec3 centre, float radius_m, NavRights rights, Random *random,
                          NavPoint *point);

// Moves towards `to`, which is near, sliding along walls. Doors do not stop it.
NavPoint nav_slide(NavQuery *query, NavPoint from, Vec3 to);

typedef struct NavRoom {
    float radius_m; // steps within this stay on the same polygon, and need no nav_slide()
    bool is_level;
} NavRoom;

// As nav_slide(), and says how much room there is where it ends.
NavPoint nav_step(NavQuery *query, NavPoint from, Vec3 to, NavRoom *room);

// Whether it has any cost or limit, for anybody.
bool nav_is_costly(const NavQuery *query, uint32_t polygon);
// Whether the polygon costs more than some ground within a cell of `from`, or is off limits where that is not.
bool nav_ground_worsens(const NavQuery *query, NavPoint from, uint32_t to, NavRights rights);

// Whether a straight walk gets there, on the same floor and over nothing costly.
bool nav_line_is_clear(NavQuery *query, NavPoint from, Vec3 to, NavRights rights);
// The same, at whatever height it ends. `end` gets the navmesh there.
bool nav_line_reaches(const NavQuery *query, NavPoint from, Vec3 to, NavRights rights, NavPoint *end);
// A save names a polygon by its middle. False, and 0, where there is no such polygon.
bool nav_polygon_middle(const NavQuery *query, uint32_t polygon, Vec3 *middle);
uint32_t nav_polygon_with_middle(const NavQuery *query, Vec3 middle);
// The real floor at a point of the navmesh.
Vec3 nav_floor_at(const NavQuery *query, Vec3 at);

// A query holds one search at a time. Only nav_places_near(), nav_route() and nav_detour_path_m() disturb it.
void nav_search_begin(NavQuery *query, NavPoint from, NavPoint to, NavRights rights);
// Takes the polygons that it visits off `budget`. True once the search is over.
bool nav_search_continue(NavQuery *query, int32_t *budget);

// One direction of a link, between two points of the navmesh.
typedef struct NavLink {
    LinkKind kind;
    Vec3 from, to;
    float takes_s; // 0 for none
} NavLink;

// The turning points after the start, up to the first link of the way if it has one. They stop short of that where
// there is no room, or no way was found.
uint32_t nav_search_corners(NavQuery *query, Vec3 *corners, uint32_t capacity, NavLink *link);

typedef struct NavPlace {
    Vec3 at;
    float walk_m; // roughly
} NavPlace;

// Fills `places` with random ones within a walk of `radius_m`. Returns how many, and takes its work off `budget`.
uint32_t nav_places_near(NavQuery *query, NavPoint from, float radius_m, NavRights rights, Random *random,
                         NavPlace *places, uint32_t capacity, int32_t *budget);

// Squares, as seen from above, that hold all that differs between two navmeshes for one body.
typedef struct NavChanges {
    uint32_t count;
    Bounds bounds[16];
} NavChanges;

void navmesh_find_changes(const Navmesh *before, const Navmesh *after, NavChanges *changes);
// Whether any walk of at most that length between the points could meet a change.
bool nav_changes_touch_walk(const NavChanges *changes, Vec3 from, Vec3 to, float length_m);
// What a polygon of `before` is called in `after`. 0 where it has changed.
uint32_t navmesh_same_polygon(const Navmesh *before, const Navmesh *after, uint32_t polygon);
