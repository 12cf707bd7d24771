#include "inspector/alarms.h"

#include <string.h>

// How far a stimulus could raise an alert level; 0 for not at all.
static float strength_of(const HistoryEvent *stimulus)
{
    return was_heard(stimulus) ? (float)stimulus->hearing.degree : was_seen(stimulus) ? stimulus->sight.awareness : 0;
}

static StrongestStimuli *strongest_of(Alarms *alarms, ActorId npc)
{
    while (alarms->strongest.count <= actor_index(npc)) {
        ARRAY_PUSH(&alarms->strongest, (StrongestStimuli){0});
    }
    return &alarms->strongest.items[actor_index(npc)];
}

// Among equals the first has raised the level, and the others found it raised.
static void note_stimulus(Alarms *alarms, const HistoryEvent *stimulus)
{
    StrongestStimuli *strongest = strongest_of(alarms, stimulus->npc);
    HistoryEvent *held = stimulus->kind == EVENT_WHY_SIGHT ? &strongest->seen : &strongest->heard;
    if (held->tick != stimulus->tick || strength_of(stimulus) > strength_of(held)) {
        *held = *stimulus;
    }
}

static void note_rise(Alarms *alarms, const HistoryEvent *rise)
{
    Cause cause = rise->alert.cause;
    bool by_ear = cause == EARSHOT_CAUSE_SOUND || cause == EARSHOT_CAUSE_WARNING || cause == EARSHOT_CAUSE_DISTRACTION;
    bool by_eye = cause == EARSHOT_CAUSE_SIGHT || cause == EARSHOT_CAUSE_GLIMPSE || cause == EARSHOT_CAUSE_BODY ||
                  cause == EARSHOT_CAUSE_DISTRACTION;
    const StrongestStimuli *strongest = strongest_of(alarms, rise->npc);
    Alarm alarm = {rise->tick, .rise = rise->alert};
    if (by_ear && strongest->heard.tick == rise->tick &&
        strongest->heard.hearing.degree >= (int32_t)rise->alert.level) {
        alarm.cause = strongest->heard;
    } else if (by_eye && strongest->seen.tick == rise->tick) {
        alarm.cause = strongest->seen;
    }
    ARRAY_PUSH(&alarms->all, alarm);
}

void alarms_note(Alarms *alarms, const HistoryEvent *history_event)
{
    if (history_event->kind == EVENT_ALERT && history_event->alert.level > history_event->alert.previous) {
        note_rise(alarms, history_event);
    } else if (strength_of(history_event) > 0) {
        note_stimulus(alarms, history_event);
    }
}

void alarms_prune(Alarms *alarms)
{
    uint32_t count = alarms->all.count;
    if (count <= 2 * SIM_MAX_ACTORS) {
        return;
    }
    Alarm *all = alarms->all.items;
    bool *has_later = NEW_ARRAY(bool, SIM_MAX_ACTORS);
    uint32_t first_kept = count;
    for (uint32_t i = count; i-- > 0;) {
        if (!has_later[actor_index(all[i].rise.npc)]) {
            has_later[actor_index(all[i].rise.npc)] = true;
            all[--first_kept] = all[i];
        }
    }
    alarms->all.count = count - first_kept;
    memmove(all, all + first_kept, alarms->all.count * sizeof *all);
    free(has_later);
}

void alarms_free(Alarms *alarms)
{
    ARRAY_FREE(&alarms->all);
    ARRAY_FREE(&alarms->strongest);
}

const Alarm *alarms_latest(const Alarms *alarms, ActorId npc, uint64_t tick)
{
    for (uint32_t i = alarms->all.count; i-- > 0;) {
        const Alarm *alarm = &alarms->all.items[i];
        if (alarm->rise.npc == npc && alarm->tick <= tick) {
            return alarm;
        }
    }
    return NULL;
}
