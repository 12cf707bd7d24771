// The "mesh" of a world file: how a model becomes part of a level.
#pragma once

#include "base/memory.h"
#include "base/settings.h"
#include "content/import/model.h"

#include <stdbool.h>

typedef enum Preset {
    PRESET_NONE,
    PRESET_UNITY,
    PRESET_UNREAL,
    PRESET_GODOT,
    PRESET_BLENDER,
} Preset;

typedef enum UpAxis {
    UP_Y,
    UP_Z,
} UpAxis;

typedef enum Handedness {
    RIGHT_HANDED,
    LEFT_HANDED,
} Handedness;

typedef enum GeometryChoice {
    GEOMETRY_AUTO,
    GEOMETRY_VISIBLE,
    GEOMETRY_COLLIDERS,
    GEOMETRY_BOTH,
} GeometryChoice;

// What a node of the model stands for.
typedef enum Role {
    ROLE_SCENERY,
    ROLE_IGNORE,
    ROLE_DOOR,
    ROLE_WINDOW,
    ROLE_WALL,
    ROLE_AREA,
    ROLE_ZONE,
    ROLE_LIGHT,
    ROLE_SPAWN,
    ROLE_NPC,
    ROLE_PROP,
    ROLE_PATROL, // from here on, markers of one name are numbered points of one thing
    ROLE_LADDER,
    ROLE_JUMP,
    ROLE_VAULT,
} Role;

extern const char *const ROLE_NAMES[];

typedef struct Pattern {
    const char *match;
} Pattern;

typedef struct MaterialRule {
    const char *match;
    int32_t material;
} MaterialRule;

typedef struct MarkerRule {
    const char *match;
    Role as;
    const struct Json *with;
} MarkerRule;

typedef struct MeshSettings {
    const char *file; // or null
    Preset preset;
    float scale; // 0 where it is not given
    UpAxis up;
    Handedness handedness;
    Front front;
    bool has_up, has_handedness, has_front;
    bool flip_faces;
    GeometryChoice geometry;
    int32_t material;
    LIST(MaterialRule) materials;
    LIST(Pattern) ignore;
    LIST(MarkerRule) markers;
} MeshSettings;

extern const SettingTable MESH_SETTINGS;
