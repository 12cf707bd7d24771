// A file that replaces another whole, or not at all.
#pragma once

#include "base/error.h"
#include "os/files.h"

typedef struct FileDraft {
    uv_file file;
    const char *path; // that it is for
    char *own_path;   // beside that
} FileDraft;

// `path` has to last until the draft is closed.
bool file_draft_open(FileDraft *draft, const char *path, Error *error);
// Puts it in its place. After a `failure` of the caller's writes, or one of its own, it is removed instead.
bool file_draft_close(FileDraft *draft, int failure, Error *error);

// False too for what is no regular file, so that nothing is taken from a pipe. `size` is at most 64.
bool file_starts_with(const char *path, const void *bytes, size_t size);
