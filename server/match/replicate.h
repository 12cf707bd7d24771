// The stages of publishing a tick. Those that take a const match may run on workers, a session each.
#pragma once

#include "match/connection.h"
#include "match/relevancy.h"

// How fast an unsent change grows urgent.
#define NEAREST_PRIORITY 8.0F
#define METER_PRIORITY 6.0F
#define BACKGROUND_PRIORITY 1.0F

// replicate_state.c: what is so.
// False where there is nothing to tell.
bool replicate_meter(const Match *match, Session *session, EarshotId npc, const Sighting *sighting, RowHint *place);
void replicate_everything(const Match *match, Session *session);

// replicate_view.c: what one player that exists knows. It forgets whoever has been neither seen nor heard lately.
void replicate_view(const Match *match, Session *session, PlayerView *view, ViewScratch *scratch);
// Takes it all back, as when the player is removed.
void replicate_withdraw_view(Session *session, const PlayerView *view);

// replicate_events.c: what happened.
void replicate_event(const Match *match, Session *session, const Event *event);
// Those of this tick's events about an actor that a player may be told of, knowing it so well.
void replicate_events_about(const Match *match, Session *session, ActorId subject, RelevancyLevel level);
EarshotIntent replicate_encode_intent(const Match *match, const Session *session, const IntentEvent *intent);

// snapshot.c: the state channel.
void snapshot_add_sound(const Match *match, Session *session, PlayerView *view, const PlayEvent *play);
void snapshot_seal(const Match *match, Connection *connection);
