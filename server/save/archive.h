// A save: a tree of values with keys, whose bytes FORMAT.md describes. One function for each piece of state walks it
// with an Archive, which is saving, loading or making a digest. fields.h has the rows for structs, and this file the
// calls for state of other shapes.
//
//     Archive *archive = archive_create(bake);            Archive *archive = archive_open(bytes, size, bake, &error);
//     sim_save(sim, archive);                             Sim *sim = sim_load(world, level, &config, archive, &error);
//     archive_finish(archive, &bytes, &error);            archive_close(archive);
//
// Once a load has failed, all that follows finds nothing. So a caller checks once, at the end.
#pragma once

#include "base/bytes.h"
#include "base/error.h"
#include "save/fields.h"

enum {
    SAVE_VERSION = 1,
    SAVE_MAX_BYTES = 1 << 30,
};

// `bake` is a digest of all that was baked for the level.
Archive *archive_create(uint64_t bake);
// Frees the archive, and replaces `bytes`. False for a save that would be too large.
bool archive_finish(Archive *archive, Bytes *bytes, Error *error);

// Safe for any bytes, which outlive it.
Archive *archive_open(const void *bytes, size_t size, uint64_t bake, Error *error);
void archive_close(Archive *archive);

// What the values mean in the simulation at hand.
typedef struct ArchiveScope {
    void *user;
    const char *(*name_at)(void *user, const char *among, int32_t place);
    // NO_NAME where it is gone. `guess` is as in name_list_find().
    int32_t (*place_of)(void *user, const char *among, const char *name, uint32_t *guess);
    // Turns a saved id into today's. Returns the bit of its kind, or 0 for one who is gone.
    unsigned (*find_actor)(void *user, Archive *archive, uint32_t *id);
    IdArray slots; // where each saved slot is now; the archive frees it
    double now_s;
    double ticks_per_saved_tick;
    uint64_t revision;
} ArchiveScope;

ArchiveScope *archive_scope(Archive *archive);

// Of all that `archiver` would save. It allocates nothing.
uint64_t archive_digest(Archiver *archiver, void *value, const ArchiveScope *scope);

bool archive_is_loading(const Archive *archive);
bool archive_is_digesting(const Archive *archive);
// Whether the level has been edited or baked otherwise since the save, so that what was found out about it is stale.
bool archive_is_rebaked(const Archive *archive);
// For what contradicts itself. Only the first reason is kept.
__attribute__((format(printf, 2, 3))) void archive_refuse(Archive *archive, const char *format, ...);
// False, with the reason, if it has failed.
bool archive_check(const Archive *archive, Error *error);

// The item of the enclosing list that is being loaded makes no sense any more, and is left out.
void archive_drop(Archive *archive);
// Whether it is loading an item that is to be kept.
bool archive_has_loaded(const Archive *archive);

// ---- Structs and single values ----

void archive_fields(Archive *archive, const SavedField *rows, size_t row_count, void *self);
// For rows that name every member of the struct, as tests/saving/rows_test.py checks.
#define ARCHIVE_FIELDS(archive, rows, self) archive_fields(archive, rows, COUNT_OF(rows), self)

// ARCHIVE_VALUE(archive, "locked", door->locked, AS_FLAG)
#define ARCHIVE_VALUE(archive, name, value, ...) \
    archive_fields(archive, &(SavedField){.key = (name), .item_size = sizeof(value), __VA_ARGS__}, 1, &(value))

// The same, but only where it is not the usual. So it follows a patch that changes that, unless the game has set it.
#define ARCHIVE_CHANGED(archive, name, value, usual, ...)                               \
    (archive_is_loading(archive) || archive_is_digesting(archive) || (value) != (usual) \
         ? ARCHIVE_VALUE(archive, name, value, __VA_ARGS__)                             \
         : (void)0)

// ---- Groups and lists ----

// Where an archive is: the bytes of a group that is being loaded, or the start of one that is being saved.
typedef struct ArchiveGroup {
    const char *key;
    uint32_t start, next, end;
} ArchiveGroup;

// Returns what archive_leave() needs. A group that holds nothing is not saved, and one that is missing is empty.
ArchiveGroup archive_enter(Archive *archive, const char *key);
void archive_leave(Archive *archive, ArchiveGroup outer);

typedef struct ArchiveList {
    Archive *archive;
    uint32_t index; // of the current item
    uint32_t count;
    const char *among;
    ArchiveGroup outer, items;
    bool is_in_item, was_dropped;
} ArchiveList;

// Each item is a group. A save has `count` of them, and a load as many as it finds, up to `most`. Never leave the loop
// early.
//
//     for (ArchiveList list = archive_list(archive, "boxes", count, most); archive_next(&list);)
ArchiveList archive_list(Archive *archive, const char *key, uint32_t count, uint32_t most);
// The same for state beside one of the world's lists, whose length is `count`. `index` is the place in that. A load
// comes only to those which had something to save, and are still in the world.
ArchiveList archive_by_name(Archive *archive, const char *key, const char *among, uint32_t count);
bool archive_next(ArchiveList *list);
