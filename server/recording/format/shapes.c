#include "recording/format/shapes.h"

#include "content/settings/tables.h"

const char *const ENCODING_NAMES[] = {"flag", "int", "float", "hundredths", "text", "choice", "name", "actor", NULL};

static Encoding encoding_of(const Setting *row, bool exact)
{
    switch (row->type) {
    case SETTING_BOOL:
    case SETTING_GIVEN:
        return ENCODING_FLAG;
    case SETTING_INT:
        return ENCODING_INT;
    case SETTING_TEXT:
    case SETTING_LIST:
        return ENCODING_TEXT;
    case SETTING_CHOICE:
        return ENCODING_CHOICE;
    case SETTING_NAME:
        return setting_actor_kinds(row) ? ENCODING_ACTOR : ENCODING_NAME;
    default:
        return exact || row->type == SETTING_BOX ? ENCODING_FLOAT : ENCODING_HUNDREDTHS;
    }
}

static void add_field(RecordShape *shape, ShapeField field, Arena *arena)
{
    const Setting *row = field.row;
    bool is_numbers = field.encoding == ENCODING_FLOAT || field.encoding == ENCODING_HUNDREDTHS;
    for (uint32_t i = 0; is_numbers && row->choices && i < row->length; i++) {
        ARRAY_PUSH(&shape->fields,
                   (ShapeField){text_format(arena, "%s.%s", field.key, row->choices[i]), row, field.encoding,
                                field.offset + i * (uint32_t)sizeof(float), .count = 1});
    }
    if (!is_numbers || !row->choices) {
        field.count = is_numbers ? (uint32_t)(setting_size(row) / sizeof(float)) : 1;
        ARRAY_PUSH(&shape->fields, field);
    }
    shape->has_pointers |= field.encoding == ENCODING_TEXT && row->length == 0;
}

static void add_fields(Shapes *shapes, RecordShape *shape, bool exact, const SettingTable *table, const char *outer,
                       size_t base)
{
    for (uint32_t i = 0; i < table->row_count; i++) {
        const Setting *row = &table->rows[i];
        const char *key = row->key ? text_format(&shapes->arena, "%s%s%s", outer, *outer ? "." : "", row->key) : outer;
        if (row->type == SETTING_GROUP) {
            add_fields(shapes, shape, exact, row->table, key, base + row->offset);
        } else {
            ShapeField field = {key, row, encoding_of(row, exact), .offset = (uint32_t)(base + row->offset)};
            if (row->type == SETTING_LIST) {
                field.items = ARENA_NEW(&shapes->arena, RecordShape, 1);
                field.items->struct_size = (uint32_t)row->table->struct_size;
                add_fields(shapes, field.items, exact, row->table, "", 0);
            }
            add_field(shape, field, &shapes->arena);
        }
    }
}

Shapes *shapes_create(void)
{
    Shapes *shapes = NEW(Shapes);
    for (RecordKind kind = 0; kind < RECORD_KIND_COUNT; kind++) {
        shapes->by_kind[kind].struct_size = (uint32_t)record_table(kind)->struct_size;
        if (!is_event_record(kind) || is_event_recorded((EventKind)(kind - FIRST_EVENT_RECORD))) {
            bool exact = is_command_record(kind) || kind == STATE_PLACEMENT; // rounding would leave cracks
            add_fields(shapes, &shapes->by_kind[kind], exact, record_table(kind), "", 0);
        }
    }
    return shapes;
}

static void free_shape(RecordShape *shape)
{
    for (const ShapeField *field = shape->fields.items; field < END_OF(shape->fields); field++) {
        if (field->items) {
            free_shape(field->items);
        }
    }
    ARRAY_FREE(&shape->fields);
}

void shapes_destroy(Shapes *shapes)
{
    if (!shapes) {
        return;
    }
    for (RecordKind kind = 0; kind < RECORD_KIND_COUNT; kind++) {
        free_shape(&shapes->by_kind[kind]);
    }
    arena_free(&shapes->arena);
    free(shapes);
}

static void describe_names(const WorldDef *world, const char *among, Json *lists, Arena *arena)
{
    if (json_member(lists, among)) {
        return;
    }
    NameList names = world_names(world, among);
    Json *list = json_add_new(arena, lists, among, JSON_ARRAY);
    for (int32_t place = 0; place < (int32_t)names.count; place++) {
        const char *name = name_list_at(names, place);
        json_add_text(arena, list, NULL, name ? name : "");
    }
}

static Json *describe_field(const ShapeField *field, Arena *arena)
{
    Json *json = json_new(arena, JSON_OBJECT);
    json_add_text(arena, json, "key", field->key);
    json_add_text(arena, json, "as", ENCODING_NAMES[field->encoding]);
    if (field->count > 1) {
        json_add_number(arena, json, "count", field->count);
    }
    if (field->encoding == ENCODING_NAME) {
        json_add_text(arena, json, "among", field->row->among);
    }
    if (field->encoding == ENCODING_CHOICE) {
        Json *choices = json_add_new(arena, json, "choices", JSON_ARRAY);
        for (const char *const *choice = field->row->choices; *choice; choice++) {
            json_add_text(arena, choices, NULL, *choice);
        }
    }
    return json;
}

static void describe_fields(const RecordShape *shape, const WorldDef *world, Json *fields, Json *names, Arena *arena)
{
    for (const ShapeField *field = shape->fields.items; field < END_OF(shape->fields); field++) {
        Json *json = json_add(arena, fields, NULL, describe_field(field, arena));
        if (field->encoding == ENCODING_NAME) {
            describe_names(world, field->row->among, names, arena);
        } else if (field->items) {
            describe_fields(field->items, world, json_add_new(arena, json, "items", JSON_ARRAY), names, arena);
        }
    }
}

void shapes_describe(const Shapes *shapes, const WorldDef *world, Json *head, Arena *arena)
{
    Json *records = json_add_new(arena, head, "records", JSON_ARRAY);
    Json *names = json_add_new(arena, head, "names", JSON_OBJECT);
    for (RecordKind kind = 0; kind < RECORD_KIND_COUNT; kind++) {
        Json *record = json_add_new(arena, records, NULL, JSON_OBJECT);
        json_add_text(arena, record, record_family(kind), record_kind_name(kind));
        Json *fields = json_add_new(arena, record, "fields", JSON_ARRAY);
        describe_fields(&shapes->by_kind[kind], world, fields, names, arena);
    }
}

static int32_t hundredths_of(double value, double limit)
{
    double held = value > -limit ? (value < limit ? value : limit) : -limit;
    return (int32_t)(held * 100 + (held < 0 ? -0.5 : 0.5));
}

static void encode_text(const ShapeField *field, const void *value, Bytes *out)
{
    const char *text = field->row->length > 0 ? value : *(const char *const *)value;
    size_t length = text ? strnlen(text, TEXT_MAX_BYTES) : 0;
    put_unsigned(out, (uint32_t)length);
    put_bytes(out, text, length);
}

static void encode_fields(const RecordShape *shape, const void *fields, Bytes *out);

static void encode_list(const RecordShape *items, const AnyList *list, Bytes *out)
{
    Bytes bytes = {0};
    for (uint32_t i = 0; i < list->count; i++) {
        encode_fields(items, list->items + (size_t)i * items->struct_size, &bytes);
    }
    put_unsigned(out, bytes.count);
    put_bytes(out, bytes.items, bytes.count);
    ARRAY_FREE(&bytes);
}

static void encode_field(const ShapeField *field, const void *value, Bytes *out)
{
    switch (field->encoding) {
    case ENCODING_FLAG:
        put_unsigned(out, *(const unsigned char *)value != 0);
        break;
    case ENCODING_FLOAT:
        for (uint32_t i = 0; i < field->count; i++) {
            put_float(out, ((const float *)value)[i]);
        }
        break;
    case ENCODING_HUNDREDTHS:
        for (uint32_t i = 0; i < field->count; i++) {
            put_signed(out, hundredths_of(((const float *)value)[i], field_limit(field)));
        }
        break;
    case ENCODING_TEXT:
        if (field->items) {
            encode_list(field->items, value, out);
        } else {
            encode_text(field, value, out);
        }
        break;
    case ENCODING_INT:
    case ENCODING_NAME:
        put_signed(out, *(const int32_t *)value);
        break;
    case ENCODING_CHOICE:
    case ENCODING_ACTOR:
        put_unsigned(out, *(const uint32_t *)value);
        break;
    }
}

static void encode_fields(const RecordShape *shape, const void *fields, Bytes *out)
{
    for (uint32_t i = 0; i < shape->fields.count; i++) {
        encode_field(&shape->fields.items[i], (const char *)fields + shape->fields.items[i].offset, out);
    }
}

void record_encode(const Shapes *shapes, RecordKind kind, const void *fields, Bytes *out)
{
    put_unsigned(out, kind);
    encode_fields(&shapes->by_kind[kind], fields, out);
}
