#include "support/test_tool.h"

#include "content/text/files.h"
#include "support/test_world.h"
#include "support/testing.h"

#include <sys/wait.h>

const char *contents_of(const char *path)
{
    size_t size = 0;
    Error error;
    char *bytes = file_read_whole(path, 16 * MEBIBYTE, &size, &error);
    assert_non_null(bytes);
    const char *text = arena_copy_text(scratch_arena(), bytes, size);
    free(bytes);
    return text;
}

Run earshot(const char *arguments)
{
    setenv("FOLDER", scratch_path(""), 1);
    setenv("TOOL", TEST_TOOL, 1);
    int status = system(
        text_format(scratch_arena(), "cd \"$FOLDER\" && EARSHOT_CACHE_DIR=cache \"$TOOL\" %s >out 2>err", arguments));
    return (Run){WEXITSTATUS(status), contents_of(scratch_path("out")), contents_of(scratch_path("err"))};
}
