#include "os/thread.h"

#include "base/memory.h"

typedef struct Start {
    void (*run)(void *argument);
    void *argument;
    const MemoryHook *memory;
} Start;

static void begin(void *argument)
{
    Start start = *(Start *)argument;
    memory_use(start.memory);
    free(argument);
    start.run(start.argument);
}

bool thread_start(uv_thread_t *thread, void (*run)(void *argument), void *argument)
{
    Start *start = NEW(Start);
    *start = (Start){run, argument, memory_in_use()};
    if (uv_thread_create(thread, begin, start) != 0) {
        free(start);
        return false;
    }
    return true;
}
