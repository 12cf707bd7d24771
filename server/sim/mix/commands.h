// What a game reports for the sake of the mix.
#pragma once

#include "base/vec3.h"
#include "sim/ids.h"

#define MIX_COMMANDS(X)                          \
    X(DAMAGE, damage, DamageCommand)             \
    X(SHOT, shot, ShotCommand)                   \
    X(ABILITY, ability, AbilityCommand)          \
    X(IMPORTANCE, importance, ImportanceCommand) \
    X(DRIVE, drive, DriveCommand)                \
    X(CHARACTER, character, CharacterCommand)    \
    X(CUE, cue, CueCommand)

typedef struct DamageCommand {
    ActorId who; // the attacker
    ActorId target;
} DamageCommand;

// Makes the weapon's sound too.
typedef struct ShotCommand {
    ActorId who;
    int32_t kind;   // NO_NAME for a gunshot
    Vec3 direction; // any length; zero for at `target`, or else along the gaze
    ActorId target; // or NO_ACTOR
    int32_t game_id;
} ShotCommand;

typedef struct AbilityCommand {
    ActorId who;
    int32_t kind; // NO_NAME for "ability", or for "ultimate"
    bool ultimate;
    float seconds; // of an ultimate's top importance; 0 for the usual
    int32_t game_id;
} AbilityCommand;

typedef struct ImportanceCommand {
    ActorId who;
    ActorId listener; // NO_ACTOR for all in earshot
    float importance;
    float seconds;
} ImportanceCommand;

// The parameters of an actor's running sounds, from now on.
typedef struct DriveCommand {
    ActorId who;
    float speed_m_per_s; // below 0, the actor's own
    float force;
    float weight_kg; // 0 for the actor's own
} DriveCommand;

typedef struct CharacterCommand {
    ActorId who;
    int32_t character; // or NO_NAME
} CharacterCommand;

typedef struct CueCommand {
    ActorId who; // the speaker
    int32_t cue;
    ActorId to; // or NO_ACTOR
} CueCommand;
