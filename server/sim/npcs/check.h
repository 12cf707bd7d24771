// What `earshot check` finds wrong with where a world's NPCs start and patrol, and with its links.
#pragma once

#include "sim/world_def.h"

// `npc` is a place in the world's list, and the message names it. For a link it is the list's length.
typedef void NpcProblemVisitor(void *context, uint32_t npc, const char *message);

// Needs the level's `rays` and `navmesh`. Returns how many problems there were.
uint32_t npcs_check(const WorldDef *def, const Level *level, NpcProblemVisitor *visit, void *context);
