// What an edit of the level can change for a bake's rays, as marks to compare (reuse.h).
#pragma once

#include "level/reuse.h"

// Of the faces that stop or damp sound, and of the sides of `limits`. `quality` is what matters of a material.
Marks geometry_marks(const Level *level, Bounds limits, uint64_t (*quality)(const Material *material));
