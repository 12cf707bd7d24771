// What a running match takes from a saved world's geometry: its mesh and boxes, where its doors are, the same of its
// parts, and where those are placed. The level that was loaded stays as it is, since bakes point into it; the
// simulation bakes the edited one as it does any other change.
#pragma once

#include "content/text/text.h"
#include "sim/world_def.h"

// What one save adds. All zeroes is nothing.
typedef struct LevelEdits {
    LevelDef own;
    struct Rays *rays; // null where `own` is not in use
    ARRAY(LevelPart *) shapes;
    bool has_meshes;            // new triangles, and not only doors or placements
    TextArray applied, waiting; // a line for each change
    Arena arena;
} LevelEdits;

// The triangles of a saved world in the running one's terms: its own, and then those of each of that one's parts. A
// mesh that it cannot take stays as it is. Release with level_edits_free_meshes().
Mesh *level_edits_read_meshes(LevelEdits *edits, const WorldDef *running, const WorldDef *saved);
void level_edits_free_meshes(Mesh *meshes, const WorldDef *running);

// Changes `running` to point into `edits`. `meshes` is null where no triangle has changed.
void level_edits_apply(LevelEdits *edits, WorldDef *running, const WorldDef *saved, const Mesh *meshes);
void level_edits_free(LevelEdits *edits);
