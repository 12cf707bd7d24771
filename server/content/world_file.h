// The keys of a world file. Those of the level are here; the simulation's are in sim/world_def.c.
#pragma once

#include "content/import/mesh_settings.h"
#include "sim/world_def.h"

enum {
    WORLD_FILE_VERSION = 1
};

typedef struct IncludedPath {
    const char *path;
} IncludedPath;

typedef struct BoxDef {
    const char *name;
    Box box;
    int32_t material;
} BoxDef;

typedef LIST(BoxDef) BoxList;

typedef struct PartFile {
    const char *name;
    MeshSettings mesh;
    BoxList boxes;
    LIST(LinkDef) links;
    LIST(AreaDef) areas;
    PartContents contents;
} PartFile;

typedef struct WorldFile {
    int32_t version;
    LIST(IncludedPath) include;
    MeshSettings mesh;
    BoxList boxes;
    LIST(PartFile) parts;
    WorldDef def;
} WorldFile;

extern const SettingTable WORLD_FILE_SETTINGS;
// Two parts of that, which have to be read before the rest can be: what to include, and how to import the mesh.
extern const SettingTable WORLD_INCLUDE_SETTINGS;
extern const SettingTable WORLD_MESH_SETTINGS;

// Whether a row of a table only says where the level's triangles, doors or parts are.
bool world_file_is_geometry(const SettingTable *table, const Setting *row);
