// What a save keeps of the walkers, and of the work that they share.
#include "motion/state.h"

#define FARTHEST_RESCUE_M 10.0F

static const char *const PASSAGE_NAMES[] = {"open", "shut", "locked", "none", NULL};

// ---- One walker ----

static void archive_pose(Archive *archive, void *pose)
{
    typedef Pose Self;
    static const SavedField ROWS[] = {
        SAVED(at, AS_FLOAT(-WORLD_LIMIT_M, WORLD_LIMIT_M)),
        SAVED(facing, AS_DIRECTION),
    };
    ARCHIVE_FIELDS(archive, ROWS, pose);
}

static void archive_body(Archive *archive, void *body)
{
    static const char *const GROUNDS[] = {"none", "floor", "navmesh", NULL};
    typedef Body Self;
    static const SavedField ROWS[] = {
        SAVED(pose, AS_GROUP(archive_pose)),
        SAVED(velocity, AS_VELOCITY),
        SAVED(ground, AS_CHOICE(GROUNDS)),
        SAVED(room.radius_m, AS_NUMBER),
        SAVED(room.is_level, AS_FLAG),
        SAVED(off_navmesh, AS_FLOAT(-100, 100)),
        SAVED(swerve, AS_VELOCITY),
        SAVED(floor.at, AS_POINT),
        SAVED(floor.normal, AS_DIRECTION),
        SAVED(footing_in_ticks, AS_INTEGER(0, 1000)),
        SAVED(stays_aboard, AS_FLAG),
        SAVED(aboard_ticks, AS_INTEGER(0, 1000)),
        SAVED_APART(nav),
        NOT_SAVED(floor), // nothing else of it is read
    };
    ARCHIVE_FIELDS(archive, ROWS, body);
}

static void archive_intent(Archive *archive, void *intent)
{
    typedef Intent Self;
    static const SavedField ROWS[] = {
        SAVED(activity, AS_CHOICE(ACTIVITY_NAMES)),
        SAVED(to, AS_POINT),
        SAVED(speed_m_per_s, AS_FLOAT(0, 100)),
        SAVED(facing, AS_DIRECTION),
    };
    ARCHIVE_FIELDS(archive, ROWS, intent);
}

static void archive_trip(Archive *archive, void *trip)
{
    static const char *const PROGRESS[] = {"none", "under_way", "arrived", "fell_short", "stuck", NULL};
    typedef Trip Self;
    static const SavedField ROWS[] = {
        SAVED(progress, AS_CHOICE(PROGRESS)),
        SAVED(goal, AS_POINT),
        SAVED(within_m, AS_NUMBER),
        SAVED(needs_plan, AS_FLAG),
        SAVED(skirts_box, AS_FLAG),
        SAVED(is_stranded, AS_FLAG),
        SAVED(straight_m, AS_NUMBER),
        SAVED(started_s, AS_PAST),
        SAVED(gained_s, AS_PAST),
        SAVED(closest_m, AS_NUMBER_OR_INFINITY),
        SAVED(stalled_s, AS_NUMBER),
        SAVED(barging_s, AS_NUMBER),
        SAVED(setbacks, AS_COUNT),
        SAVED(setback_m, AS_NUMBER),
        SAVED(probing.nearest, AS_POINT),
        SAVED(probing.bearing, AS_DIRECTION),
        SAVED(probing.circled, AS_NUMBER),
    };
    ARCHIVE_FIELDS(archive, ROWS, trip);
}

static void archive_reaction(Archive *archive, void *reaction)
{
    typedef Reaction Self;
    static const SavedField ROWS[] = {
        SAVED(level, AS_CHOICE(ALERT_LEVEL_NAMES)),
        SAVED(revision, AS_BITS),
        SAVED(course, AS_VELOCITY),
        SAVED(seen_s, AS_TIME),
        SAVED(came_from, AS_POINT),
        SAVED(satisfied, AS_FLAG),
        SAVED(since_s, AS_PAST),
        SAVED(until_s, AS_TIME),
        SAVED(gaze, AS_DIRECTION),
        SAVED(looks_around, AS_FLAG),
    };
    ARCHIVE_FIELDS(archive, ROWS, reaction);
}

static void archive_searching(Archive *archive, void *searching)
{
    static const char *const STATES[] = {"not_wanted", "wanted", "given", "none_left", NULL};
    typedef Searching Self;
    static const SavedField ROWS[] = {
        SAVED(party, AS_INTEGER(NO_PARTY, INT32_MAX)),
        SAVED(state, AS_CHOICE(STATES)),
        SAVED(place, AS_POINT),
        SAVED(checked, AS_COUNT),
        SAVED(starts_afresh, AS_FLAG),
    };
    ARCHIVE_FIELDS(archive, ROWS, searching);
}

static void archive_barking(Archive *archive, void *barking)
{
    typedef Barking Self;
    static const SavedField ROWS[] = {
        SAVED(level, AS_CHOICE(ALERT_LEVEL_NAMES)),
        SAVED(focus_changed_s, AS_TIME),
        SAVED(saw, AS_FLAG),
        SAVED_BY(allowed_s, BARK_REASON_NAMES, AS_TIME),
    };
    ARCHIVE_FIELDS(archive, ROWS, barking);
}

static void archive_link(Archive *archive, void *link)
{
    typedef NavLink Self;
    static const SavedField ROWS[] = {
        SAVED(kind, AS_CHOICE(LINK_KIND_NAMES)),
        SAVED(from, AS_FLOAT(-WORLD_LIMIT_M, WORLD_LIMIT_M)),
        SAVED(to, AS_FLOAT(-WORLD_LIMIT_M, WORLD_LIMIT_M)),
        SAVED(takes_s, AS_FLOAT(0, 10000)),
    };
    ARCHIVE_FIELDS(archive, ROWS, link);
}

static void archive_route(Archive *archive, void *route)
{
    typedef WalkRoute Self;
    static const SavedField ROWS[] = {
        SAVED(searched_end, AS_POINT),
        SAVED(wants_search, AS_FLAG),
        SAVED(next, AS_COUNT),
        SAVED(shortcut_in_m, AS_NUMBER),
        SAVED_LIST(corners, count, AS_POINT),
        SAVED(plan_in_ticks, AS_INTEGER(0, 1000)),
        SAVED(link, AS_GROUP(archive_link)),
        SAVED_APART(end),
    };
    ARCHIVE_FIELDS(archive, ROWS, route);
}

static void archive_feeler_hit(Archive *archive, void *hit)
{
    typedef FeelerHit Self;
    static const SavedField ROWS[] = {
        SAVED(blocked, AS_FLAG),   SAVED(free_m, AS_FLOAT(0, LEVEL_MAX_EXTENT_M)),
        SAVED(reached, AS_POINT),  SAVED(obstacle, AS_POINT),
        SAVED(into, AS_DIRECTION),
    };
    ARCHIVE_FIELDS(archive, ROWS, hit);
}

static void archive_detour(Archive *archive, void *detour)
{
    typedef Detour Self;
    static const SavedField ROWS[] = {
        SAVED(side, AS_INTEGER(-1, 1)), SAVED(target, AS_POINT),      SAVED(edge, AS_POINT),
        SAVED(closest_m, AS_NUMBER),    SAVED(into, AS_DIRECTION),    SAVED(hand, AS_GROUP(archive_feeler_hit)),
        SAVED(course, AS_DIRECTION),    SAVED(wound, AS_NUMBER),      SAVED(walked_m, AS_NUMBER),
        SAVED(look_in_m, AS_NUMBER),    SAVED(feel_in_m, AS_NUMBER),  SAVED(turned_back, AS_FLAG),
        SAVED(bumped, AS_FLAG),         SAVED(sidestepping, AS_FLAG), SAVED(failures, AS_COUNT),
    };
    ARCHIVE_FIELDS(archive, ROWS, detour);
}

// False where its polygon is not in this navmesh.
static bool archive_nav_point(Archive *archive, const char *key, const NavQuery *query, NavPoint *point)
{
    Vec3 middle = {0};
    bool has_polygon = !archive_is_loading(archive) && query && nav_polygon_middle(query, point->polygon, &middle);
    ArchiveGroup outer = archive_enter(archive, key);
    ARCHIVE_VALUE(archive, "at", point->at, AS_POINT);
    ARCHIVE_VALUE(archive, "has_polygon", has_polygon, AS_FLAG);
    ARCHIVE_VALUE(archive, "middle", middle, AS_POINT);
    archive_leave(archive, outer);
    if (archive_is_loading(archive)) {
        point->polygon = has_polygon && query ? nav_polygon_with_middle(query, middle) : 0;
    }
    return !has_polygon || point->polygon;
}

static void forget_the_way(Walker *walker)
{
    walker->route = (WalkRoute){0};
    walker->lane = (Lane){0};
    walker->detour = (Detour){.failures = walker->detour.failures};
    walker->trip.skirts_box = false;
    walker->trip.needs_plan = true;
    walker->trip.closest_m = INFINITY;
    walker->search.state = walker->search.state == PLACE_GIVEN ? PLACE_WANTED : walker->search.state;
}

static void settle_loaded(Walker *walker, bool has_its_polygons)
{
    RoutineState *routine = &walker->routine_state;
    routine->point = routine->point < routine->routine.patrol.count ? routine->point : 0;
    const WalkRoute *route = &walker->route;
    bool is_adrift = !walker->body.nav.polygon && (walker->body.ground == GROUND_NAVMESH || route->wants_search);
    if (!has_its_polygons || is_adrift || route->next > route->count ||
        (walker->trip.skirts_box && route->next == ROUTE_CORNERS)) {
        forget_the_way(walker);
        // It finds the navmesh again when it next plans.
        walker->body.ground = walker->body.ground == GROUND_NAVMESH ? GROUND_FLOOR : walker->body.ground;
    }
}

static void archive_walker(Archive *archive, Walker *walker, const NavQuery *query)
{
    typedef Walker Self;
    static const SavedField ROWS[] = {
        SAVED(new_intent, AS_FLAG),
        SAVED(stagger, AS_BITS),
        SAVED_AS("moves", profile.moves, AS_CHOICE(MOVES_NAMES)),
        SAVED(stride.pose, AS_GROUP(archive_pose)),
        SAVED(stride.ticks_left, AS_INTEGER(0, 16)),
        SAVED(stride.level, AS_CHOICE(ALERT_LEVEL_NAMES)),
        SAVED(body, AS_GROUP(archive_body)),
        SAVED(crossing.link, AS_GROUP(archive_link)),
        SAVED(crossing.done_s, AS_FLOAT(0, 10000)),
        SAVED(intent, AS_GROUP(archive_intent)),
        SAVED(trip, AS_GROUP(archive_trip)),
        SAVED(doors.opening, AS_NAME(DOORS_BY_NUMBER)),
        SAVED(doors.waited_s, AS_NUMBER),
        SAVED(doors.to_shut, AS_NAME(DOORS_BY_NUMBER)),
        SAVED(reaction, AS_GROUP(archive_reaction)),
        SAVED(search, AS_GROUP(archive_searching)),
        SAVED(barking, AS_GROUP(archive_barking)),
        SAVED(route, AS_GROUP(archive_route)),
        SAVED(detour, AS_GROUP(archive_detour)),
        SAVED(lane.from, AS_POINT),
        SAVED(lane.direction, AS_DIRECTION),
        SAVED(lane.length_m, AS_NUMBER),
        SAVED(lane.is_clear, AS_FLAG),
        SAVED_AS("post", routine_state.post, AS_GROUP(archive_pose)),
        SAVED_AS("patrol_origin", routine_state.frame.at, AS_FLOAT(-3 * WORLD_LIMIT_M, 3 * WORLD_LIMIT_M)),
        SAVED_AS("patrol_axes", routine_state.frame.axes, AS_DIRECTION),
        SAVED_AS("patrol_point", routine_state.point, AS_COUNT),
        SAVED_AS("patrols_backwards", routine_state.backwards, AS_FLAG),
        SAVED(random, AS_BITS),
        NOT_SAVED(routine_state.routine),
        NOT_SAVED(profile),
        NOT_SAVED(rests_until_s),
        NOT_SAVED(queued),
        NOT_SAVED(rank),
    };
    ARCHIVE_FIELDS(archive, ROWS, walker);
    bool has_its_polygons = archive_nav_point(archive, "on_navmesh", query, &walker->body.nav);
    has_its_polygons &= archive_nav_point(archive, "route_end", query, &walker->route.end);
    if (archive_is_loading(archive)) {
        settle_loaded(walker, has_its_polygons);
    }
}

void motion_resettle(Motion *motion, uint32_t npc)
{
    Walker *walker = &motion->walkers[npc];
    const Terrain *terrain = &motion->moments[0].terrain;
    Pose pose = walker_pose(walker);
    bool had_ground = walker->body.ground != GROUND_NONE;
    forget_the_way(walker);
    body_place(walker, terrain, pose);
    if (had_ground && walker->body.ground == GROUND_NONE) {
        NavPoint near;
        bool is_near = terrain->query && nav_nearest(terrain->query, pose.at, FARTHEST_RESCUE_M, &near);
        body_place(walker, terrain, is_near ? (Pose){near.at, pose.facing} : walker->routine_state.post);
    }
}

// ---- What they share ----

static bool is_present(const Motion *motion, uint32_t npc)
{
    return motion->walkers[npc].profile.mind;
}

static void archive_walkers(Motion *motion, Archive *archive)
{
    uint32_t count = motion->present.count;
    for (ArchiveList list = archive_list(archive, "walkers", count, count); archive_next(&list);) {
        uint32_t npc = motion->present.items[list.index];
        ARCHIVE_VALUE(archive, "slot", npc, AS_SLOT);
        if (is_present(motion, npc)) {
            archive_walker(archive, &motion->walkers[npc], motion->current->searcher);
        }
    }
}

static void archive_neighbour(Archive *archive, void *neighbour)
{
    typedef Neighbour Self;
    static const SavedField ROWS[] = {
        SAVED_AS("slot", npc, AS_SLOT), SAVED(at, AS_POINT),   SAVED(velocity, AS_VELOCITY), SAVED(goal, AS_POINT),
        SAVED(walking, AS_FLAG),        SAVED(awake, AS_FLAG), NOT_SAVED(needs_service),
    };
    ARCHIVE_FIELDS(archive, ROWS, neighbour);
}

static void archive_queue(Motion *motion, Archive *archive)
{
    Queue *queue = &motion->waiting;
    for (ArchiveList list = archive_list(archive, "waiting", queue->count, motion->def.capacity);
         archive_next(&list);) {
        uint32_t npc = queue->npcs[(queue->first + list.index) % motion->def.capacity];
        ARCHIVE_VALUE(archive, "slot", npc, AS_SLOT);
        if (archive_has_loaded(archive) && !motion->walkers[npc].queued) {
            motion->walkers[npc].queued = true;
            queue->npcs[queue->count++] = npc;
        }
    }
}

static void archive_door_change(Archive *archive, void *change)
{
    typedef DoorChange Self;
    static const SavedField ROWS[] = {
        SAVED(door, AS_NEEDED_NAME(DOORS_BY_NUMBER)),
        SAVED(before, AS_CHOICE(PASSAGE_NAMES)),
        SAVED(after_nodes, AS_COUNT),
    };
    ARCHIVE_FIELDS(archive, ROWS, change);
}

// Undoes the change, and a second time does it again.
static void toggle(Motion *motion, DoorChange *change)
{
    Passage other = motion->doors[change->door];
    motion->doors[change->door] = change->before;
    change->before = other;
    motion->doors_changed = true;
}

static void search_on_to(Motion *motion, int32_t nodes, int32_t *done)
{
    if (nodes > *done) {
        int32_t budget = nodes - *done;
        motion_follow_obstacles(motion);
        nav_search_continue(motion->current->searcher, &budget);
        *done = nodes;
    }
}

// Detour's half-finished search cannot be saved, so it is done again with the doors as they were at each step.
static void repeat_search(Motion *motion)
{
    PathSearch *search = &motion->search;
    for (uint32_t i = search->door_changes.count; i-- > 0;) {
        toggle(motion, &search->door_changes.items[i]);
    }
    motion_follow_obstacles(motion);
    nav_search_begin(motion->current->searcher, search->from, search->to, search->rights);
    int32_t done = 0;
    for (DoorChange *change = search->door_changes.items; change < END_OF(search->door_changes); change++) {
        search_on_to(motion, change->after_nodes, &done);
        toggle(motion, change);
    }
    search_on_to(motion, search->nodes, &done);
}

// A search that cannot be repeated starts afresh, since its walker still wants one.
static void archive_search(Motion *motion, Archive *archive)
{
    typedef PathSearch Self;
    static const SavedField ROWS[] = {
        SAVED(rights.may_pass, AS_CHOICE(PASSAGE_NAMES)),
        SAVED(rights.costs, AS_INTEGER(0, NAV_NO_COSTS)),
        SAVED(rights.may_enter, AS_INTEGER(0, OFF_LIMITS_ALWAYS)),
        SAVED(rights.links, AS_BITS),
        SAVED(nodes, AS_COUNT),
        SAVED_GROWING(door_changes, AS_GROUP(archive_door_change)),
        SAVED_APART(from),
        SAVED_APART(to),
    };
    PathSearch *search = &motion->search;
    uint32_t npc = (uint32_t)motion->searching_for;
    for (ArchiveList list = archive_list(archive, "searches", motion->searching_for != NOBODY, 1);
         archive_next(&list);) {
        ARCHIVE_VALUE(archive, "slot", npc, AS_SLOT);
        ARCHIVE_FIELDS(archive, ROWS, search);
        archive_nav_point(archive, "from", motion->current->searcher, &search->from);
        archive_nav_point(archive, "to", motion->current->searcher, &search->to);
        if (archive_has_loaded(archive) && !archive_is_rebaked(archive) && is_present(motion, npc) &&
            search->from.polygon && search->to.polygon && search->rights.may_pass < PASSAGE_NONE) {
            motion->searching_for = (int32_t)npc;
            repeat_search(motion);
        }
    }
}

void motion_archive(Motion *motion, Archive *archive)
{
    typedef Motion Self;
    static const SavedField ROWS[] = {
        SAVED_GROWING(neighbours, AS_GROUP(archive_neighbour)),
        SAVED_APART(current),
        SAVED_APART(moments),
        SAVED_APART(walkers),
        SAVED_APART(parties),
        SAVED_APART(waiting),
        SAVED_APART(searching_for),
        SAVED_APART(search),
        NOT_SAVED(def),
        SAVED_APART(doors),
        NOT_SAVED(unbaked),
        NOT_SAVED(layout_revision),
        NOT_SAVED(doors_changed),
        NOT_SAVED(present),
        NOT_SAVED(stepped),
        NOT_SAVED(crowd),
        NOT_SAVED(door_requests),
        NOT_SAVED(counts),
    };
    ARCHIVE_FIELDS(archive, ROWS, motion);
    uint32_t tick = motion->moments[0].tick;
    ARCHIVE_VALUE(archive, "tick", tick, AS_BITS);
    uint32_t door_count = obstacles_door_count(motion->def.obstacles);
    for (ArchiveList doors = archive_by_name(archive, "doors", DOORS_BY_NUMBER, door_count); archive_next(&doors);) {
        if (obstacles_door(motion->def.obstacles, doors.index)) {
            ARCHIVE_VALUE(archive, "passage", motion->doors[doors.index], AS_CHOICE(PASSAGE_NAMES));
        }
    }
    if (archive_is_loading(archive)) {
        motion->doors_changed = true;
        motion_follow_obstacles(motion);
    }
    archive_walkers(motion, archive);
    parties_archive(motion->parties, motion->walkers, &motion->present, archive);
    archive_queue(motion, archive);
    archive_search(motion, archive);
    if (archive_is_loading(archive)) {
        motion_follow_obstacles(motion);
        for (uint32_t i = 0; i < motion->def.worker_count; i++) {
            motion->moments[i].tick = tick;
            motion->moments[i].now_s = archive_scope(archive)->now_s;
        }
    }
}
