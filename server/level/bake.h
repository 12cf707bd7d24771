// What the bakes have in common. Each turns a level into bytes that hold no pointers, so that they can be cached in
// a file, mapped, and shared between processes.
#pragma once

#include "base/workers.h"

#include <stdbool.h>
#include <stddef.h>

// Release `bytes` with free().
typedef struct Baked {
    void *bytes;
    size_t size;
} Baked;

typedef struct BakeContext {
    Workers *workers; // or null
    // Optional. Called on the baking thread, with `done` rising from 0 to 1 over the whole bake.
    void (*progress)(void *user, const char *stage, float done);
    void *user;
    // Optional. An earlier bake of the same kind, of any level. What still holds of it is not baked again, and the
    // result is the same as without it.
    Baked earlier;
} BakeContext;

#define BYTES_OF(array)                                      \
    {                                                        \
        (array).items, (array).count * sizeof *(array).items \
    }

// One after another, with nothing between them.
Baked baked_join(const Baked *sections, size_t count);

// Finds those sections again, in bytes that may be damaged.
typedef struct BakeReader {
    const char *next; // null once it has run out
    size_t bytes_left;
} BakeReader;

// Null where there are too few bytes left.
const void *bake_take(BakeReader *reader, uint64_t count, size_t item_size);
#define BAKE_TAKE(reader, Type, count) ((const Type *)bake_take(reader, count, sizeof(Type)))

static inline bool bake_reader_is_at_end(const BakeReader *reader)
{
    return reader->next && reader->bytes_left == 0;
}

static inline void bake_report(const BakeContext *context, const char *stage, float done)
{
    if (context->progress) {
        context->progress(context->user, stage, done);
    }
}
