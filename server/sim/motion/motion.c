// Keeps the walkers, and does for them what cannot be done on many threads at once.
#include "motion/state.h"

#define GLANCES_PER_S 10.0F
#define CROWD_CELL_M 5.0F
#define SHUT_FROM_M 1.2F

enum {
    WORK_OF_STARTING_A_SEARCH = 16, // in nodes
};

Motion *motion_create(const MotionDef *def)
{
    Motion *motion = NEW(Motion);
    *motion = (Motion){
        .def = *def,
        .current = motion_level_create(def->level, def->worker_count),
        .moments = NEW_ARRAY(MotionContext, def->worker_count),
        .walkers = NEW_ARRAY(Walker, def->capacity),
        .crowd = spatial_hash_create(CROWD_CELL_M),
        .parties = parties_create(),
        .waiting.npcs = NEW_ARRAY(uint32_t, def->capacity),
        .searching_for = NOBODY,
    };
    for (uint32_t i = 0; i < def->worker_count; i++) {
        motion->moments[i] = (MotionContext){
            .terrain = {.obstacles = def->obstacles,
                        .settings = def->settings,
                        .doors = motion->doors,
                        .unbaked = &motion->unbaked},
            .tick_s = def->tick_s,
            .ticks_per_glance = max_u32(1, (uint32_t)(1 / (GLANCES_PER_S * def->tick_s) + 0.01F)),
            .crowd = motion->crowd,
        };
    }
    for (uint32_t door = 0; door < obstacles_door_count(def->obstacles); door++) {
        const DoorDef *found = obstacles_door(def->obstacles, door);
        motion_set_door(motion, door, found ? found->open : 1, found && found->locked);
    }
    motion_take_up_level(motion);
    return motion;
}

void motion_destroy(Motion *motion)
{
    if (!motion) {
        return;
    }
    for (uint32_t i = 0; i < motion->def.worker_count; i++) {
        ARRAY_FREE(&motion->moments[i].near);
    }
    motion_level_destroy(motion->current);
    unbaked_free(&motion->unbaked);
    parties_destroy(motion->parties);
    spatial_hash_destroy(motion->crowd);
    ARRAY_FREE(&motion->present);
    ARRAY_FREE(&motion->neighbours);
    ARRAY_FREE(&motion->stepped);
    ARRAY_FREE(&motion->door_requests);
    ARRAY_FREE(&motion->search.door_changes);
    free(motion->waiting.npcs);
    free(motion->walkers);
    free(motion->moments);
    free(motion);
}

void motion_set_settings(Motion *motion, const NavigationSettings *settings)
{
    motion->def.settings = settings;
    for (uint32_t i = 0; i < motion->def.worker_count; i++) {
        motion->moments[i].terrain.settings = settings;
    }
}

// Between ticks, for whatever changes a walker and does not place it anew.
static Walker *disturb(Motion *motion, uint32_t npc)
{
    Walker *walker = &motion->walkers[npc];
    walker->rests_until_s = 0;
    stride_cut_short(walker, &motion->moments[0].terrain);
    return walker;
}

// It takes up its routine, or whatever is on its mind, as if for the first time.
static void start_over(Motion *motion, Walker *walker)
{
    const RoutineState *routine_state = &walker->routine_state;
    bool at_post = vec3_distance(walker->body.pose.at, routine_state->post.at) == 0;
    behaviour_stand(walker, &motion->moments[0], EARSHOT_ACTIVITY_POST,
                    at_post ? routine_state->post.facing : walker->body.pose.facing, 0, false);
    walker->new_intent = false;
    walker->reaction.level = walker->reaction.satisfied ? walker->reaction.level : EARSHOT_IDLE;
    walker->body.velocity = vec3(0, 0, 0);
    if (!at_post && routine_state->routine.patrol.count == 0) {
        // Like any errand, this ends with going back to the post.
        walker->intent.activity = EARSHOT_ACTIVITY_LOOK;
    }
}

void motion_add(Motion *motion, uint32_t npc, const NpcProfile *profile, Pose pose, uint64_t seed)
{
    Walker *walker = &motion->walkers[npc];
    *walker = (Walker){
        .queued = walker->queued, // the slot's last holder may still be in the queue
        .rank = motion->present.count,
        .profile = *profile,
        .doors = {.opening = NO_DOOR, .to_shut = NO_DOOR},
        .search.party = NO_PARTY,
        .routine_state.frame = transform_identity(),
        .random = {seed},
    };
    walker->stagger = random_below(&walker->random, 1 << 16);
    ARRAY_PUSH(&motion->present, npc);
    body_place(walker, &motion->moments[0].terrain, pose);
    walker->routine_state.post = walker->body.pose;
    walker->reaction.came_from = walker->body.pose.at;
    start_over(motion, walker);
}

void motion_remove(Motion *motion, uint32_t npc)
{
    Walker *walker = &motion->walkers[npc];
    uint32_t last = motion->present.items[--motion->present.count];
    motion->present.items[walker->rank] = last;
    motion->walkers[last].rank = walker->rank;
    parties_leave(motion->parties, walker);
    *walker = (Walker){.queued = walker->queued};
    motion->searching_for = motion->searching_for == (int32_t)npc ? NOBODY : motion->searching_for;
}

void motion_set_profile(Motion *motion, uint32_t npc, const NpcProfile *profile)
{
    Walker *walker = &motion->walkers[npc];
    bool restarts = profile->moves != walker->profile.moves || profile->awake != walker->profile.awake;
    walker->profile = *profile;
    walker->rests_until_s = 0;
    if (restarts) {
        bool was_crossing = walker->crossing.link.takes_s > 0;
        body_place(walker, &motion->moments[0].terrain, walker_pose(walker));
        if (was_crossing && walker->body.ground == GROUND_NONE && profile->moves <= MOVES_SIGHT) {
            walker->body.ground = GROUND_FLOOR; // knocked off a ladder
            footing_find(walker, &motion->moments[0].terrain);
        }
        start_over(motion, walker);
        walker->barking.level = EARSHOT_IDLE;
        walker->barking.saw = false;
    }
}

void motion_set_routine(Motion *motion, uint32_t npc, const Routine *routine, Pose post)
{
    Walker *walker = disturb(motion, npc);
    walker->routine_state = (RoutineState){.routine = *routine, .post = post, .frame = transform_identity()};
    if (is_routine(walker->intent.activity)) {
        bool was_walking = walker->intent.speed_m_per_s > 0;
        start_over(motion, walker);
        walker->new_intent = was_walking; // or a game that moves it would walk on
    }
}

void motion_replace_patrol(Motion *motion, uint32_t npc, const Routine *routine)
{
    RoutineState *state = &motion->walkers[npc].routine_state;
    if (routine->patrol.count == state->routine.patrol.count) {
        state->routine.patrol = routine->patrol;
    } else {
        motion_set_routine(motion, npc, routine, state->post);
    }
}

void motion_place(Motion *motion, uint32_t npc, uint32_t worker, Pose pose)
{
    Walker *walker = &motion->walkers[npc];
    body_place(walker, &motion->moments[worker].terrain, pose);
    if (walker->profile.moves != MOVES_HOST) {
        walker->routine_state.post = walker->body.pose;
        start_over(motion, walker);
    }
}

void motion_displace(Motion *motion, uint32_t npc, Pose pose)
{
    Walker *walker = &motion->walkers[npc];
    body_place(walker, &motion->moments[0].terrain, pose);
    if (walker->profile.moves != MOVES_HOST) {
        start_over(motion, walker);
    }
}

void motion_carry(Motion *motion, uint32_t npc, const Carriage *carriage, bool patrol_has_moved)
{
    footing_carry(disturb(motion, npc), carriage, patrol_has_moved, motion->def.tick_s);
}

Pose motion_pose(const Motion *motion, uint32_t npc)
{
    return walker_pose(&motion->walkers[npc]);
}

Pose motion_post(const Motion *motion, uint32_t npc)
{
    return motion->walkers[npc].routine_state.post;
}

const Intent *motion_intent(const Motion *motion, uint32_t npc)
{
    return &motion->walkers[npc].intent;
}

MotionCounts motion_counts(const Motion *motion)
{
    MotionCounts counts = motion->counts;
    counts.waiting = motion->waiting.count;
    return counts;
}

void motion_set_door(Motion *motion, uint32_t door, float open, bool locked)
{
    const DoorDef *def = obstacles_door(motion->def.obstacles, door);
    Passage passage = def ? passage_of_door(def, open, locked) : PASSAGE_OPEN;
    if (passage != motion->doors[door] && motion->searching_for != NOBODY) {
        ARRAY_PUSH(&motion->search.door_changes,
                   (DoorChange){(int32_t)door, motion->doors[door], motion->search.nodes});
    }
    motion->doors_changed |= passage != motion->doors[door];
    motion->doors[door] = passage;
}

static void hash_neighbours(Motion *motion)
{
    spatial_hash_clear(motion->crowd);
    for (uint32_t rank = 0; rank < motion->neighbours.count; rank++) {
        if (motion->neighbours.items[rank].awake) {
            spatial_hash_add(motion->crowd, rank, motion->neighbours.items[rank].at);
        }
    }
    spatial_hash_build(motion->crowd);
}

void motion_begin_tick(Motion *motion, double now_s)
{
    motion_follow_obstacles(motion);
    hash_neighbours(motion); // only now, so that the steps find it in the cache
    ARRAY_RESERVE(&motion->stepped, motion->present.count);
    for (uint32_t i = 0; i < motion->def.worker_count; i++) {
        motion->moments[i].now_s = now_s;
        motion->moments[i].tick++;
        motion->moments[i].neighbours = motion->neighbours.items;
    }
}

static bool wants_place(const Walker *walker)
{
    return walker->intent.activity == EARSHOT_ACTIVITY_SEARCH && walker->search.state == PLACE_WANTED;
}

static Neighbour as_neighbour(const Walker *walker, uint32_t npc)
{
    return (Neighbour){
        .npc = npc,
        .at = walker_pose(walker).at,
        .velocity = walker->body.velocity,
        .goal = walker->trip.goal,
        .walking = walker->trip.progress == TRIP_UNDER_WAY,
        .awake = walker->profile.awake,
        .needs_service = walker->route.wants_search || walker->search.party != NO_PARTY || wants_place(walker) ||
                         walker->doors.opening != NO_DOOR || walker->doors.to_shut != NO_DOOR,
    };
}

void motion_prefetch(const Motion *motion, uint32_t soon, uint32_t later)
{
    const Walker *walker = &motion->walkers[soon];
    prefetch(&motion->walkers[later], offsetof(Walker, body.velocity));
    __builtin_prefetch(walker->profile.mind);
    __builtin_prefetch(&motion->stepped.items[walker->rank]);
    if (walker->rests_until_s > 0 || walker->stride.ticks_left > 0) {
        __builtin_prefetch(&motion->neighbours.items[walker->rank]);
        return;
    }
    prefetch(&walker->profile.mind->focus.in_view, offsetof(Mind, rival_until_s) - offsetof(Mind, focus.in_view));
    prefetch(&walker->body.velocity, offsetof(Walker, route.corners[2]) - offsetof(Walker, body.velocity));
    if (walker->profile.moves == MOVES_SIGHT) {
        prefetch(&walker->detour, sizeof walker->detour + sizeof walker->lane);
    }
}

// After a step that began at `from`. 0 for one who has anything to do.
static double rest_until_s(const Walker *walker, const MotionContext *context, Pose from)
{
    const Body *body = &walker->body;
    bool waits = walker->profile.mind->level == EARSHOT_IDLE && walker->trip.progress == TRIP_NONE &&
                 (is_routine(walker->intent.activity) || !walker->profile.awake) && !walker->reaction.looks_around &&
                 body->aboard_ticks == 0 && walker->route.plan_in_ticks == 0 && vec3_equal(from.at, body->pose.at) &&
                 vec3_equal(from.facing, body->pose.facing);
    // One whose wait is over, and who has not set out, is at its post.
    return !waits ? 0 : walker->reaction.until_s > context->now_s ? walker->reaction.until_s : INFINITY;
}

static bool may_skip_step(const Walker *walker, double now_s)
{
    AlertLevel level = walker->profile.mind->level;
    return walker->stride.ticks_left > 0 ? level == walker->stride.level
                                         : level == EARSHOT_IDLE && now_s < walker->rests_until_s;
}

// Reads no more of the walker than it has to.
static void skip_step(Motion *motion, Walker *walker, const MotionContext *context, uint32_t npc)
{
    stride_advance(walker, &context->terrain);
    const Neighbour *before = walker->rank < motion->neighbours.count ? &motion->neighbours.items[walker->rank] : NULL;
    Neighbour *stepped = &motion->stepped.items[walker->rank];
    *stepped = before && before->npc == npc ? *before : as_neighbour(walker, npc);
    stepped->at = walker_pose(walker).at;
    stepped->needs_service = false;
}

// Returns how many ticks that was for.
static uint32_t act(const Motion *motion, Walker *walker, MotionContext *context, uint32_t npc, MotionUpdate *update)
{
    behaviour_step(walker, context);
    uint32_t ticks = motion->def.no_shortcuts ? 1 : stride_ticks(walker, context);
    context->tick_s = (float)ticks * motion->def.tick_s;
    travel_step(walker, context, npc);
    context->tick_s = motion->def.tick_s;
    update->stuck = walker->trip.progress == TRIP_STUCK;
    update->stuck_goal = walker->trip.goal;
    update->link = walker->crossing.link;
    update->new_intent = walker->new_intent;
    walker->new_intent = false;
    return ticks;
}

static void take_step(Motion *motion, Walker *walker, MotionContext *context, uint32_t npc, MotionUpdate *update)
{
    Pose from = walker_pose(walker);
    bool has_footing = footing_keep(walker, context);
    if (walker->profile.awake) {
        update->barks = barks_choose(walker, context->now_s, &update->bark);
    }
    bool acts = has_footing && walker->profile.awake && walker->profile.moves != MOVES_NEVER;
    uint32_t ticks = acts ? act(motion, walker, context, npc, update) : 1;
    if (ticks > 1 || walker->stride.ticks_left > 0) {
        stride_extend(walker, from, ticks);
        stride_advance(walker, &context->terrain);
    }
    Neighbour *stepped = &motion->stepped.items[walker->rank];
    *stepped = as_neighbour(walker, npc);
    bool may_rest = has_footing && !stepped->needs_service && !motion->def.no_shortcuts;
    walker->rests_until_s = may_rest ? rest_until_s(walker, context, from) : 0;
}

void motion_step(Motion *motion, uint32_t npc, uint32_t worker, MotionUpdate *update)
{
    Walker *walker = &motion->walkers[npc];
    MotionContext *context = &motion->moments[worker];
    *update = (MotionUpdate){0};
    if (may_skip_step(walker, context->now_s)) {
        skip_step(motion, walker, context, npc);
    } else {
        take_step(motion, walker, context, npc, update);
    }
    update->pose = walker_pose(walker);
}

static void note_door_use(Motion *motion, Walker *walker, uint32_t npc)
{
    DoorUse *doors = &walker->doors;
    if (doors->opening != NO_DOOR && !obstacles_door(motion->def.obstacles, (uint32_t)doors->opening)) {
        doors->opening = NO_DOOR;
    } else if (doors->opening != NO_DOOR && doors->waited_s >= motion->def.settings->door_s) {
        ARRAY_PUSH(&motion->door_requests, (DoorRequest){npc, (uint32_t)doors->opening, true});
        doors->to_shut = walker->profile.settings->shuts_doors ? doors->opening : NO_DOOR;
        doors->opening = NO_DOOR;
    } else if (doors->to_shut != NO_DOOR) {
        const DoorDef *door = obstacles_door(motion->def.obstacles, (uint32_t)doors->to_shut);
        if (!door || box_distance_m(&door->box, walker->body.pose.at) > SHUT_FROM_M) {
            if (door && is_routine(walker->intent.activity)) {
                ARRAY_PUSH(&motion->door_requests, (DoorRequest){npc, (uint32_t)doors->to_shut, false});
            }
            doors->to_shut = NO_DOOR;
        }
    }
}

static void note_wants(Motion *motion, Walker *walker, uint32_t npc)
{
    if (walker->search.party != NO_PARTY && walker->intent.activity != EARSHOT_ACTIVITY_SEARCH) {
        parties_leave(motion->parties, walker);
    }
    if ((walker->route.wants_search || wants_place(walker)) && !walker->queued &&
        motion->searching_for != (int32_t)npc) {
        Queue *queue = &motion->waiting;
        queue->npcs[(queue->first + queue->count++) % motion->def.capacity] = npc;
        walker->queued = true;
    }
}

static void serve_next(Motion *motion, int32_t *budget)
{
    Queue *queue = &motion->waiting;
    uint32_t npc = queue->npcs[queue->first];
    queue->first = (queue->first + 1) % motion->def.capacity;
    queue->count--;
    Walker *walker = &motion->walkers[npc];
    walker->queued = false;
    if (wants_place(walker)) {
        parties_give_place(motion->parties, walker, &motion->moments[0], budget);
    } else if (walker->route.wants_search) {
        PathSearch *search = &motion->search;
        search->from = walker->body.nav;
        search->to = walker->route.end;
        search->rights = walker_rights(walker);
        search->nodes = 0;
        search->door_changes.count = 0;
        nav_search_begin(motion->current->searcher, search->from, search->to, search->rights);
        walker->route.searched_end = walker->route.end.at;
        motion->searching_for = (int32_t)npc;
        motion->counts.path_searches++;
        *budget -= WORK_OF_STARTING_A_SEARCH;
    }
}

static void continue_search(Motion *motion, int32_t *budget)
{
    Walker *walker = &motion->walkers[motion->searching_for];
    int32_t before = *budget;
    if (!walker->route.wants_search) {
        motion->searching_for = NOBODY;
    } else if (nav_search_continue(motion->current->searcher, budget)) {
        by_navmesh_take_route(walker, motion->current->searcher);
        motion->searching_for = NOBODY;
    }
    motion->search.nodes += before - *budget;
}

static void serve_queue(Motion *motion)
{
    int32_t budget = motion->def.settings->path_nodes_per_tick;
    parties_begin_tick(motion->parties);
    while (budget > 0 && (motion->searching_for != NOBODY || motion->waiting.count > 0)) {
        if (motion->searching_for == NOBODY) {
            serve_next(motion, &budget);
        } else {
            continue_search(motion, &budget);
        }
    }
    motion->counts.path_nodes += (uint64_t)(motion->def.settings->path_nodes_per_tick - budget);
}

DoorRequests motion_end_tick(Motion *motion)
{
    motion->door_requests.count = 0;
    NeighbourArray spare = motion->neighbours;
    motion->neighbours = motion->stepped;
    motion->stepped = spare;
    motion->neighbours.count = motion->present.count;
    for (uint32_t rank = 0; rank < motion->present.count; rank++) {
        const Neighbour *stepped = &motion->neighbours.items[rank];
        if (stepped->needs_service) {
            note_door_use(motion, &motion->walkers[stepped->npc], stepped->npc);
            note_wants(motion, &motion->walkers[stepped->npc], stepped->npc);
        }
    }
    serve_queue(motion);
    return (DoorRequests){motion->door_requests.items, motion->door_requests.count};
}
