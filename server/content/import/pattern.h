// Patterns for the names in a mesh.
#pragma once

#include <stdbool.h>

// '*' stands for any text and '?' for any one character. The case of ASCII letters does not matter.
bool pattern_matches(const char *pattern, const char *name);
