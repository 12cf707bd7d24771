// A level of rooms and corridors, as large as a population needs.
#pragma once

#include <stdint.h>

// A world file's text, to be released with free(). There are about 45 square metres for each actor.
char *rooms_world_text(uint32_t actor_count);
