// What a host has done to the world and that still matters, as the commands that would do it again. It holds the
// latest command for each setting of each thing, so it grows with the world and not with time.
#pragma once

#include "proto/records.h"
#include "proto/rows.h"

typedef enum Span {
    SPAN_MOMENT,   // such as a shot: never kept
    SPAN_LASTING,  // until a later command replaces it
    SPAN_TIMED,    // lasting, but its `amount` is the seconds until it wears off, or 0 for never
    SPAN_PASSING,  // the world moves on from it, so it is kept only until the server surely has it
    SPAN_UNDOING,  // passing, and of no use to a server that has restarted
    SPAN_OBSERVED, // no command of the game's, but how things stood when the link broke
} Span;

typedef struct Deed {
    uint64_t key;
    uint64_t serial; // in the order in which they were done
    double sent_s;   // on the client's `awake_s`
    double until_s;  // on the game's clock; 0 unless it wears off
    RecordType type;
    Span span;
    EarshotId actor; // with whom it ends, or 0
    uint32_t record[sizeof(EarshotPose) / sizeof(uint32_t)];
} Deed;

typedef struct Logbook {
    Rows deeds;
    bool is_open;    // since a host first connected
    bool has_gaps;   // memory ran out
    uint64_t serial; // of the latest deed
    double safe_s;   // the server has all that was sent before this
    uint32_t tidied; // where logbook_tidy() goes on
    // The world file's actors have the lowest of the server's ids, and the same ones after a restart.
    EarshotId last_placed;
    uint32_t run, resets;  // of the server
    uint64_t names_digest; // of its world
} Logbook;

Logbook logbook_create(Allocator allocator);
// Leaves it closed, and fit for use.
void logbook_free(Logbook *logbook);

bool logbook_keeps(RecordType type);
// For a command that is on its way, or waits for the link. `sent_s` and `now_s` are as in a Deed.
void logbook_note(Logbook *logbook, RecordType type, const AnyRecord *record, double sent_s, double now_s);
// Gives way to a command of the game's that the server may not have had.
void logbook_observe(Logbook *logbook, RecordType type, const AnyRecord *record);
void logbook_strike(Logbook *logbook, const EarshotRejected *rejected);

// Null where there is none. `subject` is the actor, or the thing's id or name.
const Deed *logbook_find(const Logbook *logbook, RecordType type, uint32_t subject);
// Whether the actor is one that can be put back, and has not been removed.
bool logbook_has_actor(const Logbook *logbook, EarshotId actor);
bool logbook_still_matters(const Logbook *logbook, const Deed *deed);
// Looks at up to `count` deeds, and drops those that no longer matter.
void logbook_tidy(Logbook *logbook, uint32_t count, double now_s);
