// Rays against a level's mesh. Both sides of a triangle count. Doors and boxes that move are in obstacles.h.
#pragma once

#include "base/error.h"
#include "level/level.h"

typedef struct Rays Rays;

#define NO_TRIANGLE UINT32_MAX

typedef struct RayHit {
    Vec3 at;
    Vec3 normal; // unit length, facing the ray's start
    float distance_m;
    uint32_t material;
    uint32_t triangle; // of the level's mesh, or for a door of level_door_mesh(); NO_TRIANGLE on a seam's patch
    int32_t door;      // NO_DOOR on the mesh
    bool from_behind;  // the triangle's front faces away: in a clean mesh, the ray started inside a solid
} RayHit;

// A flat, convex piece of a surface.
typedef struct RayFace {
    Vec3 corners[4];
    uint32_t corner_count;
    uint64_t owner; // set by obstacles_first_face(): its door, box or part, or 0 on the level's own mesh
} RayFace;

bool rays_is_flat_and_convex(const Vec3 quad[4]);

Rays *rays_create(const LevelDef *def, Error *error);
// Slower to cast against, with the mesh's cracks left open and without the level's pieces.
Rays *rays_create_quickly(const LevelDef *def, Error *error);
// For a level that has the same own mesh and doors as that of `other`, and other pieces. `other` outlives the result.
Rays *rays_create_sharing(const LevelDef *def, const Rays *other, Error *error);

// More for a ray to meet. It answers as rays_first_face() does, and fills in those of `hit` and `face` that are not
// null.
typedef struct RayOverlay {
    float (*cast)(const void *context, Vec3 from, Vec3 to, unsigned stops, RayHit *hit, RayFace *face);
    const void *context;
} RayOverlay;

// Against the own mesh of `of`, which outlives it, and the overlay, if any. It changes `view`, or with null makes one.
Rays *rays_view(Rays *view, const Rays *of, RayOverlay overlay);

// Where some rays have been.
typedef struct RayReach {
    Bounds bounds;
    Bounds limits; // where a ray leaves these, it counts as going straight out on that side
} RayReach;

// And as far as this from the origin.
#define RAY_BEYOND_LIMITS_M (2 * WORLD_LIMIT_M)

// A view of `of`, which outlives it. Its hits depend on nothing but the faces that a ray meets, even where those lie
// on each other, which makes it a little slower. Each single ray adds to `reach`, unless that is null.
Rays *rays_for_baking(const Rays *of, RayReach *reach);
void rays_destroy(Rays *rays);
bool rays_share_own_mesh(const Rays *a, const Rays *b);
// Of the level's own mesh and doors.
Bounds rays_own_bounds(const Rays *rays);
struct LevelSurface rays_own_surface(const Rays *rays);
// What was added to the mesh to keep sound out of its cracks (seams.h).
const Mesh *rays_seam_patches(const Rays *rays);

// A face as rays meet it. A triangle's last two corners are the same.
typedef struct RayQuad {
    const Vec3 *corners;
    uint32_t material;
    unsigned stops;
} RayQuad;

// Those of the mesh, its seams and the doors.
void rays_visit_quads(const Rays *rays, void (*visit)(void *context, const RayQuad *quad), void *context);

bool rays_has_trunks(const Rays *rays);
// Of a triangle of the mesh.
bool rays_stops_air(const Rays *rays, uint32_t triangle);

typedef struct KernelName {
    char text[96];
} KernelName;

// Of the code that casts rays on this processor. Where it differs, so may the last bits of a result.
KernelName rays_kernels(void);

// `stops` is a mask of Stops.
bool rays_blocked(const Rays *rays, Vec3 from, Vec3 to, unsigned stops);
// As many rays from one point, cast in packets. That pays where neighbours in `to` lie close together.
void rays_blocked_many(const Rays *rays, Vec3 from, const Vec3 *to, uint32_t count, unsigned stops, bool *blocked);
// Names the face that last stopped a whole fan. It saves time, and no value of it changes a result.
typedef uint32_t RayBlocker;

// Up to eight rays from one point to points close together, such as those of one body.
typedef struct RayFan {
    Vec3 from;
    const Vec3 *to;
    unsigned which;      // a bit for each of `to` that is meant
    RayBlocker *blocker; // tried first, and then brought up to date; or null
} RayFan;

// Returns a bit for each that is blocked. Five cost about as much as three single rays. Not for a view
// with an overlay.
unsigned rays_blocked_fan(const Rays *rays, const RayFan *fan, unsigned stops);
// How far along the segment the first hit lies, from 0 to 1, or INFINITY.
float rays_clear_share(const Rays *rays, Vec3 from, Vec3 to, unsigned stops);

// Says which doors a ray goes through. It may be asked more than once, and of a door beyond the first hit.
typedef struct DoorFilter {
    bool (*passes)(void *context, int32_t door);
    void *context;
} DoorFilter;

float rays_clear_share_past(const Rays *rays, Vec3 from, Vec3 to, unsigned stops, DoorFilter filter);

bool rays_first_hit(const Rays *rays, Vec3 from, Vec3 to, unsigned stops, RayHit *hit);
// As rays_clear_share(), with the face that is hit, if any is.
float rays_first_face(const Rays *rays, Vec3 from, Vec3 to, unsigned stops, RayFace *face);
