// Dijkstra's search from a hub, which stops at the nodes that the hubs so far cover. Its queue is a calendar: nodes
// come a band of distance at a time. No link is shorter than a band is wide, so their order within one does not matter.
#pragma once

#include "base/sort.h"
#include "level/acoustics/bake/hub_cover.h"

enum {
    WAVEFRONT_BANDS = UNREACHED / SHORTEST_LINK_STEPS + 1
};

typedef ARRAY(TreeNode) TreeNodes;

typedef enum NodeStanding {
    NODE_WAITING, // for a shorter way than it has, if it has any
    NODE_QUEUED,
    NODE_KEPT, // in the tree from the start, and as far off as it was then
} NodeStanding;

// Scratch space for one thread.
typedef struct Wavefront {
    const HubCover *cover;
    uint16_t *root_to_hub; // by rank

    // Of each node.
    uint16_t *steps; // the least so far
    uint32_t *parents;
    uint8_t *standings;

    IdArray touched; // every node that has steps
    TreeNodes settled;

    IdArray calendar[WAVEFRONT_BANDS];
    uint32_t first_band, queued_count;
    KeyArray band;
    IdArray improved;
} Wavefront;

Wavefront *wavefront_create(const HubCover *cover, uint32_t rank_count);
void wavefront_destroy(Wavefront *wavefront);

void wavefront_begin(Wavefront *wavefront, uint32_t root);
void wavefront_keep(Wavefront *wavefront, TreeNode reached);
// Gives its neighbours the ways through it. Unless it `queues` them, those that are not kept only note theirs.
void wavefront_follow_links(Wavefront *wavefront, uint32_t node, bool queues);
// Gives it the ways through its neighbours that are kept, and queues it.
void wavefront_reattach(Wavefront *wavefront, uint32_t node);
void wavefront_queue(Wavefront *wavefront, uint32_t node);
// Until the queue is empty, or about so many are settled.
void wavefront_run(Wavefront *wavefront, uint32_t most_settled);
void wavefront_end(Wavefront *wavefront, uint32_t root);

bool wavefront_is_covered(const Wavefront *wavefront, uint32_t node, uint32_t steps);
