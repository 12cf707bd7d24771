// The inside of an archive, for the files of this folder. Everything else uses archive.h.
#pragma once

#include "base/arena.h"
#include "base/id_map.h"
#include "base/random.h"
#include "base/settings.h"
#include "save/archive.h"

#include <assert.h>

// The numbers are in the format.
typedef enum MemberType {
    MEMBER_INTEGER,
    MEMBER_WORD,
    MEMBER_FLOATS,
    MEMBER_DOUBLE,
    MEMBER_TEXT,
    MEMBER_GROUP,
    MEMBER_TYPES = 8
} MemberType;

typedef struct Member {
    const char *key;
    MemberType type;
    const uint8_t *bytes;
    uint32_t size;
} Member;

typedef enum ArchiveMode {
    ARCHIVE_SAVING,
    ARCHIVE_LOADING,
    ARCHIVE_DIGESTING,
} ArchiveMode;

struct Archive {
    ArchiveMode mode;
    ArchiveScope scope;
    ArchiveGroup group;
    ARRAY(const char *) words; // every key, choice and name
    Arena arena;
    bool has_failed;
    Error error;

    // Saving.
    Bytes out;
    IdMap word_places;

    // Loading.
    const uint8_t *in;
    bool is_rebaked, is_dropped;
    uint32_t guess;

    uint64_t digest;
};

// members.c
void member_put(Archive *archive, const char *key, MemberType type, const void *bytes, size_t size);
void member_put_integer(Archive *archive, const char *key, MemberType type, int64_t value);
void member_put_word(Archive *archive, const char *key, const char *word);
// Of the current group. False at its end, or where it has no such key.
bool member_next(Archive *archive, Member *member);
bool member_find(Archive *archive, const char *key, Member *member);
// These refuse a member of another type.
bool member_expect(Archive *archive, const Member *member, MemberType type);
int64_t member_integer(Archive *archive, const Member *member);
const char *member_word(Archive *archive, const Member *member);
// As archive_enter(). Null is an empty group.
ArchiveGroup member_enter(Archive *archive, const Member *member);
// As archive_leave(), but an item of a list keeps its place even if it is empty.
void member_leave(Archive *archive, ArchiveGroup outer, bool keeps_empty);

// values.c: one value, or one item of a field. `member` is null where the save has none.
void value_save(Archive *archive, const SavedField *row, const char *key, void *value);
void value_load(Archive *archive, const SavedField *row, const Member *member, void *value);
