// A hint: how one emitter sounds to one listener. It is continuing state, not a verdict on one sound.
#pragma once

#include "base/vec3.h"
#include "level/acoustics/reflections.h"
#include "sim/ids.h"
#include "sim/mix/settings.h"

#include <earshot/hint.h>

#define OPEN_LOW_PASS_HZ 20000.0F
#define OPEN_HIGH_PASS_HZ 20.0F
#define SILENT_DB (-96.0F)

typedef enum EarshotRelation MixRelation;

extern const char *const MIX_RELATION_NAMES[]; // ends with null

// The ratios are of the decay in the outer bands to that at 1 kHz, at the end that rings longer; 0 where neither does.
typedef struct HintDecay {
    float listener_decay_s, source_decay_s;
    float treble_decay_ratio, bass_decay_ratio;
} HintDecay;

// A Propagation and the walls' echoes, in an audio engine's terms.
typedef struct HintAcoustics {
    Vec3 apparent_at;
    float loss_db, loss_without_distance_db; // of the whole sound; below 0 where a room adds enough
    float direct_loss_db, reflected_loss_db; // the parts of loss_db
    HintDecay decay;
    float obstruction, occlusion;
    float low_pass_hz, high_pass_hz;
    float enclosure;
    float tap_delay_ms[QUADRANT_COUNT], tap_gain_db[QUADRANT_COUNT];
} HintAcoustics;

typedef struct Hint {
    ActorId emitter; // NO_ACTOR for a sound that nobody made
    Bucket bucket;
    MixRelation relation;
    float importance;
    HintAcoustics acoustics;
} Hint;

extern const SettingTable HINT_SETTINGS;
