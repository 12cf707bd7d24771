// Chooses hubs. Labels are short when the first hubs lie on the most paths, and each later one on paths that those
// before it missed.
#pragma once

#include "level/acoustics/bake/tree.h"

// Appends up to `most` nodes to `ranked`: again and again, the one that lies on the most paths to anchors in the sample
// that no chosen node lies on yet.
void ranking_choose(const Draft *draft, const Tree *sample, uint32_t tree_count, uint32_t most, IdArray *ranked);
