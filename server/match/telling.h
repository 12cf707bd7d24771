// The stages of publishing a tick. Those that take a const match may run on workers, a session each.
#pragma once

#include "match/state.h"

// tell_state.c: what is so.
void describe_actors(Match *match);
void tell_view(const Match *match, Session *session, const View *view);
void tell_everything(const Match *match, Session *session);

// tell_events.c: what happened.
// The actor that a player has to know of to be told of the event; NO_ACTOR if it is not that kind of event.
ActorId event_subject(const Event *event);
void tell_event(const Match *match, Session *session, const Event *event);
// For a player that knows of the event's subject.
void tell_event_if_fair(const Match *match, Session *session, const Event *event, bool in_view);
EarshotIntent intent_for_client(const Match *match, const Session *session, const IntentEvent *intent);

// snapshot.c: the state channel.
void snapshot_add_sound(const Match *match, Session *session, const PlayEvent *play);
void snapshot_send(Match *match, Connection *connection, const TickReport *report);
