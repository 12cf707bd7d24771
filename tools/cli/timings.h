// Quantiles of what a benchmark has timed.
#pragma once

#include <stdlib.h>

static inline int timings_compare(const void *a, const void *b)
{
    return (*(const double *)a > *(const double *)b) - (*(const double *)a < *(const double *)b);
}

// It sorts them. There is at least one; 100 gives the longest.
static inline double timings_percentile(double *timings, size_t count, size_t percent)
{
    qsort(timings, count, sizeof *timings, timings_compare);
    return timings[percent < 100 ? count * percent / 100 : count - 1];
}
