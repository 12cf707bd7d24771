#include "level/acoustics/bake/draft.h"
#include <time.h> // KNOB

static void draft_free(Draft *draft)
{
    for (uint32_t node = 0; draft->labels && node < draft->nodes.count; node++) {
        ARRAY_FREE(&draft->links[node]);
        ARRAY_FREE(&draft->labels[node]);
    }
    free(draft->links);
    free(draft->labels);
    ARRAY_FREE(&draft->edges);
    ARRAY_FREE(&draft->nodes);
    ARRAY_FREE(&draft->doorways);
    ARRAY_FREE(&draft->ranked);
    ARRAY_FREE(&draft->passages);
}

static void run_step(Draft *draft, void (*step)(Draft *), const char *name, float done_before)
{
    bake_report(draft->context, name, done_before);
    step(draft);
    if (getenv("V")) {
        size_t l = 0, e = 0, a = 0;
        for (uint32_t i = 0; i < draft->nodes.count; i++) {
            l += draft->links ? draft->links[i].count : 0;
            *(i < draft->corner_count ? &e : &a) += draft->labels ? draft->labels[i].count : 0;
        }
        fprintf(stderr, "%s cpu %.1f: edges %u corners %u nodes %u links %zu entries %zu + %zu\n", name,
                (double)clock() / CLOCKS_PER_SEC, draft->edges.count, draft->corner_count, draft->nodes.count, l, e, a);
    } // KNOB
}

static bool fits(const Draft *draft, Error *error)
{
    return draft->nodes.count <= MAX_NODES ||
           FAIL(error,
                "the level needs %u acoustic nodes, and the limit is %d: check its scale, or leave out fine detail",
                draft->nodes.count, MAX_NODES);
}

bool acoustic_graph_bake(const Level *level, const BakeContext *context, Baked *baked, Error *error)
{
    Draft draft = {.level = level, .context = context};
    run_step(&draft, draft_find_edges, "edges", 0);
    run_step(&draft, draft_place_corners, "corners", 0.04F);
    run_step(&draft, draft_place_doorways, "doorways", 0.06F);
    run_step(&draft, draft_place_anchors, "anchors", 0.06F);
    bool ok = fits(&draft, error);
    if (ok) {
        run_step(&draft, draft_link_nodes, "links", 0.12F);
        run_step(&draft, draft_label_nodes, "labels", 0.5F);
        run_step(&draft, draft_find_passages, "doorways", 0.98F);
        *baked = draft_pack(&draft);
        if (getenv("V"))
            fprintf(stderr, "%.1f MB\n", baked->size / 1e6); // KNOB
        bake_report(context, "done", 1);
    }
    draft_free(&draft);
    return ok;
}
