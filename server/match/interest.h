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

// True at least `per_s` times a second, and on different ticks for different actors.
static inline bool is_turn_of(ActorId actor, uint64_t tick, uint32_t tick_hz, uint32_t per_s)
{
    return (uint32_t)(tick + actor_index(actor)) % (tick_hz / per_s) == 0;
}

static inline bool is_in_view(const Match *match, const Acquaintance *acquaintance)
{
    return acquaintance->seen_until_s >= match->sim_s;
}

static inline bool is_still_heard(const Match *match, const Acquaintance *acquaintance)
{
    return acquaintance->heard_until_s >= match->sim_s;
}
