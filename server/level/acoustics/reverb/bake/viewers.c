#include "level/acoustics/reverb/bake/viewers.h"

Viewers viewers_create(const Transfers *views, uint32_t view_count, uint32_t surface_count)
{
    uint32_t *ends = NEW_ARRAY(uint32_t, surface_count + 1);
    for (const Transfers *view = views; view < views + view_count; view++) {
        for (const Transfer *seen = view->items; seen < END_OF(*view); seen++) {
            ends[seen->patch]++;
        }
    }
    for (uint32_t i = 0; i < surface_count; i++) {
        ends[i + 1] += ends[i];
    }
    Viewers viewers = {ends, NEW_ARRAY(uint32_t, ends[surface_count])};
    for (uint32_t i = 0; i < view_count; i++) {
        for (const Transfer *seen = views[i].items; seen < END_OF(views[i]); seen++) {
            viewers.ids[--ends[seen->patch]] = i;
        }
    }
    return viewers;
}

void viewers_free(Viewers *viewers)
{
    free(viewers->first);
    free(viewers->ids);
}

void viewers_find(const Viewers *viewers, const IdArray *surfaces, uint32_t least, bool *is_found, KeyArray *found)
{
    found->count = 0;
    for (const uint32_t *surface = surfaces->items; surface < END_OF(*surfaces); surface++) {
        const uint32_t *end = &viewers->ids[viewers->first[*surface + 1]];
        for (const uint32_t *id = &viewers->ids[viewers->first[*surface]]; id < end && *id >= least; id++) {
            if (!is_found[*id]) {
                is_found[*id] = true;
                ARRAY_PUSH(found, *id);
            }
        }
    }
    for (const uint64_t *id = found->items; id < END_OF(*found); id++) {
        is_found[*id] = false;
    }
    sort_keys(found);
}
