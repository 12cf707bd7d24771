// Joins a world file with those that it includes.
#pragma once

#include "content/import/model.h"

// Gives one object, whose values still know the files that they came from; or null. Each file that is opened is added
// to `files`. A file that is included twice counts once.
const Json *world_with_includes(const Json *world, Arena *arena, TextArray *files, Error *error);
