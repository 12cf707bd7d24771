// Lamps, and how well lit an actor is.
#pragma once

#include "sim/state.h"

typedef struct Light {
    int32_t id;
    Lamp lamp;
    ActorId follows;
    Vec3 at, facing; // in the world
    float cone_cosine;
    const struct Light *next_carried; // by the same actor
} Light;

extern const SimModule LIGHTING_MODULE;
void lighting_step(Sim *sim);
// A placement's lights have come, gone or moved.
void lighting_refresh(Sim *sim);
// From 0 to 1. It uses `scratch->more_near`.
float lighting_on(const Sim *sim, const Actor *actor, SimScratch *scratch);
// The same for a point. `ignored` may be null.
float lighting_at(const Sim *sim, Vec3 at, const Light *ignored, SimScratch *scratch);

// The first of the lamps that shine and follow the actor, or null. It lasts until the end of the tick.
const Light *lighting_carried_by(const Sim *sim, const Actor *actor);
// The range of the longest of all such lamps.
float lighting_longest_carried_m(const Sim *sim);
// Whether the point is in its cone, at any distance.
bool lighting_is_aimed_at(const Light *light, Vec3 at);
// What this one lamp adds there.
float lighting_from(const Sim *sim, const Light *light, Vec3 at);
