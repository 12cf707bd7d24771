// One NPC, and what the files of this layer ask of each other. Behaviour (behaviour.c, routine.c, barks.c) chooses a
// trip; travel (travel.c and the files listed after it below) makes it, and says how it went.
#pragma once

#include "base/spatial_hash.h"
#include "motion/motion.h"
#include "motion/placement.h"

enum {
    ROUTE_CORNERS = 16, // a longer route is searched again as they run out
    NO_PARTY = -1,
};

typedef enum TripProgress {
    TRIP_NONE,
    TRIP_UNDER_WAY,
    TRIP_ARRIVED,
    TRIP_FELL_SHORT, // it is as near as it can get
    TRIP_STUCK,
} TripProgress;

// What a trip by sight has found out about a goal that may be out of reach.
typedef struct GoalProbing {
    Vec3 nearest;  // to the goal, of the places that it has seen a way to
    Vec3 bearing;  // from the goal to where it last looked from; zero before that
    float circled; // radians round the goal
} GoalProbing;

typedef struct Trip {
    TripProgress progress;
    Vec3 goal;
    float within_m;
    bool needs_plan;
    bool skirts_box;
    bool is_stranded; // there is no ordinary way to where its routine wants it
    float straight_m; // when it set out
    double started_s;
    double gained_s; // when it last got closer
    float closest_m; // to the point that it is making for
    float stalled_s;
    float barging_s;   // for which it heeds nobody, after a setback
    uint32_t setbacks; // since it last came nearer the goal than ever
    float setback_m;   // from the goal, at the nearest of them
    GoalProbing probing;
} Trip;

typedef struct WalkRoute {
    NavPoint end;
    Vec3 searched_end; // what `end` was when its search began
    bool wants_search;
    uint32_t next, count;
    float shortcut_in_m;
    uint32_t plan_in_ticks; // the navmesh has changed along its way, and it goes on until its turn to plan again
    Vec3 corners[ROUTE_CORNERS];
    NavLink link; // that they lead to, if any
} WalkRoute;

// Getting round an obstacle by sight.
typedef struct Detour {
    int side;        // 1 keeps left of the obstacle and -1 right; 0 while it walks straight at the goal
    Vec3 target;     // beside the edge
    Vec3 edge;       // the latest point of the obstacle that it found
    float closest_m; // of any part of the obstacle to the goal
    Vec3 into;       // towards the wall that it follows, or zero
    FeelerHit hand;  // its latest touch of that wall
    Vec3 course;
    float wound; // radians that the course has turned, towards the obstacle
    float walked_m;
    float look_in_m, feel_in_m;
    bool turned_back;
    bool bumped, sidestepping;
    uint32_t failures; // trips in a row that ended stuck
} Detour;

// A level, straight stretch that has been checked for walls once, for all the steps along it.
typedef struct Lane {
    Vec3 from, direction;
    float length_m;
    bool is_clear;
} Lane;

typedef struct Body {
    Pose pose;
    Vec3 velocity;
    Ground ground;
    NavPoint nav;
    NavRoom room;              // what is left of it
    Vec3 off_navmesh;          // from `nav` to the feet, until it has walked that off
    Vec3 swerve;               // m/s, to keep clear of others
    RayHit floor;              // the latest that a ray found
    uint32_t footing_in_ticks; // the level has changed, and it stands until its turn to find the floor again
    uint32_t aboard_ticks;     // for which it keeps off the navmesh, having been carried
    bool stays_aboard;         // its trip waits, since that would take it off something fast
} Body;

// See stride.c.
typedef struct Stride {
    Pose pose;           // where it is shown
    uint32_t ticks_left; // until that is where its body is; with 0, the rest is empty
    AlertLevel level;    // when it set out
} Stride;

// A link that it is on, or a fall.
typedef struct LinkCrossing {
    NavLink link;
    float done_s;
} LinkCrossing;

typedef struct DoorUse {
    int32_t opening; // or NO_DOOR
    float waited_s;
    int32_t to_shut; // or NO_DOOR
} DoorUse;

// What behaviour has made of the mind so far.
typedef struct Reaction {
    AlertLevel level;
    uint32_t revision;
    Vec3 course; // the target's level velocity, if it was seen lately
    double seen_s;
    Vec3 came_from;          // where it broke off its routine
    bool satisfied;          // it has finished with the focus, though it may not be calm yet
    double since_s, until_s; // of standing
    Vec3 gaze;               // the middle of its looking around
    bool looks_around;
} Reaction;

typedef struct Searching {
    int32_t party; // or NO_PARTY
    enum {
        PLACE_NOT_WANTED,
        PLACE_WANTED,
        PLACE_GIVEN,
        PLACE_NONE_LEFT,
    } state;
    Vec3 place;
    uint32_t checked;
    bool starts_afresh;
} Searching;

typedef struct RoutineState {
    Routine routine;
    Pose post;
    Transform frame; // where the patrol has been carried to
    uint32_t point;
    bool backwards;
} RoutineState;

typedef struct Barking {
    AlertLevel level;
    double focus_changed_s;
    bool saw;
    double allowed_s[BARK_REASON_COUNT];
} Barking;

typedef struct Walker {
    bool queued;
    bool new_intent;
    uint32_t rank;        // its place among those present
    uint32_t stagger;     // staggers what is not done every tick
    double rests_until_s; // till then a step would change nothing, if its mind stays idle and nobody disturbs it
    NpcProfile profile;
    Intent intent;
    Stride stride;
    Body body; // what follows its pose is not read while it rests or strides
    LinkCrossing crossing;
    Trip trip;
    DoorUse doors;
    Reaction reaction;
    Searching search;
    Barking barking;
    WalkRoute route; // what follows its first corners is seldom read
    Detour detour;
    Lane lane;
    RoutineState routine_state;
    Random random;
} Walker;

// Another NPC, as it stood at the end of the last tick.
typedef struct Neighbour {
    uint32_t npc;
    Vec3 at, velocity, goal;
    bool walking;
    bool awake;
    bool needs_service; // from motion_end_tick(), which can so pass over most walkers without reading them
} Neighbour;

// What one thread works with during a tick.
typedef struct MotionContext {
    Terrain terrain;
    double now_s;
    float tick_s; // or, while travel takes a stride, the whole of that
    uint32_t tick, ticks_per_glance;
    const SpatialHash *crowd; // of places in `neighbours`
    const Neighbour *neighbours;
    IdArray near;
} MotionContext;

// As the world sees it.
static inline Pose walker_pose(const Walker *walker)
{
    return walker->stride.ticks_left > 0 ? walker->stride.pose : walker->body.pose;
}

static inline Passage walker_may_pass(const Walker *walker)
{
    return passage_by_rights(walker->profile.settings->opens_doors);
}

// One who is stranded climbs ledges. It wades too, but only to get back from where a chase has led it.
static inline NavRights walker_rights(const Walker *walker)
{
    NavRights rights = rights_by_settings(walker->profile.settings);
    bool chases = walker->profile.mind->level == EARSHOT_ALERT;
    bool wades = chases || (walker->trip.is_stranded && walker->intent.activity == EARSHOT_ACTIVITY_RETURN);
    rights.costs = chases ? NAV_CHASE_COSTS : NAV_WALK_COSTS;
    rights.may_enter = wades ? OFF_LIMITS_UNLESS_ALERT : OFF_LIMITS_NEVER;
    rights.links |= walker->trip.is_stranded ? 1U << LINK_CLIMB_UP : 0;
    return rights;
}

// behaviour.c
void behaviour_step(Walker *walker, const MotionContext *context);
void behaviour_walk_to(Walker *walker, const MotionContext *context, Activity activity, Vec3 goal, float within_m);
void behaviour_stand(Walker *walker, const MotionContext *context, Activity activity, Vec3 gaze, float seconds,
                     bool looks_around);

// routine.c
void routine_follow(Walker *walker, const MotionContext *context);
PatrolPoint routine_point(const RoutineState *routine_state, uint32_t place);

// barks.c
bool barks_choose(Walker *walker, double now_s, BarkReason *bark);

// trip.c
void trip_start(Walker *walker, const MotionContext *context, Vec3 goal, float within_m);
void trip_end(Walker *walker, TripProgress progress);
// It has to think again.
void trip_setback(Walker *walker);
void trip_note_progress(Walker *walker, float distance_m, float effort_s);
// It has looked towards the goal, and could walk as far as `reach`.
void trip_note_probing(Walker *walker, Vec3 reach);
bool trip_is_hopeless(const Walker *walker, double now_s);
void trip_follow_host(Walker *walker, const MotionContext *context);

// travel.c
void travel_step(Walker *walker, MotionContext *context, uint32_t npc);

// stride.c
// How many ticks' worth of travel it may do now.
uint32_t stride_ticks(const Walker *walker, const MotionContext *context);
// It has done so. `from` was its pose before.
void stride_extend(Walker *walker, Pose from, uint32_t ticks);
// Once a tick.
void stride_advance(Walker *walker, const Terrain *terrain);
// Brings its body back to where it is shown.
void stride_cut_short(Walker *walker, const Terrain *terrain);

// body.c
void body_place(Walker *walker, const Terrain *terrain, Pose pose);
void body_rejoin_navmesh(Walker *walker, const Terrain *terrain);
void body_leave_navmesh(Walker *walker);
// False for one that moves by sight, or is nowhere near the navmesh.
bool body_is_on_navmesh(const Walker *walker, const Terrain *terrain, NavPoint *point);

// footing.c
// Where a body at that point would come to stand.
bool footing_find_refuge(const Terrain *terrain, Vec3 at, Vec3 *feet);
// The level has changed round it.
void footing_find(Walker *walker, const Terrain *terrain);
// False while it is on a link, falls, or waits for its turn to find the floor.
bool footing_keep(Walker *walker, const MotionContext *context);
void footing_carry(Walker *walker, const Carriage *carriage, bool patrol_has_moved, float tick_s);

// crossing.c
void crossing_begin(Walker *walker, NavLink link);
void crossing_begin_rescue(Walker *walker, Vec3 to);
void crossing_step(Walker *walker, const MotionContext *context);

// Each way of moving says which point to walk straight at, if any, and takes a step of at most a stride.
// by_navmesh.c
bool by_navmesh_steer(Walker *walker, const MotionContext *context, Vec3 *target);
// A step that `gives_way` to others is refused where it leads on to worse ground.
bool by_navmesh_step(Walker *walker, const Terrain *terrain, Vec3 step, bool gives_way);
void by_navmesh_take_route(Walker *walker, NavQuery *query);
// by_sight.c
bool by_sight_steer(Walker *walker, const MotionContext *context, Vec3 goal, Vec3 *target);
// footfall.c
bool footfall_step(Walker *walker, const Terrain *terrain, Vec3 step);
// skirting.c
// Whether something that the navmesh does not know of is in the way.
bool skirt_is_needed(const Walker *walker, const Terrain *terrain, Vec3 direction, float length_m);
// Whether what is in its way will soon have gone by.
bool skirt_lets_it_pass(const Walker *walker, const Terrain *terrain, float length_m);
void skirt_begin(Walker *walker, const Terrain *terrain);
bool skirt_steer(Walker *walker, const MotionContext *context, Vec3 *target);

// spacing.c
void spacing_avoid_neighbours(Walker *walker, MotionContext *context, uint32_t npc);
// At most of unit length.
Vec3 spacing_swerved_course(const Walker *walker, Vec3 direction, float speed_m_per_s, float distance_m);
