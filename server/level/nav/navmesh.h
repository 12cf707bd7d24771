// The navmesh: where a character can stand and walk, worked out ahead of time. query.h asks it questions.
#pragma once

#include "base/error.h"
#include "base/settings.h"
#include "level/bake.h"
#include "level/level.h"

// Part of a cache's key. Raise it whenever the same level would bake to other bytes.
enum {
    NAVMESH_REVISION = 8
};

// The body that the navmesh is made for. Floats only, so that its bytes can go into a cache's key.
typedef struct NavSettings {
    float radius_m;
    float height_m;
    float step_m;
    float slope_deg;
    float cell_m;
    float ledge_m;
} NavSettings;

extern const SettingTable NAV_SETTINGS;

typedef struct Navmesh Navmesh;

// Refuses a level whose navmesh would be too large, in a small part of the time of a bake.
bool navmesh_check(const LevelDef *def, const NavSettings *settings, Error *error);

// Needs the level's `def` and `rays`. The bytes depend only on the settings, the mesh, its materials' `solid` and
// `walking`, the areas, and the doors' boxes and kinds. A level with nothing to walk on gives an empty navmesh.
bool navmesh_bake(const Level *level, const NavSettings *settings, const BakeContext *context, Baked *baked,
                  Error *error);

// Checks the bytes, whatever they hold, and never writes to them. They are aligned to 16 and outlive the navmesh.
Navmesh *navmesh_open(const LevelDef *def, const void *bytes, size_t size, Error *error);
void navmesh_close(Navmesh *navmesh);

// Whether one end of a link is close enough to the navmesh. A link with one that is not goes unused.
bool navmesh_takes_link_end(const Navmesh *navmesh, Vec3 end);

typedef struct NavmeshSummary {
    uint32_t polygon_count; // 0 where nothing can be walked on
    float main_area_m2;     // see nav_random_point()
} NavmeshSummary;

NavmeshSummary navmesh_summary(const Navmesh *navmesh);
