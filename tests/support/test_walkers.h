// NPCs that move and think, with no senses: a test tells their minds what it likes. Every tick checks that nobody
// has left the floor or gone through anything.
#pragma once

#include "motion/motion.h"
#include "support/test_world.h"

enum {
    TEST_WALKERS_MOST = 64
};

typedef struct TestWalker {
    Mind mind;
    Pose pose;
    float walked_m;
    uint32_t stuck_count;
    uint32_t links[LINK_KIND_COUNT];
    double airborne_until_s; // and so not checked
    uint32_t barks[BARK_REASON_COUNT];
} TestWalker;

typedef struct TestWalkers {
    LoadedWorld *world;
    Obstacles *obstacles;
    Motion *motion;
    float tick_s;
    double now_s;
    uint32_t count;
    TestWalker npcs[TEST_WALKERS_MOST];
} TestWalkers;

// With the world's NPCs, in order. A navmesh is baked only if one of them uses it.
TestWalkers *test_walkers(const char *world_json, int tick_hz);
void test_walkers_free(TestWalkers *walkers);

void test_walkers_tick(TestWalkers *walkers);
void test_walkers_run(TestWalkers *walkers, double seconds);
// False where the NPC has not taken up the activity within `seconds`.
bool test_walkers_await(TestWalkers *walkers, uint32_t npc, Activity activity, double seconds);

void test_walkers_hear(TestWalkers *walkers, uint32_t npc, Vec3 at, AlertLevel urge);
