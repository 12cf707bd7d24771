#include "match/translate.h"

#include "match/directory.h"

#include <string.h>

// Where a row of a command's or an event's table is in the record.
typedef struct FieldLink {
    uint16_t offset;  // 0 where it is not sent
    bool is_real;     // on the wire
    bool is_constant; // it has no row, and comes after those that have
    uint32_t constant;
} FieldLink;

typedef struct RecordLink {
    RecordType record;
    const FieldLink *fields;
    uint32_t field_count;
} RecordLink;

// A field's two halves have to be both whole numbers, both reals or both points, but a bool may come as any number.
#define SHAPE(value) _Generic(value, float : 1, Vec3 : 2, EarshotVec3 : 2, bool : 1 | 4, default : 4)
#define IN_WIRE(member) (((Wire *)0)->member)
#define MUST_MATCH(Type, member)                                                               \
    (0 * sizeof(struct {                                                                       \
         _Static_assert(!offsetof(Wire, member) || SHAPE(*(Type *)0) & SHAPE(IN_WIRE(member)), \
                        #member " has two types");                                             \
         char unused;                                                                          \
     }))
#define FIELD_LINK(Type, member) \
    {.offset = offsetof(Wire, member) + MUST_MATCH(Type, member), .is_real = SHAPE(IN_WIRE(member)) == 1},
#define LINK_CASE(kind, record, Struct, ...)                   \
    case kind: {                                               \
        typedef Struct Wire;                                   \
        static const FieldLink FIELDS[] = {__VA_ARGS__};       \
        return (RecordLink){record, FIELDS, COUNT_OF(FIELDS)}; \
    }

static RecordLink link_of_command(CommandKind kind)
{
    switch (kind) {
#define ON_LINK(UPPER, RECORD, ...) LINK_CASE(COMMAND_##UPPER, RECORD_##RECORD, __VA_ARGS__)
#define ON_FIELD(Type, name, row, member) FIELD_LINK(Type, member)
#define ON_WIRE(position, name, Type, member, ...) member
#define ON_MEMBER(member) member
#define ON_WIRE_ONLY(...)
#include "schema/commands.def"
    default:
        return (RecordLink){0};
    }
}

static RecordLink link_of_item(RecordType type)
{
    switch (type) {
#define ON_ITEM(UPPER, lower, Type, Item, ...) \
    LINK_CASE(RECORD_##UPPER, RECORD_##UPPER, struct lower##_item, __VA_ARGS__)
#define ON_FIELD(Type, name, row, member) FIELD_LINK(Type, member)
#define ON_WIRE(position, name, Type, member, ...) member
#include "schema/commands.def"
    default:
        return (RecordLink){0};
    }
}

const SettingTable *translate_item_table(RecordType type)
{
    switch (type) {
#define ON_ITEM(UPPER, ...) \
    case RECORD_##UPPER:    \
        return &UPPER##_ITEM_SETTINGS;
#include "schema/commands.def"
    default:
        return NULL;
    }
}

static RecordLink link_of_event(EventKind kind)
{
    switch (kind) {
#define ON_LINK(UPPER, RECORD, ...) LINK_CASE(EVENT_##UPPER, RECORD_##RECORD, __VA_ARGS__)
#define ON_FIELD(Type, name, row, member) FIELD_LINK(Type, member)
#define ON_WIRE(position, name, Type, member, ...) member
#define ON_MEMBER(member) member
#define ON_WIRE_ONLY(...)
#define ON_CONSTANT(member, value) {.offset = offsetof(Wire, member), .is_constant = true, .constant = (value)},
#include "schema/events.def"
    default:
        return (RecordLink){0};
    }
}

static size_t size_of_value(const Setting *row)
{
    return row->type == SETTING_POINT || row->type == SETTING_DIRECTION ? sizeof(Vec3) : sizeof(uint32_t);
}

static void read_field(IngestRequest *request, const Setting *row, const FieldLink *link, const void *from, void *to)
{
    if (setting_actor_kinds(row)) {
        *(ActorId *)to = ingest_actor(request, *(const EarshotId *)from);
    } else if (row->type == SETTING_NAME) {
        *(int32_t *)to = ingest_name(request, row->among, *(const EarshotName *)from);
    } else if (row->type == SETTING_BOOL) {
        *(bool *)to = link->is_real ? *(const float *)from > 0 : *(const uint32_t *)from > 0;
    } else if (row->type == SETTING_DIRECTION) {
        *(Vec3 *)to = vec3_unit_or(from_wire(*(const EarshotVec3 *)from), vec3(0, 0, 1));
    } else {
        memcpy(to, from, size_of_value(row));
    }
}

void translate_item(IngestRequest *request, RecordType type, const AnyRecord *record, void *item)
{
    RecordLink link = link_of_item(type);
    const Setting *rows = translate_item_table(type)->rows;
    for (uint32_t i = 0; i < link.field_count; i++) {
        read_field(request, &rows[i], &link.fields[i], (const char *)record + link.fields[i].offset,
                   (char *)item + rows[i].offset);
    }
}

Command translate_command(IngestRequest *request, CommandKind kind, const AnyRecord *record)
{
    RecordLink link = link_of_command(kind);
    const Setting *rows = command_table(kind)->rows;
    const WireField *first = record_info(link.record)->layout->fields;
    // The actor in the first field is the one who acts, which for a player is always itself.
    ActorId subject = first->type == FIELD_ID && is_player(request->session)
                          ? ingest_subject(request, record_number_at(record, first->offset))
                          : NO_ACTOR;
    Command command;
    memset(&command, 0, sizeof command);
    command.kind = kind;
    for (uint32_t i = 0; i < link.field_count; i++) {
        const FieldLink *field = &link.fields[i];
        void *to = (char *)&command + offsetof(Command, fields) + rows[i].offset;
        if (field->offset == first->offset && subject != NO_ACTOR) {
            *(ActorId *)to = subject;
        } else if (rows[i].type == SETTING_LIST) {
            list_buffer_take(&request->session->connection->list, request, record_list(link.record).item,
                             record_number_at(record, field->offset), to);
        } else if (field->offset) {
            read_field(request, &rows[i], field, (const char *)record + field->offset, to);
        }
    }
    return command;
}

static void write_field(const Match *match, const Session *session, const Setting *row, const void *from, void *to)
{
    if (setting_actor_kinds(row)) {
        *(EarshotId *)to = session ? directory_id(match, session, *(const ActorId *)from) : *(const ActorId *)from;
    } else if (row->type == SETTING_NAME) {
        *(EarshotName *)to = name_to_wire(*(const int32_t *)from);
    } else if (row->type == SETTING_BOOL) {
        *(uint32_t *)to = *(const bool *)from;
    } else {
        memcpy(to, from, size_of_value(row));
    }
}

RecordType translate_event(const Match *match, const Session *session, const Event *event, AnyRecord *record)
{
    RecordLink link = link_of_event(event->kind);
    if (!link.record) {
        return 0;
    }
    const Setting *rows = event_table(event->kind)->rows;
    memset(record, 0, record_info(link.record)->layout->struct_size);
    for (uint32_t i = 0; i < link.field_count; i++) {
        const FieldLink *field = &link.fields[i];
        void *to = (char *)record + field->offset;
        if (field->is_constant) {
            *(uint32_t *)to = field->constant;
        } else if (field->offset) {
            write_field(match, session, &rows[i], (const char *)event + offsetof(Event, fields) + rows[i].offset, to);
        }
    }
    return link.record;
}

EventScope translate_event_scope(const Event *event)
{
    RecordType type = link_of_event(event->kind).record;
    if (!type || !event_scope_applies(record_info(type)->event_type)) {
        return (EventScope){0};
    }
    AnyRecord record;
    translate_event(NULL, NULL, event, &record);
    return event_scope_of(record_info(type)->event_type, &record);
}
