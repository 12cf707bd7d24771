// Of some views, those in which each surface is.
#pragma once

#include "base/sort.h"
#include "level/acoustics/reverb/bake/transfers.h"

#include <stdbool.h>

typedef struct Viewers {
    uint32_t *first; // of each surface, and one more
    uint32_t *ids;   // each surface's in falling order
} Viewers;

Viewers viewers_create(const Transfers *views, uint32_t view_count, uint32_t surface_count);
void viewers_free(Viewers *viewers);

// Replaces `found` with those from `least` on that see any of the surfaces, in order. `is_found` is scratch space for
// each viewer, and starts and ends false.
void viewers_find(const Viewers *viewers, const IdArray *surfaces, uint32_t least, bool *is_found, KeyArray *found);
