// cJSON parses. This adds comments, trailing commas, limits, the line of each value, and words for cJSON's errors.
#include "content/text/json.h"

#include "content/text/baked_signature.h"

#include <cJSON.h>
#include <glib.h>
#include <math.h>
#include <string.h>

#define WHITESPACE " \t\n"
#define NO_BREAK_SPACE "\xC2\xA0" // as pasted from a web page

typedef struct JsonSource {
    const char *name;
    char *text;
    IdArray lines;                    // of each value, in the order in which they start
    const char *open[JSON_MAX_DEPTH]; // the brackets that are not closed yet
    uint32_t depth, values_converted;
    bool is_after_key; // in an object
    Arena *arena;
    Error *error;
} JsonSource;

static bool fail_at(const JsonSource *source, const char *at, const char *problem)
{
    uint32_t line = 1;
    uint32_t column = 1;
    for (const char *letter = source->text; letter < at; letter++) {
        line += *letter == '\n';
        column = *letter == '\n' ? 1 : column + ((*letter & 0xC0) != 0x80);
    }
    return FAIL(source->error, "%s:%u:%u: %s", source->name, line, column, problem);
}

static bool is_one_of(char letter, const char *letters)
{
    return letter && strchr(letters, letter);
}

static bool is_blank(const char *token)
{
    return (unsigned char)*token <= ' ' || (token[0] == '/' && is_one_of(token[1], "/*")) ||
           strncmp(token, NO_BREAK_SPACE, 2) == 0;
}

// These two give the end of the token, or null after an error.
static char *string_end(const JsonSource *source, char *at)
{
    for (at++; *at != '"'; at += *at == '\\' && is_one_of(at[1], "\"\\") ? 2 : 1) {
        if (!*at || *at == '\n' || (*at == '\\' && strncmp(at, "\\u0000", 6) == 0)) {
            fail_at(source, at, *at == '\\' ? "text cannot hold a zero character" : "the closing quote is missing");
            return NULL;
        }
    }
    return at + 1;
}

static char *token_end(const JsonSource *source, char *at)
{
    if (at[0] == '/' && at[1] == '*') {
        char *end = strstr(at + 2, "*/");
        if (!end) {
            fail_at(source, at, "this comment never ends");
        }
        return end ? end + 2 : NULL;
    }
    return at[0] == '/' && at[1] == '/'                            ? at + strcspn(at, "\n")
           : *at == '"'                                            ? string_end(source, at)
           : (unsigned char)*at <= ' ' || is_one_of(*at, ",:[]{}") ? at + 1
           : strncmp(at, NO_BREAK_SPACE, 2) == 0                   ? at + 2
                                                 : at + 1 + strcspn(at + 1, WHITESPACE ",:[]{}\"/\xC2");
}

static bool note_token(JsonSource *source, const char *at, uint32_t line)
{
    // cJSON would take [1,000] for two numbers.
    const char *digits = at + (*at == '-');
    if (*digits == '+' || *digits == '.' || (*digits == '0' && g_ascii_isdigit(digits[1]))) {
        return fail_at(source, at, "write numbers as 5, 0.5 or -0.5, with no other sign, point or zero in front");
    }
    if (*at == '[' || *at == '{') {
        if (source->depth == JSON_MAX_DEPTH) {
            return fail_at(source, at, "brackets are nested deeper than the limit of 64");
        }
        source->open[source->depth++] = at;
    }
    if (*at == ']' || *at == '}') {
        source->depth -= source->depth > 0;
    } else if (*at == ':') {
        source->lines.count -= source->lines.count > 0; // that was a key
    } else if (*at != ',') {
        ARRAY_PUSH(&source->lines, line);
    }
    return true;
}

// Overwrites comments and trailing commas with spaces, so that everything else keeps its place.
static bool preprocess(JsonSource *source, const char *until)
{
    uint32_t line = 1;
    char previous = ',';
    char *comma = NULL; // where it is the previous token, and follows a value
    for (char *at = source->text, *end; at < until; at = end) {
        if (!(end = token_end(source, at))) {
            return false;
        }
        if (is_blank(at)) {
            for (; at < end; at++) {
                line += *at == '\n';
                *at = *at == '\n' ? '\n' : ' ';
            }
            continue;
        }
        if (comma && (*at == ']' || *at == '}')) {
            *comma = ' ';
        }
        comma = *at == ',' && !is_one_of(previous, ",:[{") ? at : NULL;
        source->is_after_key = *at == '"' && previous != ':';
        previous = *at;
        if (!note_token(source, at, line)) {
            return false;
        }
    }
    return true;
}

// The last character before `at` that is no whitespace, or the first of the text.
static const char *before(const JsonSource *source, const char *at)
{
    while (at > source->text && is_one_of(*--at, WHITESPACE)) {
    }
    return at;
}

// cJSON only says where it stopped. What stands there, and just before, tells why.
static bool explain(JsonSource *source, const char *at)
{
    source->depth = source->lines.count = 0;
    preprocess(source, at);
    const char *open = source->depth > 0 ? source->open[source->depth - 1] : NULL;
    const char *last = before(source, at);
    bool in_object = open && *open == '{';
    if (!*at) {
        return fail_at(source, open ? open : at, open ? "this bracket is never closed" : "the file is empty");
    }
    if (*at == '\\') {
        return fail_at(source, at, "a backslash starts an escape; write \\\\ for a backslash, or / in a path");
    }
    if (*at == '#' || *last == '#') {
        return fail_at(source, *at == '#' ? at : last, "a comment starts with //");
    }
    if (in_object && last != open && *last != '"' && is_one_of(*before(source, last), "{,")) { // it stops one late here
        return fail_at(source, last,
                       g_ascii_isdigit(*last) && last[-1] == ','
                           ? "write numbers with a decimal point, and without commas"
                           : "expected a key in straight double quotes");
    }
    if (source->lines.count == 0 || is_one_of(*last, "[,:")) {
        return fail_at(
            source, at,
            *last == ':' && is_one_of(*at, ",]}")
                ? "the value is missing"
                : "expected a value: text in straight double quotes, a finite number, true, false, null, [ or {");
    }
    if (!open) {
        return fail_at(source, at, "there is more text after the end of the JSON");
    }
    if (in_object && source->is_after_key) {
        return fail_at(source, last + 1, "a colon is missing after this key");
    }
    if (*at == ']' || *at == '}') {
        return fail_at(source, at, in_object ? "expected } to close the object" : "expected ] to close the array");
    }
    bool is_in_number = last + 1 == at && g_ascii_isdigit(*last) && *at != '"';
    return fail_at(source, last + 1,
                   is_in_number ? "this is not a finite number; leave out any unit" : "a comma is missing here");
}

static JsonType type_of(const cJSON *node)
{
    return cJSON_IsBool(node)     ? JSON_BOOL
           : cJSON_IsNumber(node) ? JSON_NUMBER
           : cJSON_IsString(node) ? JSON_TEXT
           : cJSON_IsArray(node)  ? JSON_ARRAY
           : cJSON_IsObject(node) ? JSON_OBJECT
                                  : JSON_NULL;
}

static const char *kept(Arena *arena, const char *text)
{
    return text ? arena_copy_text(arena, text, strlen(text)) : NULL;
}

static const char *key_of(const Json *member)
{
    return member->key;
}

static bool convert(JsonSource *source, const cJSON *node, Json *value)
{
    value->type = type_of(node);
    value->file = source->name;
    // NOLINTNEXTLINE(clang-analyzer-core.NullDereference): preprocess() noted a line for each value that cJSON finds
    value->line = source->lines.items[source->values_converted++];
    value->number = cJSON_IsTrue(node) ? 1 : node->valuedouble;
    value->text = kept(source->arena, node->valuestring);
    if (!isfinite(value->number)) {
        return JSON_FAIL(value, source->error, "this is not a finite number");
    }
    for (const cJSON *child = node->child; child; child = child->next) {
        if (!convert(source, child, json_add(source->arena, value, kept(source->arena, child->string), &(Json){0}))) {
            return false;
        }
    }
    const Json *earlier = NULL;
    const Json *repeat = value->type == JSON_OBJECT ? json_find_repeat(value, key_of, &earlier) : NULL;
    return !repeat ||
           JSON_FAIL(repeat, source->error, "the key \"%s\" was already given on line %u", repeat->key, earlier->line);
}

static bool parse(JsonSource *source, uint32_t max_values, Json *root)
{
    const char *end = strchr(source->text, '\0');
    if (!preprocess(source, end)) {
        return false;
    }
    if (!g_utf8_validate(source->text, -1, &end)) {
        return fail_at(source, end, "this text is not UTF-8; save the file as UTF-8");
    }
    if (source->lines.count > max_values) {
        return FAIL(source->error, "%s: the file holds %u values; the limit is %u", source->name, source->lines.count,
                    max_values);
    }
    cJSON *tree = cJSON_ParseWithOpts(source->text, &end, true);
    bool parsed = tree ? convert(source, tree, root) : explain(source, end);
    cJSON_Delete(tree);
    return parsed;
}

static Json *parse_and_free(const char *name, Text *text, uint32_t max_values, Arena *arena, Error *error)
{
    JsonSource source = {kept(arena, name), text->bytes, .arena = arena, .error = error};
    Json *root = json_new(arena, JSON_NULL);
    bool parsed = parse(&source, max_values, root);
    ARRAY_FREE(&source.lines);
    text_free(text);
    return parsed ? root : NULL;
}

Json *json_read_file(const char *path, Arena *arena, Error *error)
{
    Text text;
    bool read = text_read_file(path, JSON_MAX_BYTES, &text, error);
    Json *json = read ? parse_and_free(path, &text, JSON_MAX_VALUES, arena, error) : NULL;
    if (!json && baked_level_is_at(path)) {
        error_set(error,
                  "%s is a baked level, which only earshot-server and the server library open; the other tools take "
                  "the world file that it was baked from",
                  path);
    }
    return json;
}

Json *json_parse(const char *name, const void *bytes, size_t size, Arena *arena, Error *error)
{
    Text text;
    bool read = text_from_bytes(name, bytes, size, &text, error);
    return read ? parse_and_free(name, &text, UINT32_MAX, arena, error) : NULL;
}
