#include "os/files.h"

#include "base/memory.h"

#include <limits.h>
#include <stdlib.h>
#include <string.h>

enum {
    MAX_BYTES_PER_CALL = 1 << 30,
    LONGEST_STALL_MS = 5000,
};

static int finish(uv_fs_t *request, int result)
{
    uv_fs_req_cleanup(request);
    return result;
}

static uv_buf_t buffer_of(const void *bytes, size_t size)
{
    return uv_buf_init((char *)bytes, size < MAX_BYTES_PER_CALL ? (unsigned)size : MAX_BYTES_PER_CALL);
}

uv_file file_open(const char *path, int flags, int mode)
{
    uv_fs_t request;
    return finish(&request, uv_fs_open(NULL, &request, path, flags, mode, NULL));
}

uv_file file_create_unique(char *path, int mode)
{
    uv_fs_t request;
    uv_file file = uv_fs_mkstemp(NULL, &request, path, NULL);
    if (file >= 0) {
        memcpy(path, request.path, strlen(path) + 1);
        uv_fs_t change;
        finish(&change, uv_fs_fchmod(NULL, &change, file, mode, NULL));
    }
    return finish(&request, file);
}

uv_file file_create_temporary(Arena *arena, const char **path)
{
    static const char NAME[] = "/earshot-XXXXXX";
    size_t length = PATH_MAX;
    char *made = ARENA_NEW(arena, char, length + sizeof NAME);
    *path = made;
    int failure = uv_os_tmpdir(made, &length);
    if (failure) {
        return failure;
    }
    memcpy(made + length, NAME, sizeof NAME);
    return file_create_unique(made, 0600);
}

int file_close(uv_file file)
{
    uv_fs_t request;
    return finish(&request, uv_fs_close(NULL, &request, file, NULL));
}

int file_read(uv_file file, void *bytes, size_t size, int64_t offset)
{
    uv_fs_t request;
    uv_buf_t buffer = buffer_of(bytes, size);
    int count;
    while ((count = finish(&request, uv_fs_read(NULL, &request, file, &buffer, 1, offset, NULL))) == UV_EINTR) {
    }
    return count;
}

int file_write(uv_file file, const void *bytes, size_t size)
{
    for (size_t done = 0; done < size;) {
        uv_fs_t request;
        uv_buf_t buffer = buffer_of((const char *)bytes + done, size - done);
        int count = finish(&request, uv_fs_write(NULL, &request, file, &buffer, 1, FILE_CURRENT_OFFSET, NULL));
        if (count > 0) {
            done += (size_t)count;
        } else if (count != UV_EAGAIN) {
            return count == 0 ? UV_EIO : count;
        } else if (!file_await_writable(file, LONGEST_STALL_MS)) {
            return UV_ETIMEDOUT;
        }
    }
    return 0;
}

int file_sync(uv_file file)
{
    uv_fs_t request;
    return finish(&request, uv_fs_fsync(NULL, &request, file, NULL));
}

bool file_is_terminal(uv_file file)
{
    return uv_guess_handle(file) == UV_TTY;
}

static uv_stat_t status_of(uv_fs_t *request, int result)
{
    return finish(request, result) == 0 ? request->statbuf : (uv_stat_t){0};
}

uv_stat_t file_status(const char *path)
{
    uv_fs_t request;
    return status_of(&request, uv_fs_stat(NULL, &request, path, NULL));
}

uv_stat_t file_link_status(const char *path)
{
    uv_fs_t request;
    return status_of(&request, uv_fs_lstat(NULL, &request, path, NULL));
}

uv_stat_t file_open_status(uv_file file)
{
    uv_fs_t request;
    return status_of(&request, uv_fs_fstat(NULL, &request, file, NULL));
}

bool file_is_special(const char *path)
{
    uint64_t mode = file_status(path).st_mode;
    return mode != 0 && !S_ISREG(mode);
}

bool file_is_same(const uv_stat_t *one, const uv_stat_t *other)
{
    return one->st_ino != 0 && one->st_ino == other->st_ino && one->st_dev == other->st_dev;
}

int file_access(const char *path, int mode)
{
    uv_fs_t request;
    return finish(&request, uv_fs_access(NULL, &request, path, mode, NULL));
}

char *file_real_path(const char *path)
{
    uv_fs_t request;
    bool is_found = uv_fs_realpath(NULL, &request, path, NULL) == 0;
    char *real = is_found ? memory_copy(request.ptr, strlen(request.ptr) + 1) : NULL;
    uv_fs_req_cleanup(&request);
    return real;
}

int file_rename(const char *from, const char *to)
{
    uv_fs_t request;
    return finish(&request, uv_fs_rename(NULL, &request, from, to, NULL));
}

int file_remove(const char *path)
{
    uv_fs_t request;
    return finish(&request, uv_fs_unlink(NULL, &request, path, NULL));
}
