// `earshot` has one file for each subcommand: command_bench_paths.c defines `const Subcommand COMMAND_BENCH_PATHS`.
#pragma once

#include "base/command_line.h"
#include "base/error.h"

typedef struct Invocation {
    const struct Subcommand *command;
    int word_count;
    char **words; // those after its name
} Invocation;

typedef struct Subcommand {
    const char *name;             // one word or two
    const char *summary;          // for the list of commands
    const char *about, *examples; // for its own --help
    // False ends the program with EXIT_BAD_INPUT. One that has printed its reasons itself leaves `error` empty.
    bool (*run)(const Invocation *invocation, Error *error);
} Subcommand;

// Stores the arguments. It ends the program after --help, --version or wrong usage.
void cli_parse(const Invocation *invocation, const Argument *arguments);
// For wrong usage that the table of arguments cannot see.
_Noreturn void cli_refuse_usage(const char *why);
