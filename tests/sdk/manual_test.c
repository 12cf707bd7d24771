// The manual's code is the examples' code, which is built and run.
#include "content/text/files.h"
#include "support/scratch_files.h"
#include "support/testing.h"

#include <ctype.h>
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#define SDK_FOLDER TESTS_FOLDER "/../client-sdk/"

static char *read_text(const char *path)
{
    int file = open(path, O_RDONLY);
    size_t size;
    char *text = file_read_rest(file, path, 1 << 20, &size, &(Error){0});
    assert_non_null(text);
    close(file);
    char *kept = arena_copy_text(scratch_arena(), text, size);
    free(text);
    return kept;
}

static char *without_spaces(char *text)
{
    char *end = text;
    for (const char *letter = text; *letter; letter++) {
        *end = *letter;
        end += !isspace((unsigned char)*letter);
    }
    *end = '\0';
    return text;
}

static bool is_in_an_example(const char *code)
{
    return strstr(without_spaces(read_text(SDK_FOLDER "examples/player.c")), code) ||
           strstr(without_spaces(read_text(SDK_FOLDER "examples/host.c")), code) ||
           strstr(without_spaces(read_text(SDK_FOLDER "examples/relay.c")), code);
}

// Returns how many blocks there were.
static int check_blocks(char *page)
{
    static const char FENCE[] = "```c\n";
    int count = 0;
    for (char *block = strstr(page, FENCE); block; count++) {
        char *end = strstr(block + strlen(FENCE), "```");
        assert_non_null(end);
        *end = '\0';
        if (!is_in_an_example(without_spaces(block + strlen(FENCE)))) {
            fail_msg("no example has %s", block + strlen(FENCE));
        }
        block = strstr(end + 1, FENCE);
    }
    return count;
}

TEST(each_block_of_c_in_the_guide_is_from_an_example)
{
    assert_true(check_blocks(read_text(SDK_FOLDER "README.md")) > 0);
    assert_true(check_blocks(read_text(SDK_FOLDER "HOSTING.md")) > 0);
    // From there on it calls audio engines, and says which have been run.
    char *audio = read_text(SDK_FOLDER "AUDIO.md");
    char *engines = strstr(audio, "\n## OpenAL");
    assert_non_null(engines);
    *engines = '\0';
    assert_true(check_blocks(audio) > 0);
}

TEST(the_player_example_is_under_sixty_lines)
{
    int lines = 0;
    for (const char *letter = read_text(SDK_FOLDER "examples/player.c"); *letter; letter++) {
        lines += *letter == '\n';
    }
    assert_in_range(lines, 1, 59);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_block_of_c_in_the_guide_is_from_an_example),
        cmocka_unit_test(the_player_example_is_under_sixty_lines),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
