// Events that wait for the game to poll them.
#pragma once

#include "proto/rows.h"

#include <earshot/events.h>

typedef struct EventQueue {
    Allocator allocator;
    EarshotEvent *ring;
    uint32_t first, count, capacity;
} EventQueue;

void event_queue_free(EventQueue *queue);
// `member` is `size` bytes for the event's union. False where the queue is full. It always keeps room for the event
// that says that the connection has ended.
bool event_queue_push(EventQueue *queue, uint32_t type, const void *member, size_t size);
// 0 is the oldest.
EarshotEvent *event_queue_at(const EventQueue *queue, uint32_t index);
bool event_queue_pop(EventQueue *queue, EarshotEvent *event);
