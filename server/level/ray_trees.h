// The inside of a Rays. Only ray_trees.c and ray_devices.c, which build one, and rays.c and ray_fans.c, which cast
// against it, name Embree.
#pragma once

#include "level/part.h"
#include "level/ray_devices.h"
#include "level/rays.h"

#if EMBREE_MAJOR >= 4
#include <embree4/rtcore.h>
typedef struct RTCRayQueryContext EmbreeContext;
#define SCENE_FLAG_QUERY_FILTER RTC_SCENE_FLAG_FILTER_FUNCTION_IN_ARGUMENTS
#else
#include <embree3/rtcore.h>
typedef struct RTCIntersectContext EmbreeContext;
#define SCENE_FLAG_QUERY_FILTER RTC_SCENE_FLAG_CONTEXT_FILTER_FUNCTION
#endif

enum {
    SEAM_PATCHES = 0, // stop air alone, and take the id that no surface needs
    GEOMETRY_COUNT = (STOPS_AS_TRUNK | STOPS_SIGHT | STOPS_BODIES) + 1,
    FILTERED_RAY = 1, // as its id
};

// A triangle is a quad whose last two corners are the same.
typedef struct Quad {
    uint32_t corners[4];
    uint32_t material; // or the door, in the geometry of doors
    uint32_t triangle; // the first of the two
} Quad;

typedef struct RayGeometry {
    ARRAY(Vec3) vertices;
    ARRAY(Quad) quads;
    bool is_of_doors, is_of_seams;
} RayGeometry;

// One Embree geometry for each combination of Stops, which is both its id and its ray mask.
typedef struct RayTree {
    RayDevice *device;
    RTCScene scene;
    RayGeometry geometries[GEOMETRY_COUNT];
    Mesh seam_patches; // with those of the tree that it was added to
    bool *are_trunks;  // of each triangle, or null
    Bounds bounds;
    LevelSurface surface;
    bool is_empty;
} RayTree;

// A level's own mesh has one tree, which its snapshots share, and its pieces have another.
struct Rays {
    const LevelDef *def;
    const RayTree *trees[2]; // those that are not empty
    uint32_t tree_count;
    RayOverlay overlay;
    RayTree *own, *of_pieces; // the second may be null
    bool shares_own;
    bool is_for_baking; // and so shares both
    RayReach *reach;    // or null
};

// Of the first hit: its quad's place times GEOMETRY_COUNT, plus its geometry's id.
RayBlocker rays_find_blocker(const Rays *rays, Vec3 from, Vec3 to, unsigned stops);

// Embree hands a filter its own context, so ours starts with that.
typedef struct FilteredQuery {
    EmbreeContext embree;
    const RayGeometry *doors;
    const DoorFilter *filter;
} FilteredQuery;
