// The reflected field: how much of a sound arrives by way of the level's surfaces, and how long each place rings.
#pragma once

#include "level/acoustics/graph.h"

// Part of a cache's key. Raise it whenever the same level would bake to other bytes.
enum {
    REVERB_REVISION = 10
};

typedef struct Reverb Reverb;

// Surfaces inside the box absorb as much at one reflection as they would at `scale` of them.
typedef struct AbsorptionZone {
    Box box;
    float scale;
} AbsorptionZone;
typedef ARRAY(AbsorptionZone) AbsorptionZones;

// Needs the level's `def`, `rays` and `acoustic_graph`. Besides what that graph depends on, the bytes depend on the
// zones, on the air, and on each material's absorption, loss and thickness.
Baked reverb_bake(const Level *level, const AbsorptionZones *zones, const BakeContext *context);

// Checks the bytes, whatever they hold, and reads them in place: they are aligned to 16 and outlive the result.
Reverb *reverb_open(const AcousticGraph *graph, const void *bytes, size_t size, Error *error);
void reverb_close(Reverb *reverb);
