#ifdef __linux__
#include <malloc.h> // before free() is renamed
#endif

#include "base/memory.h"

#include <assert.h>
#include <stdio.h>
#include <string.h>

static _Thread_local const MemoryHook *hook_in_use;

const MemoryHook *memory_use(const MemoryHook *hook)
{
    const MemoryHook *before = hook_in_use;
    hook_in_use = hook && hook->resize ? hook : NULL;
    return before;
}

const MemoryHook *memory_in_use(void)
{
    return hook_in_use;
}

static _Noreturn void out_of_memory(size_t count, size_t item_size)
{
    fprintf(stderr, "earshot: out of memory for %zu items of %zu bytes\n", count, item_size);
    _Exit(1);
}

static void *resize(void *block, size_t count, size_t item_size)
{
    size_t size;
    if (__builtin_mul_overflow(count, item_size, &size)) {
        out_of_memory(count, item_size);
    }
    const MemoryHook *hook = hook_in_use;
    void *resized = hook ? hook->resize(hook->user, block, size) : realloc(block, size);
    if (!resized) {
        out_of_memory(count, item_size);
    }
    return resized;
}

void *memory_alloc(size_t count, size_t item_size)
{
    count = count ? count : 1;
    item_size = item_size ? item_size : 1;
    if (hook_in_use) {
        return memset(resize(NULL, count, item_size), 0, count * item_size);
    }
    void *memory = calloc(count, item_size); // which leaves large blocks untouched until they are used
    if (!memory) {
        out_of_memory(count, item_size);
    }
    return memory;
}

void *memory_grow(void *items, uint32_t *capacity, size_t needed, size_t item_size)
{
    assert(items || *capacity == 0);
    size_t doubled = *capacity < UINT32_MAX / 2 ? (size_t)*capacity * 2 : UINT32_MAX;
    size_t count = needed > doubled ? needed : doubled;
    count = count < 8 ? 8 : count;
    if (count > UINT32_MAX) {
        out_of_memory(count, item_size);
    }
    *capacity = (uint32_t)count;
    return resize(items, count, item_size);
}

void *memory_copy(const void *bytes, size_t size)
{
    return size ? memcpy(resize(NULL, size, 1), bytes, size) : memory_alloc(1, 1);
}

void memory_free(void *block)
{
    const MemoryHook *hook = hook_in_use;
    if (!hook) {
        (free)(block);
    } else if (block) {
        hook->resize(hook->user, block, 0);
    }
}

void memory_trim(void)
{
#ifdef __GLIBC__
    if (!hook_in_use) {
        malloc_trim(0);
    }
#endif
}

void *memory_resize(void *unused, void *block, size_t size)
{
    (void)unused;
    if (size == 0) {
        memory_free(block);
        return NULL;
    }
    return resize(block, size, 1);
}
