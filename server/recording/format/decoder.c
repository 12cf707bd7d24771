#include "recording/format/decoder.h"

#include "base/spelling.h"
#include "content/settings/tables.h"
#include "sim/environment/placements.h"

enum {
    MAX_RECORD_KINDS = 4096,
    MAX_FIELDS = 256,
    MAX_NUMBERS = 256, // in one field
    MAX_CHOICES = 1024,
    MAX_TEXTS = 4, // in one record
};

// One field of the file's.
typedef struct FieldDecoder {
    Encoding encoding;
    uint32_t count;
    const ShapeField *field;  // of this version's, or null to skip it
    Places places;            // of its choices or names
    struct DecodePlan *items; // of a list
} FieldDecoder;

// One kind of record of the file's.
typedef struct DecodePlan {
    RecordKind kind; // RECORD_KIND_COUNT where this version has none
    bool is_usable;
    LIST(FieldDecoder) readings;
    void *defaults; // for the fields that the file lacks
} DecodePlan;

typedef struct PlacedList {
    const char *among;
    Places places;
} PlacedList;

struct Decoder {
    const Json *head;
    const LoadedWorld *world;
    Shapes *shapes;
    LIST(DecodePlan) plans;
    ARRAY(PlacedList) lists;
    char texts[MAX_TEXTS][TEXT_MAX_BYTES + 1];
    uint32_t text_count;
    Bytes list; // the items of the latest record that had any
    Arena arena;
};

static const char *text_of(const Json *object, const char *key)
{
    const Json *member = json_member(object, key);
    return member && member->text ? member->text : "";
}

Places decoder_places(Decoder *decoder, const char *among)
{
    for (const PlacedList *list = decoder->lists.items; list < END_OF(decoder->lists); list++) {
        if (strcmp(list->among, among) == 0) {
            return list->places;
        }
    }
    const Json *names = json_member(json_member(decoder->head, "names"), among);
    NameList present = world_names(decoder->world->def, among);
    Places places = {ARENA_NEW(&decoder->arena, int32_t, names ? names->count : 0), 0};
    uint32_t guess = 0;
    for (const Json *name = json_first(names); name && places.count < WORLD_MAX_NPCS; name = name->next) {
        places.items[places.count++] = name_list_find(present, name->text, &guess);
    }
    ARRAY_PUSH(&decoder->lists, (PlacedList){among, places});
    return places;
}

static Places places_of_choices(Decoder *decoder, const Json *choices, const Setting *row)
{
    Places places = {ARENA_NEW(&decoder->arena, int32_t, choices ? choices->count : 0), 0};
    for (const Json *choice = json_first(choices); choice && places.count < MAX_CHOICES; choice = choice->next) {
        places.items[places.count++] = spelling_find(row->choices, choice->text);
    }
    return places;
}

static bool is_numbers(Encoding encoding)
{
    return encoding == ENCODING_FLOAT || encoding == ENCODING_HUNDREDTHS;
}

static const ShapeField *field_for(const RecordShape *shape, const char *key, const FieldDecoder *reading)
{
    for (const ShapeField *field = shape->fields.items; field < END_OF(shape->fields); field++) {
        bool is_alike =
            field->encoding == reading->encoding || (is_numbers(field->encoding) && is_numbers(reading->encoding));
        if (is_alike && field->count == reading->count && strcmp(field->key, key) == 0) {
            return field;
        }
    }
    return NULL;
}

static bool plan_fields(Decoder *decoder, const RecordShape *shape, const Json *fields, DecodePlan *plan, Error *error);

static bool plan_reading(Decoder *decoder, const RecordShape *shape, const Json *json, FieldDecoder *reading,
                         Error *error)
{
    int32_t encoding = spelling_find(ENCODING_NAMES, text_of(json, "as"));
    const Json *given = json_member(json, "count");
    double count = given ? given->number : 1;
    if (encoding == NO_NAME || count < 1 || count > (is_numbers((Encoding)encoding) ? MAX_NUMBERS : 1)) {
        return FAIL(error, "the field \"%s\" is written in a way that this version does not know",
                    text_of(json, "key"));
    }
    *reading = (FieldDecoder){(Encoding)encoding, .count = (uint32_t)count};
    reading->field = field_for(shape, text_of(json, "key"), reading);
    if (reading->field && encoding == ENCODING_CHOICE) {
        reading->places = places_of_choices(decoder, json_member(json, "choices"), reading->field->row);
    } else if (reading->field && encoding == ENCODING_NAME) {
        reading->places = decoder_places(decoder, reading->field->row->among);
    } else if (reading->field && reading->field->items) {
        reading->items = ARENA_NEW(&decoder->arena, DecodePlan, 1);
        reading->items->is_usable = true;
        return plan_fields(decoder, reading->field->items, json_member(json, "items"), reading->items, error);
    }
    return true;
}

static bool is_read(const DecodePlan *plan, const ShapeField *field)
{
    for (const FieldDecoder *reading = plan->readings.items; reading < END_OF(plan->readings); reading++) {
        if (reading->field == field) {
            return true;
        }
    }
    return false;
}

// A field without a default stays zero. That is no good for a name, whose list may be empty.
static bool give_default(Decoder *decoder, const ShapeField *field, void *fields)
{
    Setting row = *field->row;
    row.offset = field->offset;
    if (field->encoding == ENCODING_NAME && setting_is_optional(&row)) {
        *(int32_t *)((char *)fields + field->offset) = NO_NAME;
        return true;
    }
    if (field->encoding == ENCODING_ACTOR || setting_is_required(&row) || setting_is_optional(&row)) {
        return field->encoding != ENCODING_NAME;
    }
    SettingsReader reader = {.arena = &decoder->arena, .scope = &decoder->world->names};
    return settings_read(&reader, &(SettingTable){&row, .row_count = 1}, NULL, fields, &(Error){0});
}

static RecordKind kind_of(const Json *json)
{
    RecordKind kind = 0;
    while (kind < RECORD_KIND_COUNT && strcmp(text_of(json, record_family(kind)), record_kind_name(kind)) != 0) {
        kind++;
    }
    return kind;
}

static bool plan_fields(Decoder *decoder, const RecordShape *shape, const Json *fields, DecodePlan *plan, Error *error)
{
    if (!fields || fields->count > MAX_FIELDS) {
        return FAIL(error, "a kind of record has no list of fields, or too long a one");
    }
    plan->readings.items = ARENA_NEW(&decoder->arena, FieldDecoder, fields->count);
    for (const Json *field = fields->first; field; field = field->next) {
        if (!plan_reading(decoder, shape, field, &plan->readings.items[plan->readings.count++], error)) {
            return false;
        }
    }
    plan->defaults = arena_alloc(&decoder->arena, 1, shape->struct_size);
    for (const ShapeField *field = shape->fields.items; field < END_OF(shape->fields); field++) {
        plan->is_usable &= is_read(plan, field) || give_default(decoder, field, plan->defaults);
    }
    return true;
}

static bool make_plan(Decoder *decoder, const Json *json, DecodePlan *plan, Error *error)
{
    plan->kind = kind_of(json);
    plan->is_usable = plan->kind < RECORD_KIND_COUNT &&
                      (!is_event_record(plan->kind) || is_event_recorded((EventKind)(plan->kind - FIRST_EVENT_RECORD)));
    const RecordShape *shape =
        plan->is_usable ? &decoder->shapes->by_kind[plan->kind] : &(RecordShape){.struct_size = 1};
    return plan_fields(decoder, shape, json_member(json, "fields"), plan, error);
}

Decoder *decoder_create(const Json *head, const LoadedWorld *world, Error *error)
{
    const Json *records = json_member(head, "records");
    if (!records || records->count > MAX_RECORD_KINDS) {
        error_set(error, "it has no dictionary of records, or too long a one");
        return NULL;
    }
    Decoder *decoder = NEW(Decoder);
    *decoder = (Decoder){head, world, .shapes = shapes_create()};
    decoder->plans.items = ARENA_NEW(&decoder->arena, DecodePlan, records->count);
    for (const Json *record = records->first; record; record = record->next) {
        if (!make_plan(decoder, record, &decoder->plans.items[decoder->plans.count++], error)) {
            decoder_destroy(decoder);
            return NULL;
        }
    }
    return decoder;
}

void decoder_destroy(Decoder *decoder)
{
    if (decoder) {
        shapes_destroy(decoder->shapes);
        ARRAY_FREE(&decoder->lists);
        ARRAY_FREE(&decoder->list);
        arena_free(&decoder->arena);
        free(decoder);
    }
}

const Shapes *decoder_shapes(const Decoder *decoder)
{
    return decoder->shapes;
}

// Each of these three takes the field's bytes, also where `value` is null, and is false for a value of no use.
static bool read_numbers(const FieldDecoder *reading, ByteCursor *cursor, float *values)
{
    bool are_finite = true;
    for (uint32_t i = 0; i < reading->count; i++) {
        float value = reading->encoding == ENCODING_FLOAT ? take_float(cursor) : (float)(take_signed(cursor) / 100.0);
        if (values) {
            float limit = (float)field_limit(reading->field);
            values[i] = reading->field->encoding == ENCODING_HUNDREDTHS ? clamp_f(value, -limit, limit) : value;
            are_finite &= isfinite(value) != 0;
        }
    }
    return are_finite;
}

static bool read_text(Decoder *decoder, const FieldDecoder *reading, ByteCursor *cursor, void *value)
{
    uint32_t length = take_unsigned(cursor);
    const uint8_t *bytes = take_bytes(cursor, length);
    if (!value || !bytes) {
        return true;
    }
    uint32_t room = reading->field->row->length;
    char *text = value;
    if (room == 0) {
        room = sizeof *decoder->texts;
        text = decoder->texts[decoder->text_count++ % MAX_TEXTS];
        *(const char **)value = text;
    }
    length = min_u32(length, room - 1);
    memcpy(text, bytes, length);
    text[length] = '\0';
    return true;
}

static bool read_whole(const FieldDecoder *reading, ByteCursor *cursor, void *value)
{
    bool is_signed = reading->encoding == ENCODING_INT || reading->encoding == ENCODING_NAME;
    int32_t number = is_signed ? take_signed(cursor) : (int32_t)take_unsigned(cursor);
    if (!value) {
        return true;
    }
    const Setting *row = reading->field->row;
    if (reading->encoding == ENCODING_FLAG) {
        *(bool *)value = number != 0;
        return true;
    }
    bool is_none = reading->encoding == ENCODING_NAME && number == NO_NAME && setting_is_optional(row);
    // What came with a part has a name that needs no list.
    bool is_placed =
        reading->encoding == ENCODING_NAME && placement_of_name(number) && part_list_of(row->among) < PART_LIST_COUNT;
    if (!is_none && !is_placed && (reading->encoding == ENCODING_NAME || reading->encoding == ENCODING_CHOICE)) {
        *(int32_t *)value = (uint32_t)number < reading->places.count ? reading->places.items[number] : NO_NAME;
        return *(int32_t *)value != NO_NAME;
    }
    *(int32_t *)value = number;
    return reading->encoding != ENCODING_INT || (number >= row->min && number <= row->max);
}

static bool read_fields(Decoder *decoder, const DecodePlan *plan, ByteCursor *cursor, char *fields);

static bool read_list(Decoder *decoder, const FieldDecoder *reading, ByteCursor *cursor, AnyList *list)
{
    uint32_t length = take_unsigned(cursor);
    ByteCursor items = {take_bytes(cursor, length), .size = length};
    size_t size = reading->field->items->struct_size;
    bool is_usable = items.bytes && reading->items->is_usable;
    uint32_t count = 0;
    for (decoder->list.count = 0; is_usable && items.at < items.size; count++) {
        char *item = memcpy(bytes_extend(&decoder->list, size), reading->items->defaults, size);
        is_usable =
            read_fields(decoder, reading->items, &items, item) && !items.overran && count < reading->field->row->max;
    }
    *list = (AnyList){(char *)decoder->list.items, count};
    return is_usable;
}

static bool read_field(Decoder *decoder, const FieldDecoder *reading, ByteCursor *cursor, char *fields)
{
    void *value = fields && reading->field ? fields + reading->field->offset : NULL;
    if (value && reading->items) {
        return read_list(decoder, reading, cursor, value);
    }
    if (is_numbers(reading->encoding)) {
        return read_numbers(reading, cursor, value);
    }
    return reading->encoding == ENCODING_TEXT ? read_text(decoder, reading, cursor, value)
                                              : read_whole(reading, cursor, value);
}

static bool read_fields(Decoder *decoder, const DecodePlan *plan, ByteCursor *cursor, char *fields)
{
    bool is_usable = true;
    for (const FieldDecoder *reading = plan->readings.items; reading < END_OF(plan->readings); reading++) {
        is_usable &= read_field(decoder, reading, cursor, fields);
    }
    return is_usable;
}

Decoded record_decode(Decoder *decoder, ByteCursor *cursor, Record *record)
{
    uint32_t number = take_unsigned(cursor);
    if (number >= decoder->plans.count) {
        return DECODED_DAMAGE;
    }
    const DecodePlan *plan = &decoder->plans.items[number];
    bool is_usable = plan->is_usable;
    char *fields = is_usable ? record_begin(record, plan->kind) : NULL;
    record->kind = plan->kind;
    if (fields) {
        memcpy(fields, plan->defaults, decoder->shapes->by_kind[plan->kind].struct_size);
    }
    is_usable &= read_fields(decoder, plan, cursor, fields);
    if (cursor->overran) {
        return DECODED_DAMAGE;
    }
    return is_usable ? DECODED_RECORD : DECODED_STRANGER;
}
