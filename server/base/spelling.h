// "Did you mean ...?"
//
//     Suggestion best = {.typed = key};
//     spelling_consider(&best, candidate);  // for each
//     if (best.nearest) ...
#pragma once

#include <stddef.h>

typedef struct Suggestion {
    const char *typed;
    const char *nearest; // null while nothing is close enough to be a likely slip
    size_t edits;
} Suggestion;

void spelling_consider(Suggestion *suggestion, const char *candidate);
