// Runs `earshot` as a user runs it: in the scratch folder, with a cache of its own.
//
//     Run run = earshot("check keep.json --json");
#pragma once

#include "support/scratch_files.h"

// The texts last as long as the scratch folder.
typedef struct Run {
    int status;
    const char *out, *err;
} Run;

// `arguments` are words for the shell.
Run earshot(const char *arguments);
const char *contents_of(const char *path);
