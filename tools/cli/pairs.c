#include "pairs.h"

#include "content/text/text.h"

#include <string.h>

#define MAX_BYTES (256 * MEBIBYTE)
#define BLANKS " \t"

enum {
    NUMBERS_IN_PAIR = 6
};

// Among blanks or semicolons, a comma with a digit on each side is a decimal comma, and is left for the error to name.
// The first word settles which it is, since a later column may hold any text.
static bool commas_part_columns(const char *line)
{
    size_t length = strcspn(line, BLANKS ";");
    int commas = 0;
    for (size_t i = 0; i < length; i++) {
        commas += line[i] == ',';
    }
    return commas > 1 || line[length] == '\0';
}

// Cuts off the next cell, without its quotes. An empty cell is kept, or the columns after it would move up unnoticed.
static const char *next_cell(char **rest, bool commas_part)
{
    char *cell = *rest;
    char *end = cell;
    if (*cell == '"') {
        cell++;
        end = cell + strcspn(cell, "\"");
    } else {
        while (!strchr(BLANKS ";", *end) && !(*end == ',' && (commas_part || strchr(BLANKS, end[1])))) {
            end++;
        }
    }
    char *after = end + (*end == '"');
    after += strspn(after, BLANKS);
    after += *after == ',' || *after == ';';
    *rest = after + strspn(after, BLANKS);
    *end = '\0';
    return cell;
}

// What a spreadsheet writes for a formula that failed would otherwise pass for a comment.
static bool is_failed_formula(const char *text)
{
    static const char *const FAILURES[] = {"#DIV/0!", "#N/A", "#NAME?", "#NULL!", "#NUM!", "#REF!", "#VALUE!"};
    bool found = false;
    for (size_t i = 0; i < COUNT_OF(FAILURES); i++) {
        found |= strncmp(text, FAILURES[i], strlen(FAILURES[i])) == 0;
    }
    return found;
}

static bool read_number(const char *word, float *number, Error *error)
{
    double value;
    if (!*word) {
        return FAIL(error, "a cell is empty");
    }
    if (!text_to_number(word, &value)) {
        return FAIL(error, "\"%.40s\" is not a number%s", word,
                    strchr(word, ',') ? "; write decimals with a point, and no commas"
                                      : "; a heading or a comment starts with #");
    }
    if (fabs(value) > WORLD_LIMIT_M) {
        return FAIL(error, "%.40s lies outside the world, which ends %.0f m from the origin", word, WORLD_LIMIT_M);
    }
    *number = (float)value;
    return true;
}

static bool read_line(char *line, PairArray *pairs, Error *error)
{
    line = text_trimmed(line);
    if (is_failed_formula(line)) {
        return FAIL(error, "starts with a spreadsheet's error, not a number");
    }
    line[strcspn(line, "#")] = '\0';
    if (line[strspn(line, BLANKS ",;\"")] == '\0') {
        return true;
    }
    bool commas_part = commas_part_columns(line);
    float numbers[NUMBERS_IN_PAIR];
    for (int i = 0; i < NUMBERS_IN_PAIR; i++) {
        if (!*line) {
            return FAIL(error, "a pair is six numbers, x y z of the source and then of the listener, not %d", i);
        }
        if (!read_number(next_cell(&line, commas_part), &numbers[i], error)) {
            return false;
        }
    }
    ARRAY_PUSH(pairs, (Pair){{numbers[0], numbers[1], numbers[2]}, {numbers[3], numbers[4], numbers[5]}});
    return true;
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
