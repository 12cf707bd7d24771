// A real match with real SDK clients in it, on a simulated link.
//
//     TestRig *rig = rig_open(TWO_ROOMS(GUARD_AT(5, 0)), NULL);
//     TestPeer *ada = rig_player(rig, at(-5, 0));
//     rig_run(rig, 1);
//     assert_int_equal(peer_count(ada, EARSHOT_EVENT_ALERT), 0);
#pragma once

#include "local/local_match.h"
#include "support/fixture.h"
#include "support/scratch_files.h"
#include "support/testing.h"

// Two halves of a yard, with a wall along x = 0 that has a shut door at z = 10. Every test shares its bake.
// clang-format off
#define TWO_ROOMS(more_json) \
    "{\"boxes\": [{\"min\": [-24, -1, -14], \"max\": [24, 0, 14]}," \
    " {\"min\": [-0.1, 0, -14], \"max\": [0.1, 4, 9], \"material\": \"wood\"}," \
    " {\"min\": [-0.1, 2.2, 9], \"max\": [0.1, 4, 11], \"material\": \"wood\"}," \
    " {\"min\": [-0.1, 0, 11], \"max\": [0.1, 4, 14], \"material\": \"wood\"}]," \
    " \"doors\": [{\"name\": \"gate\", \"min\": [-0.05, 0, 9], \"max\": [0.05, 2.2, 11]}]" more_json "}"
#define WITH(...) ", " #__VA_ARGS__
// It stands still, facing east.
#define GUARD_AT(x, z) WITH("npcs": [{"name": "guard", "at": [x, 0, z], "facing": [1, 0, 0], "moves": "never"}])
// clang-format on

// SIZED(EarshotImpact, .at = at(1, 2)) is a pointer to a struct whose size is set.
#define SIZED(Type, ...) (&(Type){.size = sizeof(Type), __VA_ARGS__})
#define assert_ok(call) assert_int_equal(call, EARSHOT_OK)

typedef struct TestPeer {
    EarshotClient *sdk;
    ARRAY(EarshotEvent) events; // since they were last forgotten
} TestPeer;

typedef struct TestRig {
    SimFixture fixture;
    LocalMatch *local;
    ARRAY(TestPeer *) peers;
} TestRig;

static inline EarshotVec3 at(float x, float z)
{
    return (EarshotVec3){x, 0, z};
}

static inline float apart_m(EarshotVec3 a, EarshotVec3 b)
{
    return vec3_distance(vec3(a.x, a.y, a.z), vec3(b.x, b.y, b.z));
}

// `options` may be null.
TestRig *rig_open(const char *world_json, const MatchOptions *options);
// A fresh simulation and match in the same world, with nobody seated.
void rig_reset(TestRig *rig, const MatchOptions *options, uint64_t seed);
void rig_close(TestRig *rig);

// It may be refused.
TestPeer *rig_peer(TestRig *rig, const EarshotOptions *options, const char *token);
// These have joined, and a player stands where it asked to.
TestPeer *rig_player(TestRig *rig, EarshotVec3 feet);
TestPeer *rig_host(TestRig *rig);

void rig_tick(TestRig *rig);
void rig_run(TestRig *rig, double seconds);
// Sends a pose in each tick, in a straight line.
void rig_walk(TestRig *rig, TestPeer *peer, EarshotPose from, EarshotVec3 to, float speed_m_per_s);
const MatchCounts *rig_counts(const TestRig *rig);

uint32_t peer_count(const TestPeer *peer, uint32_t event_type);
// Fails the test where there is none.
const EarshotEvent *peer_last(const TestPeer *peer, uint32_t event_type);
void peer_assert_none_rejected(const TestPeer *peer);
void peer_forget(TestPeer *peer);
EarshotConnection peer_connection(const TestPeer *peer);
// These two fail the test where there is none.
EarshotName peer_name(const TestPeer *peer, uint32_t table, const char *text);
EarshotActor peer_actor(const TestPeer *peer, EarshotId id);
// The id of one that the world file placed, or 0 where the client does not see it.
EarshotId peer_npc(const TestPeer *peer, const char *name);
uint32_t peer_actor_count(const TestPeer *peer);
// Of that kind of sound, or of that kind of percept.
uint32_t peer_sounds(const TestPeer *peer, const char *kind);
uint32_t peer_percepts(const TestPeer *peer, uint32_t what);
