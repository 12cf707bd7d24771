// The sending end of delta.h.
//
//     replica_set(&replica, RECORD_ACTOR, &actor, priority);   // whenever it may have changed
//     replica_plan(&replica, &acks);
//     replica_write(&replica, &payload, sequence);             // the most urgent changes that fit
#pragma once

#include "proto/acks.h"
#include "proto/delta.h"
#include "proto/rows.h"

enum {
    URGENCY_CLASSES = 20
};

typedef struct Replica {
    Rows tables[STATE_KINDS];
    // Lists of what is due, threaded through the rows. Urgency doubles from class to class, so nothing is sorted.
    uint32_t due[URGENCY_CLASSES][STATE_KINDS];
    uint32_t fresh[STATE_KINDS]; // what has become due since the last plan

    // A plan reads only those lists, unless a message was lost or removed things have piled up.
    const AckLog *acks;
    uint32_t acknowledged, reviewed; // the newest message as of the last plan, and as of the last that read every row
    uint32_t removals;               // rows that are kept only to tell of their removal
} Replica;

void replica_init(Replica *replica, Allocator allocator);
// Leaves it empty, and fit for use.
void replica_free(Replica *replica);

// An unsent change gains `priority` in urgency at each plan, so nothing starves. False where memory ran out.
bool replica_set(Replica *replica, RecordType type, const void *value, float priority);
// The same for a value that is already quantised, because many clients share it. `place` saves a search: start it
// at 0, and keep it for the next call about the same thing.
bool replica_set_numbers(Replica *replica, RecordType type, const uint32_t *numbers, float priority, RowHint *place);
void replica_remove(Replica *replica, RecordType type, uint64_t key);
// Removes all of that type that was not set since the last call.
void replica_remove_unset(Replica *replica, RecordType type);

// `acks` is read until the next plan.
void replica_plan(Replica *replica, const AckLog *acks);
// Writes for the message numbered `sequence`. Returns true once all that was planned has been written.
bool replica_write(Replica *replica, Writer *payload, uint32_t sequence);
// Writes one thing out of turn, unless it is known to have arrived. False where it does not fit.
bool replica_write_one(Replica *replica, RecordType type, uint64_t key, Writer *payload, uint32_t sequence);
