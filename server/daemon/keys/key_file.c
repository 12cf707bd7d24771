#include "keys/key_file.h"

#include <errno.h>
#include <stdio.h>
#include <string.h>

enum {
    KEY_FILE_MAX_BYTES = 16384
};

static bool read_text(const char *path, char *text, Error *error)
{
    FILE *file = fopen(path, "rb");
    if (!file) {
        return FAIL(error, "%s: %s", path, strerror(errno));
    }
    size_t size = fread(text, 1, KEY_FILE_MAX_BYTES + 1, file);
    int cause = ferror(file) ? errno : 0;
    fclose(file);
    if (cause) {
        return FAIL(error, "%s: %s", path, strerror(cause));
    }
    if (size > KEY_FILE_MAX_BYTES || memchr(text, 0, size)) {
        return FAIL(error, "%s: a key file is UTF-8 text of at most %d bytes", path, KEY_FILE_MAX_BYTES);
    }
    text[size] = '\0';
    return true;
}

bool key_file_read(const char *path, Keyring *keys, Error *error)
{
    char text[KEY_FILE_MAX_BYTES + 1];
    if (!read_text(path, text, error)) {
        return false;
    }
    Keyring found;
    uint32_t line;
    const char *problem = keyring_parse(text, &found, &line);
    *keys = problem ? *keys : found;
    crypto_wipe(text, sizeof text);
    return !problem || FAIL(error, "%s:%u: %s", path, line, problem);
}
