// Changing what an NPC does while it is idle: rows for sim/commands.h.
#pragma once

#include "base/vec3.h"
#include "sim/ids.h"

#define NPC_COMMANDS(X)        \
    X(POST, post, PostCommand) \
    X(ROUTINE, routine, RoutineCommand)

typedef struct PostCommand {
    ActorId who;
    Vec3 at;
    Vec3 facing; // any length; zero keeps the way that it faces now
    float wander_m;
} PostCommand;

// Takes over the post or patrol that the world file gives an NPC, as a relief or a respawned guard would.
typedef struct RoutineCommand {
    ActorId who;
    int32_t of; // among the world's NPCs
} RoutineCommand;
