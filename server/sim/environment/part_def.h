// Parts: pieces of level, each in its own frame, that a world file or a game places any number of times.
#pragma once

#include "base/settings.h"
#include "level/part.h"

enum {
    WORLD_MAX_PARTS = 4096,
    WORLD_MAX_PLACED = 4096,
    // The ids below this are the game's to choose.
    FIRST_WORLD_PLACEMENT = 4097,
};

struct WorldDef;

// What a part holds beside its triangles. Each is one of the world's lists too.
// X(UPPER, key, Type, the world's list, its limit)
#define PART_LISTS(X)                                      \
    X(DOORS, doors, DoorDef, level.doors, LEVEL_MAX_DOORS) \
    X(LIGHTS, lights, LightDef, lights, WORLD_MAX_LIGHTS)  \
    X(ZONES, zones, ZoneDef, zones, WORLD_MAX_ZONES)       \
    X(SPAWNS, spawns, SpawnDef, spawns, WORLD_MAX_SPAWNS)  \
    X(NPCS, npcs, NpcDef, npcs, WORLD_MAX_NPCS)            \
    X(PROPS, props, PropDef, props, WORLD_MAX_PROPS)

typedef enum PartList {
#define X(UPPER, ...) PART_##UPPER,
    PART_LISTS(X)
#undef X
    PART_LIST_COUNT
} PartList;

// By PartList, and ending with null.
extern const char *const PART_LIST_KEYS[];

// A light's `follows` is among these NPCs.
typedef struct PartContents {
#define X(UPPER, key, Type, ...) LIST(struct Type) key;
    PART_LISTS(X)
#undef X
} PartContents;

typedef struct PartDef {
    const char *name;
    LevelPart *shape; // null where it has neither triangles nor doors
    PartContents contents;
} PartDef;

// Where a part's origin goes, and how the part is turned about that.
typedef struct PartPose {
    Vec3 at;
    float yaw_deg, pitch_deg, roll_deg;
} PartPose;

// A part that the world file places.
typedef struct PlacedDef {
    const char *name;
    int32_t part;
    PartPose pose;
    uint32_t first[PART_LIST_COUNT]; // where its contents start in the world's lists
} PlacedDef;

typedef LIST(PlacedDef) PlacedDefs;

// Null where none has that name. `guess` is as for name_list_find().
const PlacedDef *placed_find(PlacedDefs list, const char *name, uint32_t *guess);
// Whether both put the same part in the same place.
bool placed_is_same(const PlacedDef *a, const PlacedDef *b);

extern const SettingTable PART_POSE_SETTINGS;
extern const SettingTable PLACED_SETTINGS;

static inline Transform part_pose_transform(const PartPose *pose)
{
    return transform_turned(pose->at, pose->yaw_deg, pose->pitch_deg, pose->roll_deg);
}

struct NameList part_names(const PartContents *contents, PartList list);

// PART_LIST_COUNT for a list that parts do not have.
PartList part_list_of(const char *key);

// Whether the level may have so many.
bool part_check_total(PartList list, uint32_t count, Error *error);
// Whether a world file or a scene may call a placement so.
bool part_check_name(const char *placement, Error *error);
// Whether the contents would lie in the world.
bool part_check_reach(const PartContents *contents, const Transform *transform, Error *error);
// That, and whether they can have their names.
bool part_check_contents(const PartContents *contents, const char *placement, const Transform *transform,
                         const struct WorldDef *world, Error *error);

// A copy in which "gate" is called "placement/gate". All that it points to is in `memory`, of part_contents_size().
PartContents part_contents_copy(const PartContents *contents, const char *placement, void *memory);
size_t part_contents_size(const PartContents *contents);
// Puts a copy of `contents` where the transform says.
void part_contents_move(PartContents *copy, const PartContents *contents, const Transform *transform);
