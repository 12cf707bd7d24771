#include "motion/settings.h"

const char *const MOVES_NAMES[] = {"navmesh", "sight", "host", "never", NULL};
static const char *const DOOR_RIGHTS_NAMES[] = {"none", "unlocked", "all", NULL};
static const char *const PATROL_ORDER_NAMES[] = {"loop", "back_and_forth", NULL};

static const Setting MOTION_ROWS[] = {
    CHOICE_SETTING(MotionSettings, moves, "navmesh", MOVES_NAMES,
                   "How it moves: on the navmesh, by raycasts, under the game's control, or not at all."),
    CHOICE_SETTING(MotionSettings, opens_doors, "unlocked", DOOR_RIGHTS_NAMES, "Which shut doors it may open."),
    BOOL_SETTING(MotionSettings, shuts_doors, false, "While idle, it shuts the doors that it opened behind it."),
    BOOL_SETTING(MotionSettings, climbs_ladders, true, "Whether it uses the links that are ladders."),
    BOOL_SETTING(MotionSettings, jumps, true, "Whether it uses the links that are jumps and vaults."),
    FLOAT_SETTING(MotionSettings, patrol_m_per_s, 1.4, 0.1, 20, "Its speed while idle or suspicious."),
    FLOAT_SETTING(MotionSettings, search_m_per_s, 2.2, 0.1, 20, "Its speed while searching."),
    FLOAT_SETTING(MotionSettings, chase_m_per_s, 4.5, 0.1, 20, "Its speed while alert."),
    FLOAT_SETTING(MotionSettings, turn_deg_per_s, 240, 20, 3600,
                  "How fast it turns. This doubles while it is alert, and again as it nears what it walks to."),
    FLOAT_SETTING(MotionSettings, feeler_m, 3, 1, 20, "How far ahead an NPC that moves by sight looks for obstacles."),
    FLOAT_SETTING(MotionSettings, pause_s, 0.8, 0, 60,
                  "How long it stands and stares, once suspicious, before it goes to look."),
    FLOAT_SETTING(MotionSettings, look_s, 2, 0, 60, "How long it looks around at each place that it checks."),
    FLOAT_SETTING(MotionSettings, search_radius_m, 15, 1, 60,
                  "How far from the last known position a search spreads, measured on foot."),
    FLOAT_SETTING(MotionSettings, chase_gap_m, 1.5, 0.5, 200, "How close it comes to a target that it can see."),
    BOOL_SETTING(MotionSettings, barks, true, "Whether it remarks on what it notices, as \"bark\" events."),
    FLOAT_SETTING(MotionSettings, bark_cooldown_s, 8, 0, 3600, "The least time between two barks for one reason."),
};
const SettingTable MOTION_SETTINGS = SETTING_TABLE(MotionSettings, MOTION_ROWS);

static const Setting PATROL_POINT_ROWS[] = {
    POINT_SETTING(PatrolPoint, at, "required", "Where its feet go."),
    FLOAT_SETTING(PatrolPoint, wait_s, 0, 0, 86400, "How long it stays there."),
    POINT_SETTING(PatrolPoint, facing, "[0, 0, 0]", "The direction that it faces while it waits; zero for any."),
    BOOL_SETTING(PatrolPoint, looks_around, false, "Looks to either side while it waits."),
};
static const SettingTable PATROL_POINT_SETTINGS = SETTING_TABLE(PatrolPoint, PATROL_POINT_ROWS);

static const Setting ROUTINE_ROWS[] = {
    LIST_SETTING(Routine, patrol, "[]", PATROL_POINT_SETTINGS, PATROL_MAX_POINTS,
                 "The points that it walks between while idle."),
    CHOICE_SETTING(Routine, patrol_order, "loop", PATROL_ORDER_NAMES, "What it does after the last point."),
    FLOAT_SETTING(Routine, wander_m, 0, 0, 200, "While idle, it wanders within this distance of where it started."),
    FLOAT_SETTING(Routine, wander_wait_s, WANDER_WAIT_S, 0, 3600, "The average wait between two walks of a wanderer."),
};

static const char *routine_objection(const void *filled)
{
    const Routine *routine = filled;
    return routine->patrol.count > 0 && routine->wander_m > 0 ? "an NPC has either a patrol or wander_m, not both"
                                                              : NULL;
}
const SettingTable ROUTINE_SETTINGS = {SETTING_ROWS(Routine, ROUTINE_ROWS), .objection = routine_objection};

static const Setting NAVIGATION_ROWS[] = {
    {.type = SETTING_GROUP,
     .offset = offsetof(NavigationSettings, body),
     .fallback = "{}",
     .table = &NAV_SETTINGS,
     .about = NEEDS_RESTART("The body that the navmesh is made for.")},
    FLOAT_SETTING(NavigationSettings, snap_m, 1, 0, 10,
                  "A spawn or patrol point this close to the floor is moved onto it; others are reported."),
    INT_SETTING(NavigationSettings, path_nodes_per_tick, 6000, 64, 10000000,
                "The budget of polygons per tick for all path searches. The rest are queued."),
    FLOAT_SETTING(NavigationSettings, door_s, 0.5, 0, 30, "How long an NPC takes to open a door."),
};
const SettingTable NAVIGATION_SETTINGS = SETTING_TABLE(NavigationSettings, NAVIGATION_ROWS);
