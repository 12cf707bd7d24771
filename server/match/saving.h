// What a save keeps of a match beside its simulation: the ids that clients know, and who owns which actors. It holds
// no secrets. A client comes back to its session as after a broken link, and is told everything afresh.
//
//     Sim *sim = sim_load(...);
//     SavedMatch *saved = match_read_save(archive, &error);  // nothing has changed so far
//     match_reset(match);
//     match_begin_saved(match, sim, saved);
#pragma once

#include "match/match.h"
#include "save/archive.h"

typedef struct SavedMatch SavedMatch;

// After sim_save() and sim_load(), with the same archive.
void match_save(const Match *match, Archive *archive);
SavedMatch *match_read_save(Archive *archive, Error *error);
// As match_begin(), and frees `saved`.
void match_begin_saved(Match *match, Sim *sim, SavedMatch *saved);
// Whether clients that it has just been loaded for are still on their way.
bool match_awaits_saved_clients(const Match *match);
