// What the server does not take a player's word for. Hosts are trusted, and never come here.
#pragma once

#include "match/ingest.h"

// Before the poses of each message: what was travelled while the link was down may now arrive at once.
void fair_play_note_silence(const Match *match, Session *session);
// Moves the player, or corrects it.
void fair_play_move(Match *match, Session *session, const EarshotPose *pose);
// Tells the player where it is, and ignores its poses until it has taken note. `why` is an EarshotCorrection.
void fair_play_correct(Match *match, Session *session, uint32_t why);

// Takes the player to be where its actor is, which from now on can be seen.
void fair_play_settle(Match *match, Session *session);

// After each tick, for every player: one whose ride has ended is where that has left it.
void fair_play_watch_ride(Match *match, Session *session);

// False where the move would take the player too far above its last foothold.
bool fair_play_may_climb(const Match *match, FairPlayer *fair_play, Vec3 from, Vec3 to);
// After each tick, for every player: one that hovers near the floor makes steps all the same.
void fair_play_watch_feet(Match *match, Session *session);

static inline bool spawn_is_open_to(const SpawnDef *spawn, int32_t team)
{
    return spawn->team == team || spawn->team == NO_TEAM || team == NO_TEAM;
}

bool fair_play_may_start(const Match *match, const Session *session, Vec3 at);
// Leaving and joining again is no respawn, unless the backend grants one with a fresh token.
void fair_play_note_departure(Match *match, const Session *session);
void fair_play_note_arrival(Match *match, Session *session);
void fair_play_forget_departures(Match *match);

// After each tick, for every player.
void fair_play_watch_life(Match *match, Session *session);
// False, with a reason in the order, where the player is dead or knocked out, and the command needs it awake.
bool fair_play_allows_life(IngestRequest *request, const Command *command);

// Strips from the command what a player has no say in. False where it is to be dropped: with a reason in the order,
// unless it is an impact that has been reported already.
bool fair_play_allows(IngestRequest *request, Command *command);
