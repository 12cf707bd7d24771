// Workers from a game's job system, or else from threads of our own.
#pragma once

#include "base/workers.h"

typedef struct JobHook {
    void (*run)(void *user, void (*job)(void *context, uint32_t index), void *context, uint32_t count); // or null
    void *user;
} JobHook;

// `count` includes the calling thread; 0 means one for each core.
Workers *jobs_create(JobHook hook, uint32_t count);
void jobs_destroy(Workers *workers);
