// Which lasting sounds have already reached which listeners, so that nobody hears one twice.
#pragma once

#include "base/memory.h"
#include "save/fields.h"
#include "sim/ids.h"

#include <stdbool.h>

typedef struct HeardSetEntry {
    uint64_t key; // 0 in an empty place
    double until_s;
} HeardSetEntry;

// All zeroes is empty. Any number of threads may ask between additions.
typedef struct HeardSet {
    ARRAY(HeardSetEntry) table, spare;
    uint32_t used;
} HeardSet;

// `serial` is the sound's. The entry may be dropped after `until_s`.
void heard_set_add(HeardSet *set, uint32_t serial, ActorId listener, double until_s, double now_s);
// For an addition that is soon to come.
void heard_set_prefetch(const HeardSet *set, uint32_t serial, ActorId listener);
bool heard_set_has(const HeardSet *set, uint32_t serial, ActorId listener);
void heard_set_free(HeardSet *set);
void heard_set_archive(HeardSet *set, double now_s, Archive *archive);
