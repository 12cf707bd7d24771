// Writes a performance to WAV files: all of them, or none.
#pragma once

#include "audio/renderer.h"

typedef struct MixdownOutput {
    const char *path;
    uint32_t stem; // or ALL_STEMS
    float peak_db; // filled in: against full scale, as written
} MixdownOutput;

// Levels are the same from one rendering to the next, unless a file would clip. Then every take is turned down by
// the same `trim_db`, so that stems still add up to the whole; nothing is compressed or limited.
bool mixdown_write(const Performance *performance, const Speakers *speakers, MixdownOutput *takes, uint32_t take_count,
                   float *trim_db, Error *error);
