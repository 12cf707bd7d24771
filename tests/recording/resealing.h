// A recording taken apart, to be altered and written again with checksums that fit.
#pragma once

#include "recording/format/chunks.h"

typedef struct OpenChunk {
    Chunk chunk;
    Bytes plain;
} OpenChunk;

typedef ARRAY(OpenChunk) OpenChunks;

OpenChunks chunks_unseal(const char *path);
void chunks_reseal(const OpenChunks *chunks, const char *path);
void chunks_free(OpenChunks *chunks);

// Replaces the first place where these bytes occur, in any chunk. False where there is none.
bool chunks_replace(OpenChunks *chunks, const void *old, size_t old_size, const void *replacement, size_t size);
