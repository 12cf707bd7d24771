// What libuv has no call for.
#include "os/clock.h"
#include "os/files.h"
#include "os/memory_stream.h"
#include "os/process.h"
#include "os/thread.h"
#include "os/worker_pool.h"

#ifdef _WIN32 // clang-tidy reads every file on Linux

#include <io.h>
#include <malloc.h>
#include <math.h>
#include <stdlib.h>

#define WINDOWS_TICKS_PER_S 10000000

const char FILE_NOWHERE[] = "NUL";

// It moves in steps of 1/64 s.
double clock_thread_cpu_s(void)
{
    FILETIME created, ended, kernel, user;
    GetThreadTimes(GetCurrentThread(), &created, &ended, &kernel, &user);
    double high = (double)kernel.dwHighDateTime + user.dwHighDateTime;
    return (ldexp(high, 32) + kernel.dwLowDateTime + user.dwLowDateTime) / WINDOWS_TICKS_PER_S;
}

void clock_sleep_s(double seconds)
{
    if (seconds > 0) {
        uv_sleep((unsigned)ceil(seconds * 1000));
    }
}

void thread_lower_priority(void)
{
    SetThreadPriority(GetCurrentThread(), THREAD_PRIORITY_BELOW_NORMAL);
}

void workers_yield_core(void)
{
    SwitchToThread();
}

const char *os_error_text(int failure)
{
    return uv_strerror(failure);
}

bool os_error_is_no_space(int failure)
{
    return failure == UV_ENOSPC;
}

// A lock here keeps readers out too, so it is on a byte that no file reaches.
bool file_try_lock(uv_file file)
{
    OVERLAPPED place = {.OffsetHigh = INT32_MAX};
    return LockFileEx(uv_get_osfhandle(file), LOCKFILE_EXCLUSIVE_LOCK | LOCKFILE_FAIL_IMMEDIATELY, 0, 1, 0, &place) ||
           GetLastError() != ERROR_LOCK_VIOLATION;
}

// Writes never fail for want of a reader: they wait.
bool file_await_writable(uv_file file, int timeout_ms)
{
    (void)file, (void)timeout_ms;
    return true;
}

// The system keeps such a file in its cache, and removes it even after a crash.
bool memory_stream_open(MemoryStream *stream)
{
    Arena arena = {0};
    const char *path;
    uv_file file = file_create_temporary(&arena, &path);
    if (file >= 0) {
        file_close(file);
        file = file_open(path, UV_FS_O_RDWR | UV_FS_O_TEMPORARY | UV_FS_O_SHORT_LIVED, 0);
        if (file < 0) {
            file_remove(path);
        }
    }
    arena_free(&arena);
    *stream = (MemoryStream){.file = file >= 0 ? fdopen(file, "w+b") : NULL};
    if (file >= 0 && !stream->file) {
        file_close(file);
    }
    return stream->file;
}

bool memory_stream_close(MemoryStream *stream)
{
    long size = fflush(stream->file) == 0 && !ferror(stream->file) ? ftell(stream->file) : -1;
    stream->size = size > 0 ? (size_t)size : 0;
    stream->bytes = calloc(stream->size + 1, 1);
    bool is_whole = stream->bytes && file_read(fileno(stream->file), stream->bytes, stream->size, 0) == size;
    fclose(stream->file);
    if (!is_whole) {
        (free)(stream->bytes);
    }
    return is_whole;
}

// The console outlives the program, and the next may not speak UTF-8.
static UINT code_page_before;

static void restore_code_page(void)
{
    fflush(NULL);
    SetConsoleOutputCP(code_page_before);
}

// Arguments and paths are UTF-8 already, by program.manifest.
void process_prepare(void)
{
    SetErrorMode(SEM_FAILCRITICALERRORS | SEM_NOGPFAULTERRORBOX); // nobody is there to close a dialog
    _fmode = _O_BINARY;
    for (uv_file stream = FILE_STDOUT; stream <= FILE_STDERR; stream++) {
        _setmode(stream, _O_BINARY);
        DWORD mode;
        if (GetConsoleMode(uv_get_osfhandle(stream), &mode)) {
            SetConsoleMode(uv_get_osfhandle(stream), mode | ENABLE_VIRTUAL_TERMINAL_PROCESSING);
        }
    }
    code_page_before = GetConsoleOutputCP();
    if (SetConsoleOutputCP(CP_UTF8)) {
        atexit(restore_code_page);
    }
}

// No signal tells of them.
void process_survive_failed_writes(void)
{
}

// libuv's loops use no descriptors here.
void process_reserve_standard_streams(void)
{
}

void process_limit_self(uint32_t cpu_s, uint64_t memory_bytes)
{
    JOBOBJECT_EXTENDED_LIMIT_INFORMATION limits = {
        .BasicLimitInformation = {.PerProcessUserTimeLimit.QuadPart = (LONGLONG)cpu_s * WINDOWS_TICKS_PER_S,
                                  .LimitFlags = JOB_OBJECT_LIMIT_PROCESS_TIME | JOB_OBJECT_LIMIT_PROCESS_MEMORY},
        .ProcessMemoryLimit = memory_bytes};
    HANDLE job = CreateJobObjectW(NULL, NULL);
    SetInformationJobObject(job, JobObjectExtendedLimitInformation, &limits, sizeof limits);
    AssignProcessToJobObject(job, GetCurrentProcess());
    CloseHandle(job);
}

size_t process_heap_bytes(void)
{
    size_t bytes = 0;
    for (_HEAPINFO block = {0}; _heapwalk(&block) == _HEAPOK;) {
        bytes += block._useflag == _USEDENTRY ? block._size : 0;
    }
    return bytes;
}

bool process_ran_out_of_time(ProcessEnd end)
{
    return (DWORD)end.status == 0xC0000044; // STATUS_QUOTA_EXCEEDED
}

// The status is then the exception's code, which has its highest bit set.
const char *process_crash_text(ProcessEnd end)
{
    return end.status >= 0                                ? NULL
           : (DWORD)end.status == STATUS_ACCESS_VIOLATION ? "access violation"
           : (DWORD)end.status == STATUS_STACK_OVERFLOW   ? "stack overflow"
                                                          : "unhandled exception";
}

// For pages that are not locked, this takes them out of the working set.
void file_release_pages(const void *bytes, size_t size)
{
    VirtualUnlock((void *)bytes, size);
}

#endif
