// The reflected field's bytes, as the bake writes them and a lookup reads them.
//
// There is a probe at each of the acoustic graph's anchors, and a table of the reflected level between pairs of
// probes. Neighbouring probes form clusters, and the table has a block for each pair of clusters that hear each other.
// All of it is baked with every door shut; couplings say what each probe exchanges with each doorway.
#pragma once

#include "level/acoustics/aperture.h"
#include "level/acoustics/reverb/reverb.h"

// A diffuse field gives this level, against the direct sound at 1 m, for each unit of the source's power that leaves
// a square metre of the surfaces in view.
#define LEVEL_PER_EXITANCE_M2 (16 * PI_F)

// A level takes one byte: its loss in steps from the loudest.
#define LOUDEST_LEVEL_DB 24.0F
#define LEVEL_STEP_DB 0.5F

// A reach takes one byte too, which goes by the root of the distance.
#define REACH_STEPS_AT_1_M 32.0F

#define NO_PROBE UINT32_MAX
#define NO_LEVELS UINT32_MAX

enum {
    SILENT_LEVEL = UINT8_MAX,
    CLUSTER_MAX_PROBES = 12,
    PROBE_NEIGHBOURS = 16,
    PROBE_BEARINGS = 32,
};

// Apart from the rest of a probe, since a lookup reads several of these for each one that it uses.
typedef struct ProbePlace {
    Vec3 at;
    float spacing_m;                 // between it and the nearest others, which is about how far it speaks for
    uint8_t reaches[PROBE_BEARINGS]; // how far it sees on the level, at least, within one bearing either way
} ProbePlace;

// One more ends the last one's couplings.
typedef struct Probe {
    uint32_t cluster;
    uint32_t first_coupling;
    float floor_y_m;
    float floor_reflectance[BAND_COUNT]; // 0 where it has no floor
    float decay_m[BAND_COUNT];           // how far sound travels here while it dies away by 60 dB
    // Itself, and then the probes near it in the same region and round it on every side. NO_PROBE fills the rest.
    uint32_t neighbours[PROBE_NEIGHBOURS];
} Probe;

// One more ends the last one's ranges.
typedef struct Cluster {
    uint32_t first_probe, first_block;
} Cluster;

// Between its cluster and another that comes no earlier, since sound goes both ways alike.
typedef struct Block {
    // Of a middle-band level for each pair, with a row for each probe of the other cluster. NO_LEVELS where the two
    // are so faint to each other that the mean will do.
    uint32_t first_level;
    uint8_t mean_levels[BAND_COUNT];
    uint8_t unused;
} Block;

// The share of a source's power that falls on each square metre of a shut door. By reciprocity it is also the mean
// exitance that a listener there sees when the door radiates a unit of power.
typedef struct Coupling {
    uint32_t doorway;
    float direct_per_m2;
    float reflected_per_m2[BAND_COUNT];
} Coupling;

// It follows the bake's notes (reuse.h). The arrays follow in the order of struct Reverb, with nothing between them.
typedef struct ReverbHeader {
    uint32_t revision;
    uint32_t node_count, doorway_count; // of the graph
    uint32_t probe_count, cluster_count, block_count, coupling_count, level_count;
} ReverbHeader;

struct Reverb {
    ReverbHeader counts;
    const ProbePlace *places;
    const Probe *probes;
    const uint32_t *probe_of_node; // NO_PROBE for a corner
    const Cluster *clusters;
    const uint32_t *block_partners; // each block's other cluster, rising
    const Block *blocks;
    const Coupling *couplings;
    const Aperture *door_faces; // of each doorway
    const uint8_t *levels;

    // Built on opening: the fourth root of each level's power, in which levels are interpolated. Power itself would
    // let one loud probe drown the others, and decibels one silent probe.
    float level_roots[SILENT_LEVEL + 1];
};
