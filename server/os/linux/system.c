// What libuv has no call for.
#include "os/clock.h"
#include "os/files.h"
#include "os/memory_stream.h"
#include "os/process.h"
#include "os/thread.h"
#include "os/worker_pool.h"

#include <errno.h>
#include <malloc.h>
#include <math.h>
#include <poll.h>
#include <sched.h>
#include <signal.h>
#include <string.h>
#include <sys/file.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <time.h>
#include <unistd.h>

const char FILE_NOWHERE[] = "/dev/null";

double clock_thread_cpu_s(void)
{
    struct timespec now;
    clock_gettime(CLOCK_THREAD_CPUTIME_ID, &now);
    return (double)now.tv_sec + (double)now.tv_nsec * 1e-9;
}

// uv_sleep() counts whole milliseconds.
void clock_sleep_s(double seconds)
{
    if (seconds > 0) {
        nanosleep(&(struct timespec){(time_t)seconds, (long)(fmod(seconds, 1) * 1e9)}, NULL);
    }
}

void workers_yield_core(void)
{
    sched_yield();
}

// Linux keeps this for each thread, and those that it starts inherit it.
void thread_lower_priority(void)
{
    setpriority(PRIO_PROCESS, 0, getpriority(PRIO_PROCESS, 0) + 5);
}

// The system's words are clearer than uv_strerror()'s, and it knows more codes.
const char *os_error_text(int failure)
{
    return strerror(-failure);
}

bool os_error_is_no_space(int failure)
{
    return failure == UV_ENOSPC || failure == -EDQUOT;
}

bool file_try_lock(uv_file file)
{
    return flock(file, LOCK_EX | LOCK_NB) == 0 || errno != EWOULDBLOCK;
}

bool file_await_writable(uv_file file, int timeout_ms)
{
    int ready;
    while ((ready = poll(&(struct pollfd){.fd = file, .events = POLLOUT}, 1, timeout_ms)) < 0 && errno == EINTR) {
    }
    return ready > 0;
}

bool memory_stream_open(MemoryStream *stream)
{
    *stream = (MemoryStream){0};
    stream->file = open_memstream(&stream->bytes, &stream->size);
    return stream->file;
}

bool memory_stream_close(MemoryStream *stream)
{
    bool has_failed = ferror(stream->file);
    if (fclose(stream->file) == 0 && !has_failed) {
        return true;
    }
    (free)(stream->bytes);
    return false;
}

void process_prepare(void)
{
    process_reserve_standard_streams();
}

void process_survive_failed_writes(void)
{
    signal(SIGPIPE, SIG_IGN);
    signal(SIGXFSZ, SIG_IGN);
}

static void lower_limit(int resource, rlim_t most)
{
    struct rlimit limit;
    if (getrlimit(resource, &limit) == 0 && limit.rlim_cur > most) {
        limit.rlim_cur = most;
        setrlimit(resource, &limit);
    }
}

void process_limit_self(uint32_t cpu_s, uint64_t memory_bytes)
{
    lower_limit(RLIMIT_CORE, 0);
    lower_limit(RLIMIT_CPU, cpu_s);
    extern void __asan_init(void) __attribute__((weak)); // NOLINT(bugprone-reserved-identifier)
    if (!__asan_init) {                                  // AddressSanitizer has reserved terabytes already
        lower_limit(RLIMIT_AS, memory_bytes);
    }
}

size_t process_heap_bytes(void)
{
    struct mallinfo2 heap = mallinfo2();
    return heap.uordblks + heap.hblkhd;
}

bool process_ran_out_of_time(ProcessEnd end)
{
    return end.signal == SIGXCPU;
}

const char *process_crash_text(ProcessEnd end)
{
    return end.signal ? strsignal(end.signal) : NULL;
}

// libuv asserts that none of its descriptors has a standard stream's number.
void process_reserve_standard_streams(void)
{
    uv_file file;
    while ((file = file_open(FILE_NOWHERE, UV_FS_O_RDONLY, 0)) >= 0 && file <= FILE_STDERR) {
    }
    file_close(file);
}

void file_release_pages(const void *bytes, size_t size)
{
    size_t into_page = (uintptr_t)bytes % (size_t)sysconf(_SC_PAGESIZE);
    madvise((char *)bytes - into_page, into_page + size, MADV_DONTNEED);
}
