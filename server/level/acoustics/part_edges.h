// A part's own edges, which are found once however often it is placed. A level takes over those that nothing else
// touches, and they come out as if it had found them itself.
//
// The rest of the acoustics is sampled in the level's frame. Sampled in the part's it would be as good, but two
// samplings differ by 3 dB or 3% for one pair in ten, and a part is to sound as it would if it were built in.
#pragma once

#include "level/acoustics/edge.h"
#include "level/part.h"
#include "level/rays.h"

// The edges follow it.
typedef struct PartEdges {
    uint32_t revision;
    uint32_t trunks_hash; // part_trunks_hash()
    uint32_t count;
    // The rest are creases of open ground while it stands alone, and are traced only where they turn out not to be.
    uint32_t traced_count;
    DiffractionEdge items[]; // in the part's frame, without neighbours
} PartEdges;

// Stands for all that they depend on: the part, and what the level's materials on it stop.
uint64_t part_edges_key(const LevelPart *part, const LevelDef *def);
// With the materials of `def`. Its rays are in `*rays` meanwhile, for a caller who gives the bake up to destroy.
bool part_edges_bake(const LevelPart *part, const LevelDef *def, Workers *workers, Rays **rays, Baked *baked,
                     Error *error);
// Checks the bytes, whatever they hold. They are aligned to 16.
bool part_edges_are_valid(const LevelPart *part, Baked bytes);

// Null where the level has none with that key.
const Baked *level_find_part_edges(const Level *level, uint64_t key);
// Which of these triangles stop air. That hangs on what stands round a post (trunks.h).
uint32_t part_trunks_hash(const Rays *rays, uint32_t first_triangle, uint32_t count);
