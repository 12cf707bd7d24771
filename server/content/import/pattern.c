#include "content/import/pattern.h"

#include <stddef.h>

static int folded(char letter)
{
    return letter >= 'A' && letter <= 'Z' ? letter - 'A' + 'a' : letter;
}

static const char *after_character(const char *at)
{
    do {
        at++;
    } while ((*at & 0xC0) == 0x80);
    return at;
}

bool pattern_matches(const char *pattern, const char *name)
{
    // On a mismatch the last star takes one character more.
    const char *after_star = NULL;
    const char *star_end = NULL;
    while (*name) {
        if (*pattern == '*') {
            after_star = ++pattern;
            star_end = name;
        } else if (*pattern == '?' || folded(*pattern) == folded(*name)) {
            name = *pattern++ == '?' ? after_character(name) : name + 1;
        } else if (after_star) {
            pattern = after_star;
            name = star_end = after_character(star_end);
        } else {
            return false;
        }
    }
    while (*pattern == '*') {
        pattern++;
    }
    return !*pattern;
}
