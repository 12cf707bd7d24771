// Walks a table of rows, and the items of those that are arrays.
#include "save/state.h"

enum {
    MOST_OWNED_ITEMS = 1 << 22
};

typedef ARRAY(char) AnyArray;

// Any shape of array, as its items and their count.
typedef struct Items {
    char *first;
    uint32_t count;
} Items;

static bool is_all_zeroes(const char *bytes, size_t size)
{
    return bytes[0] == 0 && memcmp(bytes, bytes + 1, size - 1) == 0;
}

static Items items_of(const SavedField *row, char *self)
{
    Items items = {self + row->offset, row->size / row->item_size};
    if (row->shape == SAVED_OWNED) {
        AnyArray array;
        memcpy(&array, items.first, sizeof array);
        items = (Items){array.items, array.count};
    } else if (row->shape == SAVED_COUNTED) {
        memcpy(&items.count, self + row->count_offset, sizeof items.count);
    }
    return items;
}

static void save_items(Archive *archive, const SavedField *row, char *self)
{
    Items items = items_of(row, self);
    while (row->shape == SAVED_FIXED && items.count > 0 &&
           is_all_zeroes(items.first + (size_t)(items.count - 1) * row->item_size, row->item_size)) {
        items.count--;
    }
    for (uint32_t i = 0; i < items.count; i++) {
        assert(!row->keys || row->keys[i]);
        value_save(archive, row, row->keys ? row->keys[i] : "", items.first + (size_t)i * row->item_size);
    }
}

static void load_keyed(Archive *archive, const SavedField *row, Items items)
{
    for (uint32_t i = 0; i < items.count; i++) {
        Member member;
        bool is_there = member_find(archive, row->keys[i], &member);
        value_load(archive, row, is_there ? &member : NULL, items.first + (size_t)i * row->item_size);
    }
}

// False where it is dropped.
static bool load_item(Archive *archive, const SavedField *row, const Member *member, char *item)
{
    bool was_dropped = archive->is_dropped;
    archive->is_dropped = false;
    value_load(archive, row, member, memset(item, 0, row->item_size));
    bool is_kept = archive_has_loaded(archive);
    archive->is_dropped = was_dropped;
    if (!is_kept) {
        memset(item, 0, row->item_size);
    }
    return is_kept;
}

// What there is no room for is left out.
static void load_bounded(Archive *archive, const SavedField *row, char *self)
{
    char *first = memset(self + row->offset, 0, row->size);
    uint32_t count = 0;
    for (Member member; count < row->size / row->item_size && member_next(archive, &member);) {
        count += load_item(archive, row, &member, first + (size_t)count * row->item_size);
    }
    if (row->shape == SAVED_COUNTED) {
        memcpy(self + row->count_offset, &count, sizeof count);
    }
}

static void load_owned(Archive *archive, const SavedField *row, char *self)
{
    AnyArray array;
    memcpy(&array, self + row->offset, sizeof array);
    array.count = 0;
    for (Member member; array.count < MOST_OWNED_ITEMS && member_next(archive, &member);) {
        if (array.count == array.capacity) {
            array.items = memory_grow(array.items, &array.capacity, array.count + 1, row->item_size);
        }
        array.count += load_item(archive, row, &member, array.items + (size_t)array.count * row->item_size);
    }
    memcpy(self + row->offset, &array, sizeof array);
}

static void archive_items(Archive *archive, const SavedField *row, char *self)
{
    ArchiveGroup outer = archive_enter(archive, row->key);
    if (archive->mode != ARCHIVE_LOADING) {
        save_items(archive, row, self);
    } else if (row->shape == SAVED_KEYED) {
        load_keyed(archive, row, items_of(row, self));
    } else if (row->shape == SAVED_OWNED) {
        load_owned(archive, row, self);
    } else {
        load_bounded(archive, row, self);
    }
    archive_leave(archive, outer);
}

void archive_fields(Archive *archive, const SavedField *rows, size_t row_count, void *self)
{
    for (const SavedField *row = rows; row < rows + row_count; row++) {
        Member member;
        if (row->type == SAVED_NOTHING) {
            continue;
        }
        if (row->shape != SAVED_ONE) {
            archive_items(archive, row, self);
        } else if (archive->mode == ARCHIVE_LOADING) {
            value_load(archive, row, member_find(archive, row->key, &member) ? &member : NULL,
                       (char *)self + row->offset);
        } else {
            value_save(archive, row, row->key, (char *)self + row->offset);
        }
    }
}
