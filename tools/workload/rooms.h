// A level of rooms and corridors, as large as a population needs.
#pragma once

#include "base/arena.h"

#include <stdint.h>

// A world file's text. There are about 45 square metres for each actor.
const char *rooms_world_text(uint32_t actor_count, Arena *arena);
