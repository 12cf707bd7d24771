#include "match/list_buffer.h"

#include "match/translate.h"

enum {
    MOST_BYTES = 16 << 20 // far more than any command's limit allows
};

void list_buffer_add(ListBuffer *list, const IngestRequest *request, RecordType type, const AnyRecord *record)
{
    IngestRequest own = {request->match, .session = request->session};
    size_t size = translate_item_table(type)->struct_size;
    if ((list->count > 0 && type != list->type) || list->bytes.count + size > MOST_BYTES) {
        ingest_fail(&own, EARSHOT_INVALID_ARGUMENT);
    } else {
        ARRAY_RESERVE(&list->bytes, list->bytes.count + size);
        translate_item(&own, type, record, memset(list->bytes.items + list->bytes.count, 0, size));
        list->bytes.count += (uint32_t)size;
    }
    if (list->status == EARSHOT_OK) {
        list->status = own.status;
        list->first_wrong = list->count;
    }
    list->type = type;
    list->count++;
}

void list_buffer_take(const ListBuffer *list, IngestRequest *request, RecordType item, uint32_t count, void *field)
{
    if (list->status != EARSHOT_OK) {
        ingest_fail(request, list->status);
        error_set(&request->error, "%s number %u", record_info(list->type)->name, list->first_wrong);
    } else if (list->count != count || (count > 0 && list->type != item)) {
        ingest_fail(request, EARSHOT_INVALID_ARGUMENT);
        error_set(&request->error, "the %u items before it are not the %u that it names", list->count, count);
    }
    LIST(const char) items = {list->bytes.items, count};
    memcpy(field, &items, sizeof items);
}

void list_buffer_clear(ListBuffer *list)
{
    ARRAY_FREE(&list->bytes);
    *list = (ListBuffer){0};
}
