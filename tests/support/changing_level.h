// What a game does to a level during a match, and what is heard there.
#pragma once

#include "support/fixture.h"

// clang-format off
// Two rooms with doorways at z = 0 and z = 2.5.
#define TWO_ROOMS(more_boxes, more_json) \
    "{\"boxes\": [{\"min\": [-4.3, 0, -2.3], \"max\": [-4, 2.5, 3.8]}, {\"min\": [4, 0, -2.3], \"max\": [4.3, 2.5, 3.8]}," \
    "{\"min\": [-4, 0, -2.3], \"max\": [4, 2.5, -2]}, {\"min\": [-4, 0, 3.5], \"max\": [4, 2.5, 3.8]}," \
    "{\"min\": [-4.3, -0.3, -2.3], \"max\": [4.3, 0, 3.8]}, {\"min\": [-4.3, 2.5, -2.3], \"max\": [4.3, 2.8, 3.8]}," \
    "{\"min\": [-0.1, 0, -2], \"max\": [0.1, 2.5, -0.5]}, {\"min\": [-0.1, 0, 0.5], \"max\": [0.1, 2.5, 2]}," \
    "{\"min\": [-0.1, 0, 3], \"max\": [0.1, 2.5, 3.5]}" more_boxes "]" more_json "}"
#define NEAR_BLOCK ", {\"min\": [-0.5, 0, -0.75], \"max\": [0.5, 2.5, 0.75]}"
// clang-format on

// In those two rooms.
#define WEST vec3(-3, 1.5F, 0)
#define EAST vec3(3, 1.5F, 0)

SimFixture game_open_walkable(const char *world_json);
// With its bakes, as a scene does.
void game_step(SimFixture *fixture, double seconds);
int32_t game_name(const SimFixture *fixture, const char *list, const char *name);
// Of concrete.
void game_set_box(SimFixture *fixture, int32_t id, Bounds bounds, Vec3 shift);
void game_remove_box(SimFixture *fixture, int32_t id);
void game_place(SimFixture *fixture, int32_t id, const char *part, Vec3 at, float yaw_deg);
Propagation game_hear(const SimFixture *fixture, Vec3 source, Vec3 ear);
// In the middle band.
float game_loss_db(const SimFixture *fixture, Vec3 source, Vec3 ear);
