// The receiving end of delta.h: the latest value of every thing of one kind.
#pragma once

#include "proto/delta.h"
#include "proto/rows.h"

typedef struct Mirror {
    RecordType type;
    uint32_t number_count, extra_size;
    Rows rows;
} Mirror;

// Called with a thing's new value, and the bytes that its owner keeps beside it, which start as zeroes.
typedef void MirrorVisitor(void *context, const void *value, void *extra);

Mirror mirror_create(Allocator allocator, RecordType type, uint32_t extra_size, uint32_t most);
void mirror_free(Mirror *mirror);

// Applies a record's deltas. `visit` may be null. False where the record is broken or the mirror is full; the message
// must then go unacknowledged.
bool mirror_read(Mirror *mirror, Reader body, MirrorVisitor *visit, void *context);

// These give the record's struct. `index` is below `rows.count`.
const void *mirror_at(const Mirror *mirror, uint32_t index);
const void *mirror_find(const Mirror *mirror, uint64_t key);
void *mirror_extra(const Mirror *mirror, const void *value);
