#include "content/settings/describe.h"

#include "content/settings/tables.h"

#include <string.h>

typedef struct Schema {
    Arena *arena;
    const SettingTable *root;
} Schema;

typedef struct ObjectSchema {
    const Schema *schema;
    Json *properties, *required;
    bool partial; // its other keys can come from elsewhere: a marker, a default or an included file
} ObjectSchema;

static void put_type(const Schema *schema, Json *out, const char *type, bool or_null)
{
    if (!or_null) {
        json_add_text(schema->arena, out, "type", type);
        return;
    }
    Json *types = json_add_new(schema->arena, out, "type", JSON_ARRAY);
    json_add_text(schema->arena, types, NULL, type);
    json_add_text(schema->arena, types, NULL, "null");
}

static void put_range(const Schema *schema, Json *out, double low, double high)
{
    json_add_number(schema->arena, out, "minimum", low);
    json_add_number(schema->arena, out, "maximum", high);
}

static void put_numbers(const Schema *schema, Json *out, uint32_t length, double low, double high)
{
    Json *items = json_add_new(schema->arena, out, "items", JSON_OBJECT);
    put_type(schema, items, "number", false);
    put_range(schema, items, low, high);
    json_add_number(schema->arena, out, "minItems", length);
    json_add_number(schema->arena, out, "maxItems", length);
}

static void describe_value(const Schema *schema, const Setting *row, Json *out);

static bool describe_key(void *context, const Setting *row, size_t offset)
{
    (void)offset;
    ObjectSchema *object = context;
    describe_value(object->schema, row, json_add_new(object->schema->arena, object->properties, row->key, JSON_OBJECT));
    if (setting_is_required(row) && (!object->partial || strcmp(row->key, "name") == 0)) {
        json_add_text(object->schema->arena, object->required, NULL, row->key);
    }
    return false;
}

// Returns the properties.
static Json *put_keys(const Schema *schema, Json *out, const SettingTable *table, bool partial)
{
    ObjectSchema object = {schema, json_add_new(schema->arena, out, "properties", JSON_OBJECT),
                           json_new(schema->arena, JSON_ARRAY), partial};
    settings_visit_keys(table, describe_key, &object);
    if (object.required->count > 0) {
        json_add(schema->arena, out, "required", object.required);
    }
    json_add_new(schema->arena, out, "additionalProperties", JSON_BOOL);
    return object.properties;
}

static void put_items(const Schema *schema, const Setting *list, Json *out)
{
    Json *item = json_add_new(schema->arena, out, "items", JSON_OBJECT);
    const Setting *shorthand = settings_shorthand(list->table);
    if (shorthand) {
        Json *either = json_add_new(schema->arena, item, "anyOf", JSON_ARRAY);
        describe_value(schema, shorthand, json_add_new(schema->arena, either, NULL, JSON_OBJECT));
        item = json_add_new(schema->arena, either, NULL, JSON_OBJECT);
    }
    if (settings_are_bare(list->table)) {
        describe_value(schema, list->table->rows, item);
    } else {
        put_type(schema, item, "object", false);
        put_keys(schema, item, list->table, setting_has_names(list));
    }
    if (list->min > 0) {
        json_add_number(schema->arena, out, "minItems", list->min);
    }
    json_add_number(schema->arena, out, "maxItems", list->max);
}

static void put_entries(const Schema *schema, const Setting *catalogue, Json *out)
{
    Json *entry = json_add_new(schema->arena, out, "additionalProperties", JSON_OBJECT);
    put_type(schema, entry, "object", false);
    Json *like = json_add_new(schema->arena, put_keys(schema, entry, catalogue->table, true), "like", JSON_OBJECT);
    json_add_text(schema->arena, like, "description", "Another entry, from which this one starts.");
    put_type(schema, like, "string", false);
    json_add_number(schema->arena, out, "maxProperties", catalogue->max);
}

static void put_choices(const Schema *schema, const Setting *row, Json *out)
{
    Json *choices = json_add_new(schema->arena, out, "enum", JSON_ARRAY);
    for (const char *const *choice = row->choices; *choice; choice++) {
        json_add_text(schema->arena, choices, NULL, *choice);
    }
    if (row->key && setting_is_optional(row)) {
        json_add_new(schema->arena, choices, NULL, JSON_NULL);
    }
}

// Editors offer these for completion.
static void put_built_in_names(const Schema *schema, const Setting *row, Json *out)
{
    const Setting *list = settings_find(schema->root, row->among, NULL);
    const Json *entry =
        list && list->type == SETTING_CATALOGUE ? json_first(setting_default(list, schema->arena)) : NULL;
    for (Json *names = entry ? json_add_new(schema->arena, out, "examples", JSON_ARRAY) : NULL; entry;
         entry = entry->next) {
        json_add_text(schema->arena, names, NULL, entry->key);
    }
}

static void put_constraints(const Schema *schema, const Setting *row, Json *out)
{
    switch (row->type) {
    case SETTING_INT:
    case SETTING_FLOAT:
        put_range(schema, out, row->min, row->max);
        break;
    case SETTING_FLOATS:
        put_numbers(schema, out, row->length, row->min, row->max);
        break;
    case SETTING_POINT:
    case SETTING_DIRECTION:
        put_numbers(schema, out, 3, -WORLD_LIMIT_M, WORLD_LIMIT_M);
        break;
    case SETTING_CHOICE:
        put_choices(schema, row, out);
        break;
    case SETTING_NAME:
        put_built_in_names(schema, row, out);
        break;
    case SETTING_GROUP:
        put_keys(schema, out, row->table, true);
        break;
    case SETTING_LIST:
        put_items(schema, row, out);
        break;
    case SETTING_CATALOGUE:
        put_entries(schema, row, out);
        break;
    default:
        break;
    }
}

static void describe_value(const Schema *schema, const Setting *row, Json *out)
{
    static const char *const TYPES[SETTING_CATALOGUE + 1] = {
        [SETTING_BOOL] = "boolean", [SETTING_INT] = "integer", [SETTING_FLOAT] = "number",
        [SETTING_FLOATS] = "array", [SETTING_POINT] = "array", [SETTING_DIRECTION] = "array",
        [SETTING_TEXT] = "string",  [SETTING_PATH] = "string", [SETTING_NAME] = "string",
        [SETTING_GROUP] = "object", [SETTING_LIST] = "array",  [SETTING_CATALOGUE] = "object",
    };
    if (row->about) {
        json_add_text(schema->arena, out, "description", row->about);
    }
    if (TYPES[row->type]) {
        put_type(schema, out, TYPES[row->type], row->key && setting_is_optional(row));
    }
    put_constraints(schema, row, out);
    const Json *fallback = setting_default(row, schema->arena);
    if (fallback && row->type != SETTING_GROUP && row->type != SETTING_CATALOGUE) {
        json_add(schema->arena, out, "default", fallback);
    }
}

Json *settings_schema(const SettingTable *table, const char *title, Arena *arena)
{
    Schema schema = {arena, table};
    Json *out = json_new(arena, JSON_OBJECT);
    json_add_text(arena, out, "$schema", "http://json-schema.org/draft-07/schema#");
    json_add_text(arena, out, "title", title);
    // Visual Studio Code reads these two.
    json_add_new(arena, out, "allowComments", JSON_BOOL)->number = 1;
    json_add_new(arena, out, "allowTrailingCommas", JSON_BOOL)->number = 1;
    put_type(&schema, out, "object", false);
    put_type(&schema, json_add_new(arena, put_keys(&schema, out, table, false), "$schema", JSON_OBJECT), "string",
             false);
    return out;
}

static void put_variant(const Schema *schema, const Variants *variants, uint32_t place, Json *out)
{
    Json *condition =
        json_add_new(schema->arena, json_add_new(schema->arena, out, "if", JSON_OBJECT), "properties", JSON_OBJECT);
    json_add_text(schema->arena, json_add_new(schema->arena, condition, variants->key, JSON_OBJECT), "const",
                  variants->names[place]);
    const Setting rows[] = {
        {.key = variants->key, .type = SETTING_JSON},
        {.type = SETTING_GROUP, .table = variants->common},
        {.type = SETTING_GROUP, .table = variants->table_of(place)},
    };
    put_keys(schema, json_add_new(schema->arena, out, "then", JSON_OBJECT),
             &(SettingTable){rows, .row_count = COUNT_OF(rows)}, false);
}

void settings_schema_add_variants(Json *root, const char *key, const Variants *variants, const SettingTable *names,
                                  Arena *arena)
{
    Schema schema = {arena, names};
    Json *list = (Json *)json_member(json_member(root, "properties"), key);
    put_type(&schema, list, "array", false);
    Json *item = json_add_new(arena, list, "items", JSON_OBJECT);
    put_type(&schema, item, "object", false);
    json_add_text(arena, json_add_new(arena, item, "required", JSON_ARRAY), NULL, variants->key);
    Json *tag = json_add_new(arena, json_add_new(arena, item, "properties", JSON_OBJECT), variants->key, JSON_OBJECT);
    put_choices(&schema, &(Setting){.choices = variants->names}, tag);
    Json *each = json_add_new(arena, item, "allOf", JSON_ARRAY);
    for (uint32_t place = 0; variants->names[place]; place++) {
        put_variant(&schema, variants, place, json_add_new(arena, each, NULL, JSON_OBJECT));
    }
}
