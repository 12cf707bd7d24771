// A world as it stood at one moment of a match: as if its file had placed the parts that were there then, and its level
// had been baked with the game's boxes. Whatever reads a WorldDef and a Level can so show that moment.
#pragma once

#include "recording/world_snapshot.h"

// What is to be in it. The placements are in the order of their ids.
typedef struct LevelLayout {
    ARRAY(RecordedPlacement) placements;
    ARRAY(RecordedBox) boxes;
} LevelLayout;

typedef struct StandingWorld {
    WorldDef def;
    Level level; // with a navmesh only if that was asked for

    const WorldDef *original;
    IdArray ids;                 // in the match, of each of `def.placed`
    struct LevelSnapshot *baked; // null where nothing differs from the original
    Arena arena;
} StandingWorld;

// Differs wherever the parts do; and the other, wherever the boxes do.
uint64_t level_layout_parts_key(const LevelLayout *layout);
uint64_t level_layout_boxes_key(const LevelLayout *layout);
// Adds the box, unless it is of a damaged recording.
void level_layout_add_box(LevelLayout *layout, const WorldDef *world, const RecordedBox *box);
void level_layout_free(LevelLayout *layout);

typedef struct StandingOptions {
    const Level *earlier; // what still holds of it is not baked again
    bool has_navmesh;
    BakeContext bake;
} StandingOptions;

// The world and its level's bakes outlive it. A null layout is the world's own.
StandingWorld *standing_world_create(const WorldDef *world, const Level *level, const LevelLayout *layout,
                                     const StandingOptions *options, Error *error);
void standing_world_destroy(StandingWorld *standing);

// The place in `def.placed` of the match's placement, or NO_NAME where it lacks that, or has another part for it.
int32_t standing_world_place(const StandingWorld *standing, const RecordedPlacement *placement);
// From a name in the match's commands and events to its own, and back. NO_NAME for what it lacks.
int32_t standing_world_name(const StandingWorld *standing, PartList list, int32_t name);
int32_t standing_world_match_name(const StandingWorld *standing, PartList list, int32_t own);

typedef ARRAY(DoorState) DoorStates;
// Replaces `doors` with the state of each of its own in the snapshot. One that has gone since is as if destroyed.
void standing_world_doors(const StandingWorld *standing, const WorldSnapshot *snapshot, DoorStates *doors);
