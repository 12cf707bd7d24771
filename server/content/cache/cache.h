// The bake cache: a folder of files, each named for the digest of all that went into it. It is disposable, so nothing
// that goes wrong with it is an error. Any number of processes may share it: an entry appears whole, by a rename, and
// is never changed.
#pragma once

#include "base/arena.h"
#include "base/error.h"
#include "content/cache/digest.h"

typedef struct Cache {
    const char *folder; // null where there is none
    uint64_t max_bytes;
} Cache;

// From EARSHOT_CACHE_DIR, else XDG_CACHE_HOME, else HOME.
const char *cache_usual_folder(Arena *arena);
// That folder, with the limit in EARSHOT_CACHE_MAX_MB.
bool cache_from_environment(Arena *arena, Cache *cache, Error *error);

// Mapped read-only, so processes share its pages. All zeroes is none.
typedef struct CacheEntry {
    const void *bytes; // aligned to 64
    size_t size;
    Digest checksum;
    void *mapping;
} CacheEntry;

// `kind` is a short word. False where the entry is missing, cut short, altered or something else altogether.
bool cache_open(const Cache *cache, const char *kind, Digest key, CacheEntry *entry);
void cache_close(CacheEntry *entry);

// Removes nothing, since that looks through the whole folder: for many small entries before a cache_store().
bool cache_add(const Cache *cache, const char *kind, Digest key, const void *bytes, size_t size, Error *why_not);
// Then removes the entries that were used longest ago, until the folder is within its limit.
bool cache_store(const Cache *cache, const char *kind, Digest key, const void *bytes, size_t size, Error *why_not);
