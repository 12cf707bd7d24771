#include "level/acoustics/reverb/bake/patch_rays.h"

// The bake's bytes, as stretches of the draft's own arrays: a copy of them would add to its peak of memory.
typedef ARRAY(Baked) Sections;

// Returns the blocks of all rows, which the caller frees.
static Block *number_rows(ReverbDraft *draft, ReverbHeader *header)
{
    for (uint32_t cluster = 0; cluster < draft->cluster_count; cluster++) {
        draft->clusters.items[cluster + 1].first_block = header->block_count += draft->rows[cluster].blocks.count;
    }
    Block *blocks = NEW_ARRAY(Block, header->block_count);
    Block *next = blocks;
    for (const ClusterRow *row = draft->rows; row < draft->rows + draft->cluster_count; row++) {
        for (const Block *block = row->blocks.items; block < END_OF(row->blocks); block++, next++) {
            *next = *block;
            next->first_level += block->first_level == NO_LEVELS ? 0 : header->level_count;
        }
        header->level_count += row->levels.count;
    }
    return blocks;
}

static Baked pack(ReverbDraft *draft)
{
    const GraphHeader *graph = &draft->level->acoustic_graph->counts;
    ReverbHeader header = {REVERB_REVISION,    graph->node_count,    graph->doorway_count,
                           draft->probe_count, draft->cluster_count, .coupling_count = draft->couplings.count};
    Block *blocks = number_rows(draft, &header);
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
    ARRAY_PUSH(&sections, (Baked){blocks, header.block_count * sizeof *blocks});
    ARRAY_PUSH(&sections, (Baked)BYTES_OF(draft->couplings));
    ARRAY_PUSH(&sections, (Baked){draft->door_faces, header.doorway_count * sizeof(Aperture)});
    for (const ClusterRow *row = draft->rows; row < end; row++) {
        ARRAY_PUSH(&sections, (Baked){(void *)row->levels.items, row->levels.count});
    }
    Baked baked = reuse_finish(draft->reuse, sections.items, sections.count);
    ARRAY_FREE(&sections);
    free(blocks);
    return baked;
}

static void free_patches(ReverbDraft *draft)
{
    bounds_tree_free(&draft->openings);
    patches_free(&draft->patches);
}

// All that the result does not hold.
static void free_radiosity(ReverbDraft *draft)
{
    ARRAY_FREE(&draft->transfers);
    free(draft->surfaces);
    free(draft->surface_marks);
    free(draft->probe_views);
    transfers_free_rows(draft->cluster_views, draft->cluster_count);
    transfers_free_rows(draft->doorway_views, draft->level->acoustic_graph->counts.doorway_count);
}

// Absorption is left out, since no ray depends on it.
static uint64_t quality_for_rays(const Material *material)
{
    uint64_t hash = hash_more(material->airtight, material->loss_db, sizeof material->loss_db);
    return hash_more(hash, &material->thickness_m, sizeof material->thickness_m);
}

static void begin(ReverbDraft *draft)
{
    const float *air_db_per_km = draft->level->def->acoustics.air_db_per_km;
    Patches *patches = &draft->patches;
    *patches = patches_create(draft->level);
    const float settings[] = {air_db_per_km[BAND_LOW], air_db_per_km[BAND_MID], air_db_per_km[BAND_HIGH],
                              patches->finest_m, patches->is_small};
    draft->reuse = reuse_create(draft->level, draft->context, hash_more(REVERB_REVISION, settings, sizeof settings),
                                quality_for_rays);
    draft->level = patches->level = reuse_level(draft->reuse);
    reuse_compare(draft->reuse, &patches->cube_marks);
    patch_rays_index_openings(draft);
}

Baked reverb_bake(const Level *level, const AbsorptionZones *zones, const BakeContext *context)
{
    ReverbDraft draft = {level, zones, .context = context};
    begin(&draft);
    bake_report(context, "surfaces", 0);
    reverb_place_probes(&draft);
    reverb_find_form_factors(&draft);
    reverb_find_views(&draft);
    free_patches(&draft);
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
    ARRAY_FREE(&draft.couplings);
    return baked;
}
