// Dijkstra's search over the draft's links, with a calendar queue: nodes come a band of distance at a time, in no set
// order within it. Few links are shorter than a band is wide, so next to nothing is lost.
//
//     wavefront_start(wavefront, root);
//     while (wavefront_advance(wavefront)) {
//         for each node of wavefront->band, if the search is to go on from there:
//             wavefront_expand(wavefront, &node, 0);
//     }
#pragma once

#include "level/acoustics/bake/draft.h"

enum {
    WAVEFRONT_UNREACHED = UINT16_MAX, // steps, which is as far as it goes
    WAVEFRONT_BAND_STEPS = 32,
    WAVEFRONT_BANDS = WAVEFRONT_UNREACHED / WAVEFRONT_BAND_STEPS + 1,
};

// Scratch space for one thread.
typedef struct Wavefront {
    const Draft *draft;
    Tree tree; // the nodes that were expanded
    Tree band;

    uint16_t *steps; // of each node: the least so far, and 0 once it is settled
    IdArray queued;  // every node, as often as it was
    IdArray shorter;
    uint32_t taken_count, next_band;
    Tree calendar[WAVEFRONT_BANDS];
} Wavefront;

Wavefront *wavefront_create(const Draft *draft);
void wavefront_destroy(Wavefront *wavefront);

void wavefront_start(Wavefront *wavefront, uint32_t root);
// Settles the next band. False where none is left.
bool wavefront_advance(Wavefront *wavefront);
// Adds a node of the band to the tree, and follows its links, which each cost `toll_steps` more.
void wavefront_expand(Wavefront *wavefront, const TreeNode *from, uint32_t toll_steps);
