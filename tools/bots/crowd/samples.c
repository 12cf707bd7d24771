#include "crowd/samples.h"

#include <math.h>

#define SMALLEST_MS 0.001
#define BIN_RATIO 1.01

void samples_add(Samples *samples, double ms)
{
    double bin = ms > SMALLEST_MS ? log(ms / SMALLEST_MS) / log(BIN_RATIO) + 0.5 : 0;
    samples->bins[bin < SAMPLE_BINS ? (int)bin : SAMPLE_BINS - 1]++;
    samples->most_ms = ms > samples->most_ms ? ms : samples->most_ms;
    samples->count++;
}

void samples_merge(Samples *into, const Samples *from)
{
    for (int bin = 0; bin < SAMPLE_BINS; bin++) {
        into->bins[bin] += from->bins[bin];
    }
    into->most_ms = fmax(into->most_ms, from->most_ms);
    into->count += from->count;
}

double samples_quantile(const Samples *samples, double share)
{
    uint64_t rank = (uint64_t)ceil(share * (double)samples->count);
    if (rank >= samples->count) {
        return samples->count ? samples->most_ms : NAN;
    }
    int bin = 0;
    for (uint64_t below = samples->bins[0]; below < rank; below += samples->bins[bin]) {
        bin++;
    }
    return fmin(SMALLEST_MS * pow(BIN_RATIO, bin), samples->most_ms);
}
