#include "content/import/mesh_settings.h"

enum {
    MAX_RULES = 1024
};

const char *const ROLE_NAMES[] = {"scenery", "ignore", "door", "window", "wall",   "area", "zone",  "light",
                                  "spawn",   "npc",    "prop", "patrol", "ladder", "jump", "vault", NULL};
static const char *const PRESET_NAMES[] = {"none", "unity", "unreal", "godot", "blender", NULL};
static const char *const UP_NAMES[] = {"y", "z", NULL};
static const char *const HANDEDNESS_NAMES[] = {"right", "left", NULL};
static const char *const FRONT_NAMES[] = {"+z", "-z", "+x", "-x", NULL};
static const char *const GEOMETRY_NAMES[] = {"auto", "visible", "colliders", "both", NULL};

static const Setting PATTERN_ROWS[] = {
    {.type = SETTING_TEXT, .fallback = "required", .about = "A pattern, with * and ?."},
};
static const SettingTable PATTERN_SETTINGS = SETTING_TABLE(Pattern, PATTERN_ROWS);

static const Setting MATERIAL_RULE_ROWS[] = {
    TEXT_SETTING(MaterialRule, match, REQUIRED,
                 "A pattern for the name of a mesh material, a node or a node above it."),
    NAME_SETTING(MaterialRule, material, REQUIRED, "materials", "What that is made of."),
};
static const SettingTable MATERIAL_RULE_SETTINGS = SETTING_TABLE(MaterialRule, MATERIAL_RULE_ROWS);

static const Setting MARKER_RULE_ROWS[] = {
    TEXT_SETTING(MarkerRule, match, REQUIRED, "A pattern for the name of a node."),
    CHOICE_SETTING(MarkerRule, as, REQUIRED, ROLE_NAMES, "What that node stands for."),
    JSON_SETTING(MarkerRule, with, "null", "An object of further keys for each thing that is so marked."),
};
static const SettingTable MARKER_RULE_SETTINGS = SETTING_TABLE(MarkerRule, MARKER_RULE_ROWS);

static const Setting MESH_ROWS[] = {
    PATH_SETTING(MeshSettings, file, null, "An .obj, .gltf, .glb or .fbx file."),
    CHOICE_SETTING(MeshSettings, preset, "none", PRESET_NAMES,
                   "The engine whose units and axes an OBJ uses. For glTF and FBX it only sets the default for front."),
    FLOAT_SETTING(MeshSettings, scale, null, 0.000001, 1000000, "Metres for each unit; else the preset's, or 1."),
    CHOICE_SETTING(MeshSettings, up, null, UP_NAMES, "The mesh's axis that points up; else the preset's, or y."),
    GIVEN_SETTING(MeshSettings, has_up, "up"),
    CHOICE_SETTING(MeshSettings, handedness, null, HANDEDNESS_NAMES,
                   "Of the mesh's axes; else the preset's, or right."),
    GIVEN_SETTING(MeshSettings, has_handedness, "handedness"),
    CHOICE_SETTING(MeshSettings, front, null, FRONT_NAMES,
                   "The local axis that a marker faces along; by default that of the file's editor, or the preset's."),
    GIVEN_SETTING(MeshSettings, has_front, "front"),
    BOOL_SETTING(MeshSettings, flip_faces, false, "For a mesh whose faces point into its walls."),
    CHOICE_SETTING(MeshSettings, geometry, "auto", GEOMETRY_NAMES,
                   "What the level is made of. Auto takes the visible meshes, and the colliders that have none."),
    NAME_SETTING(MeshSettings, material, "concrete", "materials", "For every surface that is not mapped to another."),
    LIST_SETTING(MeshSettings, materials, "[]", MATERIAL_RULE_SETTINGS, MAX_RULES,
                 "Maps names in the mesh to materials. The last rule that matches wins."),
    LIST_SETTING(MeshSettings, ignore, "[]", PATTERN_SETTINGS, MAX_RULES,
                 "Patterns for the mesh materials and nodes to leave out, such as sky and decals."),
    LIST_SETTING(MeshSettings, markers, "[]", MARKER_RULE_SETTINGS, MAX_RULES,
                 "Takes nodes for doors, lights and so on by their names. The last rule that matches wins."),
};
const SettingTable MESH_SETTINGS = SETTING_TABLE(MeshSettings, MESH_ROWS);
