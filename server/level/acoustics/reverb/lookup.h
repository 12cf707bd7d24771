// The reflected field between two points while every door is shut, interpolated from the probes round each.
#pragma once

#include "level/acoustics/bands.h"
#include "level/acoustics/reverb/layout.h"

enum {
    BLEND_MAX_PROBES = 4
};

// A point, as a mixture of the probes that it sees.
typedef struct ProbeBlend {
    uint8_t count;
    bool is_near_doors;               // some probe has couplings
    uint8_t spacing_m;                // of the probes there, rounded down
    uint8_t places[BLEND_MAX_PROBES]; // in their clusters
    uint32_t probes[BLEND_MAX_PROBES], clusters[BLEND_MAX_PROBES];
    float weights[BLEND_MAX_PROBES]; // their sum is 1
    float fade; // the share of their power that is left at a point far from any probe, and otherwise 1

    float floor_y_m;
    Bands floor_reflectance;
    Bands decay_m;
} ProbeBlend;

// `anchor` is the nearest of the graph's anchors that the point sees.
ProbeBlend reverb_blend(const Level *level, Vec3 at, uint32_t anchor);

// As a share of the direct sound's power at 1 m. For points in view of each other it leaves out the first reflection
// from the floor, which depends more on their distance than probes far apart could tell.
Bands reverb_between(const Reverb *reverb, const ProbeBlend *a, const ProbeBlend *b);
// That reflection, as a share of the direct sound that arrives with it.
Bands reverb_floor_gain(const ProbeBlend *a, float a_y_m, const ProbeBlend *b, float b_y_m, float route_m);
