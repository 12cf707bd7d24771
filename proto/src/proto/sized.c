#include "proto/sized.h"

#include <stdint.h>
#include <string.h>

enum {
    STRUCT_MIN_SIZE = 8,
    STRUCT_MAX_SIZE = 65536,
};

// 0 for a struct that cannot be used.
static size_t shared_size(const void *theirs, size_t our_size)
{
    uint32_t size = theirs ? *(const uint32_t *)theirs : 0;
    if (size < STRUCT_MIN_SIZE || size > STRUCT_MAX_SIZE || size % 4) {
        return 0;
    }
    return size < our_size ? size : our_size;
}

bool sized_is_valid(const void *theirs)
{
    return shared_size(theirs, STRUCT_MAX_SIZE);
}

bool sized_take(void *ours, size_t our_size, const void *theirs)
{
    size_t size = shared_size(theirs, our_size);
    memset(ours, 0, our_size);
    if (size) {
        memcpy(ours, theirs, size);
    }
    return size;
}

bool sized_give(void *theirs, const void *ours, size_t our_size)
{
    size_t size = shared_size(theirs, our_size);
    if (size) {
        memcpy((uint32_t *)theirs + 1, (const uint32_t *)ours + 1, size - sizeof(uint32_t));
    }
    return size;
}
