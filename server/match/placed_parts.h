// Tells clients of the names and doors that come and go with parts.
#pragma once

#include "match/session.h"

// After the welcome, since a host's SDK takes the names before it for the world's, which a restart must not change.
void placed_parts_welcome(const Match *match, Session *session);
// Before this tick's other events, which may use the names.
void placed_parts_replicate(const Match *match, Session *session);
// Once a tick, before that: what players knew of the doors that have gone.
void placed_parts_forget_doors(const Match *match);
