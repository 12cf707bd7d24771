// The settings that were in force, as a recorded match was tuned.
#include "recording/format/stored_world.h"
#include "recording/state.h"

// Empty where it has none.
static ChunkList meshes_before(const Recording *recording, const Chunk *settings)
{
    const Chunk *first = settings;
    while (first > recording->chunks.items && stored_meshes_want(first[-1].kind)) {
        first--;
    }
    bool has_meshes = first > recording->chunks.items && first[-1].kind == CHUNK_MESHES;
    return has_meshes ? (ChunkList){first - 1, (uint32_t)(settings - first) + 1} : (ChunkList){0};
}

LoadedWorld *tunings_add(Tunings *tunings, const LoadedWorld *world, const RecordCursor *records, const Chunk *chunk,
                         const Json *overrides, Arena *arena, Error *error)
{
    Recording *recording = records->recording;
    ChunkList chunks = meshes_before(recording, chunk);
    StoredMeshes meshes = {0};
    LoadedWorld *changed = chunks.count == 0 || recording_read_meshes(recording, world, chunks, &meshes, error)
                               ? stored_world_load(recording->info.path, &records->plain, overrides, arena, error)
                               : NULL;
    if (changed) {
        Tuning *tuning = tuning_create_recorded(world, tunings_latest(tunings), changed, meshes.items);
        ARRAY_PUSH(tunings, tuning);
    }
    stored_meshes_free(&meshes);
    return changed;
}

static bool read_tuning(Recording *recording, const Chunk *chunk)
{
    Error error;
    Arena arena = {0};
    RecordCursor *records = &recording->event_record_cursor;
    LoadedWorld *changed =
        chunk_unpack(&recording->reader, chunk, &records->plain, &error)
            ? tunings_add(&recording->tunings, recording->world, records, chunk, NULL, &arena, &error)
            : NULL;
    bool is_read = changed != NULL;
    world_free(changed);
    arena_free(&arena);
    return is_read;
}

const WorldDef *recording_settings(Recording *recording, uint64_t tick)
{
    uint32_t count = 0;
    for (const Chunk *chunk = recording->chunks.items; chunk < END_OF(recording->chunks) && chunk->tick < tick;
         chunk++) {
        if (chunk->kind == CHUNK_SETTINGS && count == recording->tunings.count && !read_tuning(recording, chunk)) {
            break;
        }
        count += chunk->kind == CHUNK_SETTINGS;
    }
    return count > 0 ? &recording->tunings.items[count - 1]->file.def : recording->world->def;
}
