#include "recording/batch_writer.h"
#include "os/monitor.h"
#include "os/thread.h"
#include "recording/format/stored_world.h"

enum {
    USUAL_MOST_CHUNK_BYTES = 4 << 20
};

struct BatchWriter {
    ChunkWriter *chunks;
    const Shapes *shapes;
    Bytes records; // that are not yet in a chunk
    uint64_t tick;

    uv_thread_t thread;
    Monitor monitor;
    Batch batch; // the thread's own while `is_busy`
    bool is_busy, is_stopping;
    int failure;
};

static void write_records(BatchWriter *writer)
{
    if (writer->records.count > 0) {
        chunk_write(writer->chunks, CHUNK_RECORDS, writer->tick, writer->records.items, writer->records.count);
        writer->records.count = 0;
    }
}

static void write_entry(BatchWriter *writer, const BatchEntry *entry)
{
    if (entry->kind == ENTRY_CHUNK) {
        const TextChunk *chunk = (const TextChunk *)(entry + 1);
        write_records(writer);
        chunk_write(writer->chunks, chunk->kind, writer->tick, chunk->text, strlen(chunk->text));
    } else if (entry->kind == ENTRY_MESHES) {
        write_records(writer);
        chunk_write(writer->chunks, CHUNK_MESHES, writer->tick, NULL, 0);
        stored_meshes_write(writer->chunks, writer->tick, *(const WorldDef *const *)(entry + 1));
    } else if (entry->kind == ENTRY_ENCODED) {
        put_bytes(&writer->records, entry + 1, entry->size);
    } else {
        record_encode(writer->shapes, (RecordKind)entry->kind, entry + 1, &writer->records);
    }
    writer->tick += entry->kind == STATE_TICK_END;
    // The meshes of one tick may be more than a chunk can hold.
    if (writer->records.count >= (entry->kind == STATE_TICK_END ? USUAL_MOST_CHUNK_BYTES : CHUNK_MAX_BYTES / 2)) {
        write_records(writer);
    }
}

void batch_discard(Batch *batch)
{
    for (const BatchEntry *entry = NULL; (entry = batch_next(batch, entry));) {
        if (entry->kind == ENTRY_CHUNK) {
            free(((const TextChunk *)(entry + 1))->text);
        }
    }
    batch->count = 0;
}

static void run(void *argument)
{
    BatchWriter *writer = argument;
    monitor_enter(&writer->monitor);
    while (writer->is_busy || !writer->is_stopping) {
        if (!writer->is_busy) {
            monitor_wait(&writer->monitor, INFINITY);
            continue;
        }
        monitor_leave(&writer->monitor);
        for (const BatchEntry *entry = NULL; (entry = batch_next(&writer->batch, entry));) {
            write_entry(writer, entry);
        }
        write_records(writer);
        batch_discard(&writer->batch);
        monitor_enter(&writer->monitor);
        writer->is_busy = false;
        writer->failure = writer->chunks->failure;
        monitor_wake(&writer->monitor);
    }
    monitor_leave(&writer->monitor);
}

BatchWriter *batch_writer_start(ChunkWriter *chunks, const Shapes *shapes)
{
    BatchWriter *writer = NEW(BatchWriter);
    *writer = (BatchWriter){.chunks = chunks, .shapes = shapes};
    monitor_init(&writer->monitor);
    if (!thread_start(&writer->thread, run, writer)) {
        monitor_destroy(&writer->monitor);
        free(writer);
        return NULL;
    }
    return writer;
}

int batch_writer_offer(BatchWriter *writer, Batch *batch, bool waits)
{
    monitor_enter(&writer->monitor);
    while (waits && writer->is_busy) {
        monitor_wait(&writer->monitor, INFINITY);
    }
    if (!writer->is_busy) {
        Batch empty = writer->batch;
        writer->batch = *batch;
        *batch = empty;
        writer->is_busy = true;
    }
    int failure = writer->failure;
    monitor_leave(&writer->monitor);
    monitor_wake(&writer->monitor);
    return failure;
}

uint64_t batch_writer_stop(BatchWriter *writer)
{
    monitor_enter(&writer->monitor);
    writer->is_stopping = true;
    monitor_leave(&writer->monitor);
    monitor_wake(&writer->monitor);
    uv_thread_join(&writer->thread);
    uint64_t tick = writer->tick;
    ARRAY_FREE(&writer->batch);
    ARRAY_FREE(&writer->records);
    monitor_destroy(&writer->monitor);
    free(writer);
    return tick;
}
