// The stages of publishing a tick. Those that take a const match may run on workers, a session each.
#pragma once

#include "match/state.h"

// How fast an unsent change grows urgent.
#define NEAREST_PRIORITY 8.0F
#define METER_PRIORITY 6.0F
#define BACKGROUND_PRIORITY 1.0F

// portraits.c: what all clients share.
void draw_portraits(Match *match);

// tell_state.c: what is so.
// False where there is nothing to tell.
bool tell_meter(const Match *match, Session *session, EarshotId npc, const Sighting *sighting, RowHint *place);
void tell_everything(const Match *match, Session *session);

// tell_view.c: what one player knows. It forgets whoever has been neither seen nor heard lately.
void tell_view(const Match *match, Session *session, View *view, ViewScratch *scratch);
// Takes it all back, as when the player is removed.
void untell_view(Session *session, const View *view);

// tell_events.c: what happened.
// The actor that a player has to know of to be told of the event; NO_ACTOR if it is not that kind of event.
ActorId event_subject(const Event *event);
// The one player that it is for, or NO_ACTOR.
ActorId event_addressee(const Event *event);
void tell_event(const Match *match, Session *session, const Event *event);
// All of this tick's events about an actor that the player knows of.
void tell_events_about(const Match *match, Session *session, ActorId subject, bool in_view);
EarshotIntent intent_for_client(const Match *match, const Session *session, const IntentEvent *intent);

// snapshot.c: the state channel.
void snapshot_add_sound(const Match *match, Session *session, const PlayEvent *play);
void snapshot_seal(const Match *match, Connection *connection);
