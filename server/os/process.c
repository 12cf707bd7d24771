#include "os/process.h"

#include <limits.h>
#include <string.h>

const char *process_sibling_path(Arena *arena, const char *name)
{
    size_t length = PATH_MAX;
    char *path = ARENA_NEW(arena, char, length + strlen(name));
    if (uv_exepath(path, &length) != 0) {
        return name;
    }
    while (length > 0 && path[length - 1] != '/' && path[length - 1] != '\\') {
        length--;
    }
    memcpy(path + length, name, strlen(name) + 1);
    return path;
}

static void note_exit(uv_process_t *child, int64_t status, int signal_number)
{
    ((Process *)child->data)->end = (ProcessEnd){(int)status, signal_number};
    uv_close((uv_handle_t *)child, NULL);
}

int process_start(Process *process, const char *const *words, const char *const *environment, uv_file captured)
{
    *process = (Process){.child.data = process};
    process_reserve_standard_streams();
    uv_file ends[2];
    int failure = uv_loop_init(&process->loop);
    if (failure) {
        return failure;
    }
    failure = uv_pipe(ends, 0, 0);
    if (failure) {
        uv_loop_close(&process->loop);
        return failure;
    }
    process->output = ends[0];
    uv_stdio_container_t streams[FILE_STDERR + 1] = {{.flags = UV_IGNORE}};
    streams[captured] = (uv_stdio_container_t){UV_INHERIT_FD, .data.fd = ends[1]};
    uv_process_options_t options = {note_exit,
                                    words[0],
                                    (char **)words,
                                    (char **)environment,
                                    .flags = UV_PROCESS_WINDOWS_HIDE,
                                    .stdio_count = FILE_STDERR + 1,
                                    .stdio = streams};
    failure = uv_spawn(&process->loop, &process->child, &options);
    file_close(ends[1]);
    if (failure) {
        uv_close((uv_handle_t *)&process->child, NULL);
        process_finish(process);
    }
    return failure;
}

void process_kill(Process *process)
{
    uv_process_kill(&process->child, SIGKILL);
}

ProcessEnd process_finish(Process *process)
{
    file_close(process->output);
    uv_run(&process->loop, UV_RUN_DEFAULT);
    uv_loop_close(&process->loop);
    return process->end;
}
