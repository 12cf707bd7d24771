// Fills a table of arguments from a file, then the environment, then the flags, so that each wins over the one before.
// The flag --tick-hz is the variable EARSHOT_TICK_HZ and the key "tick_hz".
#pragma once

#include "base/arena.h"
#include "base/command_line.h"

#include <stdint.h>
#include <stdio.h>

enum {
    CONFIGURATION_VERSION = 1
};

typedef struct Configuration {
    const Argument *arguments;        // the first names the file
    uint32_t first_setting;           // those before it have no key
    const char *typed[MAX_ARGUMENTS]; // by command_line_split()
    Arena *arena;                     // for texts, which last as long

    const char *origins[MAX_ARGUMENTS]; // null for a default
} Configuration;

// It reads on after a fault, so that the first one can be reported in the log's chosen format.
bool configuration_read(Configuration *configuration, Error *error);
// Of variables that are nearly a setting's. Others are not its business.
void configuration_warn_of_slips(const Configuration *configuration);
// Whether anything but the default stands in that argument's `number`.
bool configuration_gives(const Configuration *configuration, const double *number);
// As a file that gives the same settings wherever it is put.
void configuration_print(const Configuration *configuration, FILE *out);
