// A FILE whose bytes end up in memory. Windows has no such thing, so there they pass through a temporary file: text
// that must not fail, or that is made during a tick, belongs in a TextBuffer.
#pragma once

#include <stdbool.h>
#include <stdio.h>

// It must not move while it is open.
typedef struct MemoryStream {
    FILE *file;
    char *bytes; // once it is closed. They are the C library's: release them with (free)()
    size_t size;
} MemoryStream;

bool memory_stream_open(MemoryStream *stream);
// False, with nothing to release, where a write failed.
bool memory_stream_close(MemoryStream *stream);
