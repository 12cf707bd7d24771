// Keeps the cache within its limit. The folder may be shared, so only files named as the cache names them are touched.
#pragma once

#include "content/cache/cache.h"

// An entry is "<32 hex digits>.<kind>.bake". While it is written, a dot and six letters follow.
#define CACHE_SUFFIX ".bake"

// The entry named `spared` stays even if it is over the limit by itself. Whoever has an entry mapped keeps it.
void cache_evict(const Cache *cache, const char *spared);
