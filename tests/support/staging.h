// A simulation for a test to drive by hand. A command that is refused fails the test with its error.
//
//     Stage stage = stage_open(JSON({"npcs": [{"name": "guard", "at": [0, 0, 0], "moves": "never"}]}), NULL);
//     ActorId ada = stage_player(&stage, "ada", vec3(0, 0, 5));
//     double seen_s = stage_await(&stage, EVENT_SEEN, 10);
#pragma once

#include "sim/sim.h"
#include "support/test_world.h"

typedef struct Stage {
    LoadedWorld *world;
    Sim *sim;
} Stage;

// A null `config` is 30 Hz.
Stage stage_open(const char *world_json, const SimConfig *config);
// Starts a fresh simulation of the same world.
void stage_restart(Stage *stage, const SimConfig *config);
void stage_close(Stage *stage);

void stage_apply(Stage *stage, Command command);
ActorId stage_player(Stage *stage, const char *name, Vec3 at);
void stage_run(Stage *stage, double seconds);
// Steps until there is an event of the kind, and gives the time; infinity if none comes within `seconds`.
double stage_await(Stage *stage, EventKind kind, double seconds);
// Among the latest step's events.
uint32_t stage_count(const Stage *stage, EventKind kind);
