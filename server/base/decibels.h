// Levels and losses in decibels, and the three bands in which Earshot reckons them.
#pragma once

#include "base/scalar.h"

typedef enum Band {
    BAND_LOW,  // 250 Hz
    BAND_MID,  // 1000 Hz
    BAND_HIGH, // 4000 Hz
    BAND_COUNT
} Band;

static inline float band_hz(int band)
{
    return (float)(250 << (2 * band));
}

static inline float db_from_power(float ratio)
{
    return 3.01029996F * log2f(ratio);
}

static inline float power_from_db(float db)
{
    return exp2f(db * 0.332192809F);
}

static inline float db_from_amplitude(float ratio)
{
    return 2 * db_from_power(ratio);
}

static inline float amplitude_from_db(float db)
{
    return power_from_db(db / 2);
}
