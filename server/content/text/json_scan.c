#include "content/text/json_scan.h"

#include <string.h>

typedef enum Wanted {
    WANT_VALUE,
    WANT_KEY,
    WANT_COLON,
    WANT_COMMA,
    WANT_END,
} Wanted;

typedef struct Scanner {
    char *at;
    uint32_t line;
    IdArray *lines;
    Wanted wanted;
    char *open[JSON_MAX_DEPTH]; // the brackets that are not closed yet
    int depth;
    char *last_token, *last_token_end;
} Scanner;

// Each step moves on and returns null, or leaves `at` on a problem and describes it.
typedef const char *Problem;

static Problem blank_comment(Scanner *scanner)
{
    bool block = scanner->at[1] == '*';
    char *end = block ? strstr(scanner->at + 2, "*/") : scanner->at + strcspn(scanner->at, "\n");
    if (!end) {
        return "this comment never ends";
    }
    for (end += block ? 2 : 0; scanner->at < end; scanner->at++) {
        scanner->line += *scanner->at == '\n';
        *scanner->at = *scanner->at == '\n' ? '\n' : ' ';
    }
    return NULL;
}

static Problem skip_blanks(Scanner *scanner)
{
    Problem problem = NULL;
    while (!problem) {
        char *at = scanner->at;
        if (at[0] == '/' && (at[1] == '/' || at[1] == '*')) {
            problem = blank_comment(scanner);
        } else if (strncmp(at, "\xC2\xA0", 2) == 0) { // a no-break space, pasted from a web page
            at[0] = at[1] = ' ';
        } else if (*at == ' ' || *at == '\t' || *at == '\n') {
            scanner->line += *scanner->at++ == '\n';
        } else {
            break;
        }
    }
    return problem;
}

static Problem scan_escape(Scanner *scanner)
{
    const char *at = scanner->at;
    if (strncmp(at, "\\u0000", 6) == 0) {
        return "text cannot hold a zero character";
    }
    bool known = at[1] == 'u' ? strspn(at + 2, "0123456789abcdefABCDEF") >= 4 : at[1] && strchr("\"\\/bfnrt", at[1]);
    if (!known) {
        return "a backslash starts an escape; write \\\\ for a backslash, or / in a path";
    }
    scanner->at += 2;
    return NULL;
}

static Problem scan_text(Scanner *scanner)
{
    Problem problem = NULL;
    for (scanner->at++; !problem && *scanner->at != '"';) {
        size_t length = text_character_length(scanner->at);
        if (*scanner->at == '\n' || *scanner->at == '\0') {
            problem = "the closing quote is missing";
        } else if (length == 0) {
            problem = "this text is not UTF-8; save the file as UTF-8";
        } else if (*scanner->at == '\\') {
            problem = scan_escape(scanner);
        } else {
            scanner->at += length;
        }
    }
    scanner->at += !problem;
    return problem;
}

static Problem scan_word(Scanner *scanner)
{
    char word[64] = {0};
    size_t length = strcspn(scanner->at, " \t\n,:[]{}\"/");
    memcpy(word, scanner->at, length < sizeof word ? length : 0);
    double number = 0;
    if (strcmp(word, "true") == 0 || strcmp(word, "false") == 0 || strcmp(word, "null") == 0) {
        scanner->at += length;
        return NULL;
    }
    if (!strchr("+-.0123456789", *scanner->at)) {
        return "expected a value: text in straight double quotes, a finite number, true, false, null, [ or {";
    }
    if (!text_to_number(word, &number)) {
        return "this is not a finite number";
    }
    const char *digits = word + (word[0] == '-');
    if (digits[0] == '+' || digits[0] == '.' || (digits[0] == '0' && digits[1] >= '0' && digits[1] <= '9')) {
        return "write numbers as 5, 0.5 or -0.5, with no other sign, point or zero in front";
    }
    scanner->at += length;
    return NULL;
}

static Problem scan_value(Scanner *scanner)
{
    ARRAY_PUSH(scanner->lines, scanner->line);
    if (*scanner->at != '[' && *scanner->at != '{') {
        scanner->wanted = scanner->depth > 0 ? WANT_COMMA : WANT_END;
        return *scanner->at == '"' ? scan_text(scanner) : scan_word(scanner);
    }
    if (scanner->depth == JSON_MAX_DEPTH) {
        return "brackets are nested deeper than the limit of 64";
    }
    scanner->wanted = *scanner->at == '[' ? WANT_VALUE : WANT_KEY;
    scanner->open[scanner->depth++] = scanner->at++;
    return NULL;
}

static bool in_array(const Scanner *scanner)
{
    return scanner->depth > 0 && *scanner->open[scanner->depth - 1] == '[';
}

static Problem scan_closing(Scanner *scanner)
{
    if (*scanner->last_token == ':') {
        return "the value is missing";
    }
    if ((*scanner->at == ']') != in_array(scanner)) {
        return in_array(scanner) ? "expected ] to close the array" : "expected } to close the object";
    }
    if (*scanner->last_token == ',') {
        *scanner->last_token = ' ';
    }
    scanner->at++;
    scanner->wanted = --scanner->depth > 0 ? WANT_COMMA : WANT_END;
    return NULL;
}

static Problem scan_separator(Scanner *scanner, char separator, Wanted next, Problem otherwise)
{
    if (*scanner->at != separator) {
        scanner->at = scanner->last_token_end;
        return otherwise;
    }
    scanner->at++;
    scanner->wanted = next;
    return NULL;
}

static Problem scan_key(Scanner *scanner)
{
    bool splits_number = *scanner->at >= '0' && *scanner->at <= '9' && scanner->at[-1] == ',';
    if (*scanner->at != '"') {
        return splits_number ? "write numbers with a decimal point, and without commas"
                             : "expected a key in straight double quotes";
    }
    scanner->wanted = WANT_COLON;
    return scan_text(scanner);
}

static Problem scan_token(Scanner *scanner)
{
    if (*scanner->at == '#') {
        return "a comment starts with //";
    }
    if ((*scanner->at == ']' || *scanner->at == '}') && scanner->depth > 0 && scanner->wanted != WANT_COLON) {
        return scan_closing(scanner);
    }
    switch (scanner->wanted) {
    case WANT_VALUE:
        return scan_value(scanner);
    case WANT_KEY:
        return scan_key(scanner);
    case WANT_COLON:
        return scan_separator(scanner, ':', WANT_VALUE, "a colon is missing after this key");
    case WANT_COMMA:
        return scan_separator(scanner, ',', in_array(scanner) ? WANT_VALUE : WANT_KEY, "a comma is missing here");
    default:
        return "there is more text after the end of the JSON";
    }
}

static Problem scan(Scanner *scanner)
{
    Problem problem = skip_blanks(scanner);
    while (!problem && *scanner->at) {
        char *token = scanner->at;
        problem = scan_token(scanner);
        scanner->last_token = token;
        scanner->last_token_end = scanner->at;
        problem = problem ? problem : skip_blanks(scanner);
    }
    if (!problem && scanner->depth > 0) {
        scanner->at = scanner->open[scanner->depth - 1];
        return "this bracket is never closed";
    }
    return problem || scanner->wanted == WANT_END ? problem : "the file is empty";
}

bool json_scan(const char *name, Text *text, IdArray *lines, Error *error)
{
    Scanner scanner = {.at = text->bytes, .line = 1, .lines = lines, .last_token = text->bytes};
    Problem problem = scan(&scanner);
    if (problem) {
        json_scan_error(name, text, (size_t)(scanner.at - text->bytes), problem, error);
    }
    return !problem;
}

void json_scan_error(const char *name, const Text *text, size_t offset, const char *problem, Error *error)
{
    uint32_t line = 1;
    uint32_t column = 1;
    for (size_t i = 0; i < offset && i < text->length; i++) {
        line += text->bytes[i] == '\n';
        column = text->bytes[i] == '\n' ? 1 : column + ((text->bytes[i] & 0xC0) != 0x80);
    }
    error_set(error, "%s:%u:%u: %s", name, line, column, problem);
}
