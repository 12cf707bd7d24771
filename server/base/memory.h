// The heap. Inputs are held to stated limits before they size anything, so running out of memory ends the process
// with a message and no caller has to check.
#pragma once

#include <stddef.h>
#include <stdint.h>
#include <stdlib.h>

// Zeroed, and never null. Release these three with free().
__attribute__((returns_nonnull)) void *memory_alloc(size_t count, size_t item_size);
// Makes room for `needed` items, at least doubling. New items are not zeroed.
__attribute__((returns_nonnull)) void *memory_grow(void *items, uint32_t *capacity, size_t needed, size_t item_size);
__attribute__((returns_nonnull)) void *memory_copy(const void *bytes, size_t size);
void memory_free(void *block);
// Hands what has been freed back to the system, which glibc does not do for small blocks. Other threads that allocate
// wait for it, so it is for after tens of megabytes.
void memory_trim(void);
// As an Allocator of proto: realloc(), which frees when `size` is 0.
void *memory_resize(void *unused, void *block, size_t size);

// So that no block can reach the wrong heap by habit. What the C library itself gave is released with (free)(block).
#ifndef __cplusplus
#define free(block) memory_free(block)
#endif

// A game's own heap. It works as realloc() does, and frees when `size` is 0.
typedef struct MemoryHook {
    void *(*resize)(void *user, void *block, size_t size);
    void *user;
} MemoryHook;

// Chooses the calling thread's heap, and gives the one before. Null is the C library's. A block has to be freed under
// the hook that gave it, so each call into the server library starts with this, and its threads inherit the choice.
const MemoryHook *memory_use(const MemoryHook *hook);
const MemoryHook *memory_in_use(void);

enum {
    CACHE_LINE_BYTES = 64
};

// Asks for memory to be brought into the cache, ahead of reads that would each wait in turn.
static inline void prefetch(const void *start, size_t size)
{
    uintptr_t end = (uintptr_t)start + size;
    for (uintptr_t line = (uintptr_t)start & -(uintptr_t)CACHE_LINE_BYTES; line < end; line += CACHE_LINE_BYTES) {
        __builtin_prefetch((const void *)line); // NOLINT(performance-no-int-to-ptr)
    }
}

#define NEW(Type) ((Type *)memory_alloc(1, sizeof(Type)))
#define NEW_ARRAY(Type, count) ((Type *)memory_alloc(count, sizeof(Type)))

// Items that something else owns, usually an arena.
#define LIST(Type)      \
    struct {            \
        Type *items;    \
        uint32_t count; \
    }

// A growing array that owns its items. All zeroes is empty; it keeps its memory when `count` is reset.
#define ARRAY(Type)               \
    struct {                      \
        Type *items;              \
        uint32_t count, capacity; \
    }

// One past the last item of a LIST or an ARRAY. An empty one may be null, and C does not allow adding even 0 to that.
#define END_OF(list) ((list).count > 0 ? (list).items + (list).count : (list).items)

#define ARRAY_RESERVE(array, needed)                                                                                \
    ((size_t)(needed) > (array)->capacity                                                                           \
         ? (void)((array)->items = memory_grow((array)->items, &(array)->capacity, needed, sizeof *(array)->items)) \
         : (void)0)
#define ARRAY_PUSH(array, ...)                                                                         \
    (ARRAY_RESERVE(array, (size_t)(array)->count + 1), (array)->items[(array)->count] = (__VA_ARGS__), \
     (void)(array)->count++)
#define ARRAY_FREE(array) (free((array)->items), (array)->items = NULL, (void)((array)->count = (array)->capacity = 0))

typedef ARRAY(uint32_t) IdArray;
