// The acoustic graph: the ways that sound can take round a level's edges, worked out ahead of time.
#pragma once

#include "base/error.h"
#include "level/bake.h"
#include "level/level.h"

// Part of a cache's key. Raise it whenever the same level would bake to other bytes.
enum {
    ACOUSTIC_GRAPH_REVISION = 21
};

typedef struct AcousticGraph AcousticGraph;

// Needs the level's `def` and `rays`. The bytes depend only on the mesh, on which of its materials are airtight or
// thin, and on the doors' boxes.
Baked acoustic_graph_bake(const Level *level, const BakeContext *context);

// Checks the bytes, whatever they hold, and reads them in place: they are aligned to 16 and outlive the graph.
AcousticGraph *acoustic_graph_open(const LevelDef *def, const void *bytes, size_t size, Error *error);
void acoustic_graph_close(AcousticGraph *graph);
