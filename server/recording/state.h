// The inside of an open recording, for the files of this folder. Everything else uses recording.h.
#pragma once

#include "content/tuning.h"
#include "recording/format/chunks.h"
#include "recording/format/decoder.h"
#include "recording/format/stored_world.h"
#include "recording/recording.h"

// A place among a recording's records.
typedef struct RecordCursor {
    Recording *recording;
    Decoder *decoder;
    uint32_t next_chunk;
    Bytes plain; // of the latest chunk
    ByteCursor cursor;
    uint64_t tick; // of the latest step
} RecordCursor;

typedef struct Viewing Viewing;

struct Recording {
    RecordingInfo info;
    ChunkReader reader;
    const Json *head;
    uint32_t keyframe_ticks;
    ARRAY(Chunk) opening; // the chunks of its world
    ARRAY(Chunk) chunks;  // those of its match
    ARRAY(RecordingNote) notes;
    LoadedWorld *world;
    Tunings tunings; // as far as they have been asked for
    Decoder *decoder;
    RecordCursor event_record_cursor;
    Viewing *viewing;
    Arena arena;
};

typedef enum CursorResult {
    CURSOR_RECORD,
    CURSOR_UNKNOWN_RECORD, // see DECODED_STRANGER
    CURSOR_CHUNK,          // one that holds no records; its contents are in `plain`
    CURSOR_END,
    CURSOR_DAMAGE,
} CursorResult;

// Goes to the start of the chunk that holds that tick; with 0, to the very start.
void record_cursor_seek(RecordCursor *records, uint64_t tick);
CursorResult record_cursor_next(RecordCursor *records, Record *record, Error *error);
const Chunk *record_cursor_chunk(const RecordCursor *records);

typedef LIST(const Chunk) ChunkList;

// From those of the chunks that hold them, with the materials of `world`. Free `meshes` after a failure too.
bool recording_read_meshes(Recording *recording, const LoadedWorld *world, ChunkList chunks, StoredMeshes *meshes,
                           Error *error);

// Tunes `world` by the settings in `chunk`, which the record cursor has unpacked, and by any meshes right before that.
// Returns the settings as a world, which needs the arena; or null.
LoadedWorld *tunings_add(Tunings *tunings, const LoadedWorld *world, const RecordCursor *records, const Chunk *chunk,
                         const Json *overrides, Arena *arena, Error *error);

void viewing_destroy(Viewing *viewing);
