// Where a server's log goes: to a game's hook, or to the daemon's standard error.
//
//     log_to(sink, LOG_INFO, "joined", FIELDS({"name", .text = name}), "%s has joined", name);
//
// Events' and fields' names are for machines, and never change; messages are for people, and may.
#pragma once

typedef enum LogLevel {
    LOG_DEBUG,
    LOG_INFO,
    LOG_WARNING,
    LOG_ERROR,
} LogLevel;

// Shown in JSON only.
typedef struct LogField {
    const char *name;
    const char *text; // or null for `number`
    double number;
} LogField;

#define FIELDS(...) ((const LogField[]){__VA_ARGS__, {0}})
#define NO_FIELDS ((const LogField[]){{0}})

typedef struct LogLine {
    LogLevel level;
    const char *event;   // a literal
    const char *message; // may hold any bytes that a player chose
    const LogField *fields;
} LogLine;

typedef struct LogSink {
    void (*write)(void *user, const LogLine *line); // or null
    void *user;
} LogSink;

__attribute__((format(printf, 5, 6))) void log_to(LogSink sink, LogLevel level, const char *event,
                                                  const LogField *fields, const char *format, ...);
