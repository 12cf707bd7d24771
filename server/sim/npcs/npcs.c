#include "sim/npcs/npcs.h"

#include "base/random.h"
#include "sim/environment/placements.h"
#include "sim/level_bakes.h"
#include "sim/retune.h"
#include "sim/saving/hooks.h"
#include "sim/sound/pool.h"

#define DOORWAY_M 0.6F // a door is not shut on anybody this close to it

enum {
    WALKERS_AHEAD = 3
};

_Static_assert((int)LINK_CLIMB_UP == EARSHOT_TRAVERSAL_CLIMB_UP, "a LinkKind is sent as it is");

typedef struct PendingBark {
    bool due, voiced;
    BarkReason reason;
} PendingBark;

// Where its routine comes from.
typedef struct Orders {
    int32_t routine_of; // one of the world's NPCs; or NO_NAME, for a post or a patrol that the game gave it
    float wander_m;     // round that post
    ARRAY(PatrolPoint) patrol;
    bool back_and_forth;
} Orders;

typedef struct Npcs {
    Motion *motion;
    PendingBark *barks; // by actor_index()
    Orders *orders;     // likewise
} Npcs;

static void create(Sim *sim)
{
    const MotionDef def = {
        .level = sim_walking_level(sim),
        .obstacles = sim->obstacles,
        .settings = &sim->world->navigation,
        .tick_s = sim->tick_s,
        .capacity = sim->config.max_actors,
        .worker_count = workers_count(sim->config.workers),
        .no_shortcuts = sim->config.no_shortcuts,
    };
    sim->npcs = NEW(Npcs);
    *sim->npcs = (Npcs){motion_create(&def), NEW_ARRAY(PendingBark, def.capacity), NEW_ARRAY(Orders, def.capacity)};
}

static void destroy(Sim *sim)
{
    motion_destroy(sim->npcs->motion);
    for (uint32_t npc = 0; npc < sim->config.max_actors; npc++) {
        free(sim->npcs->orders[npc].patrol.items);
    }
    free(sim->npcs->barks);
    free(sim->npcs->orders);
    free(sim->npcs);
}

static NpcProfile profile_of(const Sim *sim, const Actor *npc)
{
    return (NpcProfile){
        .settings = &npc->traits->motion,
        .mind_settings = &npc->traits->mind,
        .mind = actor_mind(sim, npc),
        .moves = npc->hosted ? MOVES_HOST : npc->traits->motion.moves,
        .side = npc->team != NO_TEAM ? -npc->team : npc->faction,
        .awake = npc->life == EARSHOT_LIFE_AWAKE,
    };
}

// Being put on the floor is no footstep.
static void take_snapped_place(const Sim *sim, Actor *npc)
{
    Vec3 at = motion_pose(sim->npcs->motion, actor_index(npc->id)).at;
    npc->stepped_from = vec3_add(npc->stepped_from, vec3_sub(at, npc->at));
    npc->at = at;
}

// The NPC then owns their patrol.
static void give_orders(const Sim *sim, uint32_t npc, Orders orders, Pose post)
{
    Routine given = {.patrol = {orders.patrol.items, orders.patrol.count},
                     .patrol_order = orders.back_and_forth ? PATROL_BACK_AND_FORTH : PATROL_LOOP,
                     .wander_m = orders.wander_m,
                     .wander_wait_s = WANDER_WAIT_S};
    const Routine *routine = orders.routine_of == NO_NAME ? &given : &sim_npc_def(sim, orders.routine_of)->routine;
    motion_set_routine(sim->npcs->motion, npc, routine, post);
    free(sim->npcs->orders[npc].patrol.items);
    sim->npcs->orders[npc] = orders;
}

int32_t npcs_routine_of(const Sim *sim, const Actor *npc)
{
    return sim->npcs->orders[actor_index(npc->id)].routine_of;
}

static void spawned(Sim *sim, Actor *actor)
{
    if (actor->kind != EARSHOT_KIND_NPC) {
        return;
    }
    Motion *motion = sim->npcs->motion;
    uint32_t npc = actor_index(actor->id);
    NpcProfile profile = profile_of(sim, actor);
    motion_add(motion, npc, &profile, (Pose){actor->at, actor->facing}, hash_u64(~actor->luck));
    give_orders(sim, npc, (Orders){.routine_of = actor->listed}, motion_pose(motion, npc));
    take_snapped_place(sim, actor);
}

static void removing(Sim *sim, Actor *actor)
{
    if (actor->kind == EARSHOT_KIND_NPC) {
        motion_remove(sim->npcs->motion, actor_index(actor->id));
        sim->npcs->barks[actor_index(actor->id)].due = false;
    }
}

// An actor's facing is made unit length again, which may change its last bits.
static bool has_pose(const Actor *npc, Pose pose)
{
    return vec3_equal(pose.at, npc->at) && vec3_distance_squared(pose.facing, npc->facing) < 1e-10F;
}

// A pose or a teleport from the game overrules where the NPC had got to.
static void follow_the_game(const Sim *sim, const Actor *npc, uint32_t worker)
{
    Pose pose = motion_pose(sim->npcs->motion, actor_index(npc->id));
    if (!has_pose(npc, pose)) {
        motion_place(sim->npcs->motion, actor_index(npc->id), worker, (Pose){npc->at, npc->facing});
    }
}

// A move that waited for the tick would undo the orders that came after it.
static void catch_up(const Sim *sim, Actor *npc)
{
    follow_the_game(sim, npc, 0);
    take_snapped_place(sim, npc);
}

void npcs_displace(Sim *sim, Actor *npc)
{
    motion_displace(sim->npcs->motion, actor_index(npc->id), (Pose){npc->at, npc->facing});
    take_snapped_place(sim, npc);
}

Pose npcs_carry(Sim *sim, const Actor *npc, const Carriage *carriage)
{
    follow_the_game(sim, npc, 0);
    // A part's patrols move with the part.
    int32_t routine = npcs_routine_of(sim, npc);
    bool patrols_part = routine >= (int32_t)world_own_count(sim->world, PART_NPCS) &&
                        sim_npc_def(sim, routine)->routine.patrol.count > 0;
    motion_carry(sim->npcs->motion, actor_index(npc->id), carriage, patrols_part);
    return motion_pose(sim->npcs->motion, actor_index(npc->id));
}

MotionLevel *npcs_swap_level(Sim *sim, MotionLevel *next)
{
    return motion_swap_level(sim->npcs->motion, next);
}

static void changed(Sim *sim, Actor *actor)
{
    if (actor->kind == EARSHOT_KIND_NPC) {
        catch_up(sim, actor);
        NpcProfile profile = profile_of(sim, actor);
        motion_set_profile(sim->npcs->motion, actor_index(actor->id), &profile);
        take_snapped_place(sim, actor);
    }
}

// A list that has not changed is shared between the two worlds.
static bool same_routine(const Routine *a, const Routine *b)
{
    return a->patrol.items == b->patrol.items && a->patrol_order == b->patrol_order && a->wander_m == b->wander_m &&
           a->wander_wait_s == b->wander_wait_s;
}

static void retuned(Sim *sim, const WorldDef *before)
{
    motion_set_settings(sim->npcs->motion, &sim->world->navigation);
    for (uint32_t i = 0; i < sim->of_kind[EARSHOT_KIND_NPC].count; i++) {
        const Actor *actor = actor_get(sim, sim->of_kind[EARSHOT_KIND_NPC].items[i]);
        uint32_t npc = actor_index(actor->id);
        int32_t routine_of = sim->npcs->orders[npc].routine_of;
        if (actor->def && !same_routine(&actor->def->routine, &retune_npc_def(sim, before, actor->listed)->routine)) {
            give_orders(sim, npc, (Orders){.routine_of = actor->listed}, motion_post(sim->npcs->motion, npc));
        } else if (routine_of != NO_NAME) { // a placement's points have been copied afresh
            motion_replace_patrol(sim->npcs->motion, npc, &sim_npc_def(sim, routine_of)->routine);
        }
    }
}

void npcs_forget_routines(Sim *sim, int32_t first_name, uint32_t count)
{
    for (uint32_t i = 0; count > 0 && i < sim->of_kind[EARSHOT_KIND_NPC].count; i++) {
        uint32_t npc = actor_index(sim->of_kind[EARSHOT_KIND_NPC].items[i]);
        if ((uint32_t)(sim->npcs->orders[npc].routine_of - first_name) < count) {
            give_orders(sim, npc, (Orders){.routine_of = NO_NAME}, motion_pose(sim->npcs->motion, npc));
        }
    }
}

static void archive_patrol_point(Archive *archive, void *point)
{
    typedef PatrolPoint Self;
    static const SavedField ROWS[] = {
        SAVED(at, AS_FLOAT(-WORLD_LIMIT_M, WORLD_LIMIT_M)),
        SAVED(wait_s, AS_FLOAT(0, 86400)),
        SAVED(facing, AS_FLOAT(-WORLD_LIMIT_M, WORLD_LIMIT_M)),
        SAVED(looks_around, AS_FLAG),
    };
    ARCHIVE_FIELDS(archive, ROWS, point);
}

static void archive_npc(Sim *sim, Actor *npc, Archive *archive)
{
    typedef struct Self {
        Orders orders;
        PendingBark bark;
    } Self;
    static const SavedField ROWS[] = {
        SAVED_AS("routine_of", orders.routine_of, AS_NAME("npcs")),
        SAVED_AS("wander_m", orders.wander_m, AS_FLOAT(0, 200)),
        SAVED_GROWING(orders.patrol, AS_GROUP(archive_patrol_point)),
        SAVED(orders.back_and_forth, AS_FLAG),
        SAVED(bark.due, AS_FLAG),
        SAVED(bark.voiced, AS_FLAG),
        SAVED(bark.reason, AS_CHOICE(BARK_REASON_NAMES)),
    };
    uint32_t index = actor_index(npc->id);
    PendingBark *bark = &sim->npcs->barks[index];
    Self own = {sim->npcs->orders[index], bark->due ? *bark : (PendingBark){0}};
    if (archive_is_loading(archive)) {
        own.orders = (Orders){own.orders.routine_of, .wander_m = own.orders.wander_m}; // with points of its own
    }
    ARCHIVE_FIELDS(archive, ROWS, &own);
    if (archive_has_loaded(archive)) {
        *bark = own.bark;
        give_orders(sim, index, own.orders, motion_post(sim->npcs->motion, index));
    } else if (archive_is_loading(archive)) {
        free(own.orders.patrol.items);
    }
}

// A patch may have changed how it moves, or the floor under it. A move by the game that waits for the tick stands.
static void settle_loaded(const Sim *sim, Actor *npc, bool is_rebaked)
{
    Motion *motion = sim->npcs->motion;
    bool is_in_step = has_pose(npc, motion_pose(motion, actor_index(npc->id)));
    NpcProfile profile = profile_of(sim, npc);
    motion_set_profile(motion, actor_index(npc->id), &profile);
    if (is_rebaked) {
        motion_resettle(motion, actor_index(npc->id));
    }
    if (is_in_step && !has_pose(npc, motion_pose(motion, actor_index(npc->id)))) {
        take_snapped_place(sim, npc);
    }
}

static void archive_npcs(Sim *sim, Archive *archive)
{
    const IdArray *npcs = &sim->of_kind[EARSHOT_KIND_NPC];
    for (uint32_t i = 0; archive_is_loading(archive) && i < npcs->count; i++) {
        NpcProfile profile = profile_of(sim, actor_get(sim, npcs->items[i])); // it was spawned awake
        motion_set_profile(sim->npcs->motion, actor_index(npcs->items[i]), &profile);
    }
    saving_actors(sim, archive, "npcs", KIND_NPC, archive_npc);
    motion_archive(sim->npcs->motion, archive);
    for (uint32_t i = 0; archive_has_loaded(archive) && i < npcs->count; i++) {
        settle_loaded(sim, actor_get(sim, npcs->items[i]), archive_is_rebaked(archive));
    }
}

const SimModule NPCS_MODULE = {.create = create,
                               .destroy = destroy,
                               .spawned = spawned,
                               .removing = removing,
                               .changed = changed,
                               .retuned = retuned,
                               .saved_as = "movement",
                               .archive = archive_npcs};

const Intent *sim_intent(const Sim *sim, ActorId npc)
{
    return npc_find(sim, npc) ? motion_intent(sim->npcs->motion, actor_index(npc)) : NULL;
}

static void report(const Sim *sim, ActorId id, const MotionUpdate *update, EventArray *events)
{
    if (update->barks) {
        sim->npcs->barks[actor_index(id)] = (PendingBark){true, false, update->bark};
    }
    if (update->stuck) {
        ARRAY_PUSH(events, (Event){EVENT_STUCK, .stuck = {id, update->pose.at, update->stuck_goal}});
    }
    if (update->link.takes_s > 0) {
        const NavLink *link = &update->link;
        ARRAY_PUSH(events,
                   (Event){EVENT_TRAVERSAL, .traversal = {id, link->kind, link->from, link->to, link->takes_s}});
    }
    if (update->new_intent) {
        const Intent *intent = motion_intent(sim->npcs->motion, actor_index(id));
        IntentEvent event = {id, intent->activity, intent->to, intent->speed_m_per_s, intent->facing};
        ARRAY_PUSH(events, (Event){EVENT_INTENT, .intent = event});
    }
}

static void move_one(const Sim *sim, uint32_t item, SimScratch *scratch)
{
    const IdArray *npcs = &sim->of_kind[EARSHOT_KIND_NPC];
    if (item + 2 * WALKERS_AHEAD < scratch->end_item) {
        ActorId soon = npcs->items[item + WALKERS_AHEAD];
        motion_prefetch(sim->npcs->motion, actor_index(soon), actor_index(npcs->items[item + 2 * WALKERS_AHEAD]));
        prefetch(actor_slot(sim, soon), offsetof(Actor, archetype));
    }
    Actor *npc = actor_get(sim, npcs->items[item]);
    follow_the_game(sim, npc, scratch->worker);
    MotionUpdate update;
    motion_step(sim->npcs->motion, actor_index(npc->id), scratch->worker, &update);
    if (!has_pose(npc, update.pose)) {
        const BodySettings *body = &npc->traits->body;
        float speed_m_per_s = motion_intent(sim->npcs->motion, actor_index(npc->id))->speed_m_per_s;
        bool runs = speed_m_per_s > (body->walk_m_per_s + body->run_m_per_s) / 2;
        actor_move(sim, npc, update.pose.at, update.pose.facing, runs ? EARSHOT_GAIT_RUN : EARSHOT_GAIT_WALK);
    }
    report(sim, npc->id, &update, &scratch->events);
}

static bool somebody_is_in(Sim *sim, uint32_t door)
{
    const Box *box = &obstacles_door(sim->obstacles, door)->box;
    IdArray *near = &sim->scratch->near;
    sim_actors_near(sim, box->centre, box->half_m[0] + box->half_m[1] + box->half_m[2] + DOORWAY_M, near);
    for (uint32_t i = 0; i < near->count; i++) {
        const Actor *actor = actor_find(sim, near->items[i]);
        if (actor && box_distance_m(box, actor->at) < DOORWAY_M) {
            return true;
        }
    }
    return false;
}

static void work_door(Sim *sim, const DoorRequest *request)
{
    DoorCommand command = {sim_door_name(sim, request->door), request->opens ? 1 : 0, sim->actors[request->npc].id,
                           false};
    if (command.name != NO_NAME && sim_door(sim, request->door).open != command.open &&
        (request->opens || !somebody_is_in(sim, request->door))) {
        Error refusal; // it was destroyed meanwhile, which is as good as open
        apply_door(sim, &command, &refusal);
    }
}

void npcs_move(Sim *sim)
{
    Motion *motion = sim->npcs->motion;
    for (uint32_t door = 0; door < obstacles_door_count(sim->obstacles); door++) {
        DoorState state = sim_door(sim, door);
        motion_set_door(motion, door, state.destroyed ? 1 : state.open, state.locked);
    }
    motion_begin_tick(motion, sim->now_s);
    sim_share(sim, sim->of_kind[EARSHOT_KIND_NPC].count, move_one);
    DoorRequests requests = motion_end_tick(motion);
    for (uint32_t i = 0; i < requests.count; i++) {
        work_door(sim, &requests.items[i]);
    }
}

// One who starts a line of dialogue in this tick needs no second voice.
static void note_speakers(const Sim *sim)
{
    for (const LiveSound *live = sim->sounds->items; live < END_OF(*sim->sounds); live++) {
        if (live->sound.kind == SOUND_SPEECH && live->turns == 0 && live->sound.emitter != NO_ACTOR) {
            sim->npcs->barks[actor_index(live->sound.emitter)].voiced = true;
        }
    }
}

void npcs_bark(Sim *sim)
{
    note_speakers(sim);
    const IdArray *npcs = &sim->of_kind[EARSHOT_KIND_NPC];
    // When a whole crowd is alarmed at once, half of it may speak in a second, and the others wait for their turn.
    uint32_t turns_left = max_u32(npcs->count / (2 * sim->config.tick_hz), 3);
    for (uint32_t i = 0; i < npcs->count; i++) {
        PendingBark *bark = &sim->npcs->barks[actor_index(npcs->items[i])];
        if (bark->due && !bark->voiced) {
            if (turns_left == 0) {
                continue;
            }
            turns_left--;
        }
        if (bark->due && actor_get(sim, npcs->items[i])->life == EARSHOT_LIFE_AWAKE) {
            sim_emit(sim, &(Event){EVENT_BARK, .bark = {npcs->items[i], bark->reason}});
            Sound voice = sound_from(sim, actor_get(sim, npcs->items[i]), SOUND_SPEECH);
            if (!bark->voiced) {
                sound_make(sim, &voice);
            }
        }
        bark->due = false;
    }
}

bool apply_post(Sim *sim, const PostCommand *command, Error *error)
{
    (void)error;
    catch_up(sim, actor_get(sim, command->who));
    Pose post = {command->at, vec3_unit_or(command->facing, actor_get(sim, command->who)->facing)};
    give_orders(sim, actor_index(command->who), (Orders){NO_NAME, .wander_m = command->wander_m}, post);
    return true;
}

bool apply_patrol(Sim *sim, const PatrolCommand *command, Error *error)
{
    (void)error;
    Orders orders = {NO_NAME, .back_and_forth = command->back_and_forth};
    for (const Waypoint *point = command->points.items; point < END_OF(command->points); point++) {
        ARRAY_PUSH(&orders.patrol, (PatrolPoint){point->at, point->wait_s, point->facing, point->looks_around});
    }
    uint32_t npc = actor_index(command->who);
    catch_up(sim, actor_get(sim, command->who));
    give_orders(sim, npc, orders, motion_pose(sim->npcs->motion, npc));
    return true;
}

bool apply_routine(Sim *sim, const RoutineCommand *command, Error *error)
{
    (void)error;
    catch_up(sim, actor_get(sim, command->who));
    const NpcDef *def = sim_npc_def(sim, command->of);
    give_orders(sim, actor_index(command->who), (Orders){.routine_of = command->of}, (Pose){def->at, def->facing});
    return true;
}
