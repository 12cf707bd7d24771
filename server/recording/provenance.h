// What has to be the same, beside its inputs, for a simulation to give the same results.
#pragma once

#include "content/world.h"

typedef struct Provenance {
    const char *behaviour, *bake, *kernels;
} Provenance;

extern const char BEHAVIOUR_REVISION[];

// Of this program, on this processor, with the world's bakes.
Provenance provenance_here(const LoadedWorld *world, Arena *arena);
// Names each difference. Without the world's bakes, it cannot compare those yet.
bool provenance_is_here(const Provenance *recorded, const LoadedWorld *world, Error *why_not);
