// How commands and events name an actor, and the small vocabulary that they share.
#pragma once

#include "base/settings.h"

#include <earshot/commands.h>
#include <earshot/events.h>
#include <earshot/state.h>

// A slot's index and its generation, so the id of an actor that was removed never names another. The same commands
// always give the same ids.
typedef uint32_t ActorId;

enum {
    NO_ACTOR = 0,
    SIM_MAX_ACTORS = 1 << 16,
    ACTOR_NAME_SIZE = 64, // with the NUL
    NO_TEAM = 0,
};

// Below the simulation's `max_actors`, and dense: fit for indexing a table of your own.
static inline uint32_t actor_index(ActorId id)
{
    return id % SIM_MAX_ACTORS;
}

// The world's NPCs take the first slots, in their order, and its props the next.
static inline ActorId id_of_world_npc(uint32_t place)
{
    return SIM_MAX_ACTORS + place;
}

typedef enum EarshotKind ActorKind;

typedef enum EarshotGait Gait;
#define GAIT_COUNT (EARSHOT_GAIT_CROUCH + 1)

typedef enum EarshotStance Stance;
#define STANCE_COUNT (EARSHOT_STANCE_PRONE + 1)

typedef enum EarshotLife Life;

typedef enum EarshotLoudness Loudness;
#define LOUDNESS_COUNT (EARSHOT_VERY_LOUD + 1)

// What made a prop sound.
typedef enum EarshotBlow Blow;

extern const char *const ACTOR_KIND_NAMES[];
extern const char *const GAIT_NAMES[];
extern const char *const STANCE_NAMES[];
extern const char *const LIFE_NAMES[];
extern const char *const LOUDNESS_NAMES[];
extern const char *const BLOW_NAMES[];

// The lists that such rows are `among`, as an error calls them.
#define ANY_ACTOR "actors"
#define ANY_PLAYER "player actors"
#define ANY_NPC "NPC actors"
#define ANY_PROP "prop actors"

// Rows for an ActorId in the table of a command or an event. The default is REQUIRED, or null for NO_ACTOR. A
// command whose actor is gone, or of the wrong kind, is refused before its handler runs.
#define ACTOR_ROW(Struct, field, json, list, about) SETTING_ROW(Struct, field, SETTING_NAME, json, about, .among = list)
#define ACTOR_SETTING(Struct, field, value, about) ACTOR_ROW(Struct, field, SETTING_QUOTE(value), ANY_ACTOR, about)
#define PLAYER_SETTING(Struct, field, value, about) ACTOR_ROW(Struct, field, SETTING_QUOTE(value), ANY_PLAYER, about)
#define NPC_SETTING(Struct, field, value, about) ACTOR_ROW(Struct, field, SETTING_QUOTE(value), ANY_NPC, about)
#define PROP_SETTING(Struct, field, value, about) ACTOR_ROW(Struct, field, SETTING_QUOTE(value), ANY_PROP, about)

#define TEAM_SETTING(Struct, about) INT_SETTING(Struct, team, 0, 0, INT32_MAX, about)

// The kinds of actor that a row takes, as bits 1 << ActorKind; 0 for any other row.
unsigned setting_actor_kinds(const Setting *row);
