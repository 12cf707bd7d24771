// `earshot` has one file for each subcommand: command_bench_paths.c defines `const Subcommand COMMAND_BENCH_PATHS`.
#pragma once

#include "base/command_line.h"
#include "base/error.h"

typedef struct Subcommand {
    const char *name; // one word or two
    const char *about;
    ExitStatus (*run)(int word_count, char **words); // the words after the name
} Subcommand;

// Prints the error on standard error and returns EXIT_BAD_INPUT.
ExitStatus cli_fail(const Error *error);
