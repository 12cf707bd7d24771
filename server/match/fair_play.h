// What the server does not take a player's word for. Hosts are trusted, and never come here.
#pragma once

#include "match/ingest.h"

// Moves the player, or corrects it.
void fair_play_move(Match *match, Session *session, const EarshotPose *pose);
// Tells the player where it is, and ignores its poses until it has taken note. `why` is an EarshotCorrection.
void fair_play_correct(Match *match, Session *session, uint32_t why);

// Strips from the command what a player has no say in. False where it is to be dropped: with a reason in the order,
// unless it is an impact that has been reported already.
bool fair_play_allows(Order *order, Command *command);
