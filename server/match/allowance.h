// A rate limit that allows bursts. All zeroes has its whole burst to spend.
#pragma once

#include "base/scalar.h"

#include <stdbool.h>

typedef struct Rate {
    float per_s, burst;
} Rate;

typedef struct Allowance {
    float spent;
    double reckoned_s;
} Allowance;

static inline float allowance_left(Allowance *allowance, Rate rate, double now_s)
{
    allowance->spent = max_f(allowance->spent - rate.per_s * (float)(now_s - allowance->reckoned_s), 0);
    allowance->reckoned_s = now_s;
    return rate.burst - allowance->spent;
}

// Spends nothing where there is not enough.
static inline bool allowance_take(Allowance *allowance, Rate rate, double now_s, float cost)
{
    bool enough = cost <= allowance_left(allowance, rate, now_s);
    allowance->spent += enough ? cost : 0;
    return enough;
}
