// Gets each cluster's row of the table: from the earlier bake where nothing within earshot of it has changed.
#include "base/random.h"
#include "level/acoustics/reverb/bake/row.h"

#include <assert.h>

enum {
    CLUSTERS_BETWEEN_REPORTS = 64,
    ROW_PARTS = 3,
};

typedef struct Tabulating {
    ReverbDraft *draft;
    Viewers clusters, doorways;
    Mark *cluster_marks;
    Renumbering cluster_renumbering, doorway_renumbering;
    uint32_t first_cluster; // of the batch in hand
    RowScratch scratch[WORKERS_MAX];
} Tabulating;

static uint64_t hash_row(const ReverbDraft *draft, uint64_t hash, const Transfers *row)
{
    for (const Transfer *transfer = row->items; transfer < END_OF(*row); transfer++) {
        hash =
            hash_more(hash ^ draft->surface_marks[transfer->patch].hash, transfer->weights, sizeof transfer->weights);
    }
    return hash;
}

// A viewer matters wherever what it sees is lit, so it goes into the marks of those surfaces.
static void add_viewer(Marks *surfaces, uint64_t hash, const Transfers *view)
{
    for (const Transfer *seen = view->items; seen < END_OF(*view); seen++) {
        assert(seen->patch < surfaces->count);
        surfaces->items[seen->patch].hash += hash;
    }
}

static Marks mark_surfaces(const ReverbDraft *draft)
{
    Marks marks = {0};
    for (uint32_t i = 0; i < draft->surface_count; i++) {
        const Surface *surface = &draft->surfaces[i];
        const float traits[] = {surface->reflectance[BAND_LOW], surface->reflectance[BAND_MID],
                                surface->reflectance[BAND_HIGH], surface->area_m2, surface->is_floor};
        uint64_t hash = hash_more(draft->surface_marks[i].hash, traits, sizeof traits);
        hash = hash_row(draft, hash_row(draft, hash, &surface->form_factors), &surface->through_wall);
        ARRAY_PUSH(&marks, (Mark){hash, draft->surface_marks[i].bounds});
    }
    return marks;
}

static void compare_clusters(Tabulating *tabulating, Marks *surfaces)
{
    const ReverbDraft *draft = tabulating->draft;
    Marks marks = {0};
    for (uint32_t i = 0; i < draft->cluster_count; i++) {
        Mark mark = {0, bounds_empty()};
        for (uint32_t probe = draft->clusters.items[i].first_probe; probe < draft->clusters.items[i + 1].first_probe;
             probe++) {
            Vec3 at = draft->places[probe].at;
            mark = (Mark){hash_row(draft, hash_u64(mark.hash + place_hash(at)), &draft->probe_views[probe]),
                          bounds_including(mark.bounds, at)};
        }
        add_viewer(surfaces, mark.hash, &draft->cluster_views[i]);
        tabulating->cluster_marks[i] = mark;
        ARRAY_PUSH(&marks, mark);
    }
    tabulating->cluster_renumbering = reuse_compare(draft->reuse, &marks);
}

static void compare_doorways(Tabulating *tabulating, Marks *surfaces)
{
    const ReverbDraft *draft = tabulating->draft;
    const AcousticGraph *graph = draft->level->acoustic_graph;
    Marks marks = {0};
    for (uint32_t i = 0; i < graph->counts.doorway_count; i++) {
        Vec3 at = graph->nodes[graph->doorways[i].node].at;
        uint64_t hash = hash_row(draft, hash_more(place_hash(at), &draft->door_faces[i], sizeof(Aperture)),
                                 &draft->doorway_views[i]);
        add_viewer(surfaces, hash, &draft->doorway_views[i]);
        ARRAY_PUSH(&marks, (Mark){hash, {at, at}});
    }
    tabulating->doorway_renumbering = reuse_compare(draft->reuse, &marks);
}

static bool recall_blocks(const Tabulating *tabulating, uint32_t cluster, BakeReader *result)
{
    ClusterRow *row = &tabulating->draft->rows[cluster];
    RECALL_ARRAY(result, &row->partners);
    RECALL_ARRAY(result, &row->blocks);
    RECALL_ARRAY(result, &row->levels);
    bool are_there = row->partners.count == row->blocks.count;
    for (uint32_t *partner = row->partners.items; partner < END_OF(row->partners); partner++) {
        are_there &= renumber(tabulating->cluster_renumbering, partner);
    }
    return are_there;
}

// On failure it leaves them empty.
static bool recall_row(const Tabulating *tabulating, uint32_t cluster, BakeReader *result)
{
    const ReverbDraft *draft = tabulating->draft;
    CouplingArray *first = &draft->couplings[draft->clusters.items[cluster].first_probe];
    CouplingArray *end = &draft->couplings[draft->clusters.items[cluster + 1].first_probe];
    bool is_whole = recall_blocks(tabulating, cluster, result);
    for (CouplingArray *couplings = first; couplings < end; couplings++) {
        RECALL_ARRAY(result, couplings);
        for (Coupling *coupling = couplings->items; coupling < END_OF(*couplings); coupling++) {
            is_whole &= renumber(tabulating->doorway_renumbering, &coupling->doorway);
        }
    }
    if (!is_whole) {
        draft->rows[cluster].partners.count = draft->rows[cluster].blocks.count = draft->rows[cluster].levels.count = 0;
        for (CouplingArray *couplings = first; couplings < end; couplings++) {
            couplings->count = 0;
        }
    }
    return is_whole;
}

// The lit surfaces, and the probes that rays were cast between.
static Bounds reach_of_row(const Tabulating *tabulating, uint32_t cluster, const RowScratch *scratch)
{
    const ReverbDraft *draft = tabulating->draft;
    Bounds reach = tabulating->cluster_marks[cluster].bounds;
    for (const uint32_t *lit = scratch->solver.lit.items; lit < END_OF(scratch->solver.lit); lit++) {
        reach = bounds_joined(reach, draft->surface_marks[*lit].bounds);
    }
    const ClusterRow *row = &draft->rows[cluster];
    for (const uint32_t *partner = row->partners.items; partner < END_OF(row->partners); partner++) {
        const Cluster *other = &draft->clusters.items[*partner];
        for (uint32_t probe = other->first_probe; probe < other[1].first_probe; probe++) {
            reach = bounds_including(reach, draft->places[probe].at);
        }
    }
    return reach;
}

static void tabulate_cluster(void *context, uint32_t item, uint32_t worker)
{
    Tabulating *tabulating = context;
    const ReverbDraft *draft = tabulating->draft;
    uint32_t cluster = tabulating->first_cluster + item;
    uint64_t key = tabulating->cluster_marks[cluster].hash;
    JobNote note;
    if (!reuse_recall(draft->reuse, key, &note) || !recall_row(tabulating, cluster, &note.result)) {
        row_solve(draft, cluster, &tabulating->clusters, &tabulating->doorways, &tabulating->scratch[worker]);
        note.reach = reach_of_row(tabulating, cluster, &tabulating->scratch[worker]);
    }
    const ClusterRow *row = &draft->rows[cluster];
    Baked parts[ROW_PARTS + CLUSTER_MAX_PROBES] = {BYTES_OF(row->partners), BYTES_OF(row->blocks),
                                                   BYTES_OF(row->levels)};
    size_t part_count = ROW_PARTS;
    for (uint32_t probe = draft->clusters.items[cluster].first_probe;
         probe < draft->clusters.items[cluster + 1].first_probe; probe++) {
        parts[part_count++] = (Baked)BYTES_OF(draft->couplings[probe]);
    }
    reuse_keep(draft->reuse, cluster, key, note.reach, parts, part_count);
}

static void tabulate_clusters(Tabulating *tabulating)
{
    const ReverbDraft *draft = tabulating->draft;
    uint32_t worker_count = workers_count(draft->context->workers);
    for (uint32_t worker = 0; worker < worker_count; worker++) {
        tabulating->scratch[worker] = row_scratch_create(draft);
    }
    reuse_begin_jobs(draft->reuse, draft->cluster_count);
    uint32_t batch = CLUSTERS_BETWEEN_REPORTS * worker_count;
    for (; tabulating->first_cluster < draft->cluster_count; tabulating->first_cluster += batch) {
        bake_report(draft->context, "reflections",
                    lerp_f(SOLVING_START, 1, (float)tabulating->first_cluster / (float)draft->cluster_count));
        workers_run(draft->context->workers, min_u32(batch, draft->cluster_count - tabulating->first_cluster),
                    tabulate_cluster, tabulating);
    }
    for (uint32_t worker = 0; worker < worker_count; worker++) {
        row_scratch_free(&tabulating->scratch[worker]);
    }
    reuse_end_jobs(draft->reuse);
}

static CouplingArray *couplings_at(const ReverbDraft *draft, uint32_t doorway)
{
    return &draft->couplings[draft->probe_of_node[draft->level->acoustic_graph->doorways[doorway].node]];
}

// The two ways between two doors come from different rays. Sound goes both ways alike, so each gets their mean.
static void make_doors_reciprocal(const ReverbDraft *draft)
{
    for (uint32_t from = 0; from < draft->level->acoustic_graph->counts.doorway_count; from++) {
        const CouplingArray *outward = couplings_at(draft, from);
        for (Coupling *there = outward->items; there < END_OF(*outward); there++) {
            const CouplingArray *homeward = couplings_at(draft, there->doorway);
            for (Coupling *back = homeward->items; there->doorway > from && back < END_OF(*homeward); back++) {
                if (back->doorway == from) {
                    for (int band = 0; band < BAND_COUNT; band++) {
                        there->reflected_per_m2[band] = back->reflected_per_m2[band] =
                            sqrtf(there->reflected_per_m2[band] * back->reflected_per_m2[band]);
                    }
                }
            }
        }
    }
}

void reverb_tabulate(ReverbDraft *draft)
{
    uint32_t doorway_count = draft->level->acoustic_graph->counts.doorway_count;
    draft->rows = NEW_ARRAY(ClusterRow, draft->cluster_count);
    draft->couplings = NEW_ARRAY(CouplingArray, draft->probe_count);
    Tabulating tabulating = {draft, viewers_create(draft->cluster_views, draft->cluster_count, draft->surface_count),
                             viewers_create(draft->doorway_views, doorway_count, draft->surface_count),
                             .cluster_marks = NEW_ARRAY(Mark, draft->cluster_count)};
    Marks surfaces = mark_surfaces(draft);
    compare_clusters(&tabulating, &surfaces);
    compare_doorways(&tabulating, &surfaces);
    reuse_compare(draft->reuse, &surfaces);
    tabulate_clusters(&tabulating);
    make_doors_reciprocal(draft);
    viewers_free(&tabulating.clusters);
    viewers_free(&tabulating.doorways);
    free(tabulating.cluster_marks);
}
