// Whom a player may know about: those that it could see, a moment ahead, and those that it has just heard.
// Workers may use different views at once.
#pragma once

#include "match/state.h"

// Looks round if it is time to, and forgets whoever has been neither seen nor heard lately.
void view_update(const Match *match, View *view, IdArray *scratch);
// Notes that the sound was heard, and returns the hint that the player may have for it. Its `emitter` is NO_ACTOR
// where the player may not know who is behind a detached sound.
Hint view_hear(const Match *match, View *view, const PlayEvent *play, bool detached);
// `live` is the mix's own hint, or null. False where the player has none for this actor.
bool acquaintance_hint(const Match *match, const Acquaintance *acquaintance, const Hint *live, Hint *hint);

static inline bool is_in_view(const Match *match, const Acquaintance *acquaintance)
{
    return acquaintance->seen_until_s >= sim_time_s(match->sim);
}
