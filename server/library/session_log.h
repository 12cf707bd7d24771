// The log's lines about clients.
#pragma once

#include "library/log_sink.h"
#include "match/match.h"

// Where the match `prints_events`, players' comings and goings are told there, and logged only for debugging.
void session_log_event(LogSink log, const SessionEvent *session_event, const char *address, bool prints_events);
