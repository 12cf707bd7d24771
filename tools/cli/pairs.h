// A pairs file: six numbers a line, a source and then a listener. Further columns and # comments are ignored.
#pragma once

#include "base/error.h"
#include "base/memory.h"
#include "base/vec3.h"

typedef struct Pair {
    Vec3 source, listener;
} Pair;
typedef ARRAY(Pair) PairArray;

// A row for a command line's table.
#define PAIRS_ARGUMENT(path)                                                                                     \
    {                                                                                                            \
        "--pairs", "FILE", "six numbers a line: the source, then the listener", .required = true, .text = (path) \
    }

bool pairs_read(const char *path, PairArray *pairs, Error *error);

// Listeners in a row that have one source share its work, as the listeners of one sound do.
static inline bool pair_starts_source(const PairArray *pairs, uint32_t index)
{
    return index == 0 || vec3_distance_squared(pairs->items[index - 1].source, pairs->items[index].source) > 0;
}
