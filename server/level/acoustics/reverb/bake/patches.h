// Patches are the pieces into which the level's surfaces are cut: what lies in one cell of a grid, faces roughly one
// way, and is in view of one point, though not through a doorway. The last keeps a floor from carrying sound under a
// wall.
#pragma once

#include "level/acoustics/bands.h"
#include "level/acoustics/layout.h"
#include "level/acoustics/reverb/reverb.h"
#include "level/reuse.h"

#define NO_PATCH UINT32_MAX
#define PATCH_LIFT_M 0.3F

enum {
    // No patch or cluster reaches through these, curtains included.
    STOPS_ANY_SOUND = STOPS_WITH_DOORS_SHUT | STOPS_PART_OF_SOUND,
    PATCH_SIZES = 4,
    PATCHES_IN_CUBE = 3, // along each side
};

// One side of a surface, at one point.
typedef struct Spot {
    Vec3 at, normal;
    Vec3 lifted; // near it, in the same air
    uint32_t material;
    int32_t door; // of which it is the front or the back, or NO_DOOR
    float size_m; // of the patches here
} Spot;

typedef struct Patch {
    Spot seed;
    uint32_t next_in_cell; // or NO_PATCH
    uint32_t merged;       // its number once the slivers are merged
    uint32_t is_host;      // of any slivers; it was not taken in itself

    uint32_t first_opening, opening_count; // near it
    // Sums over its samples.
    uint32_t sample_count;
    float area_m2;
    float back_m2; // on the backs of triangles
    float reflecting_m2[BAND_COUNT];
} Patch;

typedef struct Patches {
    const Level *level;
    float finest_m;
    bool is_small;    // the level, which can then afford more rays
    IdMap fine_cubes; // where the anchors call for patches of each size
    Marks cube_marks; // of those
    IdMap cells;      // the first patch of each
    ARRAY(Patch) found;
    ARRAY(Aperture) openings;
    IdArray near; // scratch
} Patches;

Patches patches_create(const Level *level);
void patches_free(Patches *patches);

// Patches are small where anchors are close together, and large out in the open. Each cube of them has one size.
float patches_size_m(const Patches *patches, Vec3 at);
// `size` is below PATCH_SIZES.
float patches_nth_size_m(const Patches *patches, uint32_t size);
// Whether the cube of that size has such patches, wherever it has no finer ones.
bool patches_fill_cube(const Patches *patches, Vec3 at, uint32_t size);
// Where a ray that came from `from` has hit.
Spot patches_spot(const Patches *patches, const RayHit *hit, Vec3 from);

// NO_PATCH where there is none yet. Any number of threads may search between additions.
uint32_t patches_find(const Patches *patches, const Spot *spot);
// NO_PATCH where its cell has no room for another.
uint32_t patches_find_or_add(Patches *patches, const Spot *spot);
// One that was found among others.
void patches_add(Patches *patches, Patch patch);

// A sliver that two probes happen to hit would pass for a loud echo, so each is joined to a larger patch in view.
// Numbers what is left in order of place, and returns how many that is.
uint32_t patches_merge_slivers(Patches *patches);
// After that. Each patch has a mark, and so has each surface, which it gets from the patch that took the others in.
// Returns the surfaces' renumbering, and leaves their marks in `surfaces`.
Renumbering patches_compare(Patches *patches, Reuse *reuse, Mark *surfaces, uint32_t surface_count);
