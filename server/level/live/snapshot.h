// A level that changes is baked as a sequence of snapshots: its own mesh, with the pieces that were at rest at one
// moment. Taking one is quick. Baking it may be left to any thread, and gives what the same level would as a whole.
#pragma once

#include "level/acoustics/reverb/reverb.h"
#include "level/live/baking.h"
#include "level/nav/navmesh.h"

typedef struct LevelSnapshot {
    Level level; // empty until it is baked
    LevelDef def;

    LevelDef own;
    const Rays *own_rays; // null where they are yet to be built
    LevelPart *part;      // that `own` is of, or null
    PieceArray pieces;
    AbsorptionZones zones;
    ARRAY(KeyedBake) part_edges;
    ARRAY(void *) own_part_edges; // the bytes of those that the first level lacks
    Rays *part_rays;              // while one is baked
    Arena arena;
} LevelSnapshot;

// It copies the materials and settings of `tuned`, and takes over `pieces`. `own` and its rays outlive it.
LevelSnapshot *snapshot_take(const LevelDef *own, const Rays *own_rays, PieceArray pieces, const LevelDef *tuned);
// Of the part alone, in its own frame.
LevelSnapshot *snapshot_of_part(LevelPart *part, const LevelDef *tuned);
void snapshot_destroy(LevelSnapshot *snapshot);

// Comes before any bake.
bool snapshot_build(LevelSnapshot *snapshot, Error *error);
// What still holds of `earlier`, which may be null, is not baked again.
bool snapshot_bake_navmesh(LevelSnapshot *snapshot, const NavSettings *body, const Level *earlier, BakeContext context,
                           Error *error);
// It takes its parts' own edges from `first`, which outlives it, or else from `earlier`, or else makes them.
bool snapshot_bake_routes(LevelSnapshot *snapshot, const Level *first, const Level *earlier, BakeContext context,
                          Error *error);
// After the routes, which other threads may use meanwhile.
bool snapshot_bake_reflections(LevelSnapshot *snapshot, const Level *earlier, BakeContext context, Error *error);

// Roughly, in bytes.
size_t snapshot_size(const LevelSnapshot *snapshot);
