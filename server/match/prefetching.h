// A thousand sessions outgrow the cache, and each is a chain of pointers. Following one link at a time for a whole
// batch lets the misses overlap.
#pragma once

#include "match/session.h"

enum {
    MAX_SESSIONS_IN_BATCH = 8,
};

// What publishing reads of each in every tick.
void prefetch_sessions(const Match *match, Session *const *sessions, uint32_t count);
// For those that come a little after the session at `place`.
void prefetch_for_posting(const Match *match, uint32_t place);

static inline void prefetch_row(const Rows *rows, RowHint place)
{
    if (place < rows->count) {
        prefetch(rows_at(rows, place), rows->row_size);
    }
}
