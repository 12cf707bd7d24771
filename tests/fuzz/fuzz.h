// What the targets share. Each defines the first two functions, and makes its own seeds and dictionary with the
// project's code, so that they keep up with the formats.
#pragma once

#include "base/settings.h"

#include <stdbool.h>

// Once, before any input.
void fuzz_prepare(void);
int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

void fuzz_seed(const void *bytes, size_t size);
void fuzz_seed_text(const char *text);
// Each file that matches a pattern within the tests' folder.
void fuzz_seed_files(const char *pattern);
// Both lists end with null.
void fuzz_words(const char *const *words);
// Its keys and choices, and those of the tables within it.
void fuzz_words_of(const SettingTable *table);
const char *fuzz_any_word(uint32_t choice);

// Replaces a file at a scratch_path(). Whatever path an input names, no file outside that folder is read.
void fuzz_put(const char *path, const void *bytes, size_t size);

// Unlike a crash, which the sanitizers find, a wrong result has to be looked for.
#define FUZZ_REQUIRE(condition) ((condition) ? (void)0 : fuzz_fail(#condition, __FILE__, __LINE__))
_Noreturn void fuzz_fail(const char *condition, const char *file, int line);

// libFuzzer's hooks.
int LLVMFuzzerInitialize(int *argument_count, char ***arguments);
size_t LLVMFuzzerMutate(uint8_t *data, size_t size, size_t max_size);
size_t LLVMFuzzerCustomMutator(uint8_t *data, size_t size, size_t max_size, unsigned seed);
