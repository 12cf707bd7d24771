#include "level/acoustics/bake/draft.h"

void draft_free(Draft *draft)
{
    instances_free(&draft->instances);
    free(draft->hashes);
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

static uint64_t stops_air(const Material *material)
{
    return material->airtight;
}

static void run_step(Draft *draft, void (*step)(Draft *), const char *name, float done_before)
{
    bake_report(draft->context, name, done_before);
    step(draft);
}

Draft draft_create(const Level *level, const BakeContext *context)
{
    Draft draft = {.context = context,
                   .reuse = reuse_create(level, context, ACOUSTIC_GRAPH_REVISION, stops_air),
                   .instances = instances_create(level)};
    draft.level = reuse_level(draft.reuse);
    return draft;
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

Baked acoustic_graph_bake(const Level *level, const BakeContext *context)
{
    Draft draft = draft_create(level, context);
    run_step(&draft, draft_find_mesh_edges, "edges", 0);
    run_step(&draft, draft_find_other_edges, "edges", 0.09F);
    run_step(&draft, draft_place_corners, "corners", 0.1F);
    run_step(&draft, draft_place_doorways, "doorways", 0.11F);
    run_step(&draft, draft_place_crossings, "thin walls", 0.11F);
    run_step(&draft, draft_place_anchors, "anchors", 0.11F);
    run_step(&draft, draft_place_in_openings, "openings", 0.19F);
    draft_sort_nodes(&draft);
    run_step(&draft, draft_link_nodes, "links", LINKS_START);
    run_step(&draft, draft_find_regions, "regions", LABELS_START);
    run_step(&draft, draft_find_hubs, "labels", LABELS_START);
    run_step(&draft, draft_label_anchors, "labels", LABELS_END);
    run_step(&draft, draft_find_passages, "doorways", 0.98F);
    Baked baked = pack(&draft);
    bake_report(context, "done", 1);
    draft_free(&draft);
    return baked;
}
