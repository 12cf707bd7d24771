// For benchmarks: a clock that stands still while another process has the core.
#pragma once

#include <time.h>

static inline double thread_cpu_s(void)
{
    struct timespec now;
    clock_gettime(CLOCK_THREAD_CPUTIME_ID, &now);
    return (double)now.tv_sec + (double)now.tv_nsec / 1e9;
}
