// What the bakes have in common. Each turns a level into bytes that hold no pointers, so that they can be cached in
// a file, mapped, and shared between processes.
#pragma once

#include "base/workers.h"

#include <stddef.h>

typedef struct BakeContext {
    Workers *workers; // or null
    // Optional. Called on the baking thread, with `done` rising from 0 to 1 over the whole bake.
    void (*progress)(void *user, const char *stage, float done);
    void *user;
} BakeContext;

// Release `bytes` with free().
typedef struct Baked {
    void *bytes;
    size_t size;
} Baked;

static inline void bake_report(const BakeContext *context, const char *stage, float done)
{
    if (context->progress) {
        context->progress(context->user, stage, done);
    }
}
