#include "level/acoustics/bake/ranking.h"

#include "base/heap.h"

#define NOWHERE UINT32_MAX

// A node of any tree in the sample.
typedef struct Place {
    uint32_t node;
    uint32_t parent, first_child, sibling;
    uint32_t next_of_node;
    uint32_t paths; // that pass here and are not yet covered
} Place;

typedef struct Forest {
    ARRAY(Place) places;
    uint32_t *first_of_node;
    uint32_t *paths_of_node;
    IdArray stack;
} Forest;

static void plant(Forest *forest, const Draft *draft, const Tree *tree)
{
    uint32_t root = forest->places.count;
    for (uint32_t i = 0; i < tree->count; i++) {
        uint32_t node = tree->items[i].node;
        ARRAY_PUSH(&forest->places,
                   (Place){node, NOWHERE, NOWHERE, NOWHERE, forest->first_of_node[node], draft_is_anchor(draft, node)});
        forest->first_of_node[node] = root + i;
    }
    Place *places = forest->places.items;
    for (uint32_t i = tree->count; i-- > 1;) {
        Place *place = &places[root + i];
        place->parent = root + tree->items[i].parent;
        place->sibling = places[place->parent].first_child;
        places[place->parent].first_child = root + i;
        places[place->parent].paths += place->paths;
        forest->paths_of_node[place->node] += place->paths;
    }
}

// A root's paths do not count for it: it lies on them only because it was sampled.
static void take_paths(Forest *forest, Place *place, uint32_t paths)
{
    place->paths -= paths;
    if (place->parent != NOWHERE) {
        forest->paths_of_node[place->node] -= paths;
    }
}

static void cover(Forest *forest, uint32_t top)
{
    Place *places = forest->places.items;
    uint32_t paths = places[top].paths;
    for (uint32_t above = places[top].parent; paths > 0 && above != NOWHERE; above = places[above].parent) {
        take_paths(forest, &places[above], paths);
    }
    ARRAY_PUSH(&forest->stack, top);
    while (forest->stack.count > 0) {
        Place *place = &places[forest->stack.items[--forest->stack.count]];
        for (uint32_t child = place->first_child; place->paths > 0 && child != NOWHERE; child = places[child].sibling) {
            ARRAY_PUSH(&forest->stack, child);
        }
        take_paths(forest, place, place->paths);
    }
}

static float cost_of(const Forest *forest, uint32_t node)
{
    return 1 / (float)forest->paths_of_node[node];
}

// Counts only fall, so a node that comes off the heap with its count unchanged is the best.
static void choose(Forest *forest, const Draft *draft, uint32_t most, IdArray *ranked)
{
    Heap best_first = {0};
    for (uint32_t node = 0; node < draft->nodes.count; node++) {
        if (forest->paths_of_node[node] > 0) {
            heap_push(&best_first, node, cost_of(forest, node));
        }
    }
    for (uint32_t chosen = 0; chosen < most && best_first.count > 0;) {
        HeapItem best = heap_pop(&best_first);
        if (forest->paths_of_node[best.id] == 0) {
            continue;
        }
        if (cost_of(forest, best.id) > best.cost) {
            heap_push(&best_first, best.id, cost_of(forest, best.id));
            continue;
        }
        for (uint32_t at = forest->first_of_node[best.id]; at != NOWHERE; at = forest->places.items[at].next_of_node) {
            cover(forest, at);
        }
        ARRAY_PUSH(ranked, best.id);
        chosen++;
    }
    ARRAY_FREE(&best_first);
}

void ranking_choose(const Draft *draft, const Tree *sample, uint32_t tree_count, uint32_t most, IdArray *ranked)
{
    uint32_t node_count = draft->nodes.count;
    Forest forest = {.first_of_node = NEW_ARRAY(uint32_t, node_count),
                     .paths_of_node = NEW_ARRAY(uint32_t, node_count)};
    for (uint32_t node = 0; node < node_count; node++) {
        forest.first_of_node[node] = NOWHERE;
    }
    for (uint32_t i = 0; i < tree_count; i++) {
        plant(&forest, draft, &sample[i]);
    }
    if (forest.places.count > 0) {
        choose(&forest, draft, most, ranked);
    }
    ARRAY_FREE(&forest.places);
    ARRAY_FREE(&forest.stack);
    free(forest.first_of_node);
    free(forest.paths_of_node);
}
