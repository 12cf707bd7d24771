#include "level/bake.h"

#include "base/memory.h"

#include <string.h>

Baked baked_join(const Baked *sections, size_t count)
{
    size_t size = 0;
    for (size_t i = 0; i < count; i++) {
        size += sections[i].size;
    }
    Baked baked = {memory_alloc(size, 1), 0};
    for (size_t i = 0; i < count; i++) {
        if (sections[i].size > 0) {
            memcpy((char *)baked.bytes + baked.size, sections[i].bytes, sections[i].size);
            baked.size += sections[i].size;
        }
    }
    return baked;
}

const void *bake_take(BakeReader *reader, uint64_t count, size_t item_size)
{
    const char *items = reader->next;
    if (!items || count * item_size > reader->bytes_left) {
        return reader->next = NULL;
    }
    reader->next += count * item_size;
    reader->bytes_left -= count * item_size;
    return items;
}
