#include "content/text/files.h"

#include "base/memory.h"
#include "content/text/text.h"

#include <glib.h>
#include <string.h>
#include <strings.h>

static char *refuse_size(const char *name, size_t max_bytes, Error *error)
{
    error_set(error, "%s: the file is larger than the limit of %zu MiB", name, max_bytes / MEBIBYTE);
    return NULL;
}

char *file_read_rest(uv_file file, const char *name, size_t max_bytes, size_t *size, Error *error)
{
    uv_stat_t status = file_open_status(file);
    size_t expected = S_ISREG(status.st_mode) ? (size_t)status.st_size : 0;
    if (expected > max_bytes) {
        return refuse_size(name, max_bytes, error);
    }
    ARRAY(char) bytes = {0};
    ARRAY_RESERVE(&bytes, expected + 4096);
    int got = 0;
    do {
        ARRAY_RESERVE(&bytes, (size_t)bytes.count + 2);
        got = file_read(file, END_OF(bytes), bytes.capacity - bytes.count - 1, FILE_CURRENT_OFFSET);
        bytes.count += got > 0 ? (uint32_t)got : 0;
    } while (got > 0 && bytes.count <= max_bytes);

    if (got != 0) {
        error_set(error, "%s: cannot be read: %s", name, os_error_text(got));
        ARRAY_FREE(&bytes);
        return got < 0 ? NULL : refuse_size(name, max_bytes, error);
    }
    bytes.items[bytes.count] = '\0';
    *size = bytes.count;
    return bytes.items;
}

char *file_read_whole(const char *path, size_t max_bytes, size_t *size, Error *error)
{
    uv_file file = file_open(path, UV_FS_O_RDONLY, 0);
    if (file < 0) {
        error_set(error, "%s: cannot be opened: %s", path, os_error_text(file));
        return NULL;
    }
    char *bytes = file_read_rest(file, path, max_bytes, size, error);
    file_close(file);
    return bytes;
}

bool path_is_absolute(const char *path)
{
    return g_path_is_absolute(path);
}

const char *path_name(const char *path)
{
    const char *name = path + strlen(path);
    while (name > path && !G_IS_DIR_SEPARATOR(name[-1])) {
        name--;
    }
    return name;
}

char *path_beside(Arena *arena, const char *owner, const char *written)
{
    int folder_length = path_is_absolute(written) ? 0 : (int)(path_name(owner) - owner);
    char *path = text_format(arena, "%.*s%s", folder_length, owner, written);
    for (char *backslash = path + folder_length; (backslash = strchr(backslash, '\\'));) {
        *backslash = '/';
    }
    return path;
}

bool path_has_extension(const char *path, const char *extension)
{
    const char *dot = strrchr(path, '.');
    return dot && strcasecmp(dot, extension) == 0;
}
