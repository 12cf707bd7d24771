// libuv's file calls, made at once and without a loop. A negative int is a failure, such as UV_ENOENT.
#pragma once

#include "base/arena.h"

#include <stdbool.h>
#include <sys/stat.h>
#include <unistd.h>
#include <uv.h>

enum {
    FILE_STDOUT = 1,
    FILE_STDERR = 2,
    FILE_CURRENT_OFFSET = -1,
};

// The path of the device that discards what it is given.
extern const char FILE_NOWHERE[];

const char *os_error_text(int failure);
bool os_error_is_no_space(int failure);

// `flags` are UV_FS_O_RDONLY and its like. No child process inherits the file.
uv_file file_open(const char *path, int flags, int mode);
// `path` ends in XXXXXX, which is replaced.
uv_file file_create_unique(char *path, int mode);
// In the system's folder for such files.
uv_file file_create_temporary(Arena *arena, const char **path);
int file_close(uv_file file);
// Gives the count of bytes, which may be fewer than `size`, and is 0 at the end.
int file_read(uv_file file, void *bytes, size_t size, int64_t offset);
// Writes it all. On a file that does not block, it gives UV_ETIMEDOUT once nothing has been read for 5 s.
int file_write(uv_file file, const void *bytes, size_t size);
int file_sync(uv_file file);
// False where another process has the lock. Closing the file releases it.
bool file_try_lock(uv_file file);
bool file_await_writable(uv_file file, int timeout_ms);
bool file_is_terminal(uv_file file);

// All zeroes where there is no such file, which is then of no kind. The second does not follow a link.
uv_stat_t file_status(const char *path);
uv_stat_t file_link_status(const char *path);
uv_stat_t file_open_status(uv_file file);
// It is there, and is a pipe, a device or a folder.
bool file_is_special(const char *path);
bool file_is_same(const uv_stat_t *one, const uv_stat_t *other);

// `mode` is F_OK, R_OK or W_OK.
int file_access(const char *path, int mode);
// Where the links in `path` lead, or null. Release with free().
char *file_real_path(const char *path);
int file_rename(const char *from, const char *to);
int file_remove(const char *path);
// Of a mapped file. They no longer count as the process's memory, and are read again if they are needed.
void file_release_pages(const void *bytes, size_t size);
