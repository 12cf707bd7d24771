#include "level/acoustics/bake/draft.h"

static void draft_free(Draft *draft)
{
    free(draft->first_link);
    ARRAY_FREE(&draft->links);
    free(draft->regions);
    free(draft->trees);
    free(draft->packed_nodes);
    ARRAY_FREE(&draft->keys);
    ARRAY_FREE(&draft->values);
    ARRAY_FREE(&draft->key_overflows);
    ARRAY_FREE(&draft->hops);
    ARRAY_FREE(&draft->edges);
    spatial_hash_destroy(draft->edge_marks);
    ARRAY_FREE(&draft->nodes);
    ARRAY_FREE(&draft->doorways);
    ARRAY_FREE(&draft->passages);
    ARRAY_FREE(&draft->openings);
}

static Baked pack(const Draft *draft)
{
    GraphHeader header = {ACOUSTIC_GRAPH_REVISION, draft->edges.count,    draft->nodes.count,
                          draft->keys.count,       draft->hops.count,     draft->doorways.count - 1,
                          draft->passages.count,   draft->openings.count, draft->open_crease_count};
    const Baked parts[] = {
        {&header, sizeof header},
        BYTES_OF(draft->edges),
        {draft->packed_nodes, (draft->nodes.count + 1) * sizeof(Node)},
        BYTES_OF(draft->keys),
        BYTES_OF(draft->values),
        BYTES_OF(draft->hops),
        BYTES_OF(draft->doorways),
        BYTES_OF(draft->passages),
        BYTES_OF(draft->openings),
        BYTES_OF(draft->key_overflows),
    };
    return reuse_finish(draft->reuse, parts, COUNT_OF(parts));
}

static uint64_t stops_air(const Material *material)
{
    return material->airtight;
}

static void run_step(Draft *draft, void (*step)(Draft *), const char *name, float done_before)
{
    bake_report(draft->context, name, done_before);
    step(draft);
}

Baked acoustic_graph_bake(const Level *level, const BakeContext *context)
{
    Draft draft = {.level = level, .context = context};
    run_step(&draft, draft_find_edges, "edges", 0);
    run_step(&draft, draft_place_corners, "corners", 0.04F);
    run_step(&draft, draft_place_doorways, "doorways", 0.06F);
    run_step(&draft, draft_place_crossings, "thin walls", 0.06F);
    run_step(&draft, draft_place_anchors, "anchors", 0.06F);
    run_step(&draft, draft_place_in_openings, "openings", 0.09F);
    draft_sort_nodes(&draft);
    draft.reuse = reuse_create(context->earlier, ACOUSTIC_GRAPH_REVISION);
    reuse_compare_geometry(draft.reuse, level, stops_air);
    run_step(&draft, draft_link_nodes, "links", LINKS_START);
    run_step(&draft, draft_find_regions, "regions", LABELS_START);
    draft_drop_unused_corners(&draft);
    run_step(&draft, draft_find_hubs, "labels", LABELS_START);
    run_step(&draft, draft_label_anchors, "labels", 0.97F);
    run_step(&draft, draft_find_passages, "doorways", 0.98F);
    Baked baked = pack(&draft);
    bake_report(context, "done", 1);
    draft_free(&draft);
    return baked;
}
