#include "support/test_walkers.h"

#include "support/testing.h"

static void add_navmesh_if_used(LoadedWorld *world)
{
    for (uint32_t i = 0; i < world->def->npcs.count && !world->level.navmesh; i++) {
        Error error;
        if (world->def->npcs.items[i].traits.motion.moves == MOVES_NAVMESH) {
            assert_true(world_add_bakes(world, &(WorldOptions){.bakes = WORLD_NAVMESH, .no_cache = true}, &error));
        }
    }
}

TestWalkers *test_walkers(const char *world_json, int tick_hz)
{
    TestWalkers *walkers = NEW(TestWalkers);
    walkers->world = test_world(world_json, WORLD_RAYS);
    add_navmesh_if_used(walkers->world);
    const WorldDef *def = walkers->world->def;
    const Level *level = &walkers->world->level;
    walkers->tick_s = 1 / (float)tick_hz;
    walkers->obstacles = obstacles_create(level);
    walkers->motion = motion_create(&(MotionDef){level, walkers->obstacles, &def->navigation, walkers->tick_s,
                                                 TEST_WALKERS_MOST, .worker_count = 1});
    walkers->count = def->npcs.count;
    assert_in_range(walkers->count, 1, TEST_WALKERS_MOST);
    for (uint32_t i = 0; i < walkers->count; i++) {
        const NpcDef *npc = &def->npcs.items[i];
        const Traits *traits = &npc->traits;
        NpcProfile profile = {&traits->motion, &traits->mind, &walkers->npcs[i].mind, traits->motion.moves, 0, true};
        motion_add(walkers->motion, i, &profile, (Pose){npc->at, npc->facing}, i + 1);
        walkers->npcs[i].pose = motion_pose(walkers->motion, i);
        motion_set_routine(walkers->motion, i, &npc->routine, walkers->npcs[i].pose);
    }
    return walkers;
}

void test_walkers_free(TestWalkers *walkers)
{
    motion_destroy(walkers->motion);
    obstacles_destroy(walkers->obstacles);
    world_free(walkers->world);
    free(walkers);
}

static void check_step(const TestWalkers *walkers, Vec3 from, Vec3 to)
{
    const Obstacles *obstacles = walkers->obstacles;
    float hip_y = max_f(from.y, to.y) + 0.55F;
    if (obstacles_blocked(obstacles, vec3(from.x, hip_y, from.z), vec3(to.x, hip_y, to.z), STOPS_BODIES)) {
        fail_msg("at %.2f s an NPC went through something, to [%g, %g, %g]", walkers->now_s, to.x, to.y, to.z);
    }
    if (!obstacles_blocked(obstacles, vec3_raised(to, 0.06F), vec3_raised(to, -0.06F), STOPS_BODIES)) {
        fail_msg("at %.2f s an NPC was off the floor, at [%g, %g, %g]", walkers->now_s, to.x, to.y, to.z);
    }
}

static void step_one(TestWalkers *walkers, uint32_t i)
{
    TestWalker *npc = &walkers->npcs[i];
    MindUpdate thoughts;
    mind_think(&npc->mind, &walkers->world->def->npcs.items[i].traits.mind, walkers->now_s, &thoughts);
    npc->pose = motion_pose(walkers->motion, i);
    MotionUpdate update;
    motion_step(walkers->motion, i, 0, &update);
    float moved_m = vec3_distance(npc->pose.at, update.pose.at);
    if (update.link.takes_s > 0) {
        npc->links[update.link.kind]++;
        npc->airborne_until_s = walkers->now_s + update.link.takes_s + 1.5 * walkers->tick_s;
    }
    if (moved_m > 0 && walkers->now_s > npc->airborne_until_s) {
        check_step(walkers, npc->pose.at, update.pose.at);
    }
    npc->pose = update.pose;
    npc->walked_m += moved_m;
    npc->stuck_count += update.stuck;
    npc->barks[update.bark] += update.barks;
}

void test_walkers_tick(TestWalkers *walkers)
{
    walkers->now_s += walkers->tick_s;
    motion_begin_tick(walkers->motion, walkers->now_s);
    for (uint32_t i = 0; i < walkers->count; i++) {
        step_one(walkers, i);
    }
    DoorRequests requests = motion_end_tick(walkers->motion);
    for (uint32_t i = 0; i < requests.count; i++) {
        obstacles_set_door(walkers->obstacles, requests.items[i].door, requests.items[i].opens);
        motion_set_door(walkers->motion, requests.items[i].door, requests.items[i].opens, false);
    }
}

void test_walkers_run(TestWalkers *walkers, double seconds)
{
    for (double until_s = walkers->now_s + seconds; walkers->now_s < until_s;) {
        test_walkers_tick(walkers);
    }
}

bool test_walkers_await(TestWalkers *walkers, uint32_t npc, Activity activity, double seconds)
{
    for (double until_s = walkers->now_s + seconds; walkers->now_s < until_s;) {
        test_walkers_tick(walkers);
        if (motion_intent(walkers->motion, npc)->activity == activity) {
            return true;
        }
    }
    return false;
}

void test_walkers_hear(TestWalkers *walkers, uint32_t npc, Vec3 at, AlertLevel urge)
{
    Percept noise = {EARSHOT_HEARING, EARSHOT_CAUSE_SOUND, UNKNOWN_SOURCE,  at,
                     .certainty = 1,  .urge = urge,        .importance = 50};
    mind_perceive(&walkers->npcs[npc].mind, &walkers->world->def->npcs.items[npc].traits.mind, &noise, walkers->now_s);
}
