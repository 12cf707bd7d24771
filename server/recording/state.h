// The inside of an open recording, for the files of this folder. Everything else uses recording.h.
#pragma once

#include "content/tuning.h"
#include "recording/format/chunks.h"
#include "recording/format/decoder.h"
#include "recording/recording.h"

// A place among a recording's records.
typedef struct Tape {
    Recording *recording;
    Decoder *decoder;
    uint32_t next_chunk;
    Bytes plain; // of the latest chunk
    Cursor cursor;
    uint64_t tick; // of the latest step
} Tape;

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
    Tape event_tape;
    Viewing *viewing;
    Arena arena;
};

typedef enum Played {
    PLAYED_RECORD,
    PLAYED_STRANGER, // see DECODED_STRANGER
    PLAYED_CHUNK,    // one that holds no records; its contents are in `plain`
    PLAYED_ALL,
    PLAYED_DAMAGE,
} Played;

// Goes to the start of the chunk that holds that tick; with 0, to the very start.
void tape_seek(Tape *tape, uint64_t tick);
Played tape_next(Tape *tape, Record *record, Error *error);
const Chunk *tape_chunk(const Tape *tape);

// Tunes `world` by the settings in the tape's latest chunk. Returns those as a world, which needs the arena; or null.
LoadedWorld *tunings_add(Tunings *tunings, const LoadedWorld *world, const Tape *tape, const Json *overrides,
                         Arena *arena, Error *error);

void viewing_destroy(Viewing *viewing);
