#include "content/text/text.h"

#include "base/memory.h"
#include "base/scalar.h"
#include "content/text/files.h"

#include <math.h>
#include <stdarg.h>
#include <stdio.h>
#include <string.h>

typedef struct Encoding {
    size_t unit_size;
    bool big_endian;
} Encoding;

enum {
    BYTE_ORDER_MARK = 0xFEFF,
    REPLACEMENT_CHARACTER = 0xFFFD,
    DOS_END_OF_FILE = 0x1A,
};

static uint32_t unit_at(const uint8_t *bytes, Encoding encoding)
{
    uint32_t unit = 0;
    for (size_t i = 0; i < encoding.unit_size; i++) {
        unit = unit << 8 | bytes[encoding.big_endian ? i : encoding.unit_size - 1 - i];
    }
    return unit;
}

// Every format that we read starts with a byte order mark or with ASCII, whose zero bytes give a wide encoding away.
static Encoding guess_encoding(const uint8_t *bytes, size_t size)
{
    static const Encoding WIDE[] = {{4, false}, {4, true}, {2, false}, {2, true}};
    for (size_t i = 0; i < COUNT_OF(WIDE); i++) {
        uint32_t first = size >= WIDE[i].unit_size ? unit_at(bytes, WIDE[i]) : 0;
        if (first == BYTE_ORDER_MARK || (first > 0 && first < 0x80)) {
            return WIDE[i];
        }
    }
    return (Encoding){1, false};
}

static char *put_utf8(char *out, uint32_t code)
{
    static const uint8_t LEADS[] = {0, 0xC0, 0xE0, 0xF0};
    if (code > 0x10FFFF || (code >= 0xD800 && code < 0xE000)) {
        code = REPLACEMENT_CHARACTER;
    }
    int trailing = (code >= 0x80) + (code >= 0x800) + (code >= 0x10000);
    *out++ = (char)(LEADS[trailing] | code >> 6 * trailing);
    while (trailing-- > 0) {
        *out++ = (char)(0x80 | (code >> 6 * trailing & 0x3F));
    }
    return out;
}

static Text narrowed(const uint8_t *bytes, size_t size, Encoding encoding)
{
    Text text = {.bytes = NEW_ARRAY(char, size / 2 * 3 + 1)};
    char *out = text.bytes;
    for (size_t at = 0; at + encoding.unit_size <= size; at += encoding.unit_size) {
        uint32_t code = unit_at(bytes + at, encoding);
        uint32_t next = encoding.unit_size == 2 && at + 4 <= size ? unit_at(bytes + at + 2, encoding) : 0;
        if (code >> 10 == 0xD800 >> 10 && next >> 10 == 0xDC00 >> 10) {
            code = 0x10000 + ((code & 0x3FF) << 10 | (next & 0x3FF));
            at += 2;
        }
        out = put_utf8(out, code);
    }
    text.length = (size_t)(out - text.bytes);
    return text;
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
    Encoding encoding = guess_encoding((const uint8_t *)bytes, size);
    *text = (Text){.bytes = bytes, .length = size};
    if (encoding.unit_size > 1) {
        *text = narrowed((const uint8_t *)bytes, size, encoding);
        free(bytes);
    }
    tidy(text);
    if (strlen(text->bytes) != text->length) {
        text_free(text);
        return FAIL(error, "%s: this is not a text file: it holds zero bytes", name);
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

static bool is_blank(char letter)
{
    return letter == ' ' || letter == '\t' || letter == '\f' || letter == '\v';
}

char *text_next_word(char **rest)
{
    char *word = *rest;
    while (is_blank(*word)) {
        word++;
    }
    char *end = word;
    while (*end && !is_blank(*end)) {
        end++;
    }
    *rest = *end ? end + 1 : end;
    *end = '\0';
    return *word ? word : NULL;
}

char *text_trimmed(char *line)
{
    while (is_blank(*line)) {
        line++;
    }
    for (size_t length = strlen(line); length > 0 && is_blank(line[length - 1]); length--) {
        line[length - 1] = '\0';
    }
    return line;
}

static bool is_digit(char letter)
{
    return letter >= '0' && letter <= '9';
}

static int take_sign(const char **at)
{
    int sign = **at == '-' ? -1 : 1;
    *at += **at == '-' || **at == '+';
    return sign;
}

// Digits beyond the precision of a double only move the point.
static bool take_digits(const char **at, double *digits, int64_t *exponent)
{
    bool any = false;
    for (bool after_point = false; is_digit(**at) || (**at == '.' && !after_point); ++*at) {
        if (**at == '.') {
            after_point = true;
        } else if (*digits < 1e18) {
            *digits = *digits * 10 + (**at - '0');
            *exponent -= after_point;
            any = true;
        } else {
            *exponent += !after_point;
        }
    }
    return any;
}

static bool take_exponent(const char **at, int64_t *exponent)
{
    if (**at != 'e' && **at != 'E') {
        return true;
    }
    ++*at;
    int sign = take_sign(at);
    const char *first = *at;
    int64_t written = 0;
    for (; is_digit(**at); ++*at) {
        written = written < INT32_MAX ? written * 10 + (**at - '0') : written;
    }
    *exponent += sign * written;
    return *at > first;
}

bool text_to_number(const char *word, double *value)
{
    int sign = take_sign(&word);
    double digits = 0;
    int64_t exponent = 0;
    if (!take_digits(&word, &digits, &exponent) || !take_exponent(&word, &exponent) || *word) {
        return false;
    }
    double power = digits == 0 ? 1 : pow(10, fabs((double)exponent));
    *value = sign * (exponent < 0 ? digits / power : digits * power);
    return isfinite(*value);
}

size_t text_character_length(const char *at)
{
    static const uint32_t SMALLEST[] = {0, 0, 0x80, 0x800, 0x10000};
    uint8_t lead = (uint8_t)*at;
    if (lead < 0xC0 || lead >= 0xF8) {
        return lead < 0x80;
    }
    size_t length = 2 + (size_t)(lead >= 0xE0) + (lead >= 0xF0);
    uint32_t code = lead & 0x7FU >> length;
    for (size_t i = 1; i < length; i++) {
        if (((uint8_t)at[i] & 0xC0) != 0x80) {
            return 0;
        }
        code = code << 6 | ((uint8_t)at[i] & 0x3F);
    }
    return code >= SMALLEST[length] && code <= 0x10FFFF && (code < 0xD800 || code >= 0xE000) ? length : 0;
}

void text_mend(char *bytes)
{
    while (*bytes) {
        if (text_character_length(bytes) == 0) {
            *bytes = '?';
        }
        bytes += text_character_length(bytes);
    }
}

char *text_as_utf8(Arena *arena, const char *bytes)
{
    char *copy = ARENA_NEW(arena, char, 2 * strlen(bytes) + 1);
    for (char *out = copy; *bytes;) {
        size_t length = text_character_length(bytes);
        memcpy(out, bytes, length);
        out = length ? out + length : put_utf8(out, (uint8_t)*bytes);
        bytes += length ? length : 1;
    }
    return copy;
}

char *text_format(Arena *arena, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    int length = vsnprintf(NULL, 0, format, arguments);
    va_end(arguments);
    size_t size = length > 0 ? (size_t)length + 1 : 1;
    char *text = ARENA_NEW(arena, char, size);
    va_start(arguments, format);
    vsnprintf(text, size, format, arguments);
    va_end(arguments);
    return text;
}
