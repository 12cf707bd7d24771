#include "proto/layouts.h"

#include <string.h>

_Static_assert(sizeof(EarshotEvent) == 384, "games have built this size into their programs");
_Static_assert(offsetof(EarshotSoundEvent, hint) == 148, "a sound can grow only by using up the reserve after it");

// Positions that leave a gap fail the assertion in described(), and one that is used twice is a warning.
#define ON_RECORD(number, UPPER, lower, Struct, senders, event, rule, ...) \
    enum {                                                                 \
        UPPER##_FIELD_COUNT = 0 __VA_ARGS__                                \
    };
#define ON_WIRE(...) +1 // NOLINT(bugprone-macro-parentheses)
#include "schema/records.def"

#define WITHOUT_PARENTHESES(...) __VA_ARGS__

static const RecordInfo *described(uint32_t type)
{
    switch (type) {
#define ON_WIRE(position, key, Type, member, field_type, item_size, ...) \
    [(position)-1] = NAMED_FIELD(key, Wire, member, field_type, item_size, __VA_ARGS__),
#define ON_RECORD(number, UPPER, lower, Struct, from, event, rule, ...)                                       \
    case number: {                                                                                            \
        typedef Struct Wire;                                                                                  \
        static const WireField FIELDS[] = {__VA_ARGS__};                                                      \
        _Static_assert(sizeof FIELDS == UPPER##_FIELD_COUNT * sizeof(WireField), #lower " skips a position"); \
        _Static_assert((number) < RECORD_LIMIT, #lower " needs a higher RECORD_LIMIT");                       \
        static const Layout LAYOUT = LAYOUT(Wire, FIELDS);                                                    \
        static const RecordInfo INFO = {#lower, &LAYOUT, from, .event_type = (event),                         \
                                        .restore = {WITHOUT_PARENTHESES rule}};                               \
        return &INFO;                                                                                         \
    }
#include "schema/records.def"
    default:
        return NULL;
    }
}

// Of these, only a pose is restored.
#define SESSION(number, UPPER, lower, Struct, from) [number] = {#lower, &Struct##_LAYOUT, .senders = (from)},
#define STATE(number, UPPER, lower, Struct, from, keys) \
    [number] = {#lower, &Struct##_LAYOUT, from, keys,   \
                .restore.kind = (number) == RECORD_POSE ? RESTORE_KIND_LATEST : RESTORE_KIND_NEVER},
static const RecordInfo LISTED[RECORD_LIMIT] = {SESSION_RECORDS(SESSION) STATE_RECORDS(STATE)};

const RecordInfo *record_info(uint32_t type)
{
    return type < RECORD_LIMIT && LISTED[type].name ? &LISTED[type] : described(type);
}

ListInfo record_list(RecordType type)
{
    switch (type) {
#define ON_LIST_CALL(UPPER, lower, ITEM, Item, ...) \
    case RECORD_##UPPER:                            \
        return (ListInfo){RECORD_##ITEM, sizeof(Item)};
#include "schema/commands.def"
    default:
        return (ListInfo){0};
    }
}

AnyRecord record_list_item(RecordType type, const void *items, uint32_t place)
{
    size_t size = record_list(type).item_size;
    AnyRecord record;
    memcpy((char *)&record + sizeof record.ack.size, (const char *)items + place * size, size);
    return record;
}

uint32_t record_subject(RecordType type, const AnyRecord *command)
{
    return record_number_at(command, record_info(type)->layout->fields[0].offset);
}

bool record_write(Writer *writer, RecordType type, const void *value)
{
    size_t before = writer->size;
    size_t body = bytes_write_record_start(writer, type);
    layout_write(record_info(type)->layout, value, writer);
    bytes_write_record_end(writer, body);
    bool fits = !writer->failed;
    writer_rewind(writer, fits ? writer->size : before);
    return fits;
}
