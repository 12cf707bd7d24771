// The only file that names Zstandard.
#include "recording/format/chunks.h"

#include "content/cache/digest.h"
#include "content/text/baked_signature.h"
#include "os/files.h"

#include <assert.h>
#include <inttypes.h>
#include <zstd.h>

// The line ends and the high bit show a transfer as text, as in PNG. The version follows.
static const char MAGIC[12] = "\x89"
                              "EARSHOT\r\n\x1A\n";

enum {
    CHECKED_HEADER_SIZE = CHUNK_HEADER_SIZE - 8,
    COMPRESSION_LEVEL = 1,
};

// Leaves the bytes after the room for the header, which starts at `packed.count`. Returns their size, or 0.
static size_t compress(ChunkWriter *writer, const void *bytes, size_t size)
{
    size_t room = ZSTD_compressBound(size);
    ARRAY_RESERVE(&writer->packed, writer->packed.count + CHUNK_HEADER_SIZE + room + 1);
    writer->compressor = writer->compressor ? writer->compressor : ZSTD_createCCtx();
    if (!writer->compressor) {
        return 0;
    }
    size_t packed_size =
        ZSTD_compressCCtx(writer->compressor, writer->packed.items + writer->packed.count + CHUNK_HEADER_SIZE, room,
                          size > 0 ? bytes : "", size, COMPRESSION_LEVEL);
    return ZSTD_isError(packed_size) ? 0 : packed_size;
}

void chunk_write(ChunkWriter *writer, ChunkKind kind, uint64_t tick, const void *bytes, size_t size)
{
    Bytes *out = &writer->packed;
    out->count = 0;
    if (writer->size == 0) {
        put_bytes(out, MAGIC, sizeof MAGIC);
        put_fixed(out, RECORDING_VERSION, 4);
    }
    size_t packed_size = writer->failure || size > CHUNK_MAX_BYTES ? 0 : compress(writer, bytes, size);
    if (packed_size == 0) {
        writer->failure = writer->failure ? writer->failure : UV_EFBIG;
        return;
    }
    const uint8_t *header = out->items + out->count;
    put_fixed(out, kind, 4);
    put_fixed(out, packed_size, 4);
    put_fixed(out, size, 4);
    put_fixed(out, tick, 8);
    put_fixed(out, digest_checksum(0, header + CHUNK_HEADER_SIZE, packed_size), 8);
    writer->chain = digest_checksum(writer->chain, header, CHECKED_HEADER_SIZE);
    put_fixed(out, writer->chain, 8);
    assert(header + CHUNK_HEADER_SIZE == out->items + out->count); // the packed bytes follow
    writer->failure = file_write(writer->descriptor, out->items, out->count + packed_size);
    writer->size += out->count + packed_size;
}

void chunk_writer_free(ChunkWriter *writer)
{
    ZSTD_freeCCtx(writer->compressor);
    ARRAY_FREE(&writer->packed);
}

size_t chunk_read_at(const ChunkReader *reader, uint64_t offset, uint8_t *bytes, size_t size)
{
    if (reader->in_memory) {
        size_t left = offset < reader->in_memory->count ? reader->in_memory->count - offset : 0;
        size = size < left ? size : left;
        return size ? (memcpy(bytes, reader->in_memory->items + offset, size), size) : 0;
    }
    size_t count = 0;
    while (count < size) {
        int more = file_read(reader->descriptor, bytes + count, size - count, (int64_t)(offset + count));
        if (more <= 0) {
            break;
        }
        count += (size_t)more;
    }
    return count;
}

bool chunk_reader_start(ChunkReader *reader, Error *error)
{
    uint8_t signature[SIGNATURE_SIZE];
    size_t size = chunk_read_at(reader, 0, signature, sizeof signature);
    size_t baked_size = sizeof BAKED_LEVEL_SIGNATURE - 1;
    if (size >= baked_size && memcmp(signature, BAKED_LEVEL_SIGNATURE, baked_size) == 0) {
        return FAIL(error, "this is a baked level, not a recording; `earshot-server --record FILE` makes one");
    }
    if (memcmp(signature, MAGIC, size < sizeof MAGIC ? size : sizeof MAGIC) != 0) {
        bool is_mangled = size > 8 && memcmp(signature + 1, MAGIC + 1, 7) == 0;
        return FAIL(error, is_mangled ? "the recording is damaged, as by being copied as text"
                                      : "this is not a recording; `earshot-server --record FILE` makes one");
    }
    if (size < sizeof signature) {
        return FAIL(error, size == 0 ? "the file is empty" : "the recording was cut short before its match began");
    }
    uint64_t version = take_fixed(&(ByteCursor){signature, size, .at = sizeof MAGIC}, 4);
    reader->offset = sizeof signature;
    if (version == 0) {
        return FAIL(error, "the recording is damaged: it has no version");
    }
    return version <= RECORDING_VERSION ||
           FAIL(error,
                "this recording is of version %" PRIu64 ", and Earshot %s reads up to version %d; use a newer "
                "Earshot",
                version, EARSHOT_VERSION_TEXT, RECORDING_VERSION);
}

static ChunkStatus read_packed(ChunkReader *reader, const Chunk *chunk)
{
    reader->packed.count = 0;
    uint8_t *packed = bytes_extend(&reader->packed, chunk->packed_size);
    if (chunk_read_at(reader, chunk->offset, packed, chunk->packed_size) < chunk->packed_size) {
        return CHUNK_PARTIAL;
    }
    return digest_checksum(0, packed, chunk->packed_size) == chunk->checksum ? CHUNK_WHOLE : CHUNK_DAMAGED;
}

// The header has a checksum of its own, so that a damaged size is never taken for a file that was cut short.
ChunkStatus chunk_next(ChunkReader *reader, Chunk *chunk)
{
    uint8_t header[CHUNK_HEADER_SIZE];
    ByteCursor cursor = {header, .size = chunk_read_at(reader, reader->offset, header, sizeof header)};
    if (cursor.size < sizeof header) {
        return cursor.size == 0 ? CHUNK_ABSENT : CHUNK_PARTIAL;
    }
    chunk->kind = (uint32_t)take_fixed(&cursor, 4);
    chunk->packed_size = (uint32_t)take_fixed(&cursor, 4);
    chunk->size = (uint32_t)take_fixed(&cursor, 4);
    chunk->tick = take_fixed(&cursor, 8);
    chunk->checksum = take_fixed(&cursor, 8);
    chunk->offset = reader->offset + sizeof header;
    uint64_t chain = take_fixed(&cursor, 8);
    if (chain != digest_checksum(reader->chain, header, CHECKED_HEADER_SIZE) || chunk->size > CHUNK_MAX_BYTES ||
        chunk->packed_size > ZSTD_compressBound(CHUNK_MAX_BYTES)) {
        return CHUNK_DAMAGED;
    }
    ChunkStatus status = read_packed(reader, chunk);
    if (status == CHUNK_WHOLE) {
        reader->chain = chain;
        reader->offset = chunk->offset + chunk->packed_size;
    }
    return status;
}

bool chunk_unpack(ChunkReader *reader, const Chunk *chunk, Bytes *plain, Error *error)
{
    if (read_packed(reader, chunk) != CHUNK_WHOLE) {
        return FAIL(error, "the file has changed since it was opened");
    }
    plain->count = 0;
    uint8_t *room = bytes_extend(plain, chunk->size);
    room[chunk->size] = '\0';
    reader->decompressor = reader->decompressor ? reader->decompressor : ZSTD_createDCtx();
    return (reader->decompressor && ZSTD_decompressDCtx(reader->decompressor, room, chunk->size, reader->packed.items,
                                                        chunk->packed_size) == chunk->size) ||
           FAIL(error, "the chunk at byte %" PRIu64 " is damaged", chunk->offset - CHUNK_HEADER_SIZE);
}

void chunk_reader_free(ChunkReader *reader)
{
    ZSTD_freeDCtx(reader->decompressor);
    ARRAY_FREE(&reader->packed);
}
