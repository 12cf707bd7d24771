// Gets each cluster's row of the table: from the earlier bake where nothing within earshot of it has changed.
#include "base/random.h"
#include "level/acoustics/reverb/bake/row.h"

#include <assert.h>
#include <string.h>

typedef struct Tabulating {
    ReverbDraft *draft;
    RowIndex index;
    Mark *cluster_marks;
    Renumbering cluster_renumbering, doorway_renumbering;
    RowScratch scratch[WORKERS_MAX];
} Tabulating;

static uint64_t hash_row(const ReverbDraft *draft, uint64_t hash, const Transfers *row)
{
    for (const Transfer *transfer = row->items; transfer < END_OF(*row); transfer++) {
        uint64_t weights[2] = {0};
        memcpy(weights, transfer->weights, sizeof transfer->weights);
        hash = hash_chain(hash, (draft->surface_marks[transfer->patch].hash ^ weights[0]) + hash_u64(weights[1]));
    }
    return hash_u64(hash);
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
        Mark mark = {i < draft->clusters_by_sight, bounds_empty()}; // which settles their order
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

static uint64_t cluster_key(void *context, const Job *job)
{
    return ((const Tabulating *)context)->cluster_marks[job->index].hash;
}

static void solve_cluster(void *context, const Job *job)
{
    Tabulating *tabulating = context;
    ReverbDraft draft = reverb_draft_for_job(tabulating->draft, job);
    row_solve(&draft, job, &tabulating->index, &tabulating->scratch[job->worker]);
}

static bool renew_row(void *context, const Job *job, JobResult *result)
{
    const Tabulating *tabulating = context;
    ClusterRow row = row_read(result);
    bool holds = !row_has_change(result, job->reuse);
    for (uint32_t *partner = row.partners.items; partner < END_OF(row.partners); partner++) {
        holds &= renumber(tabulating->cluster_renumbering, partner);
    }
    for (Coupling *coupling = row.couplings.items; coupling < END_OF(row.couplings); coupling++) {
        holds &= renumber(tabulating->doorway_renumbering, &coupling->doorway);
    }
    return holds;
}

static void tabulate_clusters(Tabulating *tabulating)
{
    static const BakeStep STEP = {cluster_key, solve_cluster, renew_row, "reflections", SOLVING_START, 1};
    ReverbDraft *draft = tabulating->draft;
    uint32_t worker_count = workers_count(draft->context->workers);
    for (uint32_t worker = 0; worker < worker_count; worker++) {
        tabulating->scratch[worker] = row_scratch_create(draft);
    }
    JobResult *const *results = reuse_run(draft->reuse, &STEP, tabulating, draft->cluster_count);
    for (uint32_t worker = 0; worker < worker_count; worker++) {
        row_scratch_free(&tabulating->scratch[worker]);
    }
    draft->rows = NEW_ARRAY(ClusterRow, draft->cluster_count);
    for (uint32_t cluster = 0; cluster < draft->cluster_count; cluster++) {
        draft->rows[cluster] = row_read(results[cluster]);
    }
}

static void join_couplings(ReverbDraft *draft)
{
    for (uint32_t cluster = 0; cluster < draft->cluster_count; cluster++) {
        const ClusterRow *row = &draft->rows[cluster];
        uint32_t first = draft->clusters.items[cluster].first_probe;
        for (uint32_t probe = first; probe < draft->clusters.items[cluster + 1].first_probe; probe++) {
            draft->probes[probe + 1].first_coupling = draft->couplings.count + row->coupling_ends[probe - first];
        }
        for (const Coupling *coupling = row->couplings.items; coupling < END_OF(row->couplings); coupling++) {
            ARRAY_PUSH(&draft->couplings, *coupling);
        }
    }
}

static CouplingList couplings_at(const ReverbDraft *draft, uint32_t doorway)
{
    const Probe *probe = &draft->probes[draft->probe_of_node[draft->level->acoustic_graph->doorways[doorway].node]];
    uint32_t count = probe[1].first_coupling - probe[0].first_coupling;
    return (CouplingList){count > 0 ? &draft->couplings.items[probe->first_coupling] : NULL, count};
}

// The two ways between two doors come from different rays. Sound goes both ways alike, so each gets their mean.
static void make_doors_reciprocal(const ReverbDraft *draft)
{
    for (uint32_t from = 0; from < draft->level->acoustic_graph->counts.doorway_count; from++) {
        CouplingList outward = couplings_at(draft, from);
        for (Coupling *there = outward.items; there < END_OF(outward); there++) {
            CouplingList homeward = couplings_at(draft, there->doorway);
            for (Coupling *back = homeward.items; there->doorway > from && back < END_OF(homeward); back++) {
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
    Tabulating tabulating = {draft, row_index_create(draft), .cluster_marks = NEW_ARRAY(Mark, draft->cluster_count)};
    Marks surfaces = mark_surfaces(draft);
    compare_clusters(&tabulating, &surfaces);
    compare_doorways(&tabulating, &surfaces);
    reuse_compare(draft->reuse, &surfaces);
    tabulate_clusters(&tabulating);
    join_couplings(draft);
    make_doors_reciprocal(draft);
    row_index_free(&tabulating.index);
    free(tabulating.cluster_marks);
}
