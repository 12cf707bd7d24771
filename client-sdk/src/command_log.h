// What the server has of a host's doing, as the commands that would do it again. It holds the latest that was accepted
// for each setting of each thing, so it grows with the world and not with time.
#pragma once

#include "proto/mirror.h"
#include "stored_command.h"
#include "stored_lists.h"

typedef struct CommandLog {
    Rows commands;
    StoredLists lists;  // of these commands, and of those that are yet to be confirmed
    Rows placed_actors; // for each NPC and prop of a host's placement, the id that outlasts a restart
    bool is_open;       // since a host first connected
    bool has_gaps;      // memory ran out
    bool began_loaded;  // the match did, with much that the log never had
    double safe_s;      // the state that was last read shows all that was written down before this
    uint32_t tidied;    // where command_log_tidy() goes on
    // The world file's actors have the lowest of the server's ids, and the same ones after a restart.
    EarshotId last_placed;
    uint32_t run, resets;  // of the server
    uint64_t names_digest; // of its world
} CommandLog;

CommandLog command_log_create(Allocator allocator);
// Leaves it closed, and fit for use.
void command_log_free(CommandLog *command_log);

// It takes over the command's list.
void command_log_write(CommandLog *command_log, const StoredCommand *given);

// The server numbers the actors of a host's placements as they come, so the log calls them by their names.
void command_log_note_actor(CommandLog *command_log, const EarshotActor *actor);
// That id, or the same one for any other actor.
EarshotId command_log_lasting_id(const CommandLog *command_log, EarshotId actor);
// And back again.
EarshotId command_log_server_id(const CommandLog *command_log, EarshotId actor);
StoredCommand command_log_with_lasting_ids(const CommandLog *command_log, const StoredCommand *stored);

// Whether the state may still show those who had its name before.
bool command_log_is_newly_placed(const CommandLog *command_log, EarshotId actor);
// Call it only while every command is confirmed, since one may be about an actor that has gone.
void command_log_forget_departed(CommandLog *command_log, const Mirror *actors);

// Null where there is none.
const StoredCommand *command_log_find(const CommandLog *command_log, RecordType type, uint32_t subject);
// Whether the actor is one that can be put back, and has not been removed.
bool command_log_has_actor(const CommandLog *command_log, EarshotId actor);
// Whether a server that has restarted needs it. `now_s` is on the game's clock.
bool command_log_still_matters(const CommandLog *command_log, const StoredCommand *stored, double now_s);
// Looks at up to `count` stored commands, and drops those that no longer matter.
void command_log_tidy(CommandLog *command_log, uint32_t count, double now_s);
