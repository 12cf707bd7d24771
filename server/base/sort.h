// Sorting for a tick, which may not allocate as qsort() does. Pack an index into the low half of each key.
#pragma once

#include "base/memory.h"

typedef ARRAY(uint64_t) KeyArray;

void sort_keys(KeyArray *keys);
