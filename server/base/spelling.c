#include "base/spelling.h"

#include "base/scalar.h"

#include <stdbool.h>
#include <string.h>
#include <strings.h>

enum {
    LONGEST_WORD = 63
};

int spelling_find(const char *const *choices, const char *word)
{
    for (int place = 0; choices && word && choices[place]; place++) {
        if (strcmp(choices[place], word) == 0) {
            return place;
        }
    }
    return -1;
}

static bool alike(const char *a, const char *b)
{
    return strncasecmp(a, b, 1) == 0;
}

// Insertions, deletions, replacements and swaps of neighbours. Case is free.
static size_t edits_between(const char *a, size_t a_length, const char *b, size_t b_length)
{
    uint8_t edits[LONGEST_WORD + 1][LONGEST_WORD + 1];
    for (size_t i = 0; i <= a_length; i++) {
        for (size_t j = 0; j <= b_length; j++) {
            if (i == 0 || j == 0) {
                edits[i][j] = (uint8_t)(i + j);
                continue;
            }
            uint32_t least = min_u32(edits[i - 1][j], edits[i][j - 1]) + 1;
            least = min_u32(least, edits[i - 1][j - 1] + !alike(&a[i - 1], &b[j - 1]));
            if (i > 1 && j > 1 && alike(&a[i - 1], &b[j - 2]) && alike(&a[i - 2], &b[j - 1])) {
                least = min_u32(least, edits[i - 2][j - 2] + 1);
            }
            edits[i][j] = (uint8_t)least;
        }
    }
    return edits[a_length][b_length];
}

void spelling_consider(Suggestion *suggestion, const char *candidate)
{
    size_t typed_length = strlen(suggestion->typed);
    size_t length = strlen(candidate);
    if (typed_length > LONGEST_WORD || length > LONGEST_WORD) {
        return;
    }
    size_t edits = edits_between(suggestion->typed, typed_length, candidate, length);
    // "range" for "range_m": a unit or a last word was left off.
    bool is_stem = typed_length >= 3 && strncasecmp(suggestion->typed, candidate, typed_length) == 0;
    if ((is_stem || edits <= 1 + typed_length / 4) && (!suggestion->nearest || edits < suggestion->edits)) {
        suggestion->nearest = candidate;
        suggestion->edits = edits;
    }
}
