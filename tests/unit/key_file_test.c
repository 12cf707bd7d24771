// Key files as people save them, and errors that give no key away.
#include "keys/key_file.h"
#include "support/scratch_files.h"
#include "support/testing.h"

#include <string.h>

#define SECRET "AQIDBAUGBwgJCgsMDQ4PEBESExQVFhcYGRobHB0eHyA"
#define KEY "earshot-key-1:" SECRET

static void assert_holds_two_keys(const char *path)
{
    Keyring keys = {0};
    Error error;
    assert_true(key_file_read(path, &keys, &error));
    assert_int_equal(keys.count, 2);
    assert_true(keys.keys[1].bytes[0] == 1 && keys.keys[1].bytes[KEY_SIZE - 1] == KEY_SIZE);
}

TEST(any_line_ends_and_encodings_read_alike)
{
    static const char *const TEXTS[] = {KEY "\n" KEY, "\xEF\xBB\xBF# new\r\n" KEY " \r\n\r\n\t" KEY " # old\r\n",
                                        "# new\r" KEY "\r" KEY "\r"};
    for (size_t i = 0; i < sizeof TEXTS / sizeof *TEXTS; i++) {
        assert_holds_two_keys(scratch_file("key", TEXTS[i]));
    }
    for (size_t low = 0; low < 2; low++) {
        uint8_t wide[512] = {0};
        wide[low] = 0xFF;
        wide[!low] = 0xFE;
        for (size_t i = 0; TEXTS[0][i]; i++) {
            wide[2 + 2 * i + low] = (uint8_t)TEXTS[0][i];
        }
        assert_holds_two_keys(scratch_bytes("key", wide, 2 + 2 * strlen(TEXTS[0])));
    }
}

static void assert_refused(const char *path, const char *complaint)
{
    Keyring keys = {0};
    Error error;
    assert_false(key_file_read(path, &keys, &error));
    assert_contains(error.message, complaint);
    assert_null(strstr(error.message, "AQIDBAUG"));
    assert_int_equal(keys.count, 0);
}

TEST(no_error_quotes_a_key)
{
    assert_refused(scratch_file("key", KEY "\r\n" KEY "!"), "key:2: the key is damaged");
    assert_refused(scratch_file("key", SECRET), "key:1: a key has to start with");
    assert_refused(KEY, "the path of a file");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(any_line_ends_and_encodings_read_alike),
        cmocka_unit_test(no_error_quotes_a_key),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
