#include "recording/stored_save.h"

#include "recording/state.h"
#include "sim/saving/saving.h"

// The game's own save may be of another world, and has its clients. This one is of the simulation as it now is.
bool stored_save_write(ChunkWriter *writer, const Sim *sim, const LoadedWorld *world, Error *error)
{
    Bytes save = {0};
    Archive *archive = archive_create(world->bake_digest);
    sim_save(sim, archive);
    bool is_whole = archive_finish(archive, &save, error);
    for (uint32_t at = 0; is_whole && at < save.count; at += CHUNK_MAX_BYTES) {
        chunk_write(writer, CHUNK_SAVE, 0, save.items + at, min_u32(save.count - at, CHUNK_MAX_BYTES));
    }
    ARRAY_FREE(&save);
    return is_whole;
}

bool stored_save_read(Recording *recording, Bytes *save, Error *error)
{
    Bytes plain = {0};
    bool is_read = true;
    for (const Chunk *chunk = recording->opening.items; is_read && chunk < END_OF(recording->opening); chunk++) {
        if (chunk->kind == CHUNK_SAVE) {
            is_read = (save->count <= SAVE_MAX_BYTES || FAIL(error, "its save is too large")) &&
                      chunk_unpack(&recording->reader, chunk, &plain, error);
            put_bytes(save, plain.items, is_read ? plain.count : 0);
        }
    }
    ARRAY_FREE(&plain);
    return is_read;
}
