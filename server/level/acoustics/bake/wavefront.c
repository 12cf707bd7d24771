#include "level/acoustics/bake/wavefront.h"

#include "level/acoustics/propagation.h"

#include <string.h>

// The graph's paths are a little longer than the tightened ones.
_Static_assert(WAVEFRONT_UNREACHED / (int)DRAFT_STEPS_PER_M > (int)PROPAGATION_MAX_ROUTE_M,
               "a search must span the longest route");

Wavefront *wavefront_create(const Draft *draft)
{
    Wavefront *wavefront = NEW(Wavefront);
    size_t size = draft->nodes.count * sizeof *wavefront->steps;
    wavefront->draft = draft;
    wavefront->steps = memset(memory_alloc(size, 1), 0xFF, size);
    return wavefront;
}

void wavefront_destroy(Wavefront *wavefront)
{
    if (wavefront) {
        ARRAY_FREE(&wavefront->tree);
        ARRAY_FREE(&wavefront->band);
        ARRAY_FREE(&wavefront->queued);
        ARRAY_FREE(&wavefront->shorter);
        for (size_t band = 0; band < WAVEFRONT_BANDS; band++) {
            ARRAY_FREE(&wavefront->calendar[band]);
        }
        free(wavefront->steps);
        free(wavefront);
    }
}

static inline void queue(Wavefront *wavefront, TreeNode reached)
{
    Tree *band = &wavefront->calendar[max_u32(reached.steps / WAVEFRONT_BAND_STEPS, wavefront->next_band)];
    wavefront->steps[reached.node] = (uint16_t)max_u32(reached.steps, 1);
    wavefront->queued.items[wavefront->queued.count++] = reached.node;
    ARRAY_PUSH(band, reached);
}

void wavefront_start(Wavefront *wavefront, uint32_t root)
{
    for (const uint32_t *old = wavefront->queued.items; old < END_OF(wavefront->queued); old++) {
        wavefront->steps[*old] = WAVEFRONT_UNREACHED;
    }
    for (Tree *band = &wavefront->calendar[wavefront->next_band]; wavefront->taken_count < wavefront->queued.count;
         band++) {
        wavefront->taken_count += band->count;
        band->count = 0;
    }
    wavefront->tree.count = wavefront->queued.count = wavefront->taken_count = wavefront->next_band = 0;
    ARRAY_RESERVE(&wavefront->queued, 1);
    queue(wavefront, (TreeNode){root, 0, 0});
}

bool wavefront_advance(Wavefront *wavefront)
{
    Tree *band = &wavefront->band;
    uint32_t index = wavefront->next_band;
    ARRAY_RESERVE(band, wavefront->queued.count);
    for (band->count = 0; band->count == 0 && wavefront->taken_count < wavefront->queued.count; index++) {
        // The latest for a node comes first, and is the shortest.
        Tree *due = &wavefront->calendar[index];
        uint32_t count = 0;
        for (uint32_t place = due->count; place-- > 0;) {
            TreeNode reached = band->items[count] = due->items[place];
            count += wavefront->steps[reached.node] > 0;
            wavefront->steps[reached.node] = 0;
        }
        band->count = count;
        wavefront->taken_count += due->count;
        due->count = 0;
    }
    wavefront->next_band = min_u32(index, WAVEFRONT_BANDS - 1);
    return band->count > 0;
}

void wavefront_expand(Wavefront *wavefront, const TreeNode *from, uint32_t toll_steps)
{
    const Draft *draft = wavefront->draft;
    const DraftLink *links = &draft->links.items[draft->first_link[from->node]];
    uint32_t link_count = draft->first_link[from->node + 1] - draft->first_link[from->node];
    uint32_t steps = from->steps + toll_steps;
    ARRAY_RESERVE(&wavefront->shorter, link_count + 1);
    // No branch depends on a link, since none could be predicted.
    uint32_t *end = wavefront->shorter.items;
    for (uint32_t i = 0; i < link_count; i++) {
        *end = i;
        end += steps + links[i].steps < wavefront->steps[links[i].node];
    }
    ARRAY_RESERVE(&wavefront->queued, wavefront->queued.count + link_count);
    for (const uint32_t *i = wavefront->shorter.items; i < end; i++) {
        queue(wavefront, (TreeNode){links[*i].node, wavefront->tree.count, steps + links[*i].steps});
    }
    ARRAY_PUSH(&wavefront->tree, *from);
}
