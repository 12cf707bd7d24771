// Reads who is in a scene and what they do.
#pragma once

#include "scene/scene.h"

// Fills the scene's `cast`, `names` and `steps`. `without` is a verb to leave out, or null.
bool script_read(Scene *scene, const Json *root, const Json *without, Error *error);
// Refuses a name that is taken. `at` is for the error's place.
bool script_add_role(Scene *scene, const Json *at, const char *name, ActorKind kind, Error *error);
void script_free_cast(Cast *cast);
