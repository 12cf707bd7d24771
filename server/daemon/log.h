// The server's log on standard error: a line of text or of JSON for each event. Any thread may write to it.
#pragma once

#include "base/error.h"
#include "library/log_sink.h"

#include <stdint.h>

typedef enum LogFormat {
    LOG_TEXT,
    LOG_JSON,
} LogFormat;

// Each ends with null.
extern const char *const LOG_LEVEL_NAMES[];
extern const char *const LOG_FORMAT_NAMES[];

// Each event has a rate limit of its own, so a flood of one hides no other.
extern const LogSink PROCESS_LOG;
#define LOG(...) log_to(PROCESS_LOG, __VA_ARGS__)

// Why the server cannot start or go on.
void log_fatal(const Error *error);

// Before there are other threads.
void log_configure(LogFormat format, LogLevel least);
// Whether a person is watching, for whom a moving bar is better than lines.
bool log_is_on_terminal(void);

// In between, a thread of its own does the writing, so that a reader who stalls costs lines and never a tick.
void log_start(void);
// Waits a second at most for the lines that are left.
void log_stop(void);
// Those that a rate limit or a stalled reader has cost.
uint64_t log_lines_left_out(void);
