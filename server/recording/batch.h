// Records in memory, as the structs that they are: all that the tick's own thread has to do is copy them.
#pragma once

#include "recording/format/chunks.h"
#include "recording/format/records.h"

#include <assert.h>

enum {
    // Beside the kinds of record.
    ENTRY_ENCODED = RECORD_KIND_COUNT, // one record that is bytes already
    ENTRY_CHUNK,                       // a TextChunk
    ENTRY_MESHES,                      // a pointer to the WorldDef that has them
};

typedef struct TextChunk {
    ChunkKind kind;
    char *text; // whoever writes it frees it
} TextChunk;

// Its contents follow it.
typedef struct BatchEntry {
    uint32_t kind, size;
} BatchEntry;

// All zeroes is empty.
typedef Bytes Batch;

static inline size_t entry_stride(size_t size)
{
    return sizeof(BatchEntry) + (size + sizeof(BatchEntry) - 1) / sizeof(BatchEntry) * sizeof(BatchEntry);
}

static inline void batch_add(Batch *batch, uint32_t kind, const void *contents, size_t size)
{
    assert(kind <= ENTRY_MESHES && size <= UINT32_MAX);
    BatchEntry *entry = (BatchEntry *)bytes_extend(batch, entry_stride(size));
    *entry = (BatchEntry){kind, (uint32_t)size};
    memcpy(entry + 1, contents, size);
}

// for (const BatchEntry *entry = NULL; (entry = batch_next(batch, entry));)
static inline const BatchEntry *batch_next(const Batch *batch, const BatchEntry *previous)
{
    const uint8_t *next = previous ? (const uint8_t *)previous + entry_stride(previous->size) : batch->items;
    return batch->count > 0 && next < batch->items + batch->count ? (const BatchEntry *)next : NULL;
}
