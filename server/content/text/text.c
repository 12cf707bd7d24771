#include "content/text/text.h"

#include "base/memory.h"
#include "content/text/files.h"

#include <glib.h>
#include <math.h>
#include <stdarg.h>
#include <string.h>

#define BLANKS " \t\f\v"

enum {
    DOS_END_OF_FILE = 0x1A
};

// The encoding that the text's byte order mark declares, or null for UTF-8.
static const char *declared_encoding(const char *bytes, size_t size)
{
    if (size >= 4 && (memcmp(bytes, "\xFF\xFE\0\0", 4) == 0 || memcmp(bytes, "\0\0\xFE\xFF", 4) == 0)) {
        return "UTF-32";
    }
    return strncmp(bytes, "\xFF\xFE", 2) == 0 || strncmp(bytes, "\xFE\xFF", 2) == 0 ? "UTF-16" : NULL;
}

static void tidy(Text *text)
{
    const char *in = text->bytes;
    const char *end = in + text->length;
    while (end > in && (end[-1] == '\0' || end[-1] == DOS_END_OF_FILE)) {
        end--;
    }
    while (strncmp(in, "\xEF\xBB\xBF", 3) == 0) {
        in += 3;
    }
    char *out = text->bytes;
    for (; in < end; in++) {
        if (*in != '\r') {
            *out++ = *in;
        } else if (in[1] != '\n' && (in[1] != '\r' || in[2] != '\n')) { // converting twice leaves \r\r\n
            *out++ = '\n';
        }
    }
    *out = '\0';
    text->length = (size_t)(out - text->bytes);
}

// Takes over `bytes`, which has a NUL after its end.
static bool decode(const char *name, char *bytes, size_t size, Text *text, Error *error)
{
    const char *encoding = declared_encoding(bytes, size);
    *text = (Text){.bytes = bytes, .length = size};
    if (encoding) {
        g_autofree char *utf8 = g_convert(bytes, (gssize)size, "UTF-8", encoding, &(gsize){0}, &text->length, NULL);
        text->bytes = utf8 ? memory_copy(utf8, text->length + 1) : NULL; // a game's heap is not GLib's
        free(bytes);
    }
    if (!text->bytes) {
        return FAIL(error, "%s: its %s is damaged; save it as UTF-8", name, encoding);
    }
    tidy(text);
    if (strlen(text->bytes) != text->length) {
        text_free(text);
        return FAIL(error, "%s: this is not a text file: it holds zero bytes; if it is UTF-16, save it as UTF-8", name);
    }
    return true;
}

bool text_read_file(const char *path, size_t max_bytes, Text *text, Error *error)
{
    size_t size = 0;
    char *bytes = file_read_whole(path, max_bytes, &size, error);
    *text = (Text){0};
    return bytes && decode(path, bytes, size, text, error);
}

bool text_from_bytes(const char *name, const void *bytes, size_t size, Text *text, Error *error)
{
    char *copy = NEW_ARRAY(char, size + 1);
    if (size > 0) {
        memcpy(copy, bytes, size);
    }
    return decode(name, copy, size, text, error);
}

void text_free(Text *text)
{
    free(text->bytes);
    *text = (Text){0};
}

char *text_next_line(Text *text)
{
    if (text->next >= text->length) {
        return NULL;
    }
    char *line = text->bytes + text->next;
    size_t length = strcspn(line, "\n");
    line[length] = '\0';
    text->next += length + 1;
    text->line++;
    return line;
}

char *text_next_word(char **rest)
{
    char *word = *rest + strspn(*rest, BLANKS);
    char *end = word + strcspn(word, BLANKS);
    *rest = *end ? end + 1 : end;
    *end = '\0';
    return *word ? word : NULL;
}

char *text_trimmed(char *line)
{
    return g_strchomp(line + strspn(line, BLANKS));
}

bool text_to_number(const char *word, double *value)
{
    char *end = NULL;
    *value = g_ascii_strtod(word, &end);
    return end != word && !*end && !word[strspn(word, "+-.0123456789eE")] && isfinite(*value);
}

bool text_matches(const char *pattern, const char *text)
{
    g_autofree char *lower_pattern = g_ascii_strdown(pattern, -1);
    g_autofree char *lower_text = g_ascii_strdown(text, -1);
    return g_pattern_match_simple(lower_pattern, lower_text);
}

void text_mend(char *bytes)
{
    while (!g_utf8_validate(bytes, -1, (const char **)&bytes)) {
        *bytes = '?';
    }
}

char *text_as_utf8(Arena *arena, const char *bytes)
{
    g_autofree char *valid = g_utf8_make_valid(bytes, -1);
    return arena_copy_text(arena, valid, strlen(valid));
}

char *text_format(Arena *arena, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *text = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    return arena_copy_text(arena, text, strlen(text));
}
