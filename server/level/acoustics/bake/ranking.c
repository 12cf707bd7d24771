// A good hub has many links, and lies on many of the ways between the anchors round it. Of those that are close
// together one is enough to begin with, so each also gains by the size of the largest cube in which it is the best.
#include "level/acoustics/bake/ranking.h"

#include "base/random.h"
#include "level/scatter.h"

#define SMALLEST_CUBE_M 2.0F
// Of ways, each times its length to the node. Less traffic than this tells nothing.
#define LEAST_TRAFFIC_M 300.0F

enum {
    SAMPLE_TREE_NODES = 2048,
    ANCHORS_PER_SAMPLE = 128,
    TURNS_PER_RANK = 8,
    HIGHEST_RANK = 255,
    CORNER_GRADES = 12, // ahead of any anchor
};

static uint64_t luck_of(const Draft *draft, uint32_t node)
{
    return scatter_seed_at(draft->nodes.items[node].at);
}

typedef struct TrafficCount {
    const Draft *draft;
    TreeGrower *const *growers;
    IdArray roots;
    // Of each node, for each worker.
    uint32_t *anchors_beyond;
    uint64_t *traffic_steps;
} TrafficCount;

static void count_from(void *context, uint32_t item, uint32_t worker)
{
    const TrafficCount *count = context;
    uint32_t *beyond = &count->anchors_beyond[(size_t)worker * count->draft->nodes.count];
    uint64_t *traffic = &count->traffic_steps[(size_t)worker * count->draft->nodes.count];
    Tree tree = tree_grow(count->growers[worker], count->roots.items[item], SAMPLE_TREE_NODES);
    for (uint32_t i = tree.count; i-- > 0;) {
        TreeNode reached = tree.items[i];
        traffic[reached.node] += (uint64_t)beyond[reached.node] * reached.steps;
        beyond[reached.parent] += beyond[reached.node] + draft_is_anchor(count->draft, reached.node);
        beyond[reached.node] = 0;
    }
}

// The caller frees them.
static uint64_t *count_traffic(const Draft *draft, TreeGrower *const *growers)
{
    size_t size = (size_t)workers_count(draft->context->workers) * draft->nodes.count;
    TrafficCount count = {draft, growers, .anchors_beyond = NEW_ARRAY(uint32_t, size),
                          .traffic_steps = NEW_ARRAY(uint64_t, size)};
    for (uint32_t node = 0; node < draft->nodes.count; node++) {
        if (draft_is_anchor(draft, node) && hash_u64(luck_of(draft, node)) % ANCHORS_PER_SAMPLE == 0) {
            ARRAY_PUSH(&count.roots, node);
        }
    }
    workers_run(draft->context->workers, count.roots.count, count_from, &count);
    for (size_t i = size; i-- > draft->nodes.count;) {
        count.traffic_steps[i - draft->nodes.count] += count.traffic_steps[i];
    }
    ARRAY_FREE(&count.roots);
    free(count.anchors_beyond);
    return count.traffic_steps;
}

// In steps that differ from node to node, so that a little more or less seldom changes it.
static uint32_t grade_of(const Draft *draft, uint32_t node, uint64_t traffic_steps)
{
    float link_count = (float)(draft->first_link[node + 1] - draft->first_link[node]);
    float traffic = 1 + (float)traffic_steps / (DRAFT_STEPS_PER_M * LEAST_TRAFFIC_M);
    Random random = {luck_of(draft, node)};
    return (uint32_t)(0.7F * log2f(square_f(1 + link_count) * traffic) + random_unit(&random)) +
           (draft_is_anchor(draft, node) ? 0 : CORNER_GRADES);
}

static uint64_t merit_of(const Draft *draft, const uint32_t *grades, uint32_t node)
{
    return (uint64_t)grades[node] << 56 | luck_of(draft, node) >> 8;
}

// Leaves the best of each cube.
static void keep_the_best(const Draft *draft, const uint32_t *grades, float side_m, IdArray *nodes)
{
    IdMap place_of_cube = {0};
    uint32_t count = 0;
    for (uint32_t i = 0; i < nodes->count; i++) {
        uint32_t node = nodes->items[i];
        uint64_t cube = job_cube_key(draft->nodes.items[node].at, side_m);
        uint32_t place = id_map_get(&place_of_cube, cube);
        if (place == NO_ID) {
            id_map_set(&place_of_cube, cube, count);
            nodes->items[count++] = node;
        } else if (merit_of(draft, grades, node) > merit_of(draft, grades, nodes->items[place])) {
            nodes->items[place] = node;
        }
    }
    nodes->count = count;
    id_map_free(&place_of_cube);
}

uint32_t *ranking_turns(const Draft *draft, TreeGrower *const *growers)
{
    uint32_t node_count = draft->nodes.count;
    uint32_t *grades = NEW_ARRAY(uint32_t, node_count);
    uint32_t *wins = NEW_ARRAY(uint32_t, node_count);
    uint64_t *traffic_steps = count_traffic(draft, growers);
    IdArray winners = {0};
    for (uint32_t node = 0; node < node_count; node++) {
        grades[node] = grade_of(draft, node, traffic_steps[node]);
        ARRAY_PUSH(&winners, node);
    }
    for (uint32_t doublings = 0; SMALLEST_CUBE_M * (float)(1U << doublings) < LEVEL_MAX_EXTENT_M; doublings++) {
        keep_the_best(draft, grades, SMALLEST_CUBE_M * (float)(1U << doublings), &winners);
        for (const uint32_t *node = winners.items; node < END_OF(winners); node++) {
            wins[*node]++;
        }
    }
    uint32_t *turns = NEW_ARRAY(uint32_t, node_count);
    for (uint32_t node = 0; node < node_count; node++) {
        uint32_t rank = min_u32(wins[node] + grades[node], HIGHEST_RANK);
        turns[node] = wins[node] == 0 && !draft_is_anchor(draft, node)
                          ? NO_TURN
                          : (HIGHEST_RANK - rank) * TURNS_PER_RANK + (uint32_t)luck_of(draft, node) % TURNS_PER_RANK;
    }
    ARRAY_FREE(&winners);
    free(traffic_steps);
    free(grades);
    free(wins);
    return turns;
}
