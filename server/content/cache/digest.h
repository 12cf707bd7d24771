// A 128-bit hash that tells contents apart and notices damage. It is no defence against a forger.
#pragma once

#include <stddef.h>
#include <stdint.h>

typedef struct Digest {
    uint64_t high, low;
} Digest;

// The digest of everything in `so_far`, which starts as zeroes, and then these bytes.
Digest digest_more(Digest so_far, const void *bytes, size_t size);
// XXH3 of 64 bits. Recordings store it, so it never changes.
uint64_t digest_checksum(uint64_t seed, const void *bytes, size_t size);
