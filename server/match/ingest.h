// What a client that has joined sends, turned into the simulation's commands.
#pragma once

#include "match/connection.h"

// False where the message is malformed. The records before the fault have been acted on.
bool ingest_payload(Match *match, Connection *connection, Channel channel, Reader payload);

// One record on its way in. The helpers below note the first thing that is wrong with it, and ingest_apply() then
// does nothing, so that a handler need not check each step.
typedef struct IngestRequest {
    Match *match;
    Session *session;
    uint32_t subject; // its first field
    EarshotStatus status;
    Serial serial;
    bool is_numbered; // by that
    Error error;
} IngestRequest;

// Any actor, or NO_ACTOR for 0. A player may name only its allies, and those whom it knows of.
ActorId ingest_actor(IngestRequest *request, EarshotId id);
// Who acts: for a player, nobody but itself.
ActorId ingest_subject(IngestRequest *request, EarshotId id);
// A place in one of the world's lists, or NO_NAME for 0. `list_key` is as in the world file.
int32_t ingest_name(IngestRequest *request, const char *list_key, EarshotName name);
void ingest_fail(IngestRequest *request, EarshotStatus status);
// Tells the client of the request's status.
void ingest_reject(const IngestRequest *request, RecordType type);
// A player's command has to pass fair play first.
bool ingest_apply(IngestRequest *request, Command command);

// Applies the pose to an actor that the session may move.
void ingest_pose(Match *match, ActorId actor, const EarshotPose *pose, bool teleports);

#define ON_HANDLER(RECORD, lower) void handle_##lower(IngestRequest *request, const AnyRecord *record);
#include "schema/commands.def"
