// Whom a player may know about: those that it could see, a moment ahead, and those that it has just heard.
// Workers may use different views at once.
#pragma once

#include "match/state.h"

// Looks round, if it is time to.
void view_look(const Match *match, View *view, IdArray *scratch);
// After a teleport: what was in view is not any more.
void view_restart(View *view);
// Notes that the sound was heard, and returns the hint that the player may have for it. Its `emitter` is NO_ACTOR
// where the player may not know who is behind a detached sound.
Hint view_hear(const Match *match, View *view, const PlayEvent *play, bool detached);
// `live` is the mix's own hint, or null. False where the player has none for this actor.
bool acquaintance_hint(const Match *match, const Acquaintance *acquaintance, const Hint *live, Hint *hint);

// Gives each actor a turn at least `per_s` times a second, on different ticks for different actors.
typedef struct Turns {
    uint32_t period_ticks, current;
} Turns;

static inline Turns turns_now(const Match *match, uint32_t per_s)
{
    uint32_t period_ticks = sim_config(match->sim)->tick_hz / per_s;
    return (Turns){period_ticks, (uint32_t)(sim_tick(match->sim) % period_ticks)};
}

static inline bool is_turn_of(ActorId actor, Turns turns)
{
    return actor_index(actor) % turns.period_ticks == turns.current;
}

static inline bool is_in_view(const Match *match, const Acquaintance *acquaintance)
{
    return acquaintance->seen_until_s >= match->sim_s;
}

static inline bool is_still_heard(const Match *match, const Acquaintance *acquaintance)
{
    return acquaintance->heard_until_s >= match->sim_s;
}
