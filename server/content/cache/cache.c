#include "content/cache/cache.h"

#include "content/cache/eviction.h"
#include "content/text/files.h"
#include "content/text/text.h"

#include <glib.h>
#include <glib/gstdio.h>
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <utime.h>

enum {
    DEFAULT_MAX_MB = 2048,
    CHECKED_AT_ONCE = 4 << 20, // bytes
};

// In this machine's byte order: another machine's entry fails the comparison, and is baked again.
typedef struct Header {
    char magic[24];
    uint64_t size;
    Digest key, checksum;
} Header;

_Static_assert(sizeof(Header) == 64, "the header keeps the bytes after it aligned");

static const char *variable(const char *name)
{
    const char *value = g_getenv(name);
    return value && *value ? value : NULL;
}

const char *cache_usual_folder(Arena *arena)
{
    const char *chosen = variable("EARSHOT_CACHE_DIR");
    const char *shared = variable("XDG_CACHE_HOME");
    const char *windows = variable("LOCALAPPDATA");
    const char *home = variable("HOME");
    return chosen                               ? text_format(arena, "%s", chosen)
           : shared && path_is_absolute(shared) ? text_format(arena, "%s/earshot", shared)
           : windows                            ? text_format(arena, "%s\\earshot", windows)
           : home                               ? text_format(arena, "%s/.cache/earshot", home)
                                                : NULL;
}

bool cache_from_environment(Arena *arena, Cache *cache, Error *error)
{
    const char *limit = variable("EARSHOT_CACHE_MAX_MB");
    double max_mb = DEFAULT_MAX_MB;
    if (limit && (!text_to_number(limit, &max_mb) || max_mb < 0 || max_mb > 1e9)) {
        return FAIL(error, "EARSHOT_CACHE_MAX_MB must be a number from 0 to 1e9, not \"%s\"", limit);
    }
    *cache = (Cache){cache_usual_folder(arena), (uint64_t)(max_mb * MEBIBYTE)};
    return true;
}

static char *entry_name(Arena *arena, const char *kind, Digest key)
{
    return text_format(arena, "%016" PRIx64 "%016" PRIx64 ".%s" CACHE_SUFFIX, key.high, key.low, kind);
}

// Most of a mapped entry may never be used, so it leaves memory again as it is checked.
static Header header_for(Digest key, const char *bytes, size_t size, bool is_mapped)
{
    Header header = {"earshot bake cache 1\n", size, .key = key};
    for (size_t done = 0; done < size; done += CHECKED_AT_ONCE) {
        size_t length = size - done < CHECKED_AT_ONCE ? size - done : CHECKED_AT_ONCE;
        header.checksum = digest_more(header.checksum, bytes + done, length);
        if (is_mapped) {
            file_release_pages(bytes + done, length);
        }
    }
    return header;
}

static bool map_entry(const char *path, Digest key, CacheEntry *entry)
{
    GMappedFile *mapping = S_ISREG(file_status(path).st_mode) ? g_mapped_file_new(path, false, NULL) : NULL;
    entry->mapping = mapping;
    if (!mapping || g_mapped_file_get_length(mapping) < sizeof(Header)) {
        return false;
    }
    const Header *header = (const Header *)g_mapped_file_get_contents(mapping);
    *entry = (CacheEntry){header + 1, g_mapped_file_get_length(mapping) - sizeof *header, header->checksum, mapping};
    Header expected = header_for(key, entry->bytes, header->size == entry->size ? entry->size : 0, true);
    return header->size == entry->size && memcmp(header, &expected, sizeof expected) == 0;
}

bool cache_open(const Cache *cache, const char *kind, Digest key, CacheEntry *entry)
{
    *entry = (CacheEntry){0};
    if (!cache->folder) {
        return false;
    }
    Arena scratch = {0};
    const char *path = text_format(&scratch, "%s/%s", cache->folder, entry_name(&scratch, kind, key));
    bool is_whole = map_entry(path, key, entry);
    if (is_whole) {
        g_utime(path, NULL); // eviction goes by this time
    } else {
        cache_close(entry);
    }
    arena_free(&scratch);
    return is_whole;
}

void cache_close(CacheEntry *entry)
{
    if (entry->mapping) {
        g_mapped_file_unref(entry->mapping);
    }
    *entry = (CacheEntry){0};
}

// There is no fsync: what a power cut leaves fails its checksum. Returns 0 or a failure.
static int write_entry(char *draft, const char *path, Digest key, const void *bytes, size_t size)
{
    uv_file file = file_create_unique(draft, 0644); // baked by whoever builds an image, read by whoever runs it
    if (file < 0) {
        return file;
    }
    Header header = header_for(key, bytes, size, false);
    int failure = file_write(file, &header, sizeof header);
    failure = failure ? failure : file_write(file, bytes, size);
    int closing = file_close(file);
    failure = failure ? failure : closing ? closing : file_rename(draft, path);
    if (failure) {
        file_remove(draft);
    }
    return failure;
}

bool cache_add(const Cache *cache, const char *kind, Digest key, const void *bytes, size_t size, Error *why_not)
{
    if (!cache->folder) {
        return FAIL(why_not, "there is no cache folder; set EARSHOT_CACHE_DIR");
    }
    Arena scratch = {0};
    const char *path = text_format(&scratch, "%s/%s", cache->folder, entry_name(&scratch, kind, key));
    g_mkdir_with_parents(cache->folder, 0755);
    int failure = write_entry(text_format(&scratch, "%s.XXXXXX", path), path, key, bytes, size);
    arena_free(&scratch);
    return !failure || FAIL(why_not, "cannot write to the cache folder %s: %s", cache->folder, os_error_text(failure));
}

bool cache_store(const Cache *cache, const char *kind, Digest key, const void *bytes, size_t size, Error *why_not)
{
    bool is_stored = cache_add(cache, kind, key, bytes, size, why_not);
    if (cache->folder) {
        Arena scratch = {0};
        cache_evict(cache, entry_name(&scratch, kind, key));
        arena_free(&scratch);
    }
    return is_stored;
}
