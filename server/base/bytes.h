// Numbers as bytes: little-endian, or in groups of seven bits.
#pragma once

#include "base/memory.h"

#include <stdbool.h>
#include <string.h>

typedef ARRAY(uint8_t) Bytes;

// Returns the room that it added.
static inline uint8_t *bytes_extend(Bytes *bytes, size_t size)
{
    ARRAY_RESERVE(bytes, bytes->count + size + 1);
    bytes->count += (uint32_t)size;
    return bytes->items + bytes->count - size;
}

static inline void put_bytes(Bytes *bytes, const void *from, size_t size)
{
    if (size > 0) {
        memcpy(bytes_extend(bytes, size), from, size);
    }
}

static inline void put_fixed(Bytes *bytes, uint64_t value, size_t size)
{
    uint8_t *room = bytes_extend(bytes, size);
    for (size_t i = 0; i < size; i++) {
        room[i] = (uint8_t)(value >> 8 * i);
    }
}

static inline void put_float(Bytes *bytes, float value)
{
    uint32_t bits;
    memcpy(&bits, &value, sizeof bits);
    put_fixed(bytes, bits, sizeof bits);
}

static inline void put_unsigned(Bytes *bytes, uint32_t value)
{
    uint8_t *at = bytes_extend(bytes, 5);
    for (; value >= 0x80; value >>= 7) {
        *at++ = (uint8_t)(value | 0x80);
    }
    *at++ = (uint8_t)value;
    bytes->count = (uint32_t)(at - bytes->items);
}

static inline void put_signed(Bytes *bytes, int32_t value)
{
    put_unsigned(bytes, value < 0 ? ~((uint32_t)value << 1) : (uint32_t)value << 1);
}

// Reading past the end gives zeroes, and sets `overran`.
typedef struct ByteCursor {
    const uint8_t *bytes;
    size_t size, at;
    bool overran;
} ByteCursor;

// Null where there are not so many.
static inline const uint8_t *take_bytes(ByteCursor *cursor, size_t size)
{
    cursor->overran |= size > cursor->size - cursor->at;
    if (cursor->overran) {
        return NULL;
    }
    cursor->at += size;
    return cursor->bytes + cursor->at - size;
}

static inline uint64_t take_fixed(ByteCursor *cursor, size_t size)
{
    const uint8_t *bytes = take_bytes(cursor, size);
    uint64_t value = 0;
    for (size_t i = 0; bytes && i < size; i++) {
        value |= (uint64_t)bytes[i] << 8 * i;
    }
    return value;
}

static inline float take_float(ByteCursor *cursor)
{
    uint32_t bits = (uint32_t)take_fixed(cursor, sizeof bits);
    float value;
    memcpy(&value, &bits, sizeof value);
    return value;
}

static inline uint32_t take_unsigned(ByteCursor *cursor)
{
    uint32_t value = 0;
    for (int shift = 0; shift < 32 && cursor->at < cursor->size; shift += 7) {
        uint8_t byte = cursor->bytes[cursor->at++];
        value |= (uint32_t)(byte & 0x7F) << shift;
        if (byte < 0x80) {
            return value;
        }
    }
    cursor->overran = true;
    return 0;
}

static inline int32_t take_signed(ByteCursor *cursor)
{
    uint32_t value = take_unsigned(cursor);
    return (int32_t)(value & 1 ? ~(value >> 1) : value >> 1);
}
