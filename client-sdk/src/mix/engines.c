#include "mix/numbers.h"

#define OPENAL_HF_REFERENCE_HZ 5000.0F
#define OPENAL_LF_REFERENCE_HZ 250.0F

static float amplitude(float gain_db)
{
    gain_db = as_gain_db(gain_db);
    return gain_db > EARSHOT_SILENT_DB ? powf(10, gain_db / 20) : 0;
}

static float importance_of(const EarshotVoice *voice)
{
    return within(voice->importance, 0, EARSHOT_MAX_IMPORTANCE, 0);
}

static float priority_of(const EarshotVoice *voice)
{
    return within(voice->priority, 0, 100, 50);
}

// Wwise's low-pass runs from 0 (20 kHz) to 100 (17 Hz): in even steps of hertz down to 7 kHz at 30, and in even steps
// of pitch from there. Its high-pass is the same scale reversed.
static float wwise_filter_value(float cutoff_hz)
{
    const float knee_hz = 7000;
    const float knee = 30;
    if (cutoff_hz >= knee_hz) {
        return knee * (EARSHOT_OPEN_LOW_PASS_HZ - cutoff_hz) / (EARSHOT_OPEN_LOW_PASS_HZ - knee_hz);
    }
    return knee + (100 - knee) * logf(knee_hz / cutoff_hz) / logf(knee_hz / 17);
}

EarshotStatus earshot_to_wwise(const EarshotVoice *voice, EarshotWwise *wwise)
{
    if (!FITS(voice) || !FITS(wwise)) {
        return EARSHOT_INVALID_ARGUMENT;
    }
    EarshotAcoustics sound = as_acoustics(&voice->acoustics);
    *wwise = (EarshotWwise){
        .size = wwise->size,
        .importance = importance_of(voice),
        .make_up_db = as_gain_db(voice->make_up_db),
        .loss_db = within(voice->gain_db - voice->make_up_db, EARSHOT_SILENT_DB, 0, 0),
        .low_pass = wwise_filter_value(sound.low_pass_hz),
        .high_pass = sound.high_pass_hz > EARSHOT_OPEN_HIGH_PASS_HZ ? 100 - wwise_filter_value(sound.high_pass_hz) : 0,
        .priority = priority_of(voice),
        .obstruction = sound.obstruction,
        .occlusion = sound.occlusion,
    };
    for (int tap = 0; tap < EARSHOT_TAPS; tap++) {
        wwise->tap_delay_s[tap] = sound.tap_delay_ms[tap] / 1000;
        wwise->tap_send[tap] = amplitude(sound.tap_gain_db[tap]);
    }
    return EARSHOT_OK;
}

EarshotStatus earshot_to_fmod(const EarshotVoice *voice, EarshotFmod *fmod)
{
    if (!FITS(voice) || !FITS(fmod)) {
        return EARSHOT_INVALID_ARGUMENT;
    }
    EarshotAcoustics sound = as_acoustics(&voice->acoustics);
    *fmod = (EarshotFmod){
        .size = fmod->size,
        .importance = importance_of(voice),
        .volume = amplitude(voice->gain_db),
        .low_pass_hz = sound.low_pass_hz,
        .high_pass_hz = sound.high_pass_hz,
        .priority = (int32_t)lroundf(2.56F * (100 - priority_of(voice))),
        .make_up_volume = amplitude(voice->make_up_db),
        .direct_occlusion = as_share(1 - amplitude(voice->gain_db - voice->make_up_db)),
        .reverb_occlusion = sound.occlusion,
    };
    for (int tap = 0; tap < EARSHOT_TAPS; tap++) {
        fmod->tap_delay_ms[tap] = sound.tap_delay_ms[tap];
        fmod->tap_volume[tap] = amplitude(sound.tap_gain_db[tap]);
    }
    return EARSHOT_OK;
}

// OpenAL's filters have no cutoff, only a gain at a fixed frequency: give them what a filter of 12 dB an octave
// would pass there. `beyond` is that frequency over the cutoff, or its inverse for a high-pass.
static float passed_at(float beyond)
{
    return 1 / sqrtf(1 + beyond * beyond * beyond * beyond);
}

EarshotStatus earshot_to_openal(const EarshotVoice *voice, EarshotOpenal *openal)
{
    if (!FITS(voice) || !FITS(openal)) {
        return EARSHOT_INVALID_ARGUMENT;
    }
    const float side = 0.70710678F;
    EarshotAcoustics sound = as_acoustics(&voice->acoustics);
    *openal = (EarshotOpenal){
        .size = openal->size,
        .gain = amplitude(voice->gain_db),
        .gain_hf = passed_at(OPENAL_HF_REFERENCE_HZ / sound.low_pass_hz),
        .gain_lf = passed_at(sound.high_pass_hz / OPENAL_LF_REFERENCE_HZ),
        .tap_direction = {{side, 0, -side}, {side, 0, side}, {-side, 0, side}, {-side, 0, -side}},
    };
    for (int tap = 0; tap < EARSHOT_TAPS; tap++) {
        openal->tap_delay_s[tap] = sound.tap_delay_ms[tap] / 1000;
        openal->tap_gain[tap] = amplitude(sound.tap_gain_db[tap]);
    }
    return EARSHOT_OK;
}
