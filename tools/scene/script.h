// Reads who is in a scene and what they do.
#pragma once

#include "scene/scene.h"

// Fills the scene's `cast`, `names` and `steps`. `without` is a verb to leave out, or null.
bool script_read(Scene *scene, const Json *root, const Json *without, Error *error);
