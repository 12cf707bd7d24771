#include "proto/layouts.h"

_Static_assert(sizeof(EarshotEvent) == 384, "games have built this size into their programs");
_Static_assert(offsetof(EarshotSoundEvent, hint) == 148, "a sound can grow only by using up the reserve after it");

#define PLAIN(number, UPPER, lower, Struct, senders) [number] = {#lower, &Struct##_LAYOUT, senders, 0},
#define STATE(number, UPPER, lower, Struct, senders, keys) [number] = {#lower, &Struct##_LAYOUT, senders, keys},
#define EVENT(number, UPPER, lower, Struct) PLAIN(number, UPPER, lower, Struct, FROM_SERVER)

static const RecordInfo RECORDS[RECORD_LIMIT] = {SESSION_RECORDS(PLAIN) STATE_RECORDS(STATE) EVENT_RECORDS(EVENT)
                                                     COMMAND_RECORDS(PLAIN)};

const RecordInfo *record_info(uint32_t type)
{
    return type < RECORD_LIMIT && RECORDS[type].name ? &RECORDS[type] : NULL;
}

bool record_write(Writer *writer, RecordType type, const void *value)
{
    size_t before = writer->size;
    size_t body = write_record_start(writer, type);
    layout_write(RECORDS[type].layout, value, writer);
    write_record_end(writer, body);
    bool fits = !writer->failed;
    writer_rewind(writer, fits ? writer->size : before);
    return fits;
}
