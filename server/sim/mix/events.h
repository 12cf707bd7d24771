// The mix's `play` event, which holds more than scenes show of it.
#pragma once

#include "sim/mix/hint.h"

#include <earshot/hint.h>

typedef enum EarshotSoundFlag PlayFlag;

typedef enum UltimateLine {
    ULTIMATE_NONE,
    ULTIMATE_ENEMY_LINE,
    ULTIMATE_ALLY_LINE,
} UltimateLine;

// A sound for a player to play.
typedef struct PlayEvent {
    ActorId listener;
    Hint hint; // as it stands after this tick's ranking
    uint32_t game_id, instance;
    uint32_t flags;        // PlayFlag
    UltimateLine ultimate; // as the flags say, for readers of a scene
    uint32_t seed;
    Category category;
    int32_t kind, recipe, surface, footwear; // all but `kind` may be NO_NAME
    float level_db;
    float fade_db, level_fade_db; // the second is what its level alone calls for
    float parameters[PARAMETER_COUNT];
    uint32_t door; // as in Sound
} PlayEvent;

static inline bool play_is_own_sound(const PlayEvent *play)
{
    return play->hint.relation == EARSHOT_RELATION_SELF && !(play->flags & EARSHOT_SOUND_DETACHED);
}

static inline bool category_is_fighting(Category category)
{
    return category == EARSHOT_CATEGORY_WEAPONS || category == EARSHOT_CATEGORY_ABILITIES;
}
