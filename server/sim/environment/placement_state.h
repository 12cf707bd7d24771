// What the files about placed parts share with the rest of the simulation.
#pragma once

#include "sim/environment/placements.h"
#include "sim/environment/zone_changes.h"
#include "sim/saving/hooks.h"

typedef struct Placements {
    ARRAY(Placement *) all;           // by id
    uint32_t counts[PART_LIST_COUNT]; // of their contents, with the world's own
} Placements;

// placements.c
extern const SimModule PLACEMENTS_MODULE;
// One of the game's, whose id is free, without its actors: the roster loads those.
bool placements_restore(Sim *sim, const Placement *saved, int32_t first_door, Error *error);

// placement_edits.c. After all else has been retuned.
void placements_follow_edits(Sim *sim, const WorldDef *before);

// placement_saving.c
void placements_archive(Sim *sim, Archive *archive);

// placed_names.c
// Where that id is in `all`, or would be.
uint32_t placements_place_of(const Placements *placements, int32_t id);
// Null for one of the world's own, or one that is gone. `index` gets its place in the part's list.
Placement *placements_holder(const Sim *sim, PartList list, int32_t name, uint32_t *index);

// The commands that would switch the parts' lights, or their zones, to how they are now.
void placements_add_switches(const Sim *sim, PartList list, CommandArray *commands);
// Where its id is kept, or null.
ActorId *placements_actor(const Sim *sim, PartList list, int32_t name);

// meshes.c
extern const SimModule MESHES_MODULE;
// Null where no mesh that the game has sent has this geometry.
LevelPart *meshes_find_key(const Sim *sim, uint64_t key);
// Saves the shape's. With null it loads them; release the list with free().
MeshCommand meshes_archive_triangles(Archive *archive, const LevelPart *shape);
