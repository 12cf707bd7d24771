// The outside of a save: its header, its checksum and its words.
#include "save/state.h"

#include <stdarg.h>
#include <stdio.h>

static const uint8_t SIGNATURE[12] = {0x89, 'E', 'A', 'R', 'S', 'A', 'V', 'E', '\r', '\n', 0x1A, '\n'};

enum {
    CHECKED_FROM = 24, // after the signature, the version and the checksum
    HEADER_SIZE = CHECKED_FROM + 8,
    MOST_WORDS = 1 << 20,
};

// Each step can be undone, so damage within any one of its words always shows.
static uint64_t checksum_of(const uint8_t *bytes, size_t size)
{
    ByteCursor cursor = {bytes, size, CHECKED_FROM, false};
    uint64_t checksum = 0;
    while (cursor.at < size) {
        checksum = hash_chain(checksum, take_fixed(&cursor, min_u32(sizeof checksum, (uint32_t)(size - cursor.at))));
    }
    return checksum;
}

void archive_close(Archive *archive)
{
    if (archive) {
        ARRAY_FREE(&archive->scope.slots);
        ARRAY_FREE(&archive->words);
        ARRAY_FREE(&archive->out);
        id_map_free(&archive->word_places);
        arena_free(&archive->arena);
        free(archive);
    }
}

// ---- Saving ----

Archive *archive_create(uint64_t bake)
{
    Archive *archive = NEW(Archive);
    archive->mode = ARCHIVE_SAVING;
    ARCHIVE_VALUE(archive, "bake", bake, AS_BITS);
    return archive;
}

static void put_header(Bytes *bytes, uint64_t checksum, uint32_t tree_size, uint32_t words_size)
{
    bytes->count = 0;
    put_bytes(bytes, SIGNATURE, sizeof SIGNATURE);
    put_fixed(bytes, SAVE_VERSION, 4);
    put_fixed(bytes, checksum, 8);
    put_fixed(bytes, tree_size, 4);
    put_fixed(bytes, words_size, 4);
}

bool archive_finish(Archive *archive, Bytes *bytes, Error *error)
{
    Bytes *out = &archive->out;
    uint32_t tree_size = out->count;
    for (uint32_t i = 0; i < archive->words.count; i++) {
        put_bytes(out, archive->words.items[i], strlen(archive->words.items[i]) + 1);
    }
    put_header(bytes, 0, tree_size, out->count - tree_size);
    put_bytes(bytes, out->items, out->count);

    Bytes header = {0};
    put_header(&header, checksum_of(bytes->items, bytes->count), tree_size, out->count - tree_size);
    memcpy(bytes->items, header.items, header.count);
    ARRAY_FREE(&header);

    bool is_whole = archive_check(archive, error);
    archive_close(archive);
    return is_whole;
}

// ---- Loading ----

// Whatever follows the words is no part of the save: some platforms round a file's size up.
static bool check_header(const uint8_t *bytes, size_t size, uint32_t *tree_end, uint32_t *end, Error *error)
{
    if (size == 0 || memcmp(bytes, SIGNATURE, size < sizeof SIGNATURE ? size : sizeof SIGNATURE) != 0) {
        return FAIL(error, size == 0 ? "the save is empty" : "this is not one of Earshot's saves");
    }
    ByteCursor cursor = {bytes, .size = size};
    take_bytes(&cursor, sizeof SIGNATURE);
    uint32_t version = (uint32_t)take_fixed(&cursor, 4);
    if (version > SAVE_VERSION) {
        return FAIL(error, "the save is of version %u, and this Earshot reads up to %d; use a newer Earshot", version,
                    SAVE_VERSION);
    }
    uint64_t checksum = take_fixed(&cursor, 8);
    uint64_t tree_size = take_fixed(&cursor, 4);
    uint64_t whole_size = HEADER_SIZE + tree_size + take_fixed(&cursor, 4);
    if (whole_size > size) {
        return FAIL(error, "the save is cut short: it has only %llu bytes", (unsigned long long)size);
    }
    if (version == 0 || whole_size > INT32_MAX || checksum != checksum_of(bytes, whole_size)) {
        return FAIL(error, "the save is damaged: its checksum does not match");
    }
    *tree_end = HEADER_SIZE + (uint32_t)tree_size;
    *end = (uint32_t)whole_size;
    return true;
}

static void list_words(Archive *archive, uint32_t start, uint32_t end)
{
    const uint8_t *word = archive->in + start;
    for (const uint8_t *nul; archive->words.count < MOST_WORDS && (nul = memchr(word, 0, archive->in + end - word));) {
        ARRAY_PUSH(&archive->words, (const char *)word);
        word = nul + 1;
    }
}

Archive *archive_open(const void *bytes, size_t size, uint64_t bake, Error *error)
{
    uint32_t tree_end;
    uint32_t end;
    if (!check_header(bytes, size, &tree_end, &end, error)) {
        return NULL;
    }
    Archive *archive = NEW(Archive);
    *archive = (Archive){ARCHIVE_LOADING, .scope.ticks_per_saved_tick = 1, .in = bytes,
                         .group = {"", HEADER_SIZE, HEADER_SIZE, tree_end}};
    list_words(archive, tree_end, end);
    uint64_t saved_bake = ~bake;
    ARCHIVE_VALUE(archive, "bake", saved_bake, AS_BITS);
    archive->is_rebaked = saved_bake != bake;
    return archive;
}

// ---- Any archive ----

uint64_t archive_digest(Archiver *archiver, void *value, const ArchiveScope *scope)
{
    Archive archive = {ARCHIVE_DIGESTING, .scope = *scope};
    archiver(&archive, value);
    return archive.digest;
}

ArchiveScope *archive_scope(Archive *archive)
{
    return &archive->scope;
}

bool archive_is_loading(const Archive *archive)
{
    return archive->mode == ARCHIVE_LOADING;
}

bool archive_is_digesting(const Archive *archive)
{
    return archive->mode == ARCHIVE_DIGESTING;
}

bool archive_is_rebaked(const Archive *archive)
{
    return archive->is_rebaked;
}

void archive_refuse(Archive *archive, const char *format, ...)
{
    if (!archive->has_failed) {
        char text[sizeof archive->error.message];
        va_list arguments;
        va_start(arguments, format);
        vsnprintf(text, sizeof text, format, arguments);
        va_end(arguments);
        error_set(&archive->error, "%s", text);
        archive->has_failed = true;
    }
}

bool archive_check(const Archive *archive, Error *error)
{
    if (archive->has_failed) {
        *error = archive->error;
    }
    return !archive->has_failed;
}

void archive_drop(Archive *archive)
{
    archive->is_dropped = true;
}

bool archive_has_loaded(const Archive *archive)
{
    return archive->mode == ARCHIVE_LOADING && !archive->is_dropped && !archive->has_failed;
}
