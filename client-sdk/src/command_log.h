// What the server has of a host's doing, as the commands that would do it again. It holds the latest that was accepted
// for each setting of each thing, so it grows with the world and not with time.
#pragma once

#include "proto/rows.h"
#include "stored_command.h"

typedef struct CommandLog {
    Rows commands;
    bool is_open;      // since a host first connected
    bool has_gaps;     // memory ran out
    bool began_loaded; // the match did, with much that the log never had
    double safe_s;     // the state that was last read shows all that was written down before this
    uint32_t tidied;   // where command_log_tidy() goes on
    // The world file's actors have the lowest of the server's ids, and the same ones after a restart.
    EarshotId last_placed;
    uint32_t run, resets;  // of the server
    uint64_t names_digest; // of its world
} CommandLog;

CommandLog command_log_create(Allocator allocator);
// Leaves it closed, and fit for use.
void command_log_free(CommandLog *command_log);

void command_log_write(CommandLog *command_log, const StoredCommand *stored);

// Null where there is none.
const StoredCommand *command_log_find(const CommandLog *command_log, RecordType type, uint32_t subject);
// Whether the actor is one that can be put back, and has not been removed.
bool command_log_has_actor(const CommandLog *command_log, EarshotId actor);
// Whether a server that has restarted needs it. `now_s` is on the game's clock.
bool command_log_still_matters(const CommandLog *command_log, const StoredCommand *stored, double now_s);
// Looks at up to `count` stored commands, and drops those that no longer matter.
void command_log_tidy(CommandLog *command_log, uint32_t count, double now_s);
