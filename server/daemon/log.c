#include "log.h"

#include "content/text/json.h"
#include "content/text/sanitize.h"
#include "match/rate_limiter.h"
#include "os/async_writer.h"
#include "os/clock.h"
#include "os/files.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

const char *const LOG_LEVEL_NAMES[] = {"debug", "info", "warning", "error", NULL};
const char *const LOG_FORMAT_NAMES[] = {"text", "json", NULL};

static const Rate LINES_OF_ONE_EVENT = {.per_s = 2, .burst = 50};

enum {
    MAX_EVENTS = 64 // the last would take in any more
};

typedef struct EventLimit {
    const char *event;
    RateLimiter lines;
    uint64_t left_out;
} EventLimit;

typedef struct LogEntry {
    LogLevel level;
    const char *event, *message;
    const LogField *fields;
    uint64_t left_out; // of this event, since the last that was written
} LogEntry;

static void write_to_stderr(const char *text, size_t size)
{
    file_write(FILE_STDERR, text, size);
}

// A process has one standard error.
static struct {
    LogFormat format;
    LogLevel least;
    uv_once_t once;
    uv_mutex_t lock; // for the limits
    EventLimit limits[MAX_EVENTS];
    _Atomic uint64_t left_out;
    AsyncWriter writer;
} logger = {.least = LOG_INFO, .once = UV_ONCE_INIT, .writer.write = write_to_stderr};

static void create_lock(void)
{
    uv_mutex_init(&logger.lock);
}

static void write_time(TextBuffer *out, const char *format)
{
    int64_t now_ms = (int64_t)(clock_unix_s() * 1000);
    char text[32] = "";
    strftime(text, sizeof text, format, gmtime_r(&(time_t){now_ms / 1000}, &(struct tm){0}));
    text_buffer_append(out, "%s.%03dZ", text, (int)(now_ms % 1000));
}

static void write_field(TextBuffer *out, LogField field)
{
    text_buffer_append(out, ",\"%s\":", field.name);
    if (field.text) {
        Error sanitize = sanitize_line(field.text);
        json_append_text(out, sanitize.message);
    } else {
        text_buffer_append(out, "%.15g", field.number);
    }
}

static void write_json(TextBuffer *out, const LogEntry *entry)
{
    text_buffer_append(out, "{\"time\":\"");
    write_time(out, "%Y-%m-%dT%H:%M:%S");
    text_buffer_append(out, "\",\"level\":\"%s\",\"event\":\"%s\"", LOG_LEVEL_NAMES[entry->level], entry->event);
    write_field(out, (LogField){"message", .text = entry->message});
    for (const LogField *field = entry->fields; field->name; field++) {
        write_field(out, *field);
    }
    if (entry->left_out) {
        write_field(out, (LogField){"left_out", .number = (double)entry->left_out});
    }
    text_buffer_append(out, "}\n");
}

// Whatever collects a log adds the time. On a terminal nothing does.
static void write_text(TextBuffer *out, const LogEntry *entry)
{
    if (log_is_on_terminal()) {
        text_buffer_append(out, "\r\033[K"); // a bake's bar may be there
        write_time(out, "%H:%M:%S");
        text_buffer_append(out, " ");
    }
    text_buffer_append(out, "earshot-server: ");
    if (entry->level != LOG_INFO) {
        text_buffer_append(out, "%s: ", LOG_LEVEL_NAMES[entry->level]);
    }
    Error sanitize = sanitize_line(entry->message);
    text_buffer_append(out, "%s", sanitize.message);
    if (entry->left_out) {
        text_buffer_append(out, " (%" PRIu64 " more of these were left out)", entry->left_out);
    }
    text_buffer_append(out, "\n");
}

static bool send_entry(const LogEntry *entry)
{
    TextBuffer line = {0};
    (logger.format == LOG_JSON ? write_json : write_text)(&line, entry);
    bool is_sent = async_writer_push(&logger.writer, line.items, line.count);
    ARRAY_FREE(&line);
    return is_sent;
}

static EventLimit *limit_of(const char *event)
{
    EventLimit *limit = logger.limits;
    while (limit->event && strcmp(limit->event, event) != 0 && limit + 1 < logger.limits + MAX_EVENTS) {
        limit++;
    }
    limit->event = event;
    return limit;
}

static void write_line(void *unused, const LogLine *line)
{
    (void)unused;
    if (line->level < logger.least) {
        return;
    }
    uv_once(&logger.once, create_lock);
    uv_mutex_lock(&logger.lock);
    EventLimit *limit = limit_of(line->event);
    bool is_sent = rate_limiter_take(&limit->lines, LINES_OF_ONE_EVENT, clock_steady_s(), 1) &&
                   send_entry(&(LogEntry){line->level, line->event, line->message, line->fields, limit->left_out});
    limit->left_out = is_sent ? 0 : limit->left_out + 1;
    logger.left_out += !is_sent;
    uv_mutex_unlock(&logger.lock);
}

const LogSink PROCESS_LOG = {.write = write_line};

void log_fatal(const Error *error)
{
    LOG(LOG_ERROR, "failed", NO_FIELDS, "%s", error->message);
}

void log_configure(LogFormat format, LogLevel least)
{
    logger.format = format;
    logger.least = least;
}

bool log_is_on_terminal(void)
{
    return logger.format == LOG_TEXT && file_is_terminal(FILE_STDERR);
}

void log_start(void)
{
    async_writer_start(&logger.writer);
}

void log_stop(void)
{
    async_writer_stop(&logger.writer);
}

uint64_t log_lines_left_out(void)
{
    return logger.left_out;
}
