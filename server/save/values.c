// One value of a row's type: from memory to a member or the digest, and back.
#include "base/spelling.h"
#include "save/state.h"

enum {
    MOST_FLOATS = 32
};

// An hour at the highest tick rate is half a million, so this is beyond any match and still exact in a double.
#define MOST_TICKS 1e12
#define STALE_REVISION UINT64_MAX

static int64_t integer_at(const SavedField *row, const void *value)
{
    switch (row->item_size) {
    case sizeof(uint8_t):
        return *(const uint8_t *)value;
    case sizeof(uint16_t):
        return *(const uint16_t *)value;
    case sizeof(uint32_t):
        return row->min < 0 ? (int64_t) * (const int32_t *)value : *(const uint32_t *)value;
    default:
        assert(row->item_size == sizeof(int64_t));
        return *(const int64_t *)value;
    }
}

static void set_integer(const SavedField *row, void *value, int64_t number)
{
    switch (row->item_size) {
    case sizeof(uint8_t):
        *(uint8_t *)value = (uint8_t)number;
        break;
    case sizeof(uint16_t):
        *(uint16_t *)value = (uint16_t)number;
        break;
    case sizeof(uint32_t):
        *(uint32_t *)value = (uint32_t)number;
        break;
    default:
        *(int64_t *)value = number;
    }
}

// ---- Saving ----

static void save_integer(Archive *archive, const char *key, int64_t number)
{
    if (archive->mode == ARCHIVE_DIGESTING) {
        archive->digest = hash_chain(archive->digest, (uint64_t)number);
    } else {
        member_put_integer(archive, key, MEMBER_INTEGER, number);
    }
}

// `width` bytes at a time, little-endian, and without the zeroes at the end.
static void save_reals(Archive *archive, const char *key, const char *value, size_t size, size_t width)
{
    uint8_t bytes[MOST_FLOATS * sizeof(float)];
    assert(size <= sizeof bytes && size % width == 0);
    size_t used = 0;
    for (size_t at = 0; at < size; at += width) {
        uint32_t narrow;
        uint64_t bits;
        if (width == sizeof narrow) {
            memcpy(&narrow, value + at, sizeof narrow);
            bits = narrow;
        } else {
            memcpy(&bits, value + at, sizeof bits);
        }
        archive->digest = hash_chain(archive->digest, bits);
        for (size_t i = 0; archive->mode == ARCHIVE_SAVING && i < width; i++) {
            bytes[at + i] = (uint8_t)(bits >> 8 * i);
            used = bytes[at + i] ? at + i + 1 : used;
        }
    }
    if (archive->mode == ARCHIVE_SAVING) {
        member_put(archive, key, width == sizeof(float) ? MEMBER_FLOATS : MEMBER_DOUBLE, bytes, used);
    }
}

static void save_text(Archive *archive, const char *key, const char *text)
{
    if (archive->mode == ARCHIVE_SAVING) {
        member_put(archive, key, MEMBER_TEXT, text, strlen(text));
    }
    for (; *text; text++) {
        archive->digest = hash_chain(archive->digest, (unsigned char)*text);
    }
}

static const char *word_for(const Archive *archive, const SavedField *row, int64_t number)
{
    if (row->type == SAVED_NAME) {
        const char *name = archive->scope.name_at(archive->scope.user, row->among, (int32_t)number);
        return name ? name : "";
    }
    const char *const *choice = row->choices;
    while (*choice && choice - row->choices != number) {
        choice++;
    }
    assert(*choice); // the enum has a member that its names lack
    return *choice ? *choice : "";
}

void value_save(Archive *archive, const SavedField *row, const char *key, void *value)
{
    switch (row->type) {
    case SAVED_FLOATS:
        save_reals(archive, key, value, row->item_size, sizeof(float));
        break;
    case SAVED_TIME:
    case SAVED_PAST:
        assert(row->item_size == sizeof(double));
        save_reals(archive, key, value, sizeof(double), sizeof(double));
        break;
    case SAVED_REVISION:
        save_integer(archive, key, *(const uint64_t *)value == archive->scope.revision);
        break;
    case SAVED_TEXT:
        save_text(archive, key, value);
        break;
    case SAVED_GROUP: {
        ArchiveGroup outer = archive_enter(archive, key);
        row->archiver(archive, value);
        member_leave(archive, outer, !*key);
        break;
    }
    default:
        if ((row->type == SAVED_CHOICE || row->type == SAVED_NAME) && archive->mode == ARCHIVE_SAVING) {
            member_put_word(archive, key, word_for(archive, row, integer_at(row, value)));
        } else {
            save_integer(archive, key, integer_at(row, value));
        }
    }
}

// ---- Loading ----

// Unlike clamp_f(), it keeps the sign of a zero.
static double clamped(double number, double low, double high)
{
    return number < low ? low : number > high ? high : number;
}

static uint64_t bits_at(const Member *member, size_t at, size_t width)
{
    ByteCursor cursor = {member->bytes, member->size, at, false};
    return at < member->size ? take_fixed(&cursor, min_u32((uint32_t)width, member->size - (uint32_t)at)) : 0;
}

static bool is_a_number(Archive *archive, const Member *member, double number)
{
    if (isnan(number)) {
        archive_refuse(archive, "the save is damaged: \"%.64s\" is not a number", member->key);
    }
    return !isnan(number);
}

static void load_floats(Archive *archive, const SavedField *row, const Member *member, float *floats)
{
    for (size_t i = 0; i < row->item_size / sizeof(float) && member_expect(archive, member, MEMBER_FLOATS); i++) {
        uint32_t bits = (uint32_t)bits_at(member, i * sizeof bits, sizeof bits);
        float number;
        memcpy(&number, &bits, sizeof number);
        if (is_a_number(archive, member, number)) {
            floats[i] = (float)clamped(number, (float)row->min, (float)row->max);
        }
    }
}

static void load_time(Archive *archive, const Member *member, double *time_s, double low_s, double high_s)
{
    uint64_t bits = bits_at(member, 0, sizeof bits);
    double number;
    memcpy(&number, &bits, sizeof number);
    if (member_expect(archive, member, MEMBER_DOUBLE) && is_a_number(archive, member, number)) {
        *time_s = clamped(number, low_s, high_s);
    }
}

static void load_text(Archive *archive, const SavedField *row, const Member *member, char *text)
{
    if (member_expect(archive, member, MEMBER_TEXT)) {
        memset(text, 0, row->item_size);
        memcpy(text, member->bytes, min_u32(member->size, row->item_size - 1));
    }
}

// One that this version lacks counts as missing.
static void load_choice(Archive *archive, const SavedField *row, const Member *member, void *value)
{
    int choice = spelling_find(row->choices, member_word(archive, member));
    if (choice >= 0) {
        set_integer(row, value, choice);
    }
}

static void load_name(Archive *archive, const SavedField *row, const Member *member, int32_t *place)
{
    const ArchiveScope *scope = &archive->scope;
    const char *name = member ? member_word(archive, member) : "";
    int32_t found = *name ? scope->place_of(scope->user, row->among, name, &archive->guess) : NO_NAME;
    *place = found != NO_NAME || row->if_gone == IF_GONE_CLEAR ? found : *place;
    archive->is_dropped |= found == NO_NAME && row->if_gone == IF_GONE_DROP;
}

static void load_actor(Archive *archive, const SavedField *row, const Member *member, uint32_t *id)
{
    *id = member ? (uint32_t)member_integer(archive, member) : 0;
    unsigned kind = archive->scope.find_actor(archive->scope.user, archive, id);
    if (kind && row->kinds && !(kind & row->kinds)) {
        archive_refuse(archive, "the save is damaged: \"%s\" names the wrong kind of actor", row->key);
    }
    archive->is_dropped |= !kind && row->if_gone == IF_GONE_DROP;
}

static void load_slot(Archive *archive, const Member *member, uint32_t *slot)
{
    uint64_t saved = member ? (uint64_t)member_integer(archive, member) : UINT64_MAX;
    if (saved < archive->scope.slots.count) {
        *slot = archive->scope.slots.items[saved];
    } else {
        archive_drop(archive);
    }
}

static int64_t integer_for(const Archive *archive, const SavedField *row, int64_t saved)
{
    switch (row->type) {
    case SAVED_FLAG:
        return saved != 0;
    case SAVED_INTEGER:
        return (int64_t)clamped((double)saved, row->min, row->max);
    case SAVED_TICK: // rounded up, so that nothing which has happened lies in the future
        return (int64_t)ceil(clamped((double)saved, 0, MOST_TICKS) * archive->scope.ticks_per_saved_tick);
    case SAVED_REVISION:
        return (int64_t)(saved && !archive->is_rebaked ? archive->scope.revision : STALE_REVISION);
    default:
        return saved;
    }
}

static void load_plain(Archive *archive, const SavedField *row, const Member *member, void *value)
{
    switch (row->type) {
    case SAVED_FLOATS:
        load_floats(archive, row, member, value);
        break;
    case SAVED_TIME:
        load_time(archive, member, value, row->min, row->max);
        break;
    case SAVED_PAST:
        load_time(archive, member, value, 0, archive->scope.now_s);
        break;
    case SAVED_TEXT:
        load_text(archive, row, member, value);
        break;
    case SAVED_CHOICE:
        load_choice(archive, row, member, value);
        break;
    default:
        set_integer(row, value, integer_for(archive, row, member_integer(archive, member)));
    }
}

// What refers to something else has to be settled even where it is missing.
void value_load(Archive *archive, const SavedField *row, const Member *member, void *value)
{
    if (row->type == SAVED_GROUP) {
        ArchiveGroup outer = member_enter(archive, member);
        row->archiver(archive, value);
        archive_leave(archive, outer);
    } else if (row->type == SAVED_NAME) {
        load_name(archive, row, member, value);
    } else if (row->type == SAVED_ACTOR) {
        load_actor(archive, row, member, value);
    } else if (row->type == SAVED_SLOT) {
        load_slot(archive, member, value);
    } else if (member) {
        load_plain(archive, row, member, value);
    }
}
