#include "motion/check.h"

#include "motion/motion.h"
#include "motion/placement.h"

#include <stdio.h>

#define TRIAL_TICK_S 0.1F
#define SAME_POINT_M 0.75F

struct RoutineChecker {
    Terrain terrain;
    Obstacles *obstacles;
    Passage *doors;
    Unbaked unbaked; // none
    double now_s;
    Motion *trial; // in which an NPC that moves by sight tries its legs
};

typedef struct Inspection {
    RoutineChecker *checker;
    const MotionSettings *settings;
    ProblemVisitor *visit;
    void *context;
} Inspection;

typedef struct ProblemText {
    char text[128];
} ProblemText;

RoutineChecker *routine_checker_create(const Level *level, const NavigationSettings *settings)
{
    RoutineChecker *checker = NEW(RoutineChecker);
    checker->obstacles = obstacles_create(level);
    checker->doors = passage_of_doors_at_start(level->def);
    checker->terrain =
        (Terrain){level, checker->obstacles, settings, checker->doors, nav_query_create(level), &checker->unbaked};
    checker->trial = motion_create(
        &(MotionDef){level, checker->obstacles, settings, TRIAL_TICK_S, .capacity = 1, .worker_count = 1});
    return checker;
}

void routine_checker_destroy(RoutineChecker *checker)
{
    motion_destroy(checker->trial);
    nav_query_destroy(checker->terrain.query);
    obstacles_destroy(checker->obstacles);
    free(checker->doors);
    free(checker);
}

static ProblemText point_in_words(Vec3 at)
{
    ProblemText words;
    snprintf(words.text, sizeof words.text, "[%g, %g, %g]", round(at.x * 100.0) / 100 + 0,
             round(at.y * 100.0) / 100 + 0, round(at.z * 100.0) / 100 + 0);
    return words;
}

// Stop 0 is where it starts.
static ProblemText stop_in_words(uint32_t stop, Vec3 at)
{
    ProblemText words;
    if (stop == 0) {
        snprintf(words.text, sizeof words.text, "its start %.64s", point_in_words(at).text);
    } else {
        snprintf(words.text, sizeof words.text, "patrol point %u %.64s", stop, point_in_words(at).text);
    }
    return words;
}

// The navmesh also covers the floor inside thick walls, which is no place to suggest.
static bool nearest_valid_point(const Terrain *terrain, Vec3 at, Vec3 *valid)
{
    NavPoint nearest;
    if (!nav_nearest(terrain->query, at, 4 * WORLD_LIMIT_M, &nearest)) {
        return false;
    }
    FloorPoint placement = placement_on_floor(terrain, nearest.at, false);
    NavPoint in_main_area;
    if (placement.ground == GROUND_NONE && nav_random_point(terrain->query, &(Random){0}, &in_main_area) &&
        nav_nearest_reachable(terrain->query, in_main_area, at, nav_on_foot(PASSAGE_LOCKED), &nearest)) {
        placement.feet = nav_floor_at(terrain->query, nearest.at);
    }
    *valid = placement.feet;
    return true;
}

static FloorPoint check_stop(const Inspection *inspection, uint32_t stop, Vec3 at)
{
    const Terrain *terrain = &inspection->checker->terrain;
    FloorPoint placement = placement_on_floor(terrain, at, true);
    if (placement.ground != GROUND_NONE) {
        return placement;
    }
    Error problem;
    Vec3 valid;
    if (nearest_valid_point(terrain, at, &valid)) {
        error_set(&problem, "%s is not on the floor; the nearest valid point is %s, %.1f m away",
                  stop_in_words(stop, at).text, point_in_words(valid).text, vec3_distance(at, valid));
    } else {
        error_set(&problem,
                  "%s is not on the floor, and the level has nothing to walk on; \"moves\": \"never\" needs none",
                  stop_in_words(stop, at).text);
    }
    inspection->visit(inspection->context, problem.message);
    return placement;
}

static Vec3 end_of_trial_walk(const Inspection *inspection, Vec3 from, Vec3 to)
{
    Motion *trial = inspection->checker->trial;
    Mind mind = {0};
    const NpcProfile profile = {inspection->settings, NULL, &mind, inspection->settings->moves, 0, true};
    PatrolPoint goal = {.at = to, .wait_s = 60};
    Pose start = {from, vec3(0, 0, 1)};
    motion_add(trial, 0, &profile, start, 0);
    motion_set_routine(trial, 0, &(Routine){.patrol = {&goal, 1}}, start);
    MotionUpdate update;
    // Every trip by sight ends, one way or another.
    do {
        inspection->checker->now_s += TRIAL_TICK_S;
        motion_begin_tick(trial, inspection->checker->now_s);
        motion_step(trial, 0, 0, &update);
        DoorRequests requests = motion_end_tick(trial);
        if (requests.count > 0 && requests.items[0].opens) {
            motion_set_door(trial, requests.items[0].door, 1, false);
        }
    } while (motion_intent(trial, 0)->speed_m_per_s > 0);
    motion_remove(trial, 0);
    const LevelDef *def = inspection->checker->terrain.level->def;
    for (uint32_t door = 0; door < def->doors.count; door++) {
        motion_set_door(trial, door, def->doors.items[door].open, def->doors.items[door].locked);
    }
    return update.pose.at;
}

static Vec3 nearest_approach(const Inspection *inspection, const FloorPoint *from, Vec3 to, Passage may_pass)
{
    NavQuery *query = inspection->checker->terrain.query;
    NavRights rights = rights_by_settings(inspection->settings);
    rights.may_pass = may_pass;
    rights.links |= 1U << LINK_CLIMB_UP;
    NavPoint end;
    if (inspection->settings->moves == MOVES_SIGHT || from->ground != GROUND_NAVMESH) {
        return end_of_trial_walk(inspection, from->feet, to);
    }
    return nav_nearest_reachable(query, from->nav, to, rights, &end) ? nav_floor_at(query, end.at) : from->feet;
}

static bool gets_there(const Inspection *inspection, Vec3 end, Vec3 to)
{
    const Terrain *terrain = &inspection->checker->terrain;
    return vec3_distance(end, to) <= SAME_POINT_M + terrain->settings->body.radius_m &&
           !terrain_walled(terrain, end, to);
}

static void check_leg(const Inspection *inspection, const FloorPoint *stops, uint32_t from, uint32_t to)
{
    if (stops[from].ground == GROUND_NONE || stops[to].ground == GROUND_NONE) {
        return;
    }
    Vec3 goal = stops[to].feet;
    Vec3 end = nearest_approach(inspection, &stops[from], goal, passage_by_rights(inspection->settings->opens_doors));
    if (gets_there(inspection, end, goal)) {
        return;
    }
    const char *why = "";
    if (inspection->settings->moves == MOVES_SIGHT) {
        why = " by sight";
    } else if (gets_there(inspection, nearest_approach(inspection, &stops[from], goal, PASSAGE_LOCKED), goal)) {
        why = " without opening a door that it may not";
    }
    Error problem;
    error_set(&problem, "the leg from %s to %s cannot be walked%s; it gets as far as %s",
              stop_in_words(from, stops[from].feet).text, stop_in_words(to, goal).text, why, point_in_words(end).text);
    inspection->visit(inspection->context, problem.message);
}

void routine_check(RoutineChecker *checker, const MotionSettings *settings, Vec3 start, const Routine *routine,
                   ProblemVisitor *visit, void *context)
{
    if (settings->moves == MOVES_NEVER) {
        return;
    }
    const Inspection inspection = {checker, settings, visit, context};
    uint32_t last = routine->patrol.count;
    FloorPoint *stops = NEW_ARRAY(FloorPoint, last + 1);
    for (uint32_t stop = settings->moves == MOVES_HOST; stop <= last; stop++) {
        stops[stop] = check_stop(&inspection, stop, stop == 0 ? start : routine->patrol.items[stop - 1].at);
    }
    // The game's own NPCs may climb, jump or fly.
    for (uint32_t stop = 0; stop < last && settings->moves != MOVES_HOST; stop++) {
        check_leg(&inspection, stops, stop, stop + 1);
    }
    if (last > 2 && routine->patrol_order == PATROL_LOOP && settings->moves != MOVES_HOST) {
        check_leg(&inspection, stops, last, 1);
    }
    free(stops);
}
