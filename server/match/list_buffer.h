// The items of a command's list, which arrive as records of their own, ahead of the command.
#pragma once

#include "base/error.h"
#include "base/memory.h"
#include "proto/records.h"

// All zeroes is empty.
typedef struct ListBuffer {
    ARRAY(char) bytes; // the simulation's structs
    RecordType type;
    uint32_t count;       // also of those that were not kept
    EarshotStatus status; // of the first that was wrong, which the command is rejected for
    uint32_t first_wrong;
} ListBuffer;

struct IngestRequest;
void list_buffer_add(ListBuffer *list, const struct IngestRequest *request, RecordType type, const AnyRecord *record);
// Points a command's LIST at the items, until they are cleared. Fails the request unless they are all there, and right.
void list_buffer_take(const ListBuffer *list, struct IngestRequest *request, RecordType item, uint32_t count,
                      void *field);
void list_buffer_clear(ListBuffer *list);
