// Settles, mostly with no ray, that a shape is hidden from an eye.
//
// What hid somebody in the last look mostly hides somebody in this one, so a player keeps those faces, its occluders.
// A viewpoint files their shadows by bearing, and lays them over one rectangle in front of the shape. A ray is cast
// only at a part that none of them covers.
#pragma once

#include "match/shadow.h"
#include "sim/sim.h"

enum {
    VIEWPOINT_BEARINGS = 64,
    OCCLUDER_WORDS = 2,
    MAX_OCCLUDERS = 64 * OCCLUDER_WORDS,
};

// A box with a square base, which is turned to face each eye as a silhouette is.
typedef struct Upright {
    Vec3 centre;
    float half_width_m, half_height_m;
} Upright;

typedef struct Occluder {
    RayFace face;
    uint32_t idle_looks;
} Occluder;

// All zeroes is empty.
typedef struct Occluders {
    ARRAY(Occluder) faces;
    uint64_t revision; // of the obstacles
} Occluders;

// Before each look. Drops those that have been of no use lately.
void occluders_age(Occluders *occluders);

// It lasts until the level changes or the occluders age. Several may share the occluders.
typedef struct Viewpoint {
    const Sim *sim;
    Occluders *occluders;
    Vec3 eye;
    uint32_t shadow_count;
    uint64_t by_bearing[VIEWPOINT_BEARINGS][OCCLUDER_WORDS]; // a bit for each shadow
    Shadow shadows[MAX_OCCLUDERS];
} Viewpoint;

typedef enum Glance {
    GLANCE_HIDDEN,
    GLANCE_SEEN,
    GLANCE_IN_DOUBT, // ask occlusion_sees()
} Glance;

void viewpoint_begin(Viewpoint *viewpoint, const Sim *sim, Occluders *occluders, Vec3 eye);
// At a shape that stays within `bounds` as they move along `travel`. `sample` is the point of it that is likeliest to
// show. With null, the shape is never found to be seen.
Glance viewpoint_glance(Viewpoint *viewpoint, Upright bounds, Vec3 travel, const Vec3 *sample);
