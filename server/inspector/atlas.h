// What the page needs once: the level's plans, and the world's fixed things.
#pragma once

#include "plan/plan.h"
#include "sim/world_def.h"

#include <stdio.h>

// The members of a JSON object, each after a comma.
void atlas_write(FILE *out, const WorldDef *world, const Plan *plan);
// In this machine's byte order: two 32-bit counts, of walls and of edges; their strokes; a float for each cell's
// floor; and a byte for each cell's ink.
void atlas_write_storey(FILE *out, const Plan *plan, const Storey *storey);
