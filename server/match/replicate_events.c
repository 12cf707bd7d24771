#include "match/connection.h"
#include "match/directory.h"
#include "match/event_index.h"
#include "match/known_doors.h"
#include "match/replicate.h"
#include "match/translate.h"
#include "sim/explain.h"

#include <stdio.h>

EarshotIntent replicate_encode_intent(const Match *match, const Session *session, const IntentEvent *intent)
{
    AnyRecord record;
    translate_event(match, session, &(Event){EVENT_INTENT, .intent = *intent}, &record);
    return record.activity;
}

static void send_explanation(const Match *match, Session *session, const Event *event)
{
    const HearingReport *hearing = &event->why_hearing;
    const SightReport *sight = &event->why_sight;
    bool is_sight = event->kind == EVENT_WHY_SIGHT;
    Explanation words;
    if ((is_sight ? sight->npc : hearing->npc) != session->explained ||
        sim_time_s(match->sim) > session->explained_until_s || !explain_event(match->sim, event, &words)) {
        return;
    }
    EarshotExplanation record = {.npc = directory_id(match, session, session->explained),
                                 .source = directory_id(match, session, is_sight ? sight->target : hearing->emitter),
                                 .sense = is_sight ? EARSHOT_SIGHT : EARSHOT_HEARING,
                                 .noticed = is_sight ? verdict_is_in_view(sight->verdict)
                                                     : verdict_is_heard(hearing->verdict)};
    snprintf(record.text, sizeof record.text, "%.*s", (int)sizeof record.text - 1, words.text);
    connection_queue(session->connection, RECORD_EXPLANATION, &record);
}

static bool is_wanted(const Match *match, const Session *session, const Event *event)
{
    switch (event->kind) {
    case EVENT_SOUND:
    case EVENT_SOUND_STOPPED:
        return session->join.wants & EARSHOT_WANT_ALL_SOUNDS;
    case EVENT_SOUND_DROPPED:
        return session->join.wants & EARSHOT_WANT_DROPPED_SOUNDS;
    case EVENT_INTENT: { // only a change of activity; the directory still has the intent of the tick before
        const DirectoryEntry *entry = directory_find(match, event->intent.npc);
        return entry && (entry->intent.npc == NO_ACTOR || entry->intent.activity != event->intent.activity);
    }
    default:
        return true;
    }
}

// The fields that are WIRE_ONLY in events.def.
static void complete(const Match *match, const Session *session, const Event *event, RecordType type, AnyRecord *record)
{
    if (type == RECORD_SPAWNED || type == RECORD_REMOVED) {
        const char *name = sim_actor_name(match->sim, event->spawned.actor);
        snprintf(record->spawned.name, sizeof record->spawned.name, "%s", name ? name : "");
    } else if (type == RECORD_DOOR) {
        record->door.at =
            to_wire(known_door_def(match, (uint32_t)sim_door_number(match->sim, event->door.name))->box.centre);
        record->door.by = !is_player(session) || event->door.by == session->actor ? record->door.by : 0;
    } else if (type == RECORD_SOUND_MADE || type == RECORD_SOUND_DROPPED) {
        record->sound_made.flags |= event->sound.running ? EARSHOT_SOUND_RUNNING : 0;
    } else if (type == RECORD_LINE) {
        record->line.priority = (uint32_t)event->line.priority;
    }
}

void replicate_event(const Match *match, Session *session, const Event *event)
{
    AnyRecord record;
    RecordType type = is_wanted(match, session, event) ? translate_event(match, session, event, &record) : 0;
    if (type) {
        complete(match, session, event, type, &record);
        connection_queue(session->connection, type, &record);
    } else if (event->kind == EVENT_WHY_HEARING || event->kind == EVENT_WHY_SIGHT) {
        send_explanation(match, session, event);
    }
}

void replicate_events_about(const Match *match, Session *session, ActorId subject, RelevancyLevel level)
{
    assert(is_player(session));
    for (const IndexedEvent *about = NULL; (about = event_index_next(&match->event_index->about, subject, about));) {
        if (event_scope_includes(about->scope, session->actor, level)) {
            replicate_event(match, session, about->event);
        }
    }
}
