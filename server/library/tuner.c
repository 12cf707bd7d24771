// It asks after each path, rather than have the kernel watch a file or its folder. That also sees a save by renaming, a
// link that is pointed elsewhere, and a folder that is shared over a network or into a container.
#include "library/tuner.h"

#include "content/cache/digest.h"
#include "os/files.h"
#include "os/thread.h"
#include "recording/format/stored_world.h"

#include <string.h>

enum {
    LOOK_EVERY_MS = 100, // a file is read once it has stood still for as long
    MOST_FILES = 1024,
    NEVER_READ = 0,
};

static const char UNCHANGED[] = "read again: no setting differs";

struct Tuner {
    const EarshotLevel *level;
    TextArray files;     // every one that a load has tried
    uint64_t read_stamp; // of those, when they were last read
    bool is_rereading;   // the next reading may be due to no save
    Tunings tunings;
    Arena arena;

    uv_thread_t thread;
    atomic_bool is_stopping;
    atomic_bool has_save; // the thread leaves `save` alone until that is taken
    Save save;
    Arena accounts[2]; // of the latest save, and of the one before, which may still be in use
    uint32_t save_count;
};

static void watch(void *user, const char *path)
{
    Tuner *tuner = user;
    for (uint32_t i = 0; i < tuner->files.count; i++) {
        if (strcmp(tuner->files.items[i], path) == 0) {
            return;
        }
    }
    if (tuner->files.count < MOST_FILES) {
        ARRAY_PUSH(&tuner->files, text_format(&tuner->arena, "%s", path));
    }
}

// It differs once any of the files does.
static uint64_t stamp_of(const Tuner *tuner, time_t *newest_unix_s)
{
    uint64_t stamp = 0;
    for (uint32_t i = 0; i < tuner->files.count; i++) {
        uv_stat_t status = file_status(tuner->files.items[i]);
        const int64_t facts[] = {(int64_t)status.st_ino, (int64_t)status.st_size, status.st_ctim.tv_sec,
                                 status.st_ctim.tv_nsec, status.st_mtim.tv_sec,   status.st_mtim.tv_nsec};
        stamp = digest_checksum(stamp, facts, sizeof facts);
        *newest_unix_s = status.st_ctim.tv_sec > *newest_unix_s ? status.st_ctim.tv_sec : *newest_unix_s;
    }
    return stamp;
}

static Save prepare(Tuner *tuner, const LoadedWorld *changed, Arena *arena)
{
    Tuning *tuning = tuning_create(tuner->level->world, tunings_latest(&tuner->tunings), changed);
    Save save = {.account = text_format(arena, "%s", *tuning->account ? tuning->account : UNCHANGED)};
    if (tuning->applied_count == 0) {
        tuning_free(tuning);
        return save;
    }
    ARRAY_PUSH(&tuner->tunings, tuning);
    save.def = &tuning->file.def;
    save.has_meshes = tuning->edits.has_meshes;
    save.stored_text = stored_world_text(changed);
    return save;
}

// As a server that started with it would find.
static bool fits(const LoadedWorld *changed, Error *error)
{
    return world_can_be_baked(changed, error) &&
           navmesh_check(changed->level.def, &changed->def->navigation.body, error);
}

// A file that is new to the list changes the stamp, and so is read once more. That reading has nothing to say.
static void read_again(Tuner *tuner)
{
    uint32_t known_files = tuner->files.count;
    Arena arena = {0};
    Error error;
    WorldOptions options = {.tried_file = watch, .user = tuner};
    LoadedWorld *changed = level_read_world(tuner->level, options, &arena, NULL, &error);
    bool is_good = changed && fits(changed, &error);
    Save save = is_good ? prepare(tuner, changed, &arena)
                        : (Save){text_format(&arena, "keeping the old settings: %s", error.message), .is_error = true};
    world_free(changed);
    bool is_echo = tuner->is_rereading && !save.def && strcmp(save.account, tuner->save.account) == 0;
    tuner->is_rereading = tuner->files.count > known_files;
    if (is_echo) {
        arena_free(&arena);
        return;
    }
    Arena *oldest = &tuner->accounts[tuner->save_count++ % COUNT_OF(tuner->accounts)];
    arena_free(oldest);
    *oldest = arena;
    tuner->save = save;
    atomic_store(&tuner->has_save, true);
}

static void run(void *argument)
{
    Tuner *tuner = argument;
    for (uint64_t previous = NEVER_READ; !atomic_load(&tuner->is_stopping);) {
        uv_sleep(LOOK_EVERY_MS);
        uint64_t stamp = stamp_of(tuner, &(time_t){0});
        if (stamp != tuner->read_stamp && stamp == previous && !atomic_load(&tuner->has_save)) {
            tuner->read_stamp = stamp;
            read_again(tuner);
        }
        previous = stamp;
    }
}

static void release(Tuner *tuner)
{
    tunings_free(&tuner->tunings);
    ARRAY_FREE(&tuner->files);
    arena_free(&tuner->accounts[0]);
    arena_free(&tuner->accounts[1]);
    arena_free(&tuner->arena);
    free(tuner);
}

Tuner *tuner_start(const EarshotLevel *level)
{
    const LoadedWorld *world = level->world;
    if (world->files.count == 0 || file_is_special(world->files.items[0])) {
        return NULL; // a pipe cannot be read twice
    }
    Tuner *tuner = NEW(Tuner);
    tuner->level = level;
    tuner->save.account = UNCHANGED;
    for (uint32_t i = 0; i < world->files.count; i++) {
        watch(tuner, world->files.items[i]);
    }
    time_t newest_unix_s = 0;
    uint64_t stamp = stamp_of(tuner, &newest_unix_s);
    tuner->is_rereading = newest_unix_s >= level->read_unix_s; // it may have been saved during a bake
    tuner->read_stamp = tuner->is_rereading ? NEVER_READ : stamp;
    if (!thread_start(&tuner->thread, run, tuner)) {
        release(tuner);
        return NULL;
    }
    return tuner;
}

bool tuner_take(Tuner *tuner, Save *save)
{
    if (!atomic_load(&tuner->has_save)) {
        return false;
    }
    *save = tuner->save;
    atomic_store(&tuner->has_save, false);
    return true;
}

void tuner_stop(Tuner *tuner)
{
    if (!tuner) {
        return;
    }
    atomic_store(&tuner->is_stopping, true);
    uv_thread_join(&tuner->thread);
    if (atomic_load(&tuner->has_save)) {
        free(tuner->save.stored_text);
    }
    release(tuner);
}
