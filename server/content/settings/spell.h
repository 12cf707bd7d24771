// A setting's value in words, for a message.
#pragma once

#include "base/arena.h"
#include "sim/world_def.h"

// For a row that holds no others. The text holds no control characters.
const char *setting_spelt(const Setting *row, const void *field, const WorldDef *world, Arena *arena);
