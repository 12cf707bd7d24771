#include "os/file_draft.h"

#include "base/text_buffer.h"

#include <assert.h>
#include <string.h>

bool file_draft_open(FileDraft *draft, const char *path, Error *error)
{
    if (file_is_special(path)) {
        return FAIL(error, "cannot write %s: it is a folder, a pipe or a device", path);
    }
    TextBuffer own_path = {0};
    text_buffer_append(&own_path, "%s.XXXXXX", path);
    *draft = (FileDraft){file_create_unique(own_path.items, 0644), path, own_path.items};
    if (draft->file < 0) {
        ARRAY_FREE(&own_path);
        return FAIL(error, "cannot write %s: %s", path, os_error_text(draft->file));
    }
    return true;
}

bool file_draft_close(FileDraft *draft, int failure, Error *error)
{
    failure = failure ? failure : file_sync(draft->file);
    int closing = file_close(draft->file);
    failure = failure ? failure : closing ? closing : file_rename(draft->own_path, draft->path);
    if (failure) {
        file_remove(draft->own_path);
    }
    free(draft->own_path);
    return !failure || FAIL(error, "cannot write %s: %s", draft->path, os_error_text(failure));
}

bool file_starts_with(const char *path, const void *bytes, size_t size)
{
    char start[64];
    assert(size <= sizeof start);
    uv_file file = S_ISREG(file_status(path).st_mode) ? file_open(path, UV_FS_O_RDONLY, 0) : UV_EINVAL;
    if (file < 0) {
        return false;
    }
    bool is_so = file_read(file, start, size, 0) == (int)size && memcmp(start, bytes, size) == 0;
    file_close(file);
    return is_so;
}
