// What the library's public functions have in common.
#pragma once

#include "base/error.h"
#include "base/memory.h"

#include <earshot/server.h>
#include <stdio.h>

static inline void call_restore_memory(const MemoryHook **outer)
{
    memory_use(*outer);
}

// Until the end of the block, this thread's memory comes from the hook.
#define USE_MEMORY(hook) \
    const MemoryHook *outer_memory __attribute__((cleanup(call_restore_memory), unused)) = memory_use(hook)

// Gives `status`, and explains it in `reason`. Either pointer may be null.
static inline EarshotStatus call_end(EarshotStatus status, const Error *error, EarshotReason *reason)
{
    if (reason) {
        const char *text = status == EARSHOT_OK ? "" : error ? error->message : earshot_status_text(status);
        snprintf(reason->text, sizeof reason->text, "%s", text);
    }
    return status;
}
