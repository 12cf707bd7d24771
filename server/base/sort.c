#include "base/sort.h"

// Shell's sort.
void sort_keys(KeyArray *keys)
{
    uint64_t *items = keys->items;
    for (uint32_t gap = keys->count / 2; gap > 0; gap = gap == 2 ? 1 : gap * 5 / 11) {
        for (uint32_t next = gap; next < keys->count; next++) {
            uint64_t held = items[next];
            uint32_t place = next;
            for (; place >= gap && items[place - gap] > held; place -= gap) {
                items[place] = items[place - gap];
            }
            items[place] = held;
        }
    }
}
