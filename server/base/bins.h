// Sorts items into bins by a key, in linear time.
//
//     bins_add(&bins, key, item);  // for each item
//     bins_close(&bins);
//     IdList items = bins_items(&bins, bin);  // for each bin below bins.keys.count
#pragma once

#include "base/id_map.h"
#include "base/sort.h"

typedef LIST(const uint32_t) IdList;

// All zeroes is empty. Once closed, the bins are in order of their keys, and each has its items as they were added.
typedef struct Bins {
    KeyArray keys;
    IdArray items;
    uint32_t *starts; // of each bin among those, and one past the last

    // Until it is closed.
    IdMap bin_of_key;
    IdArray bin_of_item;
} Bins;

void bins_add(Bins *bins, uint64_t key, uint32_t item);
void bins_close(Bins *bins);
void bins_free(Bins *bins);

static inline IdList bins_items(const Bins *bins, uint32_t bin)
{
    return (IdList){&bins->items.items[bins->starts[bin]], bins->starts[bin + 1] - bins->starts[bin]};
}
