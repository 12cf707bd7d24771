// All that a world file defines. It is never changed: a match that is retuned gets another.
#pragma once

#include "level/level.h"
#include "motion/settings.h"
#include "sim/environment/environment_def.h"
#include "sim/environment/part_def.h"
#include "sim/props/prop_def.h"
#include "sim/senses/list.h"
#include "sim/sound/sound_def.h"

enum {
    WORLD_MAX_NPCS = 32768,
    WORLD_MAX_PROPS = 16384,
    WORLD_MAX_FACTIONS = 32,
    WORLD_MAX_LIGHTS = 16384,
    WORLD_MAX_ZONES = 1024,
    WORLD_MAX_SPAWNS = 4096,
};

// Entries that every world has, by their place in its lists.
enum {
    ARCHETYPE_GUARD,
    ARCHETYPE_PLAYER,
};

typedef struct NamedFaction {
    int32_t faction;
} NamedFaction;

// Factions are enemies unless either says otherwise.
typedef struct Faction {
    const char *name;
    LIST(NamedFaction) allies, neutrals;
    bool peaceful;
} Faction;

typedef struct BodySettings {
    float height_m, width_m;
    float crouch_height_m, prone_height_m;
    float weight_kg;
    int32_t footwear;
    float crouch_m_per_s, walk_m_per_s, run_m_per_s;
    float stride_m;
    bool visible, audible;
} BodySettings;

typedef struct ShoutSettings {
    bool enabled;
    int32_t kind;
    float every_s;
} ShoutSettings;

// What an archetype gives a character, player or NPC.
typedef struct Traits {
    int32_t faction;
    BodySettings body;
#define X(UPPER, lower, Name, about) Name##Settings lower;
    SENSES(X)
#undef X
    MindSettings mind;
    ShoutSettings shout;
    MotionSettings motion;
    ActorMix mix;
} Traits;

typedef struct Archetype {
    const char *name;
    Traits traits;
} Archetype;

typedef struct NpcDef {
    const char *name;
    int32_t archetype;
    Vec3 at, facing;
    int32_t team;
    Traits traits; // its archetype's, with its own keys laid over them
    Routine routine;
} NpcDef;

// Where players start.
typedef struct SpawnDef {
    const char *name;
    Vec3 at, facing;
    int32_t team;
    float within_m;
} SpawnDef;

typedef struct WorldDef {
    LevelDef level;
    NavigationSettings navigation;
    NoiseSettings noise;
    float ambient_light;
    bool has_ambient_light;
    MixDef mix;

    LIST(SoundKind) sounds;
    LIST(Footwear) footwear;
    LIST(Faction) factions;
    LIST(Archetype) archetypes;
    LIST(PropKind) prop_kinds;

    LIST(NpcDef) npcs;
    LIST(PropDef) props;
    LIST(LightDef) lights;
    LIST(ZoneDef) zones;
    LIST(SpawnDef) spawns;

    // The contents of those that are placed are in the level and the lists above, after the world's own.
    LIST(PartDef) parts;
    PlacedDefs placed;
    uint32_t of_placed[PART_LIST_COUNT]; // how many of each list those are

    // Baked by live tuning, once materials, zones or the air differ from those that the level was loaded with.
    struct Reverb *retuned_reverb;
    // Set by live tuning, once the level's own mesh or doors differ from those that it was loaded with.
    const LevelDef *edited_level;
    struct Rays *edited_rays;
    uint64_t edited_key;
    PlacedDefs edited_placed; // as the file now has them, without `first`; null items until it has been saved
} WorldDef;

// These two follow the file as it is saved.
LevelDef world_own_level(const WorldDef *world);
PlacedDefs world_placed(const WorldDef *world);

// For every field but `level` and `parts`.
extern const SettingTable WORLD_SETTINGS;
// For every list but `doors`.
extern const SettingTable PART_CONTENTS_SETTINGS;

// One of the world's lists whose items start with a name.
typedef struct NameList {
    const char *items;
    uint32_t count;
    size_t stride;
} NameList;

// By the list's key, such as "sounds", "doors" or "materials". An unknown key gives an empty list.
NameList world_names(const WorldDef *world, const char *key);
// Of that list, without the contents of the parts that are placed.
uint32_t world_own_count(const WorldDef *world, PartList list);
// Null where `place` is outside the list, or the item has no name.
const char *name_list_at(NameList list, int32_t place);
// The place of a name, or NO_NAME; "" finds an item without one. The search starts at `guess` and moves that on, so
// matching two lists in much the same order is quick.
int32_t name_list_find(NameList list, const char *name, uint32_t *guess);
