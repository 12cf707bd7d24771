// The bytes of the tree: each member of a group is a tag, a size and its contents.
#include "save/state.h"

enum {
    LONGEST_HEAD = 10 // two varints
};

// ---- Saving ----

static uint32_t place_of_word(Archive *archive, const char *word)
{
    uint64_t hash = 0;
    for (const char *letter = word; *letter; letter++) {
        hash = (hash ^ (unsigned char)*letter) * 0x100000001B3U;
    }
    uint32_t place;
    while ((place = id_map_get(&archive->word_places, hash)) != NO_ID &&
           strcmp(archive->words.items[place], word) != 0) {
        hash++;
    }
    if (place == NO_ID) {
        place = archive->words.count;
        ARRAY_PUSH(&archive->words, arena_copy_text(&archive->arena, word, strlen(word)));
        id_map_set(&archive->word_places, hash, place);
    }
    return place;
}

static void put_head(Archive *archive, const char *key, MemberType type, size_t size)
{
    put_unsigned(&archive->out, place_of_word(archive, key) * MEMBER_TYPES + type);
    put_unsigned(&archive->out, (uint32_t)size);
}

void member_put(Archive *archive, const char *key, MemberType type, const void *bytes, size_t size)
{
    if (archive->out.count + size > SAVE_MAX_BYTES) {
        archive_refuse(archive, "a save takes at most %d MB", SAVE_MAX_BYTES >> 20);
    } else {
        put_head(archive, key, type, size);
        put_bytes(&archive->out, bytes, size);
    }
}

// Little-endian and zigzag, without the zeroes at its end.
void member_put_integer(Archive *archive, const char *key, MemberType type, int64_t value)
{
    uint8_t bytes[sizeof value];
    size_t size = 0;
    for (uint64_t rest = value < 0 ? ~((uint64_t)value << 1) : (uint64_t)value << 1; rest; rest >>= 8) {
        bytes[size++] = (uint8_t)rest;
    }
    member_put(archive, key, type, bytes, size);
}

void member_put_word(Archive *archive, const char *key, const char *word)
{
    member_put_integer(archive, key, MEMBER_WORD, place_of_word(archive, word));
}

// Its size is known only now, so its contents move up to make room for its head.
static void put_group_head(Archive *archive)
{
    Bytes *out = &archive->out;
    uint32_t start = archive->group.start;
    uint32_t size = out->count - start;
    put_head(archive, archive->group.key, MEMBER_GROUP, size);
    uint8_t head[LONGEST_HEAD];
    size_t head_size = out->count - start - size;
    memcpy(head, out->items + start + size, head_size);
    memmove(out->items + start + head_size, out->items + start, size);
    memcpy(out->items + start, head, head_size);
}

// ---- Loading ----

bool member_next(Archive *archive, Member *member)
{
    ArchiveGroup *group = &archive->group;
    if (archive->has_failed || group->next == group->end) {
        return false;
    }
    ByteCursor cursor = {archive->in, group->end, group->next, false};
    uint32_t tag = take_unsigned(&cursor);
    uint32_t size = take_unsigned(&cursor);
    const uint8_t *bytes = take_bytes(&cursor, size);
    if (!bytes || tag / MEMBER_TYPES >= archive->words.count) {
        archive_refuse(archive, "the save is damaged at byte %u", group->next);
        return false;
    }
    *member = (Member){archive->words.items[tag / MEMBER_TYPES], tag % MEMBER_TYPES, bytes, size};
    group->next = (uint32_t)cursor.at;
    return true;
}

// Members are mostly asked for in the order that they were saved in, so the search goes on from the last find.
bool member_find(Archive *archive, const char *key, Member *member)
{
    ArchiveGroup *group = &archive->group;
    uint32_t first = group->next = group->next == group->end ? group->start : group->next;
    while (member_next(archive, member)) {
        if (strcmp(member->key, key) == 0) {
            return true;
        }
        group->next = group->next == group->end ? group->start : group->next;
        if (group->next == first) {
            break;
        }
    }
    return false;
}

bool member_expect(Archive *archive, const Member *member, MemberType type)
{
    bool is_number = type == MEMBER_INTEGER || type == MEMBER_WORD || type == MEMBER_DOUBLE;
    bool fits = member->type == type && (!is_number || member->size <= sizeof(uint64_t));
    if (!fits) {
        archive_refuse(archive, "the save is damaged: \"%.64s\" holds the wrong kind of value", member->key);
    }
    return fits;
}

static int64_t integer_of(Archive *archive, const Member *member, MemberType type)
{
    ByteCursor cursor = {member->bytes, .size = member->size};
    uint64_t code = member_expect(archive, member, type) ? take_fixed(&cursor, member->size) : 0;
    return (int64_t)(code & 1 ? ~(code >> 1) : code >> 1);
}

int64_t member_integer(Archive *archive, const Member *member)
{
    return integer_of(archive, member, MEMBER_INTEGER);
}

const char *member_word(Archive *archive, const Member *member)
{
    uint64_t place = (uint64_t)integer_of(archive, member, MEMBER_WORD);
    if (place >= archive->words.count) {
        archive_refuse(archive, "the save is damaged: \"%.64s\" holds a word that it does not list", member->key);
        return "";
    }
    return archive->words.items[place];
}

// ---- Groups ----

ArchiveGroup member_enter(Archive *archive, const Member *member)
{
    ArchiveGroup outer = archive->group;
    archive->group = (ArchiveGroup){0};
    if (member && member_expect(archive, member, MEMBER_GROUP)) {
        uint32_t start = (uint32_t)(member->bytes - archive->in);
        archive->group = (ArchiveGroup){member->key, start, start, start + member->size};
    }
    return outer;
}

ArchiveGroup archive_enter(Archive *archive, const char *key)
{
    if (archive->mode == ARCHIVE_LOADING) {
        Member member;
        return member_enter(archive, member_find(archive, key, &member) ? &member : NULL);
    }
    ArchiveGroup outer = archive->group;
    archive->group = (ArchiveGroup){key, .start = archive->out.count};
    return outer;
}

void member_leave(Archive *archive, ArchiveGroup outer, bool keeps_empty)
{
    if (archive->mode == ARCHIVE_DIGESTING) {
        archive->digest = hash_chain(archive->digest, MEMBER_GROUP);
    } else if (archive->mode == ARCHIVE_SAVING && (keeps_empty || archive->out.count > archive->group.start)) {
        put_group_head(archive);
    }
    archive->group = outer;
}

void archive_leave(Archive *archive, ArchiveGroup outer)
{
    member_leave(archive, outer, false);
}

// ---- Lists ----

ArchiveList archive_list(Archive *archive, const char *key, uint32_t count, uint32_t most)
{
    ArchiveList list = {archive, .index = UINT32_MAX, .count = archive->mode == ARCHIVE_LOADING ? most : count,
                        .was_dropped = archive->is_dropped};
    list.outer = archive_enter(archive, key);
    return list;
}

ArchiveList archive_by_name(Archive *archive, const char *key, const char *among, uint32_t count)
{
    ArchiveList list = archive_list(archive, key, count, count);
    list.among = among;
    return list;
}

static bool enter_item_to_load(ArchiveList *list)
{
    Archive *archive = list->archive;
    const ArchiveScope *scope = &archive->scope;
    for (Member member; member_next(archive, &member);) {
        list->index = list->among ? (uint32_t)scope->place_of(scope->user, list->among, member.key, &archive->guess)
                                  : list->index + 1;
        if (list->index < list->count) {
            list->items = member_enter(archive, &member);
            return true;
        }
    }
    return false;
}

static bool enter_item_to_save(ArchiveList *list)
{
    Archive *archive = list->archive;
    const ArchiveScope *scope = &archive->scope;
    while (++list->index < list->count) {
        bool is_named = list->among && archive->mode == ARCHIVE_SAVING;
        const char *key = is_named ? scope->name_at(scope->user, list->among, (int32_t)list->index) : "";
        if (key) {
            list->items = archive_enter(archive, key);
            return true;
        }
    }
    return false;
}

bool archive_next(ArchiveList *list)
{
    Archive *archive = list->archive;
    if (list->is_in_item) {
        member_leave(archive, list->items, !list->among);
    }
    list->is_in_item = archive->mode == ARCHIVE_LOADING ? enter_item_to_load(list) : enter_item_to_save(list);
    archive->is_dropped = !list->is_in_item && list->was_dropped;
    if (!list->is_in_item) {
        archive_leave(archive, list->outer);
    }
    return list->is_in_item;
}
