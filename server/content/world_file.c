#include "content/world_file.h"

#include "content/built_in/built_in.h"

enum {
    MAX_INCLUDES = 64,
    MAX_BOXES = 100000,
};

// Rows whose structs lie inside WorldFile, under keys of their own.
#define LEVEL_ROW(field, kind, json, item_table, most, ...)                                                \
    {                                                                                                      \
        .key = #field, .type = (kind), .offset = offsetof(WorldFile, def.level.field), .fallback = (json), \
        .table = &(item_table), .max = (most), .about = __VA_ARGS__                                        \
    }

static const char *const DOOR_KIND_NAMES[] = {"door", "window", "wall", NULL};

static const Setting MATERIAL_ROWS[] = {
    FLOATS_SETTING(Material, loss_db, "[38, 52, 63]", 0, 200,
                   "The transmission loss of a wall, at 250, 1000 and 4000 Hz."),
    FLOAT_SETTING(Material, thickness_m, 0.2, 0.0001, 100,
                  "The wall thickness for those losses, also assumed for a wall that is a single sheet."),
    FLOATS_SETTING(Material, absorption, "[0.13, 0.16, 0.2]", 0, 1,
                   "The absorption coefficient in each band. Nothing is added for furniture."),
    FLOATS_SETTING(Material, impact_gain_db, "[12, 14, 17]", -200, 200,
                   "How much better a floor of it transmits steps and impacts than airborne sound."),
    FLOAT_SETTING(Material, footstep_db, 0, -60, 60, "Added to the level of a step on it."),
    BOOL_SETTING(Material, opaque, true, NEEDS_RESTART("Whether it stops sight.")),
    BOOL_SETTING(Material, airtight, true,
                 NEEDS_RESTART("Whether sound diffracts round it. If not, sound passes through with its loss.")),
    BOOL_SETTING(Material, solid, true, NEEDS_RESTART("Whether characters collide with it.")),
    INLINE_SETTINGS(Material, walking, WALK_COST_SETTINGS),
};
static const SettingTable MATERIAL_SETTINGS = SETTING_TABLE(Material, MATERIAL_ROWS);

static const Setting BOX_ROWS[] = {
    TEXT_SETTING(BoxDef, name, null, "A label for readers."),
    BOX_SETTING(BoxDef, box, "Where it is."),
    NAME_SETTING(BoxDef, material, "concrete", "materials", "What it is made of."),
};
static const SettingTable BOX_SETTINGS = SETTING_TABLE(BoxDef, BOX_ROWS);

static const Setting DOOR_ROWS[] = {
    TEXT_SETTING(DoorDef, name, REQUIRED, "For opening, shutting and breaking it."),
    BOX_SETTING(DoorDef, box, "Where it is when it is shut."),
    CHOICE_SETTING(DoorDef, kind, "door", DOOR_KIND_NAMES,
                   "Nobody walks through a window. Nobody opens a wall, but it can be destroyed."),
    NAME_SETTING(DoorDef, material, "wood", "materials", "What it is made of."),
    FLOAT_SETTING(DoorDef, open, 0, 0, 1, "How far it stands open at the start."),
    BOOL_SETTING(DoorDef, locked, false, "Whether it is locked at the start."),
};

static const char *door_objection(const void *filled)
{
    const float *half_m = ((const DoorDef *)filled)->box.half_m;
    return (half_m[0] > 0) + (half_m[1] > 0) + (half_m[2] > 0) >= 2 ? NULL : "a door needs a width and a height";
}

static const SettingTable DOOR_SETTINGS = {SETTING_ROWS(DoorDef, DOOR_ROWS), .objection = door_objection};

static const Setting PART_ROWS[] = {
    GROUP_SETTING(PartFile, mesh, MESH_SETTINGS, "As it was exported, with its markers."),
    LIST_SETTING(PartFile, boxes, "[]", BOX_SETTINGS, MAX_BOXES, "Beside or in place of a mesh."),
    {.key = "doors",
     .type = SETTING_LIST,
     .offset = offsetof(PartFile, contents.doors),
     .fallback = "[]",
     .table = &DOOR_SETTINGS,
     .max = LEVEL_MAX_DOORS,
     .about = "Its doors, windows and destructible walls."},
    LIST_SETTING(PartFile, links, "[]", LINK_SETTINGS, PART_MAX_LINKS, "Its ladders, jumps and vaults."),
    LIST_SETTING(PartFile, areas, "[]", AREA_SETTINGS, PART_MAX_AREAS, "Its floor that NPCs would rather keep off."),
    INLINE_SETTINGS(PartFile, contents, PART_CONTENTS_SETTINGS),
};
static const SettingTable PART_SETTINGS = {SETTING_ROWS(PartFile, PART_ROWS), .is_scope = true};

static const Setting ACOUSTIC_ROWS[] = {
    FLOAT_SETTING(AcousticSettings, speed_of_sound_m_per_s, 343, 10, 10000, "Gives delays and wavelengths."),
    FLOATS_SETTING(AcousticSettings, air_db_per_km, "[1.1, 5, 22.9]", 0, 10000,
                   "What the air absorbs in each band; by default at 20 degrees Celsius and 70% humidity."),
    FLOATS_SETTING(AcousticSettings, diffraction_limit_db, "[30, 35, 40]", 0, 120,
                   "The maximum diffraction loss in each band."),
    FLOAT_SETTING(AcousticSettings, echo_ms_per_m, 1, 0, 100,
                  "An echo's delay for each metre to its wall; 0 takes the time that sound needs there and back."),
    FLOAT_SETTING(AcousticSettings, echo_range_m, 100, 1, 1000, "A wall farther off gives no echo."),
};
static const SettingTable ACOUSTIC_SETTINGS = SETTING_TABLE(AcousticSettings, ACOUSTIC_ROWS);

static const Setting PATH_ROWS[] = {
    {.type = SETTING_PATH, .fallback = "required", .about = "A world file."},
};
static const SettingTable PATH_SETTINGS = SETTING_TABLE(IncludedPath, PATH_ROWS);

static const Setting INCLUDE_ROWS[] = {
    INT_SETTING(WorldFile, version, REQUIRED, 1, WORLD_FILE_VERSION, "The file format's version."),
    LIST_SETTING(WorldFile, include, "[]", PATH_SETTINGS, MAX_INCLUDES,
                 "World files to merge, in order. This file's keys override theirs, and lists are joined."),
};
const SettingTable WORLD_INCLUDE_SETTINGS = SETTING_TABLE(WorldFile, INCLUDE_ROWS);

static const Setting MESH_ROWS[] = {
    GROUP_SETTING(WorldFile, mesh, MESH_SETTINGS,
                  "The level as it was exported from an editor. Each included file may bring one."),
    LEVEL_ROW(materials, SETTING_CATALOGUE, BUILT_IN_MATERIALS, MATERIAL_SETTINGS, LEVEL_MAX_MATERIALS,
              "What things can be made of."),
};
const SettingTable WORLD_MESH_SETTINGS = SETTING_TABLE(WorldFile, MESH_ROWS);

static const Setting WORLD_FILE_ROWS[] = {
    {.type = SETTING_GROUP, .table = &WORLD_INCLUDE_SETTINGS},
    {.type = SETTING_GROUP, .table = &WORLD_MESH_SETTINGS},
    LIST_SETTING(WorldFile, boxes, "[]", BOX_SETTINGS, MAX_BOXES,
                 "Floors, walls and cover, beside or in place of a mesh."),
    LEVEL_ROW(doors, SETTING_LIST, "[]", DOOR_SETTINGS, LEVEL_MAX_DOORS,
              NEEDS_RESTART("Doors, windows and destructible walls. Only their boxes are live.")),
    LEVEL_ROW(links, SETTING_LIST, "[]", LINK_SETTINGS, LEVEL_MAX_LINKS,
              NEEDS_RESTART("Ladders, jumps and vaults for NPCs.")),
    LEVEL_ROW(areas, SETTING_LIST, "[]", AREA_SETTINGS, LEVEL_MAX_AREAS,
              NEEDS_RESTART("Floor that NPCs would rather keep off, or have to.")),
    LEVEL_ROW(acoustics, SETTING_GROUP, "{}", ACOUSTIC_SETTINGS, 0, "How sound travels."),
    CATALOGUE_SETTING(WorldFile, parts, "{}", PART_SETTINGS, WORLD_MAX_PARTS,
                      NEEDS_RESTART("Pieces of level, each in its own coordinates, for `placed` and for the game to "
                                    "place. Only their geometry is live.")),
    INLINE_SETTINGS(WorldFile, def, WORLD_SETTINGS),
};
const SettingTable WORLD_FILE_SETTINGS = SETTING_TABLE(WorldFile, WORLD_FILE_ROWS);

bool world_file_is_geometry(const SettingTable *table, const Setting *row)
{
    return row->table == &MESH_SETTINGS || row->table == &BOX_SETTINGS || row->table == &PLACED_SETTINGS ||
           (table == &DOOR_SETTINGS && row->type == SETTING_BOX);
}
