// The only file that names cJSON.
#include "content/text/json_scan.h"

#include <cJSON.h>
#include <locale.h>
#include <string.h>

typedef struct Converter {
    const char *file;
    const uint32_t *next_line;
    Arena *arena;
    Error *error;
} Converter;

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

static bool convert(Converter *converter, const cJSON *node, Json *value)
{
    value->type = type_of(node);
    value->file = converter->file;
    value->line = *converter->next_line++;
    value->number = cJSON_IsTrue(node) ? 1 : node->valuedouble;
    value->text = kept(converter->arena, node->valuestring);
    for (const cJSON *child = node->child; child; child = child->next) {
        Json *added = json_add(converter->arena, value, kept(converter->arena, child->string), &(Json){0});
        if (!convert(converter, child, added)) {
            return false;
        }
    }
    const Json *earlier = NULL;
    const Json *repeat = value->type == JSON_OBJECT ? json_find_repeat(value, key_of, &earlier) : NULL;
    return !repeat || JSON_FAIL(repeat, converter->error, "the key \"%s\" was already given on line %u", repeat->key,
                                earlier->line);
}

// Some builds of cJSON leave the decimal point to the locale.
static cJSON *parse_in_c_locale(const Text *text, const char **end)
{
    locale_t c_locale = newlocale(LC_ALL_MASK, "C", (locale_t)0);
    locale_t before = uselocale(c_locale);
    cJSON *tree = cJSON_ParseWithOpts(text->bytes, end, true);
    uselocale(before);
    freelocale(c_locale);
    return tree;
}

static Json *parse_scanned(const char *name, const Text *text, const IdArray *lines, Arena *arena, Error *error)
{
    const char *end = text->bytes;
    cJSON *tree = parse_in_c_locale(text, &end);
    if (!tree) {
        json_scan_error(name, text, (size_t)(end - text->bytes), "this is not valid JSON", error);
        return NULL;
    }
    Converter converter = {kept(arena, name), lines->items, arena, error};
    Json *root = json_new(arena, JSON_NULL);
    bool converted = convert(&converter, tree, root);
    cJSON_Delete(tree);
    return converted ? root : NULL;
}

static Json *parse_and_free(const char *name, Text *text, uint32_t max_values, Arena *arena, Error *error)
{
    IdArray lines = {0};
    bool scanned = json_scan(name, text, &lines, error) &&
                   (lines.count <= max_values ||
                    FAIL(error, "%s: the file holds %u values; the limit is %u", name, lines.count, max_values));
    Json *root = scanned ? parse_scanned(name, text, &lines, arena, error) : NULL;
    ARRAY_FREE(&lines);
    text_free(text);
    return root;
}

Json *json_read_file(const char *path, Arena *arena, Error *error)
{
    Text text;
    bool read = text_read_file(path, JSON_MAX_BYTES, &text, error);
    return read ? parse_and_free(path, &text, JSON_MAX_VALUES, arena, error) : NULL;
}

Json *json_parse(const char *name, const void *bytes, size_t size, Arena *arena, Error *error)
{
    Text text;
    bool read = text_from_bytes(name, bytes, size, &text, error);
    return read ? parse_and_free(name, &text, UINT32_MAX, arena, error) : NULL;
}
