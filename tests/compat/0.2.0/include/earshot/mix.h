// Earshot's mix helpers: from what the server says about an emitter to the numbers that an audio engine takes.
//
// <earshot/earshot.h> includes this file. Nothing here needs a connection, allocates or keeps hidden state, so any
// thread may call it, the audio thread included.
//
// When a sound starts, ask which samples to play, and give it a smoother of its own:
//
//     EarshotVariation variation = {.size = sizeof variation};
//     earshot_vary(&recipe, &sound, &variation);
//     playing->smoother = (EarshotSmoother){0};
//
// Before you start it, and in each frame while it plays:
//
//     earshot_smooth(&playing->smoother, &hint, frame_s); // null where there is no hint
//     EarshotVoice voice = {.size = sizeof voice};
//     earshot_mix_voice(&table, &playing->smoother, sound.category, sound.flags, &voice);
//     EarshotFmod fmod = {.size = sizeof fmod};
//     earshot_to_fmod(&voice, &fmod); // or earshot_to_wwise, earshot_to_openal
//
// Set `size` in every struct that has one; that lets the structs grow. A null pointer, or a struct that is too small,
// gives EARSHOT_INVALID_ARGUMENT. A number that is out of range, or NaN, is read as the nearest that makes sense.
#ifndef EARSHOT_MIX_H
#define EARSHOT_MIX_H

#include <earshot/hint.h>
#include <earshot/status.h>

// ---- From bucket to mix ----

// One emitter's hint, smoothed. All zeroes is a fresh one, which takes its first hint at once. It never grows.
typedef struct EarshotSmoother {
    uint32_t started;
    float importance;
    float bucket_shares[EARSHOT_BUCKETS]; // the remainder up to 1 is neutral
    float enemy_share, ally_share;
    EarshotAcoustics acoustics;
    EarshotReverb reverb;
    float reserved;
} EarshotSmoother;

// Moves towards `hint` by `elapsed_s`: in about 50 ms into a better bucket, more slowly into a worse one. With a null
// hint, or one more than half a second old, it fades to neutral: the plain distance mix, never Cull.
EARSHOT_API EarshotStatus earshot_smooth(EarshotSmoother *smoother, const EarshotHint *hint, float elapsed_s);

// All that one playing sound needs, in physical units.
typedef struct EarshotVoice {
    uint32_t size;
    float importance;
    float make_up_db;           // from bucket, category and side
    float gain_db;              // of the whole sound: that, plus the table's shares of wall loss and room gain
    float priority;             // 0 to 100; higher wins
    EarshotAcoustics acoustics; // the cutoffs now include the bucket's filter
    EarshotReverb reverb;
    float decay_s;    // of its tail: the longer of the listener's and the source's
    float tail_share; // 0 to 1: how much of its power a reverb should play. Early reflections are left with the rest.
} EarshotVoice;

// `sound_flags` are the sound's own, or 0. A null table gives no make-up gain and a middling priority.
EARSHOT_API EarshotStatus earshot_mix_voice(const EarshotMixTable *table, const EarshotSmoother *smoother,
                                            uint32_t category, uint32_t sound_flags, EarshotVoice *voice);

// ---- Audio engines. Each applies distance itself, so these leave it out. ----
// `dry` and `reverb_send` share the sound out between its own place and a reverb that gives back as much energy as it
// takes. Both are linear gains from 0 to 1. Without a reverb, ignore both: the loudness is the same.

// Obstruction and occlusion drive the project's own curves; `loss_db` and the filters are for a project without.
typedef struct EarshotWwise {
    uint32_t size;
    float importance;  // a game parameter: raise its range to 120
    float make_up_db;  // a game parameter on Make-Up Gain; a room's gain is in it
    float loss_db;     // 0 or less: a game parameter on Voice Volume
    float low_pass;    // 0 to 100
    float high_pass;   // 0 to 100
    float priority;    // 0 to 100; higher wins
    float obstruction; // 0 to 1
    float occlusion;   // 0 to 1
    float tap_delay_s[EARSHOT_TAPS];
    float tap_send[EARSHOT_TAPS]; // 0 to 1: the gain of each echo
    float dry;                    // SetGameObjectOutputBusVolume
    float reverb_send;            // SetGameObjectAuxSendValues
    float decay_time_s;           // 0.2 to 10: RoomVerb's Decay Time
    float hf_damping;             // 0.5 to 10: RoomVerb's HF Damping
} EarshotWwise;

typedef struct EarshotFmod {
    uint32_t size;
    float importance;
    float volume;       // linear: the voice's gain_db
    float low_pass_hz;  // 20 to 20,000
    float high_pass_hz; // 20 to 20,000
    int32_t priority;   // 0 to 256; lower wins
    // For set3DOcclusion, in a project that uses it instead of `volume` and the filters.
    float make_up_volume, direct_occlusion, reverb_occlusion;
    float tap_delay_ms[EARSHOT_TAPS];
    float tap_volume[EARSHOT_TAPS];
    float dry;              // 1 less this is the direct occlusion for set3DOcclusion
    float reverb_send;      // `wet` in setReverbProperties
    float decay_time_ms;    // 100 to 20,000: DecayTime in FMOD_REVERB_PROPERTIES
    float hf_decay_percent; // 10 to 100: HFDecayRatio, with an HFReference of 4,000
} EarshotFmod;

typedef struct EarshotOpenal {
    uint32_t size;
    float gain;    // AL_GAIN; it can pass 1, so raise AL_MAX_GAIN or leave headroom
    float gain_hf; // AL_BANDPASS_GAINHF, at OpenAL's 5 kHz
    float gain_lf; // AL_BANDPASS_GAINLF, at OpenAL's 250 Hz
    float tap_delay_s[EARSHOT_TAPS];
    float tap_gain[EARSHOT_TAPS];
    EarshotVec3 tap_direction[EARSHOT_TAPS]; // AL_POSITION of a source with AL_SOURCE_RELATIVE
    float dry;                               // AL_BANDPASS_GAIN of the direct filter
    float reverb_send;                       // AL_BANDPASS_GAIN of the send's filter
    float decay_time_s;                      // 0.1 to 20: AL_EAXREVERB_DECAY_TIME
    float decay_hf_ratio; // 0.1 to 2: AL_EAXREVERB_DECAY_HFRATIO, with an AL_EAXREVERB_HFREFERENCE of 4,000
    float decay_lf_ratio; // 0.1 to 2: AL_EAXREVERB_DECAY_LFRATIO
    float density;        // 0 to 1: AL_EAXREVERB_DENSITY, without which a short tail is late and faint
} EarshotOpenal;

EARSHOT_API EarshotStatus earshot_to_wwise(const EarshotVoice *voice, EarshotWwise *wwise);
EARSHOT_API EarshotStatus earshot_to_fmod(const EarshotVoice *voice, EarshotFmod *fmod);
EARSHOT_API EarshotStatus earshot_to_openal(const EarshotVoice *voice, EarshotOpenal *openal);

// ---- Procedural variation ----

// Play your samples[layer][bank][variant].
typedef struct EarshotLayerChoice {
    uint32_t bank;
    uint32_t variant;
    float gain_db;
    float pitch; // a ratio: 2 is an octave up
    float delay_ms;
} EarshotLayerChoice;

typedef struct EarshotVariation {
    uint32_t size;
    uint32_t layer_count;
    EarshotLayerChoice layers[EARSHOT_MAX_LAYERS]; // in the recipe's order
} EarshotVariation;

// Depends on its arguments alone, so every client chooses alike, whatever it missed. No layer with two variants or
// more repeats one in a character's next sound. Call it again at each update of a running sound: the variants stay,
// while gain and pitch follow the parameters. A fixed sound, or a null recipe, gives one unvaried layer.
// Each layer's gain includes the sound's `fade_db`.
EARSHOT_API EarshotStatus earshot_vary(const EarshotRecipe *recipe, const EarshotSound *sound,
                                       EarshotVariation *variation);

#endif
