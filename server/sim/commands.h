// Everything that can be done to a simulation. proto/src/schema/commands.def describes each command: its kind, its
// struct, its member of the union and its verb in a scene, and what each field means and allows.
//
//     Command shot = {COMMAND_SOUND, .sound = {.who = ada, .kind = SOUND_GUNSHOT}};
//     if (!sim_apply(sim, &shot, &error)) ...
//
// A field that names something in the world (a sound, a material) holds its place in the WorldDef's list, or NO_NAME.
// What comes with a part during the match has a name beyond those: see environment/placements.h.
#pragma once

#include "mind/mind.h"
#include "sim/environment/environment_def.h"
#include "sim/environment/part_def.h"
#include "sim/ids.h"
#include "sim/strain.h"

#include <earshot/commands.h>

// Points are offsets from the feet, along the world's axes. Whatever is zero follows the stance and the facing.
typedef struct Posture {
    Vec3 eye, gaze;
    Vec3 head, chest, left, right, legs;
} Posture;

typedef enum EarshotContactPhase ContactPhase;

// What is baked again when the level changes, each by itself (level_bakes.h).
typedef enum BakeLane {
    LANE_NAVMESH,
    LANE_ACOUSTICS,
    LANE_INTERIOR, // the acoustics of a part that moves, in its own frame
    LANE_COUNT
} BakeLane;
extern const char *const LANE_NAMES[];

#define ON_STRUCT(Type, ...) \
    typedef struct Type {    \
        __VA_ARGS__          \
    } Type;
#define ON_FIELD(Type, name, ...) Type name;
#include "schema/commands.def"

typedef enum CommandKind {
#define ON_KIND(UPPER, ...) COMMAND_##UPPER,
#include "schema/commands.def"
    COMMAND_KIND_COUNT
} CommandKind;

typedef struct Command {
    CommandKind kind;
    union {
        char fields; // where every member starts
#define ON_KIND(UPPER, lower, Type, ...) Type lower;
#include "schema/commands.def"
    };
} Command;

// By CommandKind, and ending with null.
extern const char *const COMMAND_VERBS[];
const SettingTable *command_table(CommandKind kind);

#define ON_ITEM(UPPER, ...) extern const SettingTable UPPER##_ITEM_SETTINGS;
#include "schema/commands.def"
