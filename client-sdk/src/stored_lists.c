#include "stored_lists.h"

#include <string.h>

enum {
    MAX_LISTS = 1 << 20
};

typedef struct ListRow {
    uint64_t key;
    void *items;
} ListRow;

StoredLists stored_lists_create(Allocator allocator)
{
    return (StoredLists){.lists = rows_create(allocator, sizeof(ListRow), MAX_LISTS)};
}

void stored_lists_free(StoredLists *lists)
{
    for (uint32_t i = 0; i < lists->lists.count; i++) {
        allocator_resize(lists->lists.allocator, ((ListRow *)rows_at(&lists->lists, i))->items, 0);
    }
    rows_free(&lists->lists);
}

uint32_t stored_lists_add(StoredLists *lists, const void *items, size_t size)
{
    void *copy = allocator_resize(lists->lists.allocator, NULL, size + 1);
    ListRow *row = copy ? rows_find_or_add(&lists->lists, lists->latest + 1) : NULL;
    if (!row) {
        allocator_resize(lists->lists.allocator, copy, 0);
        return 0;
    }
    row->items = size > 0 ? memcpy(copy, items, size) : copy;
    return ++lists->latest;
}

const void *stored_lists_items(const StoredLists *lists, uint32_t number)
{
    return ((const ListRow *)rows_find(&lists->lists, number))->items;
}

void stored_lists_remove(StoredLists *lists, uint32_t number)
{
    const ListRow *row = rows_find(&lists->lists, number);
    if (row) {
        allocator_resize(lists->lists.allocator, row->items, 0);
        rows_remove(&lists->lists, number);
    }
}
