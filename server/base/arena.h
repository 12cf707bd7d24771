// Many allocations with one lifetime, such as all that a world file defines.
#pragma once

#include <stddef.h>

// All zeroes is an empty arena.
typedef struct Arena {
    struct ArenaBlock *newest;
} Arena;

// Zeroed, aligned for any type, and never null.
__attribute__((returns_nonnull)) void *arena_alloc(Arena *arena, size_t count, size_t item_size);
// Copies `length` bytes and ends them with a NUL.
char *arena_copy_text(Arena *arena, const char *text, size_t length);
void arena_free(Arena *arena);

#define ARENA_NEW(arena, Type, count) ((Type *)arena_alloc(arena, count, sizeof(Type)))
