// Reads a release's wire.txt. A line is a kind, bytes in hexadecimal, and what they mean as NAME=VALUE.
#pragma once

#include "proto/envelope.h"

typedef struct Hex {
    uint8_t bytes[MESSAGE_MAX_SIZE];
    size_t size;
} Hex;

typedef struct Golden {
    const char *line; // null before the first
    Hex hex;
} Golden;

void golden_open(const char *release_folder);
void golden_close(void);
// The text of another of the release's files. Release with free().
char *golden_file(const char *name);

// Fails the test where the file has no line of that kind at all.
bool golden_next(const char *kind, Golden *golden);
Golden golden_first(const char *kind);

// Where the value starts, or null. It ends at a space or a line's end.
const char *golden_find(const Golden *golden, const char *name);
// These fail the test where there is no such value. The text lasts until the next call.
const char *golden_text(const Golden *golden, const char *name);
double golden_number(const Golden *golden, const char *name);
Hex golden_hex(const Golden *golden, const char *name);
uint32_t golden_value_count(const Golden *golden);

static inline Reader hex_reader(const Hex *hex)
{
    return reader_of(hex->bytes, hex->size);
}
