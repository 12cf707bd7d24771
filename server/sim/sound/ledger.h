// Which lasting sounds have already reached which listeners, so that nobody hears one twice.
#pragma once

#include "base/memory.h"
#include "sim/ids.h"

#include <stdbool.h>

typedef struct LedgerEntry {
    uint64_t key; // 0 in an empty place
    double until_s;
} LedgerEntry;

// All zeroes is empty. Any number of threads may ask between additions.
typedef struct Ledger {
    ARRAY(LedgerEntry) table, spare;
    uint32_t used;
} Ledger;

// `serial` is the sound's. The entry may be dropped after `until_s`.
void ledger_add(Ledger *ledger, uint32_t serial, ActorId listener, double until_s, double now_s);
// For an addition that is soon to come.
void ledger_prefetch(const Ledger *ledger, uint32_t serial, ActorId listener);
bool ledger_has(const Ledger *ledger, uint32_t serial, ActorId listener);
void ledger_free(Ledger *ledger);
