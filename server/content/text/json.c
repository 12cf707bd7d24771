#include "content/text/json.h"

#include <cJSON.h>
#include <glib.h>
#include <math.h>
#include <stdarg.h>
#include <string.h>

const Json *json_first(const Json *parent)
{
    return parent ? parent->first : NULL;
}

const Json *json_member(const Json *object, const char *key)
{
    const Json *member = object && object->type == JSON_OBJECT ? object->first : NULL;
    while (member && strcmp(member->key, key) != 0) {
        member = member->next;
    }
    return member;
}

const char *json_kind(const Json *value)
{
    static const char *const KINDS[] = {"null", "true or false", "a number", "text", "an array", "an object"};
    return value->type != JSON_BOOL ? KINDS[value->type] : value->number != 0 ? "true" : "false";
}

void json_error(const Json *at, Error *error, const char *format, ...)
{
    char message[sizeof error->message];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(message, sizeof message, format, arguments);
    va_end(arguments);
    text_mend(message);
    if (at->line > 0) {
        error_set(error, "%s:%u: %s", at->file, at->line, message);
    } else {
        error_set(error, "%s%s%s", at->file ? at->file : "", at->file ? ": " : "", message);
    }
}

// A tree, since a file could make the keys of a hash table collide.
static GTree *new_tree_of_texts(void)
{
    return g_tree_new((GCompareFunc)strcmp);
}

const Json *json_find_repeat(const Json *parent, const char *(*text_of)(const Json *child), const Json **earlier)
{
    g_autoptr(GTree) seen = new_tree_of_texts();
    for (Json *child = parent->first; child; child = child->next) {
        if (!text_of(child)) {
            continue;
        }
        if ((*earlier = g_tree_lookup(seen, text_of(child)))) {
            return child;
        }
        g_tree_insert(seen, (char *)text_of(child), child);
    }
    return NULL;
}

Json *json_new(Arena *arena, JsonType type)
{
    Json *value = ARENA_NEW(arena, Json, 1);
    value->type = type;
    return value;
}

Json *json_new_number(Arena *arena, double number)
{
    Json *value = json_new(arena, JSON_NUMBER);
    value->number = number;
    return value;
}

Json *json_new_text(Arena *arena, const char *text)
{
    Json *value = json_new(arena, JSON_TEXT);
    value->text = text;
    return value;
}

Json *json_add(Arena *arena, Json *parent, const char *key, const Json *value)
{
    Json *child = ARENA_NEW(arena, Json, 1);
    *child = *value;
    child->key = key;
    child->next = NULL;
    if (!child->file) {
        child->file = parent->file;
        child->line = parent->line;
    }
    *(parent->last ? &parent->last->next : &parent->first) = child;
    parent->last = child;
    parent->count++;
    return child;
}

Json *json_add_new(Arena *arena, Json *parent, const char *key, JsonType type)
{
    return json_add(arena, parent, key, &(Json){.type = type});
}

void json_add_number(Arena *arena, Json *parent, const char *key, double number)
{
    json_add_new(arena, parent, key, JSON_NUMBER)->number = number;
}

void json_add_text(Arena *arena, Json *parent, const char *key, const char *text)
{
    json_add_new(arena, parent, key, JSON_TEXT)->text = text;
}

void json_add_figure(Arena *arena, Json *parent, const char *key, double figure)
{
    json_add_number(arena, parent, key, round(figure * 1000) / 1000 + 0.0);
}

Json *json_copy(Arena *arena, const Json *value, const char *file)
{
    Json *copy = json_new(arena, value->type);
    *copy = (Json){value->type, .file = file, .number = value->number, .text = value->text};
    for (const Json *child = value->first; child; child = child->next) {
        json_add(arena, copy, child->key, json_copy(arena, child, file));
    }
    return copy;
}

const Json *json_merged(Arena *arena, const Json *under, const Json *over)
{
    if (!under || !over || under->type != JSON_OBJECT || over->type != JSON_OBJECT) {
        return over ? over : under;
    }
    Json *merged = json_new(arena, JSON_OBJECT);
    *merged = (Json){.type = JSON_OBJECT, .file = over->file, .line = over->line, .key = over->key};
    g_autoptr(GTree) unused = new_tree_of_texts();
    for (Json *member = over->first; member; member = member->next) {
        g_tree_insert(unused, (char *)member->key, member);
    }
    for (const Json *member = under->first; member; member = member->next) {
        json_add(arena, merged, member->key, json_merged(arena, member, g_tree_lookup(unused, member->key)));
        g_tree_remove(unused, member->key);
    }
    for (const Json *member = over->first; member; member = member->next) {
        if (g_tree_lookup(unused, member->key)) {
            json_add(arena, merged, member->key, member);
        }
    }
    return merged;
}

void json_append_text(TextBuffer *out, const char *text)
{
    g_autofree char *valid = g_utf8_make_valid(text, -1);
    char *quoted = cJSON_PrintUnformatted(&(cJSON){.type = cJSON_String, .valuestring = valid});
    text_buffer_append(out, "%s", quoted);
    cJSON_free(quoted);
}

static bool is_flat(const Json *parent)
{
    const Json *child = parent->first;
    while (child && child->count == 0) {
        child = child->next;
    }
    return !child && (parent->type == JSON_ARRAY || parent->count <= 1);
}

static void write_value(TextBuffer *out, const Json *value, int indent);

// An `indent` below 0 keeps to one line.
static void write_children(TextBuffer *out, const Json *parent, int indent)
{
    bool spread = indent >= 0 && !is_flat(parent);
    text_buffer_append(out, "%c", parent->type == JSON_ARRAY ? '[' : '{');
    for (const Json *child = parent->first; child; child = child->next) {
        if (spread) {
            text_buffer_append(out, "\n%*s", indent + 2, "");
        }
        if (parent->type == JSON_OBJECT) {
            json_append_text(out, child->key);
            text_buffer_append(out, ": ");
        }
        write_value(out, child, spread ? indent + 2 : -1);
        text_buffer_append(out, "%s", !child->next ? "" : spread ? "," : ", ");
    }
    if (spread) {
        text_buffer_append(out, "\n%*s", indent, "");
    }
    text_buffer_append(out, "%c", parent->type == JSON_ARRAY ? ']' : '}');
}

// Reads back as the same number, or as the same float where it is one.
// A game that embeds the server may have chosen a locale with a decimal comma.
static void write_number(TextBuffer *out, double number)
{
    char text[G_ASCII_DTOSTR_BUF_SIZE];
    g_ascii_formatd(text, sizeof text, "%.10g", number);
    bool is_float = fabs(number) < 1e9 && (float)number == number;
    if (!is_float && g_ascii_strtod(text, NULL) != number) {
        g_ascii_formatd(text, sizeof text, "%.17g", number);
    }
    text_buffer_append(out, "%s", isfinite(number) ? text : "null");
}

static void write_value(TextBuffer *out, const Json *value, int indent)
{
    switch (value->type) {
    case JSON_NULL:
    case JSON_BOOL:
        text_buffer_append(out, "%s", json_kind(value));
        break;
    case JSON_NUMBER:
        write_number(out, value->number);
        break;
    case JSON_TEXT:
        json_append_text(out, value->text);
        break;
    case JSON_ARRAY:
    case JSON_OBJECT:
        write_children(out, value, indent);
        break;
    }
}

void json_append(TextBuffer *out, const Json *value, bool indented)
{
    write_value(out, value, indented ? 0 : -1);
}

static void write_and_free(FILE *out, TextBuffer *text)
{
    fwrite(text->items, 1, text->count, out);
    ARRAY_FREE(text);
}

void json_write_text(FILE *out, const char *text)
{
    TextBuffer quoted = {0};
    json_append_text(&quoted, text);
    write_and_free(out, &quoted);
}

void json_write(FILE *out, const Json *value, bool indented)
{
    TextBuffer text = {0};
    json_append(&text, value, indented);
    write_and_free(out, &text);
}
