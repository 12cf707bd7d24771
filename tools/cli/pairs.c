#include "pairs.h"

#include "content/text/text.h"

#include <string.h>

#define MAX_BYTES (256 * MEBIBYTE)

enum {
    NUMBERS_IN_PAIR = 6
};

// Spreadsheets part their columns with commas or semicolons. Among blanks, though, a comma that has a digit on each
// side is a decimal comma, and is left for the error to name.
static void blank_separators(char *line)
{
    bool has_semicolons = strchr(line, ';') != NULL;
    bool has_blanks = strpbrk(line, " \t") != NULL;
    for (char *at = line; *at; at++) {
        bool is_column_comma = *at == ',' && !has_semicolons && (!has_blanks || at[1] == ' ' || at[1] == '\t');
        if (*at == ';' || *at == '"' || is_column_comma) {
            *at = ' ';
        }
    }
}

static bool read_number(const char *word, float *number, Error *error)
{
    double value;
    if (!text_to_number(word, &value)) {
        return FAIL(error, "\"%.40s\" is not a number%s", word,
                    strchr(word, ',') ? "; write decimals with a point" : "; a heading or a comment starts with #");
    }
    if (fabs(value) > WORLD_LIMIT_M) {
        return FAIL(error, "%.40s lies outside the world, which ends %.0f m from the origin", word, WORLD_LIMIT_M);
    }
    *number = (float)value;
    return true;
}

static bool read_line(char *line, PairArray *pairs, Error *error)
{
    line[strcspn(line, "#")] = '\0';
    line = text_trimmed(line);
    blank_separators(line);
    float numbers[NUMBERS_IN_PAIR];
    int count = 0;
    for (const char *word; count < NUMBERS_IN_PAIR && (word = text_next_word(&line)); count++) {
        if (!read_number(word, &numbers[count], error)) {
            return false;
        }
    }
    if (count == NUMBERS_IN_PAIR) {
        ARRAY_PUSH(pairs, (Pair){{numbers[0], numbers[1], numbers[2]}, {numbers[3], numbers[4], numbers[5]}});
        return true;
    }
    return count == 0 ||
           FAIL(error, "a pair is six numbers, x y z of the source and then of the listener, not %d", count);
}

bool pairs_read(const char *path, PairArray *pairs, Error *error)
{
    Text text;
    if (!text_read_file(path, MAX_BYTES, &text, error)) {
        return false;
    }
    bool ok = true;
    for (char *line; ok && (line = text_next_line(&text));) {
        ok = read_line(line, pairs, error);
    }
    if (!ok) {
        error_prefix(error, "%s:%u: ", path, text.line);
        ARRAY_FREE(pairs);
    }
    text_free(&text);
    return ok && (pairs->count > 0 || FAIL(error, "%s: holds no pairs", path));
}
