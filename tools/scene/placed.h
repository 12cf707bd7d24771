// The names that a scene's "place" steps bring, which are known only as text until the step is played.
#pragma once

#include "scene/scene.h"

// Adds the world's own to the cast's lists, and then those of each step. Actors get roles.
bool placed_cast(Scene *scene, Error *error);
// Turns a place in one of those lists into the simulation's name. False where nothing has that name now.
bool placed_name(const Scene *scene, const Sim *sim, PartList list, int32_t *name);
