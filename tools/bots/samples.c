#include "samples.h"

#include <math.h>

#define SMALLEST_MS 0.001
#define BIN_RATIO 1.01

void samples_add(Samples *samples, double ms)
{
    double bin = round(log(fmax(ms, SMALLEST_MS) / SMALLEST_MS) / log(BIN_RATIO));
    samples->bins[(int)fmin(bin, SAMPLE_BINS - 1)]++;
    samples->count++;
}

double samples_quantile(const Samples *samples, double share)
{
    uint64_t rank = (uint64_t)ceil(share * (double)samples->count);
    int bin = 0;
    for (uint64_t below = samples->bins[0]; below < rank; below += samples->bins[bin]) {
        bin++;
    }
    return SMALLEST_MS * pow(BIN_RATIO, bin);
}
