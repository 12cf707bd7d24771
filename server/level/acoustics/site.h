// Where an end of a path stands in the baked level. Finding that is most of the cost of a path in plain view, and the
// answer serves every sound that starts or arrives there.
#pragma once

#include "level/acoustics/reverb/field.h"

typedef struct Site {
    Vec3 at;      // off any surface
    bool is_tied; // yet
    Endpoint tied;
    uint32_t side_count; // as a FieldEnd's
    ProbeBlend sides[2];
} Site;

// The sites that were asked for lately, which changes no result. All zeroes keeps none.
typedef struct SiteCache {
    struct KeptSite *slots;
    uint32_t slot_count; // a power of two
} SiteCache;

void site_find(const Level *level, Air *air, SiteCache *cache, PathEnd end, Site *site);
// Only a route that bends needs its ends tied to the graph.
void site_tie(const Level *level, Air *air, Site *site);

void site_cache_reset(SiteCache *cache, uint32_t slot_count);
