// A changed level's routes are ready well before its reflections. Until then the earlier level's stand in for them.
#pragma once

#include "base/arena.h"
#include "level/acoustics/reverb/reverb.h"

// The reflections of `earlier`, for the graph of `level`. They lose by how much longer the way between two probes has
// become, so what the change seals stays sealed. A place that is new has none.
//
// The result lies in the arena, and partly in `earlier`, which has to last while it is read.
Reverb *reverb_interim(const Level *earlier, const Level *level, Arena *arena);
