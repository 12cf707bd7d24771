#include "sim/sound/heard_set.h"

#include "base/random.h"
#include "base/sort.h"
#include "save/archive.h"

#include <assert.h>
#include <string.h>

enum {
    LEAST_PLACES = 1024
};

static HeardSetEntry *place_of(const HeardSet *set, uint64_t key)
{
    assert(set->used < set->table.count); // or the search would never end
    uint32_t mask = set->table.count - 1;
    uint32_t place = (uint32_t)hash_u64(key) & mask;
    while (set->table.items[place].key != 0 && set->table.items[place].key != key) {
        place = (place + 1) & mask;
    }
    return &set->table.items[place];
}

static uint32_t most_used(const HeardSet *set)
{
    return set->table.count / 4 * 3;
}

// Drops what has run out, and leaves the table at most half full.
static void sweep(HeardSet *set, double now_s)
{
    set->spare.count = 0;
    ARRAY_RESERVE(&set->spare, most_used(set));
    for (uint32_t i = 0; i < set->table.count; i++) {
        if (set->table.items[i].key != 0 && set->table.items[i].until_s >= now_s) {
            ARRAY_PUSH(&set->spare, set->table.items[i]);
        }
    }
    set->used = set->spare.count;
    while (set->table.count < LEAST_PLACES || set->table.count / 2 < set->used) {
        set->table.count = max_u32(2 * set->table.count, LEAST_PLACES);
    }
    ARRAY_RESERVE(&set->table, set->table.count);
    memset(set->table.items, 0, set->table.count * sizeof(HeardSetEntry));
    for (uint32_t i = 0; i < set->spare.count; i++) {
        *place_of(set, set->spare.items[i].key) = set->spare.items[i];
    }
}

static uint64_t key_of(uint32_t serial, ActorId listener)
{
    return (uint64_t)serial << 32 | listener;
}

void heard_set_add(HeardSet *set, uint32_t serial, ActorId listener, double until_s, double now_s)
{
    if (set->used >= most_used(set)) {
        sweep(set, now_s);
    }
    *place_of(set, key_of(serial, listener)) = (HeardSetEntry){key_of(serial, listener), until_s};
    set->used++;
}

void heard_set_prefetch(const HeardSet *set, uint32_t serial, ActorId listener)
{
    if (set->table.count > 0) {
        __builtin_prefetch(&set->table.items[hash_u64(key_of(serial, listener)) & (set->table.count - 1)]);
    }
}

bool heard_set_has(const HeardSet *set, uint32_t serial, ActorId listener)
{
    return set->used > 0 && place_of(set, key_of(serial, listener))->key != 0;
}

void heard_set_free(HeardSet *set)
{
    ARRAY_FREE(&set->table);
    ARRAY_FREE(&set->spare);
}

// The table's order depends on its past, so a save sorts it. A digest may not allocate, and leaves it out.
void heard_set_archive(HeardSet *set, double now_s, Archive *archive)
{
    KeyArray keys = {0};
    for (uint32_t i = 0; i < set->table.count && !archive_is_digesting(archive); i++) {
        if (set->table.items[i].key != 0 && set->table.items[i].until_s >= now_s) {
            ARRAY_PUSH(&keys, set->table.items[i].key);
        }
    }
    sort_keys(&keys);
    for (ArchiveList list = archive_list(archive, "heard", keys.count, INT32_MAX); archive_next(&list);) {
        HeardSetEntry entry = list.index < keys.count ? *place_of(set, keys.items[list.index]) : (HeardSetEntry){0};
        uint32_t serial = (uint32_t)(entry.key >> 32);
        ActorId listener = (ActorId)entry.key;
        ARCHIVE_VALUE(archive, "serial", serial, AS_BITS);
        ARCHIVE_VALUE(archive, "listener", listener, AS_ACTOR);
        ARCHIVE_VALUE(archive, "until_s", entry.until_s, AS_TIME);
        if (archive_has_loaded(archive)) {
            heard_set_add(set, serial, listener, entry.until_s, now_s);
        }
    }
    ARRAY_FREE(&keys);
}
