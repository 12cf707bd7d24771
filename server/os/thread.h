// Threads that take their memory from where their starter does.
#pragma once

#include <stdbool.h>
#include <uv.h>

// False where the system has none to spare. End it with uv_thread_join().
bool thread_start(uv_thread_t *thread, void (*run)(void *argument), void *argument);
// For the calling thread's work to give way to the rest of the process.
void thread_lower_priority(void);
