// Opening a recording: its chunks are checked and listed, and its world is loaded.
#include "content/text/sanitize.h"
#include "os/files.h"
#include "recording/format/stored_world.h"
#include "recording/state.h"

#include <inttypes.h>

enum {
    MOST_NOTES = 10000,
    MOST_NOTE_BYTES = 16384,
};

// The file may come from anybody, and its texts go to terminals.
static const char *tidied(Recording *recording, const char *text, bool keeps_lines)
{
    char *copy = arena_copy_text(&recording->arena, text, strnlen(text, MOST_NOTE_BYTES));
    for (char *letter = copy; *letter; letter++) {
        if (((unsigned char)*letter < ' ' && !(keeps_lines && *letter == '\n')) || *letter == 0x7F) {
            *letter = '?';
        }
    }
    sanitize_beyond_ascii(copy);
    return copy;
}

static bool open_file(Recording *recording, const char *path, Error *error)
{
    recording->reader.descriptor = file_open(path, UV_FS_O_RDONLY | UV_FS_O_NONBLOCK, 0);
    if (recording->reader.descriptor < 0) {
        return FAIL(error, "%s", os_error_text(recording->reader.descriptor));
    }
    uv_stat_t status = file_open_status(recording->reader.descriptor);
    if (!S_ISREG(status.st_mode)) {
        return FAIL(error, S_ISDIR(status.st_mode) ? "this is a folder" : "a recording has to be a plain file");
    }
    return chunk_reader_start(&recording->reader, error);
}

static bool list_opening(Recording *recording, Error *error)
{
    Chunk chunk;
    ChunkStatus status;
    while ((status = chunk_next(&recording->reader, &chunk)) == CHUNK_WHOLE && chunk.kind != CHUNK_START) {
        ARRAY_PUSH(&recording->opening, chunk);
    }
    if (status == CHUNK_DAMAGED) {
        return FAIL(error, "the recording is damaged at byte %" PRIu64 ", before its match begins",
                    recording->reader.offset);
    }
    return status == CHUNK_WHOLE || FAIL(error, "the recording was cut short before its match began");
}

static bool unpack_first(Recording *recording, ChunkKind kind, Bytes *plain, Error *error)
{
    for (const Chunk *chunk = recording->opening.items; chunk < END_OF(recording->opening); chunk++) {
        if (chunk->kind == kind) {
            return chunk_unpack(&recording->reader, chunk, plain, error);
        }
    }
    return FAIL(error, "the recording lacks its %s", kind == CHUNK_HEAD ? "head" : "world");
}

static const char *text_in_head(Recording *recording, const char *key)
{
    const Json *member = json_member(recording->head, key);
    return tidied(recording, member && member->text ? member->text : "", false);
}

static bool number_in_head(const Recording *recording, const char *key, double least, double most, uint32_t *number,
                           Error *error)
{
    const Json *member = json_member(recording->head, key);
    if (!member || member->number < least || member->number > most) {
        return FAIL(error, "its \"%s\" must be from %.0f to %.0f", key, least, most);
    }
    *number = (uint32_t)member->number;
    return true;
}

static bool read_head(Recording *recording, Error *error)
{
    Bytes plain = {0};
    if (unpack_first(recording, CHUNK_HEAD, &plain, error)) {
        recording->head = stored_world_json("its head", &plain, &recording->arena, error);
    }
    ARRAY_FREE(&plain);
    RecordingInfo *info = &recording->info;
    info->world_name = text_in_head(recording, "world");
    info->program = text_in_head(recording, "program");
    info->started = text_in_head(recording, "started");
    info->what_if = json_member(recording->head, "what_if") ? text_in_head(recording, "what_if") : NULL;
    info->provenance.behaviour = text_in_head(recording, "behaviour");
    info->provenance.bake = text_in_head(recording, "bake");
    info->provenance.kernels = text_in_head(recording, "kernels");
    info->config.seed = strtoull(text_in_head(recording, "seed"), NULL, 10);
    return recording->head &&
           number_in_head(recording, "tick_hz", SIM_MIN_TICK_HZ, SIM_MAX_TICK_HZ, &info->config.tick_hz, error) &&
           number_in_head(recording, "max_actors", 1, SIM_MAX_ACTORS, &info->config.max_actors, error) &&
           number_in_head(recording, "keyframe_ticks", 1, 60 * SIM_MAX_TICK_HZ, &recording->keyframe_ticks, error);
}

// A later version may have more built-in materials, which come first in the list.
static bool place_materials(Recording *recording, const LoadedWorld *world, StoredMeshes *meshes, Error *error)
{
    Decoder *decoder = decoder_create(recording->head, world, error);
    if (!decoder) {
        return false;
    }
    Places places = decoder_places(decoder, "materials");
    bool are_known = stored_meshes_place_materials(meshes, places.items, places.count, error);
    decoder_destroy(decoder);
    return are_known;
}

bool recording_read_meshes(Recording *recording, const LoadedWorld *world, ChunkList chunks, StoredMeshes *meshes,
                           Error *error)
{
    *meshes = stored_meshes_create(world->def);
    Bytes plain = {0};
    bool is_read = true;
    for (const Chunk *chunk = chunks.items; is_read && chunk < END_OF(chunks); chunk++) {
        if (stored_meshes_want(chunk->kind)) {
            is_read = chunk_unpack(&recording->reader, chunk, &plain, error) &&
                      stored_meshes_add(meshes, (ChunkKind)chunk->kind, &plain, error);
        }
    }
    ARRAY_FREE(&plain);
    return is_read && place_materials(recording, world, meshes, error);
}

static bool load_meshes(Recording *recording, LoadedWorld *world, Error *error)
{
    StoredMeshes meshes;
    ChunkList chunks = {recording->opening.items, recording->opening.count};
    bool is_read = recording_read_meshes(recording, world, chunks, &meshes, error) &&
                   world_adopt_meshes(world, meshes.items, error);
    stored_meshes_free(&meshes);
    return is_read;
}

LoadedWorld *recording_load_world(Recording *recording, const Json *overrides, Error *error)
{
    Bytes plain = {0};
    LoadedWorld *world =
        unpack_first(recording, CHUNK_WORLD, &plain, error)
            ? stored_world_load(recording->info.world_name, &plain, overrides, &recording->arena, error)
            : NULL;
    if (world && !load_meshes(recording, world, error)) {
        world_free(world);
        world = NULL;
    }
    ARRAY_FREE(&plain);
    return world;
}

static bool read_note(Recording *recording, const Chunk *chunk)
{
    Bytes plain = {0};
    bool is_read = chunk_unpack(&recording->reader, chunk, &plain, &(Error){0});
    if (is_read && recording->notes.count < MOST_NOTES) {
        const char *text = tidied(recording, (const char *)plain.items, true);
        ARRAY_PUSH(&recording->notes, (RecordingNote){chunk->tick, chunk->kind == CHUNK_ERROR, text});
    }
    ARRAY_FREE(&plain);
    return is_read;
}

// Only records take time, and each tick takes at least a byte of them.
static bool add_chunk(Recording *recording, const Chunk *chunk)
{
    RecordingInfo *info = &recording->info;
    bool is_note = chunk->kind == CHUNK_NOTE || chunk->kind == CHUNK_ERROR;
    if (chunk->tick - info->last_tick > (chunk->kind == CHUNK_RECORDS ? chunk->size : 0) ||
        (is_note && !read_note(recording, chunk))) {
        return false;
    }
    ARRAY_PUSH(&recording->chunks, *chunk);
    info->last_tick = chunk->tick;
    return true;
}

static RecordingEnd list_chunks(Recording *recording)
{
    Chunk chunk;
    ChunkStatus status;
    while ((status = chunk_next(&recording->reader, &chunk)) == CHUNK_WHOLE) {
        if (!add_chunk(recording, &chunk)) {
            return RECORDING_DAMAGED;
        }
        if (chunk.kind == CHUNK_END) {
            return chunk_next(&recording->reader, &chunk) == CHUNK_ABSENT ? RECORDING_COMPLETE : RECORDING_DAMAGED;
        }
    }
    return status == CHUNK_DAMAGED ? RECORDING_DAMAGED : RECORDING_CUT_SHORT;
}

static void list_match(Recording *recording)
{
    RecordingInfo *info = &recording->info;
    info->end = list_chunks(recording);
    info->notes.items = recording->notes.items;
    info->notes.count = recording->notes.count;
    const char *reach = text_format(&recording->arena, "it is whole up to tick %" PRIu64 " (%.2f s)", info->last_tick,
                                    (double)info->last_tick / info->config.tick_hz);
    if (info->end == RECORDING_CUT_SHORT) {
        info->notice =
            text_format(&recording->arena, "the recording was cut short, or is still being written; %s", reach);
    } else if (info->end == RECORDING_DAMAGED) {
        info->notice =
            text_format(&recording->arena, "the recording is damaged or altered from byte %" PRIu64 " on; %s",
                        recording->reader.offset, reach);
    }
}

Recording *recording_open(const char *path, Error *error)
{
    Recording *recording = NEW(Recording);
    recording->info.path = tidied(recording, path, false);
    if (open_file(recording, path, error) && list_opening(recording, error) && read_head(recording, error)) {
        recording->world = recording_load_world(recording, NULL, error);
    }
    recording->decoder = recording->world ? decoder_create(recording->head, recording->world, error) : NULL;
    if (!recording->decoder) {
        error_prefix(error, "%s: ", path);
        recording_close(recording);
        return NULL;
    }
    recording->event_record_cursor = (RecordCursor){recording, .decoder = recording->decoder};
    list_match(recording);
    return recording;
}

void recording_close(Recording *recording)
{
    if (!recording) {
        return;
    }
    viewing_destroy(recording->viewing);
    decoder_destroy(recording->decoder);
    tunings_free(&recording->tunings);
    world_free(recording->world);
    if (recording->reader.descriptor >= 0) {
        file_close(recording->reader.descriptor);
    }
    chunk_reader_free(&recording->reader);
    ARRAY_FREE(&recording->event_record_cursor.plain);
    ARRAY_FREE(&recording->opening);
    ARRAY_FREE(&recording->chunks);
    ARRAY_FREE(&recording->notes);
    arena_free(&recording->arena);
    free(recording);
}

const RecordingInfo *recording_info(const Recording *recording)
{
    return &recording->info;
}

LoadedWorld *recording_world(const Recording *recording)
{
    return recording->world;
}
