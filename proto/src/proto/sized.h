// Structs that start with their `size`, which differs where the game was built with another version's header.
#pragma once

#include <stdbool.h>
#include <stddef.h>

// False where the game's struct is null, or its size cannot be right.
bool sized_is_valid(const void *theirs);
// These copy between two versions of such a struct, and are false likewise. Fields that the game lacks become zero.
bool sized_take(void *ours, size_t our_size, const void *theirs);
bool sized_give(void *theirs, const void *ours, size_t our_size);
