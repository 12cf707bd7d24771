// The outside of a recording: a signature, and then compressed chunks that are chained by their checksums.
#pragma once

#include "base/bytes.h"
#include "base/error.h"

enum {
    RECORDING_VERSION = 1,
    SIGNATURE_SIZE = 16,
    CHUNK_HEADER_SIZE = 36,
    CHUNK_MAX_BYTES = 64 << 20,
};

#define CHUNK_TAG(a, b, c, d) ((a) | (b) << 8 | (c) << 16 | (d) << 24)

typedef enum ChunkKind {
    CHUNK_HEAD = CHUNK_TAG('H', 'E', 'A', 'D'),
    CHUNK_WORLD = CHUNK_TAG('W', 'R', 'L', 'D'),
    CHUNK_VERTICES = CHUNK_TAG('V', 'E', 'R', 'T'),
    CHUNK_TRIANGLES = CHUNK_TAG('T', 'R', 'I', 'S'),
    CHUNK_PART = CHUNK_TAG('P', 'A', 'R', 'T'),
    CHUNK_SAVE = CHUNK_TAG('S', 'A', 'V', 'E'),
    CHUNK_START = CHUNK_TAG('P', 'L', 'A', 'Y'),
    CHUNK_RECORDS = CHUNK_TAG('R', 'E', 'C', 'S'),
    CHUNK_MESHES = CHUNK_TAG('M', 'E', 'S', 'H'),
    CHUNK_SETTINGS = CHUNK_TAG('T', 'U', 'N', 'E'),
    CHUNK_NOTE = CHUNK_TAG('N', 'O', 'T', 'E'),
    CHUNK_ERROR = CHUNK_TAG('F', 'A', 'I', 'L'),
    CHUNK_END = CHUNK_TAG('D', 'O', 'N', 'E'),
    // Only in a baked level.
    CHUNK_BAKE = CHUNK_TAG('B', 'A', 'K', 'E'),
    CHUNK_BAKE_BYTES = CHUNK_TAG('B', 'Y', 'T', 'E'),
} ChunkKind;

// All zeroes, with a descriptor, is ready. After a failure it writes nothing more.
typedef struct ChunkWriter {
    int descriptor;
    uint64_t chain; // the checksum of the latest header
    uint64_t size;  // of all that it has written
    int failure;    // libuv's code, or 0
    Bytes packed;
    void *compressor;
} ChunkWriter;

// `tick` is the number of ticks that have ended by the end of this chunk. The first chunk brings the signature.
void chunk_write(ChunkWriter *writer, ChunkKind kind, uint64_t tick, const void *bytes, size_t size);
void chunk_writer_free(ChunkWriter *writer);

typedef struct Chunk {
    uint32_t kind; // may be one that this version does not know
    uint32_t packed_size, size;
    uint64_t tick;
    uint64_t checksum; // of its packed bytes
    uint64_t offset;   // of those in the file
} Chunk;

typedef enum ChunkStatus {
    CHUNK_WHOLE,
    CHUNK_ABSENT, // the file ends before it
    CHUNK_PARTIAL,
    CHUNK_DAMAGED,
} ChunkStatus;

// All zeroes, with a descriptor or with the whole file in memory, is ready.
typedef struct ChunkReader {
    int descriptor;
    const Bytes *in_memory; // or null
    uint64_t chain;
    uint64_t offset; // of the next header
    Bytes packed;
    void *decompressor;
} ChunkReader;

// Gives how many bytes there were.
size_t chunk_read_at(const ChunkReader *reader, uint64_t offset, uint8_t *bytes, size_t size);
// Checks a recording's signature and version.
bool chunk_reader_start(ChunkReader *reader, Error *error);
// Reads and checks the next chunk, and moves on only if it is whole.
ChunkStatus chunk_next(ChunkReader *reader, Chunk *chunk);
// Replaces `plain` with the contents of any chunk that was whole, and puts a NUL after them.
bool chunk_unpack(ChunkReader *reader, const Chunk *chunk, Bytes *plain, Error *error);
void chunk_reader_free(ChunkReader *reader);
