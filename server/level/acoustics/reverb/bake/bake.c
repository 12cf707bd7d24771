#include "level/acoustics/reverb/bake/patch_rays.h"

typedef struct Packing {
    IdArray partners;
    ARRAY(Block) blocks;
    ARRAY(uint8_t) levels;
    CouplingArray couplings;
} Packing;

static void pack_rows(ReverbDraft *draft, Packing *packing)
{
    for (uint32_t cluster = 0; cluster < draft->cluster_count; cluster++) {
        ClusterRow *row = &draft->rows[cluster];
        for (uint32_t i = 0; i < row->blocks.count; i++) {
            Block block = row->blocks.items[i];
            block.first_level += block.first_level == NO_LEVELS ? 0 : packing->levels.count;
            ARRAY_PUSH(&packing->blocks, block);
            ARRAY_PUSH(&packing->partners, row->partners.items[i]);
        }
        for (uint32_t i = 0; i < row->levels.count; i++) {
            ARRAY_PUSH(&packing->levels, row->levels.items[i]);
        }
        draft->clusters.items[cluster + 1].first_block = packing->blocks.count;
        ARRAY_FREE(&row->partners);
        ARRAY_FREE(&row->blocks);
        ARRAY_FREE(&row->levels);
    }
}

static void pack_couplings(ReverbDraft *draft, Packing *packing)
{
    for (uint32_t probe = 0; probe < draft->probe_count; probe++) {
        CouplingArray *couplings = &draft->couplings[probe];
        for (uint32_t i = 0; i < couplings->count; i++) {
            ARRAY_PUSH(&packing->couplings, couplings->items[i]);
        }
        draft->probes[probe + 1].first_coupling = packing->couplings.count;
        ARRAY_FREE(couplings);
    }
}

static Baked pack(ReverbDraft *draft)
{
    Packing packing = {0};
    pack_rows(draft, &packing);
    pack_couplings(draft, &packing);
    const GraphHeader *graph = &draft->level->acoustic_graph->counts;
    ReverbHeader header = {REVERB_REVISION,      graph->node_count,    graph->doorway_count,    draft->probe_count,
                           draft->cluster_count, packing.blocks.count, packing.couplings.count, packing.levels.count};
    const Baked parts[] = {
        {&header, sizeof header},
        {draft->places, draft->probe_count * sizeof(ProbePlace)},
        {draft->probes, (draft->probe_count + 1) * sizeof(Probe)},
        {draft->probe_of_node, graph->node_count * sizeof(uint32_t)},
        BYTES_OF(draft->clusters),
        BYTES_OF(packing.partners),
        BYTES_OF(packing.blocks),
        BYTES_OF(packing.couplings),
        {draft->door_faces, graph->doorway_count * sizeof(Aperture)},
        BYTES_OF(packing.levels),
    };
    Baked baked = reuse_finish(draft->reuse, parts, COUNT_OF(parts));
    ARRAY_FREE(&packing.partners);
    ARRAY_FREE(&packing.blocks);
    ARRAY_FREE(&packing.levels);
    ARRAY_FREE(&packing.couplings);
    return baked;
}

// All that the result does not hold.
static void free_radiosity(ReverbDraft *draft)
{
    ARRAY_FREE(&draft->transfers);
    free(draft->surfaces);
    free(draft->surface_marks);
    bounds_tree_free(&draft->openings);
    patches_free(&draft->patches);
    transfers_free_rows(draft->probe_views, draft->probe_count);
    transfers_free_rows(draft->cluster_views, draft->cluster_count);
    transfers_free_rows(draft->doorway_views, draft->level->acoustic_graph->counts.doorway_count);
}

// Absorption is left out, since no ray depends on it.
static uint64_t quality_for_rays(const Material *material)
{
    uint64_t hash = hash_more(material->airtight, material->loss_db, sizeof material->loss_db);
    return hash_more(hash, &material->thickness_m, sizeof material->thickness_m);
}

static Reuse *start_reuse(const ReverbDraft *draft)
{
    const float *air_db_per_km = draft->level->def->acoustics.air_db_per_km;
    const float settings[] = {air_db_per_km[BAND_LOW], air_db_per_km[BAND_MID], air_db_per_km[BAND_HIGH],
                              draft->patches.finest_m, draft->patches.is_small};
    Reuse *reuse = reuse_create(draft->context->earlier, hash_more(REVERB_REVISION, settings, sizeof settings));
    reuse_compare_geometry(reuse, draft->level, quality_for_rays);
    return reuse;
}

Baked reverb_bake(const Level *level, const AbsorptionZones *zones, const BakeContext *context)
{
    ReverbDraft draft = {level, zones, context, .patches = patches_create(level)};
    draft.reuse = start_reuse(&draft);
    patch_rays_index_openings(&draft);
    bake_report(context, "surfaces", 0);
    reverb_place_probes(&draft);
    reverb_find_form_factors(&draft);
    bake_report(context, "probes", VIEWS_START);
    reverb_find_views(&draft);
    reverb_find_decay(&draft);
    reverb_tabulate(&draft);
    free_radiosity(&draft);
    Baked baked = pack(&draft);
    bake_report(context, "done", 1);

    ARRAY_FREE(&draft.clusters);
    free(draft.places);
    free(draft.probes);
    free(draft.probe_of_node);
    free(draft.door_faces);
    free(draft.rows);
    free(draft.couplings);
    return baked;
}
