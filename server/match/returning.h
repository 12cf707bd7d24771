// The clients that a reset has sent away, or that came in time and were told to wait. For a while they may come back,
// however old their tokens are, and the former also to a match that has begun to drain.
#pragma once

#include "match/session.h"

// Before the sessions end.
void returning_note_reset(Match *match);
void returning_note_waiting(Match *match, const Key *secret);
void returning_note_return(Match *match, const Join *join);
void returning_forget(Match *match);

bool returning_have_token(const Match *match, const Key *secret);
bool returning_have_client(const Match *match, const Join *join);
// Whether the very client that a saved session had is on its way.
bool returning_have_claim(const Match *match, const Claim *claim);
