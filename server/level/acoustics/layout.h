// The acoustic graph's bytes, as the bake writes them and the propagator reads them.
//
// Nodes are corners, which stand just off an edge, and anchors, which float where sources and listeners are likely
// to be. Each anchor has a label: hubs with the distance to each, chosen so that any two anchors share a hub on
// (nearly) the shortest path between them. All of it is baked with every door shut; doorways join the regions that
// leaves.
#pragma once

#include "base/id_map.h"
#include "base/spatial_hash.h"
#include "level/acoustics/aperture.h"
#include "level/acoustics/edge.h"
#include "level/acoustics/graph.h"

// What stops sound while every door is shut.
enum {
    STOPS_WITH_DOORS_SHUT = STOPS_AIR | STOPS_AS_SHUT_DOOR
};

enum {
    NODE_BITS = 20,
    MAX_NODES = 1 << NODE_BITS,
    // A label's entry is a key, a value and a byte. The key holds the hub above the low bits of the entry's place
    // among the hub's hops, and the byte holds the rest of that place.
    HUB_SHIFT = 32 - NODE_BITS,
    // The value holds the distance above the direction in which the way sets out: x, y and z as signed fields.
    HEADING_BITS = 6,
    HEADING_ONE = (1 << (HEADING_BITS - 1)) - 1,
    STEPS_PER_M = 16,
    MAX_STEPS = (1 << (32 - 3 * HEADING_BITS)) - 1,

    ENTRY_INDEX_BITS = 14,
    MAX_LABEL_ENTRIES = 1 << ENTRY_INDEX_BITS,

    // Anchors of tier n lie anchor_spacing_m(n) apart, and those of the higher tiers serve the lower ones too.
    ANCHOR_TIERS = 4,
};

// Of the highest tier, far from any corner.
#define OPEN_GROUND_SPACING_M 32.0F

static inline float anchor_spacing_m(uint32_t tier)
{
    return (float)(2U << tier);
}

// In order of place. A node's number is also its number as a hub. One more node ends the last one's ranges.
typedef struct Node {
    Vec3 at;
    uint32_t edge;        // NO_EDGE for an anchor
    uint32_t first_entry; // a corner has no label
    uint32_t first_hop;   // of those that lead to this node
    uint32_t region;      // nodes with none in common have no path between them
    uint32_t tier;        // the higher, the farther it speaks for
} Node;

// A node on the way to a hub. The hub's own hop comes first.
typedef struct HubHop {
    uint32_t node;
    uint32_t next; // a place among the same hub's hops, before this one
} HubHop;

// An anchor in front of a door or a thin wall. They come in pairs, 2n and 2n + 1, on the two sides. One more ends the
// ranges.
typedef struct Doorway {
    uint32_t node;
    int32_t door;        // or NO_DOOR
    uint32_t frame_edge; // on this side, from which a taut path finds the jamb; or NO_EDGE
    uint32_t first_passage;
    uint32_t wall_triangle; // of the mesh, for its material
    float wall_thickness_m;
} Doorway;

// A large door has a pair of doorways for about this much of its width and height.
#define DOORWAY_SPACING_M 3.0F

// From one doorway to another with no door between.
typedef struct DoorwayLink {
    uint32_t doorway;
    float length_m;
} DoorwayLink;

// It follows the bake's notes (reuse.h). The arrays follow in this order, with nothing between them.
typedef struct GraphHeader {
    uint32_t revision;
    uint32_t edge_count, node_count, entry_count, hop_count, doorway_count, passage_count, opening_count;
    uint32_t open_crease_count; // of gentle ground, which got no edges
} GraphHeader;

struct AcousticGraph {
    GraphHeader counts;
    const DiffractionEdge *edges;
    const Node *nodes;
    const uint32_t *keys, *values;
    const HubHop *hops;
    const Doorway *doorways;
    const DoorwayLink *passages;
    const Aperture *openings; // doorways and windows with nothing in them
    const uint8_t *key_overflows;

    // Built on opening.
    SpatialHash *anchors[ANCHOR_TIERS]; // of each tier and above
    SpatialHash *edge_marks;            // points along all but the smallest edges
    SpatialHash *opening_places;
    float doorway_reach_m;       // no point in a door is farther than this from one of its doorways
    SpatialHash *doorway_places; // of doors alone
    IdMap first_doorway_in_region;
    uint32_t *next_doorway_in_region; // or NO_ID
    bool has_porous_mesh;
};

#define EDGE_MARK_SPACING_M 1.5F
// Finds edges by points along them, so a search may list a long one more than once.
SpatialHash *acoustic_graph_edge_marks(const DiffractionEdge *edges, uint32_t edge_count);

// Sorted by hub.
typedef struct Label {
    const uint32_t *keys, *values;
    uint32_t count;
} Label;

static inline Label graph_label(const AcousticGraph *graph, uint32_t node)
{
    uint32_t first = graph->nodes[node].first_entry;
    Label label = {graph->keys + first, graph->values + first, graph->nodes[node + 1].first_entry - first};
    return label;
}

// The place, among its hub's hops, of the first node after the anchor. `entry` counts over all labels.
static inline uint32_t graph_entry_hop(const AcousticGraph *graph, size_t entry)
{
    return (uint32_t)graph->key_overflows[entry] << HUB_SHIFT | graph->keys[entry] % (1U << HUB_SHIFT);
}
