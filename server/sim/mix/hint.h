// What the mix tells a listener: hints, which are continuing state, and sounds and lines, which are events.
#pragma once

#include "base/vec3.h"
#include "level/acoustics/reflections.h"
#include "sim/mix/settings.h"

#define OPEN_LOW_PASS_HZ 20000.0F
#define OPEN_HIGH_PASS_HZ 20.0F
#define SILENT_DB (-96.0F)

typedef enum MixRelation {
    MIX_NEUTRAL,
    MIX_ENEMY,
    MIX_ALLY,
    MIX_SELF,
} MixRelation;

// A Propagation and the walls' echoes, in an audio engine's terms.
typedef struct HintAcoustics {
    Vec3 apparent_at;
    float loss_db, loss_without_distance_db;
    float obstruction, occlusion;
    float low_pass_hz, high_pass_hz;
    float enclosure;
    float tap_delay_ms[QUADRANT_COUNT], tap_gain_db[QUADRANT_COUNT];
} HintAcoustics;

typedef struct Hint {
    uint32_t emitter; // an actor
    Bucket bucket;
    MixRelation relation;
    float importance;
    HintAcoustics acoustics;
} Hint;

typedef enum PlayFlag {
    PLAY_FIXED = 1,
    PLAY_ULTIMATE = 2,
    PLAY_ALLY_LINE = 4,
    PLAY_RUNNING = 8,
    PLAY_STOPPED = 16,
    PLAY_DETACHED = 32, // made away from its emitter, so its hint's acoustics are its own
    PLAY_SOFT = 64,
} PlayFlag;

// A sound for a player to play.
typedef struct PlayEvent {
    uint32_t listener;
    Hint hint; // as it stands after this tick's ranking
    uint32_t game_id, instance;
    uint32_t flags; // PlayFlag
    uint32_t seed;
    Category category;
    int32_t kind, recipe, surface, footwear; // all but `kind` may be NO_NAME
    float level_db;
    float parameters[PARAMETER_COUNT];
} PlayEvent;

// An emitter changed bucket for a listener, or got its first.
typedef struct MixEvent {
    uint32_t listener, emitter;
    Bucket bucket;
    float importance;
} MixEvent;

// A line of dialogue for a player to play.
typedef struct LineEvent {
    uint32_t listener, speaker;
    int32_t line, character;
    uint32_t variant;
    Audience audience;
    uint32_t priority;
} LineEvent;
