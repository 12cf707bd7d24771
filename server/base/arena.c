#include "base/arena.h"

#include "base/memory.h"

#include <string.h>

enum {
    BLOCK_UNITS = 2048
};

typedef struct ArenaBlock {
    struct ArenaBlock *older;
    size_t used, capacity;
    max_align_t units[];
} ArenaBlock;

static size_t units_for(size_t count, size_t item_size)
{
    size_t bytes;
    if (__builtin_mul_overflow(count, item_size, &bytes)) {
        bytes = SIZE_MAX; // memory_alloc refuses it
    }
    return bytes / sizeof(max_align_t) + 1;
}

void *arena_alloc(Arena *arena, size_t count, size_t item_size)
{
    size_t units = units_for(count, item_size);
    ArenaBlock *block = arena->newest;
    if (!block || block->capacity - block->used < units) {
        size_t capacity = units > BLOCK_UNITS ? units : BLOCK_UNITS;
        block = memory_alloc(capacity + units_for(1, sizeof *block), sizeof(max_align_t));
        block->older = arena->newest;
        block->capacity = capacity;
        arena->newest = block;
    }
    block->used += units;
    return &block->units[block->used - units];
}

char *arena_copy_text(Arena *arena, const char *text, size_t length)
{
    return memcpy(arena_alloc(arena, length + 1, 1), text, length);
}

void arena_free(Arena *arena)
{
    while (arena->newest) {
        ArenaBlock *older = arena->newest->older;
        free(arena->newest);
        arena->newest = older;
    }
}
