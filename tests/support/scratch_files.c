#include "support/scratch_files.h"

#include "content/text/files.h"
#include "support/testing.h"

#include <ftw.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

static Arena arena;
static char *folder;

static int remove_one(const char *path, const struct stat *status, int kind, struct FTW *place)
{
    (void)status;
    (void)kind;
    (void)place;
    return remove(path);
}

static void remove_all(void)
{
    nftw(folder, remove_one, 16, FTW_DEPTH | FTW_PHYS);
    arena_free(&arena);
}

Arena *scratch_arena(void)
{
    return &arena;
}

const char *scratch_path(const char *name)
{
    if (!folder) {
        const char *temporary = getenv("TMPDIR");
        folder = mkdtemp(text_format(&arena, "%s/earshot-test-XXXXXX", temporary ? temporary : "/tmp"));
        assert_non_null(folder);
        atexit(remove_all);
    }
    return text_format(&arena, "%s/%s", folder, name);
}

const char *scratch_bytes(const char *name, const void *bytes, size_t size)
{
    const char *path = scratch_path(name);
    mkdir(path_beside(&arena, path, ""), 0700);
    FILE *file = fopen(path, "wb");
    assert_non_null(file);
    assert_int_equal(fwrite(bytes, 1, size, file), size);
    assert_int_equal(fclose(file), 0);
    return path;
}

const char *scratch_file(const char *name, const char *text)
{
    return scratch_bytes(name, text, strlen(text));
}

void check_contains(const char *text, const char *part, const char *file, int line)
{
    if (!strstr(text, part)) {
        print_error("\"%s\" does not contain \"%s\"\n", text, part);
        _fail(file, line);
    }
}
