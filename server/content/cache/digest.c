// The only file that names xxHash.
#include "content/cache/digest.h"

#include <xxhash.h>

Digest digest_more(Digest so_far, const void *bytes, size_t size)
{
    XXH128_hash_t added = XXH3_128bits(size > 0 ? bytes : "", size);
    const uint64_t both[] = {so_far.high, so_far.low, added.high64, added.low64};
    XXH128_hash_t joined = XXH3_128bits(both, sizeof both);
    return (Digest){joined.high64, joined.low64};
}

uint64_t digest_checksum(uint64_t seed, const void *bytes, size_t size)
{
    return XXH3_64bits_withSeed(size > 0 ? bytes : "", size, seed);
}
