#include "level/acoustics/reverb/interim.h"

#include "base/heap.h"
#include "level/acoustics/diversion.h"
#include "level/acoustics/reverb/layout.h"

#include <string.h>

#define SAME_PLACE_M 0.01F
// Two graphs' estimates of the same way may differ by this much, and by this share.
#define SAME_WAY_M 0.75F
#define SAME_WAY_SHARE 0.03F

enum {
    MOST_ANCHORS_TRIED = 8
};

// Where a probe joins each of the two graphs.
typedef struct ProbeTies {
    Endpoint earlier, now; // the second has no tie where the probe has been built over
} ProbeTies;

typedef struct ClusterState {
    uint32_t sample; // a probe that is still there, or NO_PROBE
    bool is_split;   // by the change, so that no probe can speak for the rest
} ClusterState;

typedef struct Fitting {
    const Level *earlier, *level;
    Arena *arena;
    Reverb *reverb;
    ProbeTies *ties;
    ClusterState *clusters;
    uint32_t *doorways; // what each earlier one is now, or NO_ID

    uint32_t owner; // of the tables
    HubTable earlier_table, table;
    IdArray near;
    Heap nearest;
} Fitting;

static void *copy_of(Arena *arena, const void *items, size_t count, size_t item_size)
{
    return memcpy(arena_alloc(arena, count, item_size), items, count * item_size);
}

static bool is_in_view_in_both(const Fitting *fitting, Vec3 a, Vec3 b)
{
    return vec3_equal(a, b) || (!rays_blocked(fitting->level->rays, a, b, STOPS_WITH_DOORS_SHUT) &&
                                !rays_blocked(fitting->earlier->rays, a, b, STOPS_WITH_DOORS_SHUT));
}

// Or NO_ID. Away from the change, there is one in the very place.
static uint32_t nearest_anchor(Fitting *fitting, const AcousticGraph *graph, Vec3 at)
{
    const float radii_m[] = {SAME_PLACE_M, anchor_spacing_m(1), OPEN_GROUND_SPACING_M / 2};
    fitting->nearest.count = fitting->near.count = 0;
    for (const float *radius_m = radii_m; radius_m < radii_m + COUNT_OF(radii_m) && !fitting->near.count; radius_m++) {
        spatial_hash_find(graph->anchors[0], at, *radius_m, &fitting->near);
    }
    for (const uint32_t *node = fitting->near.items; node < END_OF(fitting->near); node++) {
        heap_push(&fitting->nearest, *node, vec3_distance(graph->nodes[*node].at, at));
    }
    for (int tried = 0; tried < MOST_ANCHORS_TRIED && fitting->nearest.count > 0; tried++) {
        uint32_t node = heap_pop(&fitting->nearest).id;
        if (is_in_view_in_both(fitting, at, graph->nodes[node].at)) {
            return node;
        }
    }
    return NO_ID;
}

static void tie_probes(Fitting *fitting)
{
    const AcousticGraph *earlier = fitting->earlier->acoustic_graph;
    const AcousticGraph *graph = fitting->level->acoustic_graph;
    for (uint32_t node = 0; node < earlier->counts.node_count; node++) {
        if (earlier->nodes[node].edge != NO_EDGE) {
            continue;
        }
        ProbeTies *ties = &fitting->ties[fitting->earlier->reverb->probe_of_node[node]];
        ties->earlier = endpoint_at_anchor(earlier, node);
        uint32_t anchor = nearest_anchor(fitting, graph, ties->earlier.at);
        if (anchor != NO_ID) {
            ties->now = endpoint_at_anchor(graph, anchor);
            ties->now.ties[0].offset = label_scan_offset(ties->now.at, ties->earlier.at);
        }
    }
}

static void give_anchors_probes(Fitting *fitting)
{
    const AcousticGraph *graph = fitting->level->acoustic_graph;
    uint32_t *probes = ARENA_NEW(fitting->arena, uint32_t, graph->counts.node_count);
    for (uint32_t node = 0; node < graph->counts.node_count; node++) {
        uint32_t earlier = graph->nodes[node].edge == NO_EDGE
                               ? nearest_anchor(fitting, fitting->earlier->acoustic_graph, graph->nodes[node].at)
                               : NO_ID;
        probes[node] = earlier == NO_ID ? NO_PROBE : fitting->earlier->reverb->probe_of_node[earlier];
    }
    fitting->reverb->probe_of_node = probes;
    fitting->reverb->counts.node_count = graph->counts.node_count;
}

// A door that is new passes no reflections.
static void match_doorways(Fitting *fitting)
{
    const AcousticGraph *earlier = fitting->earlier->acoustic_graph;
    const AcousticGraph *graph = fitting->level->acoustic_graph;
    Aperture *faces = ARENA_NEW(fitting->arena, Aperture, graph->counts.doorway_count);
    for (uint32_t i = 0; i < earlier->counts.doorway_count; i++) {
        spatial_hash_find(graph->doorway_places, earlier->nodes[earlier->doorways[i].node].at, SAME_PLACE_M,
                          &fitting->near);
        fitting->doorways[i] = fitting->near.count > 0 ? fitting->near.items[0] : NO_ID;
        if (fitting->near.count > 0) {
            faces[fitting->near.items[0]] = fitting->earlier->reverb->door_faces[i];
        }
    }
    fitting->reverb->door_faces = faces;
    fitting->reverb->counts.doorway_count = graph->counts.doorway_count;
}

// INFINITY where the way has been sealed. Calls with the same `from` are cheaper in a row.
static float diverted_db(Fitting *fitting, uint32_t from, uint32_t to)
{
    if (fitting->owner != from) {
        fitting->owner = from;
        hub_table_fill(&fitting->earlier_table, &fitting->ties[from].earlier);
        hub_table_fill(&fitting->table, &fitting->ties[from].now);
    }
    float was_m = hub_table_meet(&fitting->earlier_table, &fitting->ties[to].earlier).length_m;
    float is_m = isfinite(was_m) ? hub_table_meet(&fitting->table, &fitting->ties[to].now).length_m : was_m;
    return is_m > was_m * (1 + SAME_WAY_SHARE) + SAME_WAY_M ? DIVERTED_DB_PER_M * (is_m - was_m) : 0;
}

static void drop_hidden_neighbours(Fitting *fitting, uint32_t probe, uint32_t neighbours[PROBE_NEIGHBOURS])
{
    uint32_t kept = 1;
    for (uint32_t i = 1; i < PROBE_NEIGHBOURS; i++) {
        uint32_t other = neighbours[i];
        neighbours[i] = NO_PROBE;
        if (other != NO_PROBE && diverted_db(fitting, probe, other) == 0) {
            neighbours[kept++] = other;
        }
    }
}

// False where its door has gone.
static bool fit_coupling(Fitting *fitting, uint32_t probe, Coupling *coupling)
{
    const Level *earlier = fitting->earlier;
    uint32_t at_door = earlier->reverb->probe_of_node[earlier->acoustic_graph->doorways[coupling->doorway].node];
    float loss_db = at_door < earlier->reverb->counts.probe_count ? diverted_db(fitting, probe, at_door) : 0;
    if (loss_db > 0) {
        coupling->direct_per_m2 = 0;
        Bands reflected = bands_load(coupling->reflected_per_m2);
        bands_store(reflected * (isinf(loss_db) ? 0 : power_from_db(-loss_db)), coupling->reflected_per_m2);
    }
    coupling->doorway = fitting->doorways[coupling->doorway];
    return coupling->doorway != NO_ID;
}

static void fit_probes(Fitting *fitting)
{
    Reverb *reverb = fitting->reverb;
    const Probe *earlier = reverb->probes;
    Probe *probes = copy_of(fitting->arena, earlier, reverb->counts.probe_count + 1, sizeof *probes);
    Coupling *couplings = ARENA_NEW(fitting->arena, Coupling, reverb->counts.coupling_count);
    uint32_t count = probes->first_coupling = 0;
    for (uint32_t probe = 0; probe < reverb->counts.probe_count; probe++) {
        drop_hidden_neighbours(fitting, probe, probes[probe].neighbours);
        for (uint32_t i = earlier[probe].first_coupling; i < earlier[probe + 1].first_coupling; i++) {
            couplings[count] = reverb->couplings[i];
            count += fit_coupling(fitting, probe, &couplings[count]);
        }
        probes[probe + 1].first_coupling = count;
    }
    reverb->probes = probes;
    reverb->couplings = couplings;
    reverb->counts.coupling_count = count;
}

static ClusterState state_of(Fitting *fitting, const Cluster *cluster)
{
    ClusterState state = {.sample = NO_PROBE};
    for (uint32_t probe = cluster[0].first_probe; probe < cluster[1].first_probe; probe++) {
        if (fitting->ties[probe].now.tie_count > 0) {
            state.sample = state.sample == NO_PROBE ? probe : state.sample;
            state.is_split |= diverted_db(fitting, state.sample, probe) > 0;
        }
    }
    return state;
}

static void lower(uint8_t *level, float loss_db)
{
    *level = (uint8_t)min_f((float)*level + loss_db / LEVEL_STEP_DB, SILENT_LEVEL);
}

// A block that has only means loses what its most diverted pair does.
static void fit_block(Fitting *fitting, uint32_t index, uint32_t partner, Block *block, uint8_t *levels)
{
    ClusterState ends[] = {fitting->clusters[index], fitting->clusters[partner]};
    if (ends[0].sample == NO_PROBE || ends[1].sample == NO_PROBE) {
        return;
    }
    float most_db = diverted_db(fitting, ends[0].sample, ends[1].sample);
    bool is_split = ends[0].is_split || ends[1].is_split;
    const Cluster *from = &fitting->reverb->clusters[index];
    const Cluster *to = &fitting->reverb->clusters[partner];
    uint32_t row_length = from[1].first_probe - from->first_probe;
    for (uint32_t i = 0; i < row_length && (is_split || most_db > 0); i++) {
        for (uint32_t j = 0; j < to[1].first_probe - to->first_probe; j++) {
            float loss_db = is_split ? diverted_db(fitting, from->first_probe + i, to->first_probe + j) : most_db;
            most_db = max_f(most_db, loss_db);
            if (block->first_level != NO_LEVELS) {
                lower(&levels[block->first_level + j * row_length + i], loss_db);
            }
        }
    }
    for (int band = 0; band < BAND_COUNT && block->first_level == NO_LEVELS; band++) {
        lower(&block->mean_levels[band], most_db);
    }
}

static void fit_blocks(Fitting *fitting)
{
    Reverb *reverb = fitting->reverb;
    Block *blocks = copy_of(fitting->arena, reverb->blocks, reverb->counts.block_count, sizeof *blocks);
    uint8_t *levels = copy_of(fitting->arena, reverb->levels, reverb->counts.level_count, sizeof *levels);
    for (uint32_t cluster = 0; cluster < reverb->counts.cluster_count; cluster++) {
        fitting->clusters[cluster] = state_of(fitting, &reverb->clusters[cluster]);
    }
    for (uint32_t cluster = 0; cluster < reverb->counts.cluster_count; cluster++) {
        for (uint32_t i = reverb->clusters[cluster].first_block; i < reverb->clusters[cluster + 1].first_block; i++) {
            fit_block(fitting, cluster, reverb->block_partners[i], &blocks[i], levels);
        }
    }
    reverb->blocks = blocks;
    reverb->levels = levels;
}

Reverb *reverb_interim(const Level *earlier, const Level *level, Arena *arena)
{
    const ReverbHeader *counts = &earlier->reverb->counts;
    Fitting fitting = {earlier,
                       level,
                       arena,
                       copy_of(arena, earlier->reverb, 1, sizeof(Reverb)),
                       NEW_ARRAY(ProbeTies, counts->probe_count),
                       NEW_ARRAY(ClusterState, counts->cluster_count),
                       NEW_ARRAY(uint32_t, counts->doorway_count),
                       .owner = NO_PROBE,
                       .earlier_table = hub_table_create(earlier->acoustic_graph),
                       .table = hub_table_create(level->acoustic_graph)};
    tie_probes(&fitting);
    give_anchors_probes(&fitting);
    match_doorways(&fitting);
    fit_probes(&fitting);
    fit_blocks(&fitting);
    free(fitting.ties);
    free(fitting.clusters);
    free(fitting.doorways);
    hub_table_free(&fitting.earlier_table);
    hub_table_free(&fitting.table);
    ARRAY_FREE(&fitting.near);
    ARRAY_FREE(&fitting.nearest);
    return fitting.reverb;
}
