// The lines of a plan: where upright faces stand on its floors.
#pragma once

#include "plan/plan.h"

// Needs each storey's `floor_m`, and fills its `walls` and `edges`.
void outline_plan(Plan *plan, const Mesh *mesh);
