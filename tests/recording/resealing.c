#include "resealing.h"

#include <fcntl.h>
#include <unistd.h>

OpenChunks chunks_unseal(const char *path)
{
    OpenChunks chunks = {0};
    Error error;
    ChunkReader reader = {.descriptor = open(path, O_RDONLY)};
    OpenChunk next = {0};
    for (bool goes_on = chunk_reader_start(&reader, &error); goes_on; next = (OpenChunk){0}) {
        goes_on =
            chunk_next(&reader, &next.chunk) == CHUNK_WHOLE && chunk_unpack(&reader, &next.chunk, &next.plain, &error);
        if (goes_on) {
            ARRAY_PUSH(&chunks, next);
        }
    }
    close(reader.descriptor);
    chunk_reader_free(&reader);
    return chunks;
}

void chunks_reseal(const OpenChunks *chunks, const char *path)
{
    ChunkWriter writer = {.descriptor = open(path, O_WRONLY | O_CREAT | O_TRUNC, 0600)};
    for (const OpenChunk *one = chunks->items; one < END_OF(*chunks); one++) {
        chunk_write(&writer, (ChunkKind)one->chunk.kind, one->chunk.tick, one->plain.items, one->plain.count);
    }
    close(writer.descriptor);
    chunk_writer_free(&writer);
}

void chunks_free(OpenChunks *chunks)
{
    for (uint32_t i = 0; i < chunks->count; i++) {
        ARRAY_FREE(&chunks->items[i].plain);
    }
    ARRAY_FREE(chunks);
}

bool chunks_replace(OpenChunks *chunks, const void *old, size_t old_size, const void *replacement, size_t size)
{
    for (OpenChunk *one = chunks->items; one < END_OF(*chunks); one++) {
        for (size_t at = 0; at + old_size <= one->plain.count; at++) {
            if (memcmp(one->plain.items + at, old, old_size) == 0) {
                Bytes edited = {0};
                put_bytes(&edited, one->plain.items, at);
                put_bytes(&edited, replacement, size);
                put_bytes(&edited, one->plain.items + at + old_size, one->plain.count - at - old_size);
                ARRAY_FREE(&one->plain);
                one->plain = edited;
                return true;
            }
        }
    }
    return false;
}
