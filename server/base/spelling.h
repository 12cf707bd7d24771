// Finding a word among choices, and "Did you mean ...?"
//
//     Suggestion best = {.typed = key};
//     spelling_consider(&best, candidate);  // for each
//     if (best.nearest) ...
#pragma once

#include <stddef.h>

// Its place, or -1. `choices` ends with null, and either may be null itself.
int spelling_find(const char *const *choices, const char *word);

typedef struct Suggestion {
    const char *typed;
    const char *nearest; // null while nothing is close enough to be a likely slip
    size_t edits;
} Suggestion;

void spelling_consider(Suggestion *suggestion, const char *candidate);
