// A host's command that changes something for good, as the SDK keeps it in case it has to be given again.
#pragma once

#include "proto/records.h"

typedef struct StoredCommand {
    uint64_t key;    // the setting that it changes
    uint64_t serial; // of a pose, or of what was observed: that of the command which it follows
    double sent_s;   // on the client's `awake_s`; in the command log, when the server was known to have it
    double until_s;  // on the game's clock; 0 unless it wears off
    RecordType type;
    EarshotId actor;    // with whom it ends, or 0
    uint32_t placement; // likewise
    uint32_t list;      // among the log's lists, or 0
    bool is_observed;   // no command of the game's, but the SDK's own, to put back how things stood
    bool is_sent, is_rejected;
    bool only_moves; // a placement; unconfirmed_thin() works this out
    uint32_t record[sizeof(EarshotPose) / sizeof(uint32_t)];
} StoredCommand;

// `subject` is the actor, or the thing's id or name. `variant` tells apart the settings of one type that an actor has
// several of.
uint64_t stored_command_key(RecordType type, uint32_t subject, uint32_t variant);
// `now_s` is on the game's clock.
StoredCommand stored_command_of(RecordType type, const AnyRecord *record, double now_s);
AnyRecord stored_command_record(const StoredCommand *stored);

// The id of the host's placement that brought the name, or 0.
uint32_t stored_command_placement(EarshotName name);
// Whether both place the same part or mesh, so that the later only moves it.
bool stored_commands_place_alike(const StoredCommand *a, const StoredCommand *b);

static inline bool stored_command_destroys_a_door(const StoredCommand *stored)
{
    return stored->type == RECORD_MOVE_DOOR && stored_command_record(stored).move_door.flags & EARSHOT_DOOR_DESTROY;
}

// As far as is known. What could not be removed is not there, which is as good; but a mesh may be in use.
static inline bool stored_command_took_effect(const StoredCommand *stored)
{
    return !stored->is_rejected ||
           (restore_kind(stored->type) == RESTORE_KIND_UNDO && stored->type != RECORD_REMOVE_MESH);
}

static inline uint32_t stored_command_subject(const StoredCommand *stored)
{
    return (uint32_t)stored->key;
}
