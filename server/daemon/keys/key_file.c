#include "keys/key_file.h"

#include <errno.h>
#include <stdio.h>
#include <string.h>

enum {
    KEY_FILE_MAX_BYTES = 16384
};

// As Windows PowerShell saves text. Keys are ASCII, so other letters can only be in comments.
static size_t narrow_if_utf16(char *text, size_t size)
{
    bool is_low_first = size >= 2 && memcmp(text, "\xFF\xFE", 2) == 0;
    if (!is_low_first && !(size >= 2 && memcmp(text, "\xFE\xFF", 2) == 0)) {
        return size;
    }
    size_t count = 0;
    for (size_t at = 2; at + 1 < size; at += 2) {
        text[count++] = (char)(text[at + is_low_first] ? '?' : text[at + !is_low_first]);
    }
    return count;
}

static bool read_text(const char *path, char *text, Error *error)
{
    if (strstr(path, "earshot-key-1:") || strstr(path, "earshot-token-1:")) {
        return FAIL(error, "--key-file takes the path of a file, and not a key or a token itself");
    }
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
    size = size > KEY_FILE_MAX_BYTES ? size : narrow_if_utf16(text, size);
    if (size > KEY_FILE_MAX_BYTES || memchr(text, 0, size)) {
        return FAIL(error, "%s: a key file is text of at most %d bytes", path, KEY_FILE_MAX_BYTES);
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
    crypto_wipe(&found, sizeof found);
    crypto_wipe(text, sizeof text);
    return !problem || FAIL(error, "%s:%u: %s", path, line, problem);
}
