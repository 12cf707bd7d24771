// This process, and its children.
#pragma once

#include "base/arena.h"
#include "os/files.h"

// The first call in main(). From then on, bytes that are printed arrive as they are, and a console takes them as UTF-8.
void process_prepare(void);
// A closed pipe or a limit on the size of files then fails the write, and no longer ends the process.
void process_survive_failed_writes(void);
// Before the first event loop, for a process that was started with a standard stream closed.
void process_reserve_standard_streams(void);
void process_limit_self(uint32_t cpu_s, uint64_t memory_bytes);
// What malloc() has given out, to anybody.
size_t process_heap_bytes(void);
// The program of that name in this one's folder. Where that is unknown, the name is left to the PATH.
const char *process_sibling_path(Arena *arena, const char *name);

typedef struct ProcessEnd {
    int status;
    int signal; // that ended it, or 0
} ProcessEnd;

// It must not move while the child runs.
typedef struct Process {
    uv_file output; // a pipe
    uv_loop_t loop;
    uv_process_t child;
    ProcessEnd end;
} Process;

// `words` starts with the program and ends with null. `captured` is FILE_STDOUT or FILE_STDERR; the child's other
// streams lead nowhere. A null `environment` is this process's. Gives 0 or a failure.
int process_start(Process *process, const char *const *words, const char *const *environment, uv_file captured);
void process_kill(Process *process);
// Closes `output`, and waits for the child to end.
ProcessEnd process_finish(Process *process);

bool process_ran_out_of_time(ProcessEnd end);
// Null where it did not crash.
const char *process_crash_text(ProcessEnd end);
