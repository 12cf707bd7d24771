// Whole files, and the paths that one file gives for another.
#pragma once

#include "base/arena.h"
#include "base/error.h"
#include "os/files.h"

// The bytes, with a NUL after them. Release with free(). Errors start with the path.
char *file_read_whole(const char *path, size_t max_bytes, size_t *size, Error *error);
// The same, from an open file to its end.
char *file_read_rest(uv_file file, const char *name, size_t max_bytes, size_t *size, Error *error);

// These two go by the rules of the system: Windows also has drive letters and backslashes.
bool path_is_absolute(const char *path);
// What follows the last folder.
const char *path_name(const char *path);
// Where `written` points when it stands in the file `owner`. Backslashes count as slashes.
char *path_beside(Arena *arena, const char *owner, const char *written);
// `extension` has its dot. Case does not matter.
bool path_has_extension(const char *path, const char *extension);
