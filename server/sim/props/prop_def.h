// What a world file says about props: things that the game's physics moves, and that make noise.
#pragma once

#include "base/vec3.h"
#include "sim/ids.h"

typedef struct PropTraits {
    float size_m;
    bool visible;
    bool detectable;
    float detection_multiplier;
    float volume;
    bool fixed;
    bool distraction;
    bool harmless;
    bool evidence;
    float settle_s;

    Loudness loudness;
    int32_t impact_sound, drag_sound, running_sound;
    float min_force_n, min_speed_m_per_s;
    float soft_m_per_s, hard_m_per_s;
    float drag_m_per_s, drag_after_s;
} PropTraits;

typedef struct PropKind {
    const char *name;
    PropTraits traits;
} PropKind;

typedef struct PropDef {
    const char *name;
    int32_t kind;
    Vec3 at; // its lowest point
    PropTraits traits;
} PropDef;

extern const SettingTable PROP_KIND_SETTINGS;
extern const SettingTable PROP_SETTINGS;
