// Puts a probe at each anchor, groups them into clusters, and finds the neighbours to interpolate between.
#include "level/acoustics/reverb/bake/draft.h"

#include "base/heap.h"
#include "base/sort.h"

#include <assert.h>

#define FIRST_SEARCH_M 6.0F
#define LAST_SEARCH_M 96.0F
#define LEAST_SPACING_M 0.8F
// Probes above and below are of less use than those on the same floor.
#define HEIGHT_STRETCH 2.5F
// Probes within this angle of each other are on the same side.
#define SAME_DIRECTION_COS 0.85F

enum {
    CLUSTER_CANDIDATES = 40,
    CREVICE_CANDIDATES = 100,
    SQUARE_BITS = 4, // of a place key, for 32 m
    OPEN_SQUARE_BITS = 8,
    CROWD = 8,
    FEWEST_BY_SIGHT = 3,
    NEIGHBOUR_CANDIDATES = 60,
    MOST_NEIGHBOUR_RAYS = 48,
    MOST_ROUND_ABOUT = 8,
};

typedef struct ProbeSearch {
    IdArray near;
    Heap nearest;
} ProbeSearch;

typedef struct Neighbouring {
    ReverbDraft *draft;
    ProbeSearch searches[WORKERS_MAX];
} Neighbouring;

// Lists the anchors of the node's region by distance, out to where there are `enough`.
static void find_anchors_near(const AcousticGraph *graph, uint32_t node, uint32_t enough, ProbeSearch *search)
{
    const Node *centre = &graph->nodes[node];
    search->nearest.count = 0;
    for (int radius_m = (int)FIRST_SEARCH_M; radius_m <= LAST_SEARCH_M && search->nearest.count < enough;
         radius_m *= 2) {
        spatial_hash_find(graph->anchors[0], centre->at, (float)radius_m, &search->near);
        search->nearest.count = 0;
        for (const uint32_t *other = search->near.items; other < END_OF(search->near); other++) {
            if (*other != node && graph->nodes[*other].region == centre->region) {
                Vec3 offset = vec3_sub(graph->nodes[*other].at, centre->at);
                heap_push(&search->nearest, *other, vec3_length(vec3(offset.x, HEIGHT_STRETCH * offset.y, offset.z)));
            }
        }
        if (search->near.count > CROWD * enough) {
            break; // a small region, among others
        }
    }
}

static void add_probe(ReverbDraft *draft, uint32_t node)
{
    assert(draft->probe_of_node[node] == NO_PROBE);
    uint32_t probe = draft->probe_of_node[node] = draft->probe_count++;
    draft->places[probe].at = draft->level->acoustic_graph->nodes[node].at;
    draft->probes[probe].cluster = draft->cluster_count;
}

static bool sees_a_member(const ReverbDraft *draft, uint32_t first, Vec3 at)
{
    bool sees = false;
    for (uint32_t member = first; member < draft->probe_count && !sees; member++) {
        sees = !rays_blocked(draft->level->rays, draft->places[member].at, at, STOPS_ANY_SOUND);
    }
    return sees;
}

// No cluster crosses a coarse grid, so that an edit changes none beyond its own square.
static bool share_a_square(Vec3 a, Vec3 b, uint32_t bits)
{
    return spatial_hash_place_key(a) >> bits == spatial_hash_place_key(b) >> bits;
}

// With `by_sight`, each member sees one that came before it, and a cluster of too few is not made at all. Those are
// probes in crevices, which are cheaper to solve together. No cluster spans two regions, so none leaks.
static void grow_cluster(ReverbDraft *draft, uint32_t seed, bool by_sight, ProbeSearch *search)
{
    const AcousticGraph *graph = draft->level->acoustic_graph;
    uint32_t first = draft->probe_count;
    uint32_t members[CLUSTER_MAX_PROBES] = {seed};
    add_probe(draft, seed);
    find_anchors_near(graph, seed, by_sight ? CLUSTER_CANDIDATES : CREVICE_CANDIDATES, search);
    bool is_in_the_open = search->nearest.count > 0 && heap_least_cost(&search->nearest) > FIRST_SEARCH_M;
    uint32_t square_bits = is_in_the_open ? OPEN_SQUARE_BITS : SQUARE_BITS;
    for (int tried = 0; tried < 2 * CLUSTER_MAX_PROBES && search->nearest.count > 0 &&
                        draft->probe_count - first < CLUSTER_MAX_PROBES;) {
        uint32_t node = heap_pop(&search->nearest).id;
        bool is_free = draft->probe_of_node[node] == NO_PROBE &&
                       share_a_square(graph->nodes[seed].at, graph->nodes[node].at, square_bits);
        tried += is_free;
        if (is_free && (by_sight ? sees_a_member(draft, first, graph->nodes[node].at)
                                 : !rays_blocked(draft->level->rays, graph->nodes[seed].at, graph->nodes[node].at,
                                                 STOPS_PART_OF_SOUND))) {
            members[draft->probe_count - first] = node;
            add_probe(draft, node);
        }
    }
    if (by_sight && draft->probe_count - first < FEWEST_BY_SIGHT) {
        while (draft->probe_count > first) {
            draft->probe_of_node[members[--draft->probe_count - first]] = NO_PROBE;
        }
        return;
    }
    draft->cluster_count++;
    draft->clusters_by_sight += by_sight;
    ARRAY_PUSH(&draft->clusters, (Cluster){.first_probe = draft->probe_count});
}

static bool is_behind_a_neighbour(const Vec3 *directions, uint32_t count, Vec3 direction)
{
    bool is_behind = false;
    for (uint32_t i = 0; i < count; i++) {
        is_behind |= vec3_dot(directions[i], direction) > SAME_DIRECTION_COS;
    }
    return is_behind;
}

// The nearest in view on each side, however far, and then the nearest of the rest. One behind a wall is of use to a
// point that has just passed the doorway.
static void find_neighbours(void *context, uint32_t node, uint32_t worker)
{
    Neighbouring *neighbouring = context;
    ReverbDraft *draft = neighbouring->draft;
    ProbeSearch *search = &neighbouring->searches[worker];
    const AcousticGraph *graph = draft->level->acoustic_graph;
    uint32_t index = draft->probe_of_node[node];
    if (index == NO_PROBE) {
        return;
    }
    uint32_t *neighbours = draft->probes[index].neighbours;
    Vec3 at = graph->nodes[node].at;
    Vec3 directions[MOST_ROUND_ABOUT];
    uint32_t count = 0;
    float spacing_m = 0;
    find_anchors_near(graph, node, NEIGHBOUR_CANDIDATES, search);
    IdArray *rest = &search->near;
    rest->count = 0;
    for (int rays = 0; search->nearest.count > 0;) {
        uint32_t other = heap_pop(&search->nearest).id;
        Vec3 direction = vec3_unit_or(vec3_sub(graph->nodes[other].at, at), vec3(0, 0, 0));
        if (count < MOST_ROUND_ABOUT && !is_behind_a_neighbour(directions, count, direction) &&
            rays++ < MOST_NEIGHBOUR_RAYS && reverb_in_view(draft, at, graph->nodes[other].at)) {
            spacing_m = count < 2 ? vec3_distance(at, graph->nodes[other].at) : spacing_m;
            directions[count] = direction;
            neighbours[++count] = draft->probe_of_node[other];
        } else {
            ARRAY_PUSH(rest, other);
        }
    }
    neighbours[0] = index;
    for (uint32_t i = 0; ++count < PROBE_NEIGHBOURS; i++) {
        neighbours[count] = i < rest->count ? draft->probe_of_node[rest->items[i]] : NO_PROBE;
    }
    draft->places[index].spacing_m = clamp_f(spacing_m, LEAST_SPACING_M, OPEN_GROUND_SPACING_M);
}

void reverb_place_probes(ReverbDraft *draft)
{
    const AcousticGraph *graph = draft->level->acoustic_graph;
    KeyArray anchors = {0};
    draft->probe_of_node = NEW_ARRAY(uint32_t, graph->counts.node_count);
    for (uint32_t node = 0; node < graph->counts.node_count; node++) {
        draft->probe_of_node[node] = NO_PROBE;
        if (graph->nodes[node].edge == NO_EDGE) {
            ARRAY_PUSH(&anchors, (uint64_t)spatial_hash_place_key(graph->nodes[node].at) << 32 | node);
        }
    }
    sort_keys(&anchors);
    draft->places = NEW_ARRAY(ProbePlace, anchors.count);
    draft->probes = NEW_ARRAY(Probe, anchors.count + 1);
    ARRAY_PUSH(&draft->clusters, (Cluster){0});

    Neighbouring neighbouring = {.draft = draft};
    for (int pass = 0; pass < 2; pass++) {
        for (const uint64_t *key = anchors.items; key < END_OF(anchors); key++) {
            if (draft->probe_of_node[(uint32_t)*key] == NO_PROBE) {
                grow_cluster(draft, (uint32_t)*key, pass == 0, neighbouring.searches);
            }
        }
    }
    workers_run(draft->context->workers, graph->counts.node_count, find_neighbours, &neighbouring);
    for (ProbeSearch *search = neighbouring.searches; search < neighbouring.searches + WORKERS_MAX; search++) {
        ARRAY_FREE(&search->near);
        ARRAY_FREE(&search->nearest);
    }
    ARRAY_FREE(&anchors);
}
