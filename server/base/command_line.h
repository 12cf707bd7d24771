// Command lines: one table gives the parsing, the ranges and the --help text.
#pragma once

#include <stdbool.h>

typedef enum ExitStatus {
    EXIT_OK = 0,
    EXIT_BAD_INPUT = 1, // or a failed expectation
    EXIT_WRONG_USAGE = 2,
} ExitStatus;

// Exactly one of `on`, `integer`, `number` and `text` is set. What it points to holds the default.
typedef struct Argument {
    const char *name;  // "--port"; without dashes, as in "WORLD", it is positional
    const char *value; // how --help calls a flag's value: "N", "FILE"
    const char *about;
    bool required;
    bool *on;
    int *integer;
    double *number;
    const char **text;
    double min, max; // for `integer` and `number`
} Argument;

typedef struct CommandLine {
    const char *program; // "earshot probe"
    const char *about;
    const char *examples;      // whole lines, or null
    const Argument *arguments; // ends with {0}; at most 64
} CommandLine;

// `words` leaves out the program's name. Returns false where the program should now exit with `status`: after
// --help or --version, or after wrong usage was explained.
bool command_line_parse(const CommandLine *line, int word_count, char *const *words, ExitStatus *status);
