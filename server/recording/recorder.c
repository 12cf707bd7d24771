#include "recording/recorder.h"

#include "content/text/files.h"
#include "recording/batch_writer.h"
#include "recording/format/stored_world.h"
#include "recording/provenance.h"
#include "recording/sampler.h"
#include "recording/stored_save.h"

#include <assert.h>
#include <inttypes.h>

enum {
    CHUNKS_PER_S = 4,
    DIGEST_EVERY_S = 10, // it reads every mind, so it is rare enough to stay out of a tick's 99th percentile
    MOST_WAITING_BYTES = 256 << 20,
};

struct Recorder {
    const char *path;
    bool made_file;
    ChunkWriter writer;
    Sim *sim;
    RecorderOptions options;

    Shapes *shapes;
    Sampler *sampler;
    BatchWriter *batch_writer;
    Batch batch;
    Bytes encoded;
    bool has_failed;
    Error failure;
    Arena arena;
};

static void fail(Recorder *recorder, const char *cause)
{
    if (!recorder->has_failed) {
        error_set(&recorder->failure, "%s: the recording ends early: %s", recorder->path, cause);
        recorder->has_failed = true;
    }
}

static void check(Recorder *recorder, int cause)
{
    if (cause != 0) {
        fail(recorder, cause == UV_ETIMEDOUT ? "nobody is reading it" : os_error_text(cause));
    }
}

// The lock keeps two servers that start together from sharing a file that is still empty.
static bool is_free(int descriptor, const char *path, Error *error)
{
    uint64_t mode = file_open_status(descriptor).st_mode;
    if (S_ISFIFO(mode) || S_ISCHR(mode)) {
        return true;
    }
    if (!file_try_lock(descriptor)) {
        return FAIL(error, "%s: another program is recording to this file", path);
    }
    return (S_ISREG(mode) && file_open_status(descriptor).st_size == 0) ||
           FAIL_FULL(error,
                     "%s: the file already exists, and a recording never overwrites one; move it, or give another name",
                     path);
}

Recorder *recorder_open(const char *path, Error *error)
{
    int flags = UV_FS_O_WRONLY | UV_FS_O_NONBLOCK | UV_FS_O_NOCTTY;
    int descriptor = file_open(path, flags | UV_FS_O_CREAT | UV_FS_O_EXCL, 0666);
    bool made_file = descriptor >= 0;
    descriptor = descriptor == UV_EEXIST ? file_open(path, flags, 0) : descriptor;
    int cause = descriptor < 0 ? descriptor : 0;
    if (cause != 0 && !os_error_is_no_space(cause)) {
        error_set(error, "%s: cannot record: %s", path,
                  cause == UV_ENXIO ? "nobody is reading it" : os_error_text(cause));
        return NULL;
    }
    if (descriptor >= 0 && !is_free(descriptor, path, error)) {
        file_close(descriptor);
        return NULL;
    }
    Recorder *recorder = NEW(Recorder);
    *recorder = (Recorder){.made_file = made_file, .writer = {descriptor, .failure = cause}, .shapes = shapes_create()};
    recorder->path = text_format(&recorder->arena, "%s", path);
    return recorder;
}

static const Json *head_of(const Recorder *recorder, const LoadedWorld *world, Arena *arena)
{
    const SimConfig *config = sim_config(recorder->sim);
    Provenance provenance = provenance_here(world, arena);
    const char *texts[][2] = {{"program", EARSHOT_VERSION_TEXT},
                              {"world", path_name(world->name)},
                              {"started", recorder->options.started ? recorder->options.started : ""},
                              {"behaviour", provenance.behaviour},
                              {"bake", provenance.bake},
                              {"kernels", provenance.kernels},
                              {"seed", text_format(arena, "%" PRIu64, config->seed)}};
    Json *head = json_new(arena, JSON_OBJECT);
    for (size_t i = 0; i < COUNT_OF(texts); i++) {
        json_add_text(arena, head, texts[i][0], texts[i][1]);
    }
    if (recorder->options.what_if) {
        json_add_text(arena, head, "what_if", recorder->options.what_if);
    }
    json_add_number(arena, head, "tick_hz", config->tick_hz);
    json_add_number(arena, head, "max_actors", config->max_actors);
    json_add_number(arena, head, "keyframe_ticks", sampler_keyframe_ticks(recorder->sim));
    shapes_describe(recorder->shapes, world->def, head, arena);
    return head;
}

static void write_text(ChunkWriter *writer, ChunkKind kind, char *text)
{
    chunk_write(writer, kind, 0, text, strlen(text));
    free(text);
}

static void write_opening(Recorder *recorder, const LoadedWorld *world)
{
    Arena arena = {0};
    write_text(&recorder->writer, CHUNK_HEAD, stored_world_json_text(head_of(recorder, world, &arena)));
    write_text(&recorder->writer, CHUNK_WORLD, stored_world_text(world));
    stored_meshes_write(&recorder->writer, 0, world->def);
    Error error;
    if (sim_is_loaded(recorder->sim) && !stored_save_write(&recorder->writer, recorder->sim, world, &error)) {
        fail(recorder, error.message);
    }
    chunk_write(&recorder->writer, CHUNK_START, 0, NULL, 0);
    check(recorder, recorder->writer.failure);
    arena_free(&arena);
}

static void note_placed_actors(Recorder *recorder, const PlaceCommand *command)
{
    const Sim *sim = recorder->sim;
    const Placement *placement = sim_placement_by(sim, command->id, command->name);
    for (uint32_t i = 0; !placement->has_moved && i < placement_actor_count(placement); i++) {
        PlacedActorRecord record = {placement->actors[i], placement->id, (int32_t)i};
        batch_add(&recorder->batch, STATE_PLACED_ACTOR, &record, sizeof record);
    }
}

static void on_command(void *user, const Command *command)
{
    Recorder *recorder = user;
    if (recorder->has_failed) {
        return;
    }
    const RecordShape *shape = &recorder->shapes->by_kind[command->kind];
    if (shape->has_pointers) { // to what will be gone before the writing thread comes to it
        recorder->encoded.count = 0;
        record_encode(recorder->shapes, (RecordKind)command->kind, &command->fields, &recorder->encoded);
        batch_add(&recorder->batch, ENTRY_ENCODED, recorder->encoded.items, recorder->encoded.count);
    } else {
        batch_add(&recorder->batch, command->kind, &command->fields, shape->struct_size);
    }
    if (command->kind == COMMAND_SPAWN || command->kind == COMMAND_SPAWN_PROP) {
        batch_add(&recorder->batch, STATE_NEWEST, &(NewestRecord){sim_newest_actor(recorder->sim)},
                  sizeof(NewestRecord));
    } else if (command->kind == COMMAND_PLACE) {
        note_placed_actors(recorder, &command->place);
    }
}

void recorder_start(Recorder *recorder, Sim *sim, const LoadedWorld *world, const RecorderOptions *options)
{
    assert(!recorder->sim);
    assert(sim_steps(sim) == 0); // a replay starts from a new simulation, or one that was just loaded
    recorder->sim = sim;
    recorder->options = *options;
    recorder->sampler = sampler_create(sim);
    write_opening(recorder, world);
    recorder->batch_writer = recorder->has_failed ? NULL : batch_writer_start(&recorder->writer, recorder->shapes);
    if (!recorder->batch_writer) {
        fail(recorder, "no thread could be started");
    }
    sim_watch_commands(sim, on_command, recorder);
    sim_give_reasons_until(sim, INFINITY);
}

static void add_digest(Recorder *recorder)
{
    DigestRecord digest = digest_record(sim_digest(recorder->sim));
    batch_add(&recorder->batch, STATE_DIGEST, &digest, sizeof digest);
}

// A replay needs every command, so what cannot be kept ends the recording rather than leave a gap in it.
void recorder_tick(Recorder *recorder)
{
    assert(recorder->sim); // recorder_start() comes first
    if (recorder->has_failed) {
        return;
    }
    uint64_t tick = sim_steps(recorder->sim);
    uint64_t tick_hz = sim_config(recorder->sim)->tick_hz;
    sampler_take(recorder->sampler, &recorder->batch);
    if (tick % (DIGEST_EVERY_S * tick_hz) == 0) {
        add_digest(recorder);
    }
    if (tick % (tick_hz / CHUNKS_PER_S) == 0) {
        check(recorder, batch_writer_offer(recorder->batch_writer, &recorder->batch, recorder->options.is_offline));
    }
    if (recorder->batch.count > MOST_WAITING_BYTES) {
        fail(recorder, "the disk cannot keep up");
    }
}

static void add_chunk(Recorder *recorder, ChunkKind kind, char *text)
{
    if (recorder->has_failed) {
        free(text);
    } else {
        batch_add(&recorder->batch, ENTRY_CHUNK, &(TextChunk){kind, text}, sizeof(TextChunk));
    }
}

void recorder_new_meshes(Recorder *recorder, const WorldDef *tuned)
{
    if (!recorder->has_failed) {
        batch_add(&recorder->batch, ENTRY_MESHES, (const void *)&tuned, sizeof(const WorldDef *));
    }
}

void recorder_retuned(Recorder *recorder, char *stored_text)
{
    add_chunk(recorder, CHUNK_SETTINGS, stored_text);
}

void recorder_note(Recorder *recorder, bool is_error, const char *text)
{
    size_t size = strlen(text) + 1;
    add_chunk(recorder, is_error ? CHUNK_ERROR : CHUNK_NOTE, memcpy(NEW_ARRAY(char, size), text, size));
}

const Error *recorder_failure(const Recorder *recorder)
{
    return recorder->has_failed ? &recorder->failure : NULL;
}

static void finish(Recorder *recorder)
{
    if (!recorder->has_failed) {
        add_digest(recorder);
        batch_writer_offer(recorder->batch_writer, &recorder->batch, true);
    }
    uint64_t tick = batch_writer_stop(recorder->batch_writer);
    if (!recorder->has_failed) {
        chunk_write(&recorder->writer, CHUNK_END, tick, NULL, 0);
    }
    check(recorder, recorder->writer.failure);
    // A file system may say only now that it is full. A pipe has nothing to flush.
    int cause = file_sync(recorder->writer.descriptor);
    check(recorder, cause == UV_EINVAL || cause == UV_EROFS ? 0 : cause);
}

static bool release(Recorder *recorder, bool keeps_file, Error *error)
{
    if (recorder->batch_writer) {
        finish(recorder);
    }
    if (recorder->sim) {
        sim_watch_commands(recorder->sim, NULL, NULL);
    }
    if (recorder->made_file && (!keeps_file || (recorder->has_failed && recorder->options.is_offline))) {
        file_remove(recorder->path);
    }
    if (recorder->writer.descriptor >= 0) {
        file_close(recorder->writer.descriptor);
    }
    bool is_whole = !recorder->has_failed;
    *error = recorder->failure;
    batch_discard(&recorder->batch);
    ARRAY_FREE(&recorder->batch);
    ARRAY_FREE(&recorder->encoded);
    chunk_writer_free(&recorder->writer);
    sampler_destroy(recorder->sampler);
    shapes_destroy(recorder->shapes);
    arena_free(&recorder->arena);
    free(recorder);
    return is_whole;
}

bool recorder_close(Recorder *recorder, Error *error)
{
    return release(recorder, recorder->sim && sim_steps(recorder->sim) > 0, error);
}

void recorder_discard(Recorder *recorder)
{
    release(recorder, false, &(Error){0});
}
