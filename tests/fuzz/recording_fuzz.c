// The reader of recordings. Random bytes would get no further than a checksum, so most inputs are patches to the
// contents of a real recording, which is then sealed again.
#include "fuzz.h"

#include "recording/detections.h"
#include "recording/format/stored_world.h"
#include "recording/recorder.h"
#include "recording/resealing.h"
#include "recording/skirmish.h"
#include "recording/state.h"
#include "recording/verify.h"
#include "support/scratch_files.h"
#include "support/test_world.h"

#include <fcntl.h>
#include <unistd.h>

enum {
    TICKS = 24
};

typedef enum Aim {
    AIM_AT_FILE, // its own bytes, unsealed
    AIM_AT_ANY_CHUNK,
    AIM_AT_REPLAY,
    AIM_AT_RECORDS, // this and all above: by far the quickest
    AIM_COUNT = 8,
} Aim;

static const char *path;
static LoadedWorld *world;
static OpenChunks seed;
static Recording *kept_open;

static void add_other_chunks(void *unused, Sim *sim, Recorder *recorder)
{
    (void)unused;
    if (sim_tick(sim) == TICKS / 2) {
        recorder_retuned(recorder, stored_world_text(world));
        recorder_note(recorder, false, "changed\nnothing");
    }
}

void fuzz_prepare(void)
{
    world = test_world(SKIRMISH_WORLD, WORLD_ALL);
    const char *seed_path = scratch_path("seed.earshot");
    path = scratch_path("patched.earshot");
    skirmish_record(world, seed_path, TICKS, add_other_chunks, NULL);
    seed = chunks_unseal(seed_path);
    kept_open = recording_open(seed_path, &(Error){0});
    for (int aim = 0; aim < AIM_COUNT; aim++) {
        fuzz_seed((uint8_t[64]){(uint8_t)aim, 1, 40, 0, 1}, 64);
    }
}

// Each patch is a chunk, an offset, a length and so many bytes.
static OpenChunks patched(ByteCursor *input, uint32_t first, uint32_t count)
{
    OpenChunks chunks = {0};
    for (uint32_t i = first; i < first + count; i++) {
        ARRAY_PUSH(&chunks, (OpenChunk){.chunk = seed.items[i].chunk});
        put_bytes(&chunks.items[i - first].plain, seed.items[i].plain.items, seed.items[i].plain.count);
    }
    while (chunks.count > 0 && !input->overran) {
        OpenChunk *one = &chunks.items[take_fixed(input, 1) % chunks.count];
        size_t at = take_fixed(input, 2) % (one->plain.count + 1);
        size_t size = take_fixed(input, 1) % 32;
        const uint8_t *bytes = take_bytes(input, size);
        if (bytes && size == 0) {
            one->plain.count = (uint32_t)at;
        } else if (bytes && at + size <= one->plain.count) {
            memcpy(one->plain.items + at, bytes, size);
        }
    }
    return chunks;
}

// What the header promises of an event, checked by using it.
static void use_event(void *def, uint64_t tick, const Event *event)
{
    (void)tick;
    const SoundKind *sounds = ((const WorldDef *)def)->sounds.items;
    if ((event->kind == EVENT_SOUND && !*sounds[event->sound.kind].name) ||
        (event->kind == EVENT_ALERT && !ALERT_LEVEL_NAMES[event->alert.level])) {
        abort();
    }
}

static void view(Recording *recording)
{
    Error error;
    WorldSnapshot snapshot = {0};
    const uint64_t ticks[] = {TICKS, 3, 4};
    for (size_t i = 0; i < COUNT_OF(ticks); i++) {
        recording_snapshot(recording, ticks[i], &snapshot, &error);
    }
    recording_events(recording, 0, TICKS, use_event, (void *)recording_world(recording)->def, &error);
    recording_settings(recording, TICKS);
    world_snapshot_free(&snapshot);
}

static void replay(Recording *recording, bool verifies)
{
    Error error;
    Comparison comparison = {0};
    Replay *replay = replay_create(recording, &(ReplayOptions){world, .follows_tuning = true}, &error);
    if (replay && verifies) {
        replay_verify(replay, &(Verdict){0}, &error);
    } else if (replay) {
        detections_compare(replay, &comparison, &error);
    }
    comparison_free(&comparison);
    replay_destroy(replay);
}

// Swaps the chunks of a recording that is open already, which spares loading its world.
static void fuzz_records(ByteCursor *input, Aim aim)
{
    uint32_t count = kept_open->chunks.count;
    OpenChunks chunks = patched(input, seed.count - count, count);
    chunks_reseal(&chunks, path);
    chunks_free(&chunks);
    close(kept_open->reader.descriptor);
    kept_open->reader.descriptor = open(path, O_RDONLY);
    kept_open->reader.chain = 0;
    chunk_reader_start(&kept_open->reader, &(Error){0});
    for (uint32_t i = 0; i < count; i++) {
        chunk_next(&kept_open->reader, &kept_open->chunks.items[i]);
    }
    viewing_destroy(kept_open->viewing);
    kept_open->viewing = NULL;
    if (aim == AIM_AT_REPLAY) {
        replay(kept_open, input->size % 2);
    } else {
        view(kept_open);
    }
}

static void fuzz_file(ByteCursor *input, Aim aim)
{
    OpenChunks chunks = patched(aim == AIM_AT_FILE ? &(ByteCursor){0} : input, 0, seed.count);
    chunks_reseal(&chunks, path);
    chunks_free(&chunks);
    if (aim == AIM_AT_FILE) {
        int descriptor = open(path, O_WRONLY);
        off_t at = (off_t)take_fixed(input, 2) % 12000;
        if (pwrite(descriptor, input->bytes + input->at, input->size - input->at, at) < 0) {
            abort();
        }
        close(descriptor);
    }
    Recording *recording = recording_open(path, &(Error){0});
    if (recording) {
        view(recording);
    }
    recording_close(recording);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    ByteCursor input = {data, .size = size};
    Aim aim = (Aim)(take_fixed(&input, 1) % AIM_COUNT);
    if (size > 0) {
        (aim < AIM_AT_REPLAY ? fuzz_file : fuzz_records)(&input, aim);
    }
    return 0;
}
