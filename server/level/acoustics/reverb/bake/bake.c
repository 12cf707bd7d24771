#include "level/acoustics/reverb/bake/patch_rays.h"

// The bake's bytes, as stretches of the draft's own arrays: a copy of them would add to its peak of memory.
typedef ARRAY(Baked) Sections;

static ReverbHeader number_rows(ReverbDraft *draft)
{
    const GraphHeader *graph = &draft->level->acoustic_graph->counts;
    ReverbHeader header = {REVERB_REVISION, graph->node_count, graph->doorway_count, draft->probe_count,
                           .cluster_count = draft->cluster_count};
    for (uint32_t cluster = 0; cluster < draft->cluster_count; cluster++) {
        ClusterRow *row = &draft->rows[cluster];
        for (Block *block = row->blocks.items; block < END_OF(row->blocks); block++) {
            block->first_level += block->first_level == NO_LEVELS ? 0 : header.level_count;
        }
        header.level_count += row->levels.count;
        draft->clusters.items[cluster + 1].first_block = header.block_count += row->blocks.count;
    }
    for (uint32_t probe = 0; probe < draft->probe_count; probe++) {
        draft->probes[probe + 1].first_coupling = header.coupling_count += draft->couplings[probe].count;
    }
    return header;
}

static Baked pack(ReverbDraft *draft)
{
    ReverbHeader header = number_rows(draft);
    const ClusterRow *end = draft->rows + draft->cluster_count;
    Sections sections = {0};
    ARRAY_PUSH(&sections, (Baked){&header, sizeof header});
    ARRAY_PUSH(&sections, (Baked){draft->places, draft->probe_count * sizeof(ProbePlace)});
    ARRAY_PUSH(&sections, (Baked){draft->probes, (draft->probe_count + 1) * sizeof(Probe)});
    ARRAY_PUSH(&sections, (Baked){draft->probe_of_node, header.node_count * sizeof(uint32_t)});
    ARRAY_PUSH(&sections, (Baked)BYTES_OF(draft->clusters));
    for (const ClusterRow *row = draft->rows; row < end; row++) {
        ARRAY_PUSH(&sections, (Baked)BYTES_OF(row->partners));
    }
    for (const ClusterRow *row = draft->rows; row < end; row++) {
        ARRAY_PUSH(&sections, (Baked)BYTES_OF(row->blocks));
    }
    for (uint32_t probe = 0; probe < draft->probe_count; probe++) {
        ARRAY_PUSH(&sections, (Baked)BYTES_OF(draft->couplings[probe]));
    }
    ARRAY_PUSH(&sections, (Baked){draft->door_faces, header.doorway_count * sizeof(Aperture)});
    for (const ClusterRow *row = draft->rows; row < end; row++) {
        ARRAY_PUSH(&sections, (Baked)BYTES_OF(row->levels));
    }
    Baked baked = reuse_finish(draft->reuse, sections.items, sections.count);
    ARRAY_FREE(&sections);
    return baked;
}

static void free_rows(ReverbDraft *draft)
{
    for (ClusterRow *row = draft->rows; row < draft->rows + draft->cluster_count; row++) {
        ARRAY_FREE(&row->partners);
        ARRAY_FREE(&row->blocks);
        ARRAY_FREE(&row->levels);
    }
    for (uint32_t probe = 0; probe < draft->probe_count; probe++) {
        ARRAY_FREE(&draft->couplings[probe]);
    }
    free(draft->rows);
    free(draft->couplings);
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
    free_rows(&draft);
    return baked;
}
