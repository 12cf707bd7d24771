// Seeded random streams (SplitMix64), and the hash that they are built on.
#pragma once

#include <stdint.h>

typedef struct Random {
    uint64_t state;
} Random;

static inline uint64_t hash_u64(uint64_t bits)
{
    bits = (bits ^ bits >> 30) * 0xBF58476D1CE4E5B9U;
    bits = (bits ^ bits >> 27) * 0x94D049BB133111EBU;
    return bits ^ bits >> 31;
}

// Adds a value to a running hash, in which order counts.
static inline uint64_t hash_chain(uint64_t hash, uint64_t value)
{
    return hash_u64(hash + 0x9E3779B97F4A7C15U) ^ value;
}

// Streams of one seed are independent, so adding an NPC changes nobody else's luck.
static inline Random random_stream(uint64_t seed, uint64_t stream)
{
    Random random = {hash_u64(hash_u64(seed + 1) ^ stream)};
    return random;
}

static inline uint64_t random_u64(Random *random)
{
    random->state += 0x9E3779B97F4A7C15U;
    return hash_u64(random->state);
}

// From 0 to `count` - 1.
static inline uint32_t random_below(Random *random, uint32_t count)
{
    return (uint32_t)((random_u64(random) >> 32) * count >> 32);
}

// From 0 up to, but never, 1.
static inline float random_unit(Random *random)
{
    return (float)(random_u64(random) >> 40) * 0x1P-24F;
}

static inline float random_between(Random *random, float low, float high)
{
    return low + (high - low) * random_unit(random);
}
