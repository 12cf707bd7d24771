// Carrying on when the level is swapped for a changed one.
#include "motion/state.h"

#include <assert.h>

#define NEAR_A_CHANGE_M 1.0F
#define OFF_A_LADDER_M 2.0F // from a marked end to where a climb began or ends

enum {
    TURNS_PER_TICK = 300, // to find the floor, at about ten rays, or to plan again
};

MotionLevel *motion_level_create(const Level *level, uint32_t worker_count)
{
    MotionLevel *made = NEW(MotionLevel);
    *made = (MotionLevel){
        .level = *level,
        .owns_navmesh = level->navmesh && level->def->doors.count > 0,
        .door_numbers = NEW_ARRAY(int32_t, level->def->doors.count),
        .worker_count = worker_count,
    };
    if (made->owns_navmesh) {
        made->level.navmesh = navmesh_copy(level->navmesh);
    }
    if (level->navmesh) {
        made->searcher = nav_query_create(&made->level);
        for (uint32_t i = 0; i < worker_count; i++) {
            made->queries[i] = nav_query_create(&made->level);
        }
    }
    return made;
}

void motion_level_destroy(MotionLevel *level)
{
    if (!level) {
        return;
    }
    for (uint32_t i = 0; i < level->worker_count; i++) {
        nav_query_destroy(level->queries[i]);
    }
    nav_query_destroy(level->searcher);
    if (level->owns_navmesh) {
        navmesh_close(level->level.navmesh);
    }
    free(level->door_numbers);
    free(level);
}

static void match_layout(Motion *motion)
{
    const Obstacles *obstacles = motion->def.obstacles;
    MotionLevel *current = motion->current;
    const LevelDef *def = current->level.def;
    motion->layout_revision = obstacles_layout_revision(obstacles);
    unbaked_find(&motion->unbaked, obstacles, def);
    int32_t numbers[LEVEL_MAX_DOORS];
    obstacles_match_doors(obstacles, def, numbers);
    for (uint32_t i = 0; i < def->doors.count; i++) {
        if (numbers[i] != current->door_numbers[i]) {
            current->door_numbers[i] = numbers[i];
            motion->doors_changed = true;
            motion->searching_for = NOBODY; // its walker asks again
        }
    }
}

void motion_follow_obstacles(Motion *motion)
{
    const MotionLevel *current = motion->current;
    if (motion->layout_revision != obstacles_layout_revision(motion->def.obstacles)) {
        match_layout(motion);
    }
    unbaked_follow(&motion->unbaked);
    if (motion->doors_changed && current->owns_navmesh) {
        Passage passages[LEVEL_MAX_DOORS];
        for (uint32_t i = 0; i < current->level.def->doors.count; i++) {
            passages[i] = current->door_numbers[i] == NO_DOOR ? PASSAGE_OPEN : motion->doors[current->door_numbers[i]];
        }
        navmesh_set_doors(current->level.navmesh, passages);
    }
    motion->doors_changed = false;
}

void motion_take_up_level(Motion *motion)
{
    MotionLevel *current = motion->current;
    assert(current->worker_count == motion->def.worker_count);
    current->level.rays = obstacles_rays(motion->def.obstacles);
    for (uint32_t i = 0; i < current->worker_count; i++) {
        motion->moments[i].terrain.level = &current->level;
        motion->moments[i].terrain.query = current->queries[i];
    }
    match_layout(motion);
    motion->doors_changed = true;
    motion->searching_for = NOBODY;
    motion_follow_obstacles(motion);
}

typedef struct Swap {
    const Navmesh *before, *after; // both or neither
    const LevelDef *def;           // of the new level
    NavChanges changes;
    uint32_t turns;
} Swap;

// One who is waiting already keeps its turn, however often the level changes.
static void give_turn(Swap *swap, uint32_t *in_ticks)
{
    uint32_t next = 1 + swap->turns++ / TURNS_PER_TICK;
    *in_ticks = *in_ticks > 0 ? min_u32(*in_ticks, next) : next;
}

// A change can only spoil or shorten a route if a walk no longer than the route could meet it.
static bool may_have_another_route(const Swap *swap, const Walker *walker)
{
    const WalkRoute *route = &walker->route;
    Vec3 reached = walker->body.pose.at;
    float length_m = NEAR_A_CHANGE_M;
    for (uint32_t i = route->next; i < route->count; i++) {
        length_m += flat_distance(reached, route->corners[i]);
        reached = route->corners[i];
    }
    bool is_whole = vec3_distance(reached, walker->trip.goal) < NEAR_A_CHANGE_M && route->end.polygon;
    return !is_whole || nav_changes_touch_walk(&swap->changes, walker->body.pose.at, reached, length_m);
}

static bool ladder_has_gone(const LevelDef *def, const NavLink *climb)
{
    bool has_gone = climb->takes_s > 0 && climb->kind == LINK_LADDER;
    for (const LinkDef *link = def->links.items; has_gone && link < END_OF(def->links); link++) {
        float forth_m = max_f(vec3_distance(link->from, climb->from), vec3_distance(link->to, climb->to));
        float back_m = max_f(vec3_distance(link->from, climb->to), vec3_distance(link->to, climb->from));
        has_gone = link->kind != LINK_LADDER || min_f(forth_m, back_m) > OFF_A_LADDER_M;
    }
    return has_gone;
}

static void carry_over(Swap *swap, Walker *walker)
{
    Body *body = &walker->body;
    WalkRoute *route = &walker->route;
    walker->rests_until_s = 0;
    body->nav.polygon = swap->after ? navmesh_same_polygon(swap->before, swap->after, body->nav.polygon) : 0;
    route->end.polygon = swap->after ? navmesh_same_polygon(swap->before, swap->after, route->end.polygon) : 0;
    route->wants_search &= route->end.polygon != 0;
    if (body->ground == GROUND_NAVMESH && body->nav.polygon) {
        if (walker->trip.progress == TRIP_UNDER_WAY && may_have_another_route(swap, walker)) {
            give_turn(swap, &route->plan_in_ticks);
        }
        return;
    }
    bool is_near = body->ground == GROUND_NAVMESH || !swap->after ||
                   nav_changes_touch_walk(&swap->changes, body->pose.at, body->pose.at, 2 * NEAR_A_CHANGE_M);
    body_leave_navmesh(walker);
    bool needs_floor =
        walker->crossing.link.takes_s == 0 ? is_near : ladder_has_gone(swap->def, &walker->crossing.link);
    if (needs_floor && walker->profile.moves <= MOVES_SIGHT && body->aboard_ticks == 0) {
        give_turn(swap, &body->footing_in_ticks);
    }
}

MotionLevel *motion_swap_level(Motion *motion, MotionLevel *next)
{
    MotionLevel *before = motion->current;
    Swap swap = {.def = next->level.def};
    if (before->level.navmesh && next->level.navmesh) {
        swap.before = before->level.navmesh;
        swap.after = next->level.navmesh;
        navmesh_find_changes(swap.before, swap.after, &swap.changes);
    }
    motion->current = next;
    motion_take_up_level(motion);
    for (uint32_t rank = 0; rank < motion->present.count; rank++) {
        carry_over(&swap, &motion->walkers[motion->present.items[rank]]);
    }
    return before;
}
