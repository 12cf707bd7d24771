// A distribution of durations in bounded memory, to within 1%.
#pragma once

#include <stdint.h>

enum {
    SAMPLE_BINS = 2048
};

// All zeroes is empty.
typedef struct Samples {
    uint64_t count;
    double most_ms;
    uint64_t bins[SAMPLE_BINS];
} Samples;

void samples_add(Samples *samples, double ms);
void samples_merge(Samples *into, const Samples *from);
// `share` is 0.5 for the median and 1 for the most. NaN where there is no sample.
double samples_quantile(const Samples *samples, double share);
