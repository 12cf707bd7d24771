#include "golden.h"

#include "content/text/files.h"
#include "support/testing.h"

#include <ctype.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static const char *folder;
static char *lines;

char *golden_file(const char *name)
{
    char path[PATH_MAX];
    snprintf(path, sizeof path, "%s/%s", folder, name);
    size_t size;
    Error error;
    char *text = file_read_whole(path, 1 << 20, &size, &error);
    if (!text) {
        fprintf(stderr, "%s\n", error.message);
        exit(1);
    }
    return text;
}

void golden_open(const char *release_folder)
{
    folder = release_folder;
    lines = golden_file("wire.txt");
}

void golden_close(void)
{
    free(lines);
}

static Hex parse_hex(const char *text)
{
    Hex hex = {0};
    for (; isxdigit((unsigned char)*text) && hex.size < sizeof hex.bytes; text += 2) {
        hex.bytes[hex.size++] = (uint8_t)strtoul((char[]){text[0], text[1], '\0'}, NULL, 16);
    }
    return hex;
}

static const char *end_of(const char *line)
{
    return line + strcspn(line, "\n");
}

bool golden_next(const char *kind, Golden *golden)
{
    size_t length = strlen(kind);
    for (const char *line = golden->line ? end_of(golden->line) + 1 : lines; *line; line = end_of(line) + 1) {
        if (strncmp(line, kind, length) == 0 && line[length] == ' ') {
            *golden = (Golden){line, parse_hex(line + length + 1)};
            return true;
        }
    }
    assert_non_null(golden->line);
    return false;
}

Golden golden_first(const char *kind)
{
    Golden golden = {0};
    golden_next(kind, &golden);
    return golden;
}

const char *golden_find(const Golden *golden, const char *name)
{
    char key[128];
    int length = snprintf(key, sizeof key, " %s=", name);
    const char *found = strstr(golden->line, key);
    return found && found < end_of(golden->line) ? found + length : NULL;
}

const char *golden_text(const Golden *golden, const char *name)
{
    static char text[512];
    const char *value = golden_find(golden, name);
    assert_non_null(value);
    snprintf(text, sizeof text, "%.*s", value ? (int)strcspn(value, " \n") : 0, value ? value : "");
    return text;
}

double golden_number(const Golden *golden, const char *name)
{
    return strtod(golden_text(golden, name), NULL);
}

Hex golden_hex(const Golden *golden, const char *name)
{
    return parse_hex(golden_text(golden, name));
}

uint32_t golden_value_count(const Golden *golden)
{
    uint32_t count = 0;
    for (const char *letter = golden->line; *letter != '\n'; letter++) {
        count += *letter == '=';
    }
    return count;
}
