// The lists of a host's commands, such as a mesh's triangles, for as long as a stored command names them.
#pragma once

#include "proto/records.h"
#include "proto/rows.h"

typedef struct StoredLists {
    Rows lists;
    uint32_t latest; // the number of the last that was added
} StoredLists;

StoredLists stored_lists_create(Allocator allocator);
// Leaves it empty, and fit for use.
void stored_lists_free(StoredLists *lists);

// Copies the items, and gives the list a number. 0 where there is no room.
uint32_t stored_lists_add(StoredLists *lists, const void *items, size_t size);
const void *stored_lists_items(const StoredLists *lists, uint32_t number);
// Takes 0 too.
void stored_lists_remove(StoredLists *lists, uint32_t number);
