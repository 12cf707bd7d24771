#include "base/bins.h"

void bins_add(Bins *bins, uint64_t key, uint32_t item)
{
    uint32_t bin = id_map_get(&bins->bin_of_key, key);
    if (bin == NO_ID) {
        id_map_set(&bins->bin_of_key, key, bin = bins->keys.count);
        ARRAY_PUSH(&bins->keys, key);
    }
    ARRAY_PUSH(&bins->bin_of_item, bin);
    ARRAY_PUSH(&bins->items, item);
}

void bins_close(Bins *bins)
{
    uint32_t *ends = NEW_ARRAY(uint32_t, bins->keys.count); // by the bins' first numbers
    for (const uint32_t *bin = bins->bin_of_item.items; bin < END_OF(bins->bin_of_item); bin++) {
        ends[*bin]++;
    }
    sort_keys(&bins->keys);
    bins->starts = NEW_ARRAY(uint32_t, bins->keys.count + 1);
    for (uint32_t bin = 0; bin < bins->keys.count; bin++) {
        uint32_t *end = &ends[id_map_get(&bins->bin_of_key, bins->keys.items[bin])];
        bins->starts[bin + 1] = *end += bins->starts[bin];
    }
    uint32_t *sorted = NEW_ARRAY(uint32_t, bins->items.count);
    for (uint32_t i = bins->bin_of_item.count; i-- > 0;) {
        sorted[--ends[bins->bin_of_item.items[i]]] = bins->items.items[i];
    }
    free(bins->items.items);
    bins->items = (IdArray){sorted, bins->items.count, bins->items.count};
    free(ends);
    id_map_free(&bins->bin_of_key);
    ARRAY_FREE(&bins->bin_of_item);
}

void bins_free(Bins *bins)
{
    ARRAY_FREE(&bins->keys);
    ARRAY_FREE(&bins->items);
    free(bins->starts);
    *bins = (Bins){0};
}
