// Casts each patch's rays, through the air and through the wall behind it.
#pragma once

#include "level/acoustics/reverb/bake/sampling.h"

// Sums over rays, each weighed by the area that it stands for.
typedef struct RaySums {
    float area_m2;
    float travel_m3;
} RaySums;

// What one patch's own rays found, in square metres for each surface.
typedef struct Outgoing {
    LIST(const Transfer) by_air, through_wall;
    const RaySums *sums; // beside `by_air`
    float sky_m2;
} Outgoing;

// One for each patch, once the slivers are merged. The caller frees the array, which points into the draft's Reuse.
Outgoing *tracing_run(const ReverbDraft *draft, const Sampling *sampling);
