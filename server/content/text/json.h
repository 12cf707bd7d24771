// JSON in which every value knows its file and line. Comments and trailing commas are allowed. Repeated keys, text
// after the end, broken UTF-8 and numbers that are not finite are errors. A tree lives as long as its arena.
//
//     const Json *scene = json_read_file(path, &arena, error);
//     const Json *script = json_member(scene, "script");
//     for (const Json *step = json_first(script); step; step = step->next) {
//         if (step->type != JSON_OBJECT) {
//             return JSON_FAIL(step, error, "a step is an object, not %s", json_kind(step));
#pragma once

#include "base/text_buffer.h"
#include "content/text/text.h"

#include <stdio.h>

#define JSON_MAX_BYTES (32 * MEBIBYTE)
enum {
    JSON_MAX_DEPTH = 64,
    JSON_MAX_VALUES = 2000000,
};

typedef enum JsonType {
    JSON_NULL,
    JSON_BOOL,
    JSON_NUMBER,
    JSON_TEXT,
    JSON_ARRAY,
    JSON_OBJECT,
} JsonType;

typedef struct Json {
    JsonType type;
    uint32_t line; // 0 where the value comes from no text
    const char *file;
    const char *key; // in an object
    double number;   // 0 or 1 for JSON_BOOL
    const char *text;
    uint32_t count; // of an array's items or an object's members
    struct Json *first, *last, *next;
} Json;

Json *json_read_file(const char *path, Arena *arena, Error *error);
// `name` stands for the file in errors, and paths in the text are relative to it. Only the depth is limited.
Json *json_parse(const char *name, const void *bytes, size_t size, Arena *arena, Error *error);

// Null where `object` is null, is no object, or lacks the key. Case matters.
const Json *json_member(const Json *object, const char *key);
// Null where `parent` is null or empty.
const Json *json_first(const Json *parent);
// "a number", "an array", ...
const char *json_kind(const Json *value);

// Sets "file:line: message".
__attribute__((format(printf, 3, 4))) void json_error(const Json *at, Error *error, const char *format, ...);
#define JSON_FAIL(at, error, ...) (json_error(at, error, __VA_ARGS__), false)

// The later of two children that share a text, such as their key, or null. `text_of` gives null to leave one out.
const Json *json_find_repeat(const Json *parent, const char *(*text_of)(const Json *child), const Json **earlier);

// Building. Keys and texts are not copied.
Json *json_new(Arena *arena, JsonType type);
Json *json_new_number(Arena *arena, double number);
Json *json_new_text(Arena *arena, const char *text);
// Adds a shallow copy of `value`, and returns that. `key` is null for an array. A value without a file takes its
// parent's place in the file.
Json *json_add(Arena *arena, Json *parent, const char *key, const Json *value);
// The same for a new value. json_add_new() gives an empty one, such as an object to fill.
Json *json_add_new(Arena *arena, Json *parent, const char *key, JsonType type);
void json_add_number(Arena *arena, Json *parent, const char *key, double number);
void json_add_text(Arena *arena, Json *parent, const char *key, const char *text);
// For a report: rounded to thousandths.
void json_add_figure(Arena *arena, Json *parent, const char *key, double figure);
// A copy of all its values, which are said to come from `file`.
Json *json_copy(Arena *arena, const Json *value, const char *file);
// `over` laid on `under`: objects merge key by key, and anything else replaces. Either may be null; neither changes.
const Json *json_merged(Arena *arena, const Json *under, const Json *over);

// In quotes, escaped, and always valid UTF-8.
void json_write_text(FILE *out, const char *text);
// On one line, or indented over several. A number that is not finite becomes null.
void json_write(FILE *out, const Json *value, bool indented);
// The same two, into memory.
void json_append_text(TextBuffer *out, const char *text);
void json_append(TextBuffer *out, const Json *value, bool indented);
