// The order in which nodes become hubs. It hangs only on what is near each node, so that an edit changes little of it.
#pragma once

#include "level/acoustics/bake/tree.h"

// For a corner that is no hub.
#define NO_TURN UINT32_MAX

// Each node's turn, which the caller frees. Those with the same turn are searched side by side, and cannot prune for
// each other. There is a grower for each worker, and no hub yet.
uint32_t *ranking_turns(const Draft *draft, TreeGrower *const *growers);
