// A distribution of durations in bounded memory, to within 1%.
#pragma once

#include <stdint.h>

enum {
    SAMPLE_BINS = 2048
};

// All zeroes is empty.
typedef struct Samples {
    uint64_t count;
    uint64_t bins[SAMPLE_BINS];
} Samples;

void samples_add(Samples *samples, double ms);
// `share` is 0.5 for the median. There has to be a sample.
double samples_quantile(const Samples *samples, double share);
