#include "proto/rows.h"

#include <assert.h>
#include <stdlib.h>
#include <string.h>

void *allocator_resize(Allocator allocator, void *block, size_t size)
{
    if (!block && !size) {
        return NULL;
    }
    if (allocator.resize) {
        return allocator.resize(allocator.user, block, size);
    }
    if (!size) {
        free(block);
        return NULL;
    }
    return realloc(block, size);
}

Rows rows_create(Allocator allocator, size_t row_size, uint32_t most)
{
    return (Rows){.allocator = allocator, .row_size = (uint32_t)((row_size + 7) / 8 * 8), .most = most};
}

void rows_free(Rows *rows)
{
    allocator_resize(rows->allocator, rows->bytes, 0);
    *rows = rows_create(rows->allocator, rows->row_size, rows->most);
}

static uint64_t key_at(const Rows *rows, uint32_t index)
{
    return *(const uint64_t *)rows_at(rows, index);
}

static uint32_t next_slot(const Rows *rows, uint32_t slot)
{
    return slot + 1 < 2 * rows->capacity ? slot + 1 : 0;
}

static uint32_t slots_between(const Rows *rows, uint32_t from, uint32_t to)
{
    return to >= from ? to - from : to + 2 * rows->capacity - from;
}

static uint32_t home_slot(const Rows *rows, uint64_t key)
{
    uint64_t hash = (key + (key >> 32)) * 0x9E3779B97F4A7C15U >> 32;
    return (uint32_t)(hash * (2 * rows->capacity) >> 32);
}

// The slot that holds the key, or the empty one where it would go.
static uint32_t find_slot(const Rows *rows, uint64_t key)
{
    uint32_t slot = home_slot(rows, key);
    while (rows->slots[slot] && key_at(rows, rows->slots[slot] - 1) != key) {
        slot = next_slot(rows, slot);
    }
    return slot;
}

void *rows_find(const Rows *rows, uint64_t key)
{
    // A player's tables hold one row, and their slots would be one more miss of the cache.
    if (rows->count <= 1) {
        return rows->count && key_at(rows, 0) == key ? rows->bytes : NULL;
    }
    uint32_t place = rows->slots[find_slot(rows, key)];
    return place ? rows_at(rows, place - 1) : NULL;
}

static bool grow(Rows *rows)
{
    assert(rows->row_size >= sizeof(uint64_t));
    // In small steps, since these tables are most of a large match's memory.
    uint32_t capacity = rows->capacity + rows->capacity / 4 + 4;
    size_t rows_size = (size_t)capacity * rows->row_size;
    size_t slots_size = 2 * (size_t)capacity * sizeof *rows->slots;
    uint8_t *bytes = allocator_resize(rows->allocator, rows->bytes, rows_size + slots_size);
    if (!bytes) {
        return false;
    }
    rows->bytes = bytes;
    rows->capacity = capacity;
    rows->slots = memset(bytes + rows_size, 0, slots_size);
    for (uint32_t i = 0; i < rows->count; i++) {
        rows->slots[find_slot(rows, key_at(rows, i))] = i + 1;
    }
    return true;
}

void *rows_find_or_add(Rows *rows, uint64_t key)
{
    uint64_t *row = rows_find(rows, key);
    if (row || rows->count == rows->most || (rows->count == rows->capacity && !grow(rows))) {
        return row;
    }
    rows->slots[find_slot(rows, key)] = rows->count + 1;
    row = memset(rows_at(rows, rows->count++), 0, rows->row_size);
    *row = key;
    return row;
}

void *rows_find_or_add_at(Rows *rows, uint64_t key, RowHint *place)
{
    if (*place < rows->count && key_at(rows, *place) == key) {
        return rows_at(rows, *place);
    }
    uint8_t *row = rows_find_or_add(rows, key);
    *place = row ? (RowHint)((size_t)(row - rows->bytes) / rows->row_size) : 0;
    return row;
}

// Pulls back the entries that had probed past the hole, so that no tombstone is needed.
static void empty_slot(Rows *rows, uint32_t hole)
{
    for (uint32_t slot = next_slot(rows, hole); rows->slots[slot]; slot = next_slot(rows, slot)) {
        uint32_t home = home_slot(rows, key_at(rows, rows->slots[slot] - 1));
        if (slots_between(rows, home, slot) >= slots_between(rows, hole, slot)) {
            rows->slots[hole] = rows->slots[slot];
            hole = slot;
        }
    }
    rows->slots[hole] = 0;
}

void rows_remove(Rows *rows, uint64_t key)
{
    if (!rows_find(rows, key)) {
        return;
    }
    uint32_t slot = find_slot(rows, key);
    assert(rows->slots[slot]); // a row's key never changes
    uint32_t index = rows->slots[slot] - 1;
    empty_slot(rows, slot);
    uint32_t last = rows->count - 1;
    if (index != last) {
        rows->slots[find_slot(rows, key_at(rows, last))] = index + 1;
        memcpy(rows_at(rows, index), rows_at(rows, last), rows->row_size);
    }
    rows->count = last;
}
