// A real match with real SDK clients seated at it, on a simulated link.
//
//     Table *table = table_open(TWO_ROOMS(GUARD_AT(5, 0)), NULL);
//     Seat *ada = table_player(table, at(-5, 0));
//     table_run(table, 1);
//     assert_int_equal(seat_count(ada, EARSHOT_EVENT_ALERT), 0);
#pragma once

#include "local/local_match.h"
#include "support/scratch_files.h"
#include "support/staging.h"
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

typedef struct Seat {
    EarshotClient *sdk;
    ARRAY(EarshotEvent) events; // since they were last forgotten
} Seat;

typedef struct Table {
    Stage stage;
    LocalMatch *local;
    ARRAY(Seat *) seats;
} Table;

static inline EarshotVec3 at(float x, float z)
{
    return (EarshotVec3){x, 0, z};
}

static inline float apart_m(EarshotVec3 a, EarshotVec3 b)
{
    return vec3_distance(vec3(a.x, a.y, a.z), vec3(b.x, b.y, b.z));
}

// `options` may be null.
Table *table_open(const char *world_json, const MatchOptions *options);
// A fresh simulation and match in the same world, with nobody seated.
void table_reset(Table *table, const MatchOptions *options, uint64_t seed);
void table_close(Table *table);

// It may be refused.
Seat *table_seat(Table *table, const EarshotOptions *options, const char *token);
// These have joined, and a player stands where it asked to.
Seat *table_player(Table *table, EarshotVec3 feet);
Seat *table_host(Table *table);

void table_tick(Table *table);
void table_run(Table *table, double seconds);
// Sends a pose in each tick, in a straight line.
void table_walk(Table *table, Seat *seat, EarshotPose from, EarshotVec3 to, float speed_m_per_s);
const MatchCounts *table_counts(const Table *table);

uint32_t seat_count(const Seat *seat, uint32_t event_type);
// Fails the test where there is none.
const EarshotEvent *seat_last(const Seat *seat, uint32_t event_type);
void seat_forget(Seat *seat);
EarshotConnection seat_connection(const Seat *seat);
// These two fail the test where there is none.
EarshotName seat_name(const Seat *seat, uint32_t table, const char *text);
EarshotActor seat_actor(const Seat *seat, EarshotId id);
// The id of one that the world file placed, or 0 where the client does not see it.
EarshotId seat_npc(const Seat *seat, const char *name);
uint32_t seat_actor_count(const Seat *seat);
// Of that kind of sound, or of that kind of percept.
uint32_t seat_sounds(const Seat *seat, const char *kind);
uint32_t seat_percepts(const Seat *seat, uint32_t what);
