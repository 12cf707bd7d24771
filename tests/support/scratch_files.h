// Files for a test to write and read, in a folder that goes when the program ends. Paths live until then too.
#pragma once

#include "content/text/text.h"

const char *scratch_path(const char *name);
// Both return the path. `name` may start with one folder.
const char *scratch_file(const char *name, const char *text);
const char *scratch_bytes(const char *name, const void *bytes, size_t size);
// For whatever else should live as long.
Arena *scratch_arena(void);

#define assert_contains(text, part) check_contains(text, part, __FILE__, __LINE__)
void check_contains(const char *text, const char *part, const char *file, int line);
