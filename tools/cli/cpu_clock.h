// Clocks for benchmarks.
#pragma once

#include <time.h>

static inline double read_clock_s(clockid_t clock)
{
    struct timespec now;
    clock_gettime(clock, &now);
    return (double)now.tv_sec + (double)now.tv_nsec / 1e9;
}

// Stands still while another process has the core.
static inline double thread_cpu_s(void)
{
    return read_clock_s(CLOCK_THREAD_CPUTIME_ID);
}

static inline double steady_clock_s(void)
{
    return read_clock_s(CLOCK_MONOTONIC);
}
