// A player knows each door as it last saw or heard it, and at first as the world file has it. A `door` is a number.
// Those functions that take a const match may run on workers, a session each.
#pragma once

#include "match/relevancy.h"

// Before a tick is published: from now on players look for the doors that have changed.
void known_doors_note_changes(Match *match);
// After a load, when any of them may have.
void known_doors_watch_all(Match *match);

const DoorDef *known_door_def(const Match *match, uint32_t door);
bool known_door_is_stale(const Match *match, const PlayerView *view, uint32_t door);
// Either has the door brought up to date in this tick. One that is heard is followed to the end of its swing.
void known_door_notice(const Match *match, PlayerView *view, uint32_t door);
void known_door_hear(const Match *match, PlayerView *view, int32_t name);

// This tick's news: as events to a player, and as state to the host of one.
void known_doors_replicate(const Match *match, Session *session, PlayerView *view, ViewScratch *scratch);
// The world file's doors, to a client that has just joined or come back.
void known_doors_welcome(const Match *match, Session *session);
// One door, as the client may know it.
void known_doors_introduce(const Match *match, Session *session, uint32_t door);
// It has gone, and another may get its name.
void known_doors_forget(const Match *match, int32_t name);
// Takes it all back from the host of a player that is removed.
void known_doors_withdraw(Session *session, const PlayerView *view);
