#include "level/acoustics/bake/draft.h"

typedef struct Thinning {
    const Draft *draft;
    const DraftNodeArray *candidates;
    float radius_m;
    StandsFor *stands_for;
    SpatialHash *places;
    bool *settled;
    IdArray near;
} Thinning;

static void strike_out_near(Thinning *thinning, const DraftNode *kept)
{
    spatial_hash_find(thinning->places, kept->at, thinning->radius_m, &thinning->near);
    for (uint32_t i = 0; i < thinning->near.count; i++) {
        uint32_t index = thinning->near.items[i];
        const DraftNode *candidate = &thinning->candidates->items[index];
        if (!thinning->settled[index] &&
            (!thinning->stands_for || thinning->stands_for(thinning->draft, kept, candidate))) {
            thinning->settled[index] = draft_in_view(thinning->draft, kept->at, candidate->at);
        }
    }
}

void draft_add_thinned(Draft *draft, const DraftNodeArray *candidates, uint32_t first_kept, float radius_m,
                       StandsFor *stands_for)
{
    Thinning thinning = {draft,
                         candidates,
                         radius_m,
                         stands_for,
                         .places = spatial_hash_create(radius_m),
                         .settled = NEW_ARRAY(bool, candidates->count)};
    for (uint32_t i = 0; i < candidates->count; i++) {
        spatial_hash_add(thinning.places, i, candidates->items[i].at);
    }
    spatial_hash_build(thinning.places);

    for (uint32_t node = first_kept; node < draft->nodes.count; node++) {
        strike_out_near(&thinning, &draft->nodes.items[node]);
    }
    for (uint32_t i = 0; i < candidates->count; i++) {
        if (!thinning.settled[i]) {
            thinning.settled[i] = true;
            ARRAY_PUSH(&draft->nodes, candidates->items[i]);
            strike_out_near(&thinning, &candidates->items[i]);
        }
    }
    spatial_hash_destroy(thinning.places);
    free(thinning.settled);
    ARRAY_FREE(&thinning.near);
}
