// Copies fields between the wire's records and the simulation's commands and events, as proto/src/schema pairs them.
// Ids and names are translated on the way. What is NOT_SENT or WIRE_ONLY there is left at zero.
#pragma once

#include "match/ingest.h"
#include "proto/event_scope.h"

// An id or a name that the session may not use fails the order.
Command translate_command(IngestRequest *request, CommandKind kind, const AnyRecord *record);
// Gives the record's type, or 0 for an event that no record carries. With no session, ids stay ActorIds.
RecordType translate_event(const Match *match, const Session *session, const Event *event, AnyRecord *record);
// Its ids are ActorIds.
EventScope translate_event_scope(const Event *event);

// Null for a record that is no item of a command's list.
const SettingTable *translate_item_table(RecordType type);
void translate_item(IngestRequest *request, RecordType type, const AnyRecord *record, void *item);
