// A trunk or a post that stands alone out of doors is about a wavelength thick, and casts next to no shadow. Finding
// the ways round each would cost a forest more than a town, so sound passes it with a small loss, as it does a hedge.
#pragma once

#include "level/level.h"

#define WIDEST_TRUNK_M 0.85F

// Whether each triangle of the mesh is of a trunk, or null where none from `first` onwards is. Release with free().
bool *trunks_find(const LevelDef *def, uint32_t first);
