#include "replay_report.h"

#include "content/text/sanitize.h"
#include "sim/explain.h"

typedef struct ReasonPrinter {
    Sim *sim;
    const char *name; // or null
    ActorId npc;
    uint8_t *verdicts; // by the target's actor_index(): 1 more than that of the latest look, or 0
} ReasonPrinter;

static void find_npc(ReasonPrinter *printer, const Actor *actor)
{
    if (actor && actor->kind == EARSHOT_KIND_NPC && printer->name && strcmp(actor->name, printer->name) == 0) {
        printer->npc = actor->id;
        sim_explain_until(printer->sim, actor->id, INFINITY);
    }
}

// Its friends' steps are no news, and nor are ten looks a second with one outcome, unless the meter is rising.
static bool is_news(const ReasonPrinter *printer, const Event *event)
{
    if (event->kind == EVENT_WHY_HEARING) {
        return event->why_hearing.npc == printer->npc && event->why_hearing.verdict != HEARING_FRIENDLY;
    }
    if (event->kind != EVENT_WHY_SIGHT || event->why_sight.npc != printer->npc) {
        return false;
    }
    uint8_t *latest = &printer->verdicts[actor_index(event->why_sight.target)];
    bool differs = *latest != event->why_sight.verdict + 1;
    *latest = (uint8_t)(event->why_sight.verdict + 1);
    return differs || event->why_sight.verdict == SIGHT_NOTICING;
}

static void print_reason(const ReasonPrinter *printer, const Event *event)
{
    Explanation explanation;
    Error line = {0};
    if (is_news(printer, event) && explain_event(printer->sim, event, &explanation)) {
        const char *emitter =
            event->kind == EVENT_WHY_HEARING ? sim_actor_name(printer->sim, event->why_hearing.emitter) : NULL;
        error_set(&line, "%s%s%s", emitter ? emitter : "", emitter ? "'s " : "", explanation.text);
    } else if (event->kind == EVENT_ALERT && event->alert.npc == printer->npc) {
        error_set(&line, "** now %s (%s)", ALERT_LEVEL_NAMES[event->alert.level], CAUSE_NAMES[event->alert.cause]);
    }
    if (*line.message) {
        line = sanitize_line(line.message);
        printf("%8.2f s  %s\n", (double)sim_steps(printer->sim) / sim_config(printer->sim)->tick_hz, line.message);
    }
}

static bool question(void *user, const Record *record)
{
    ReasonPrinter *printer = user;
    EventList events = record->kind == STATE_STEP ? sim_events(printer->sim) : (EventList){0};
    for (uint32_t i = 0; i < events.count; i++) {
        print_reason(printer, &events.items[i]);
    }
    if (record->kind == STATE_NEWEST) {
        find_npc(printer, sim_actor(printer->sim, sim_newest_actor(printer->sim)));
    }
    return true;
}

bool replay_print_reasons(Replay *replay, const char *npc, Error *error)
{
    ReasonPrinter printer = {replay_sim(replay), npc, .verdicts = NEW_ARRAY(uint8_t, SIM_MAX_ACTORS)};
    for (const Actor *actor = NULL; (actor = sim_next_actor(printer.sim, actor));) {
        find_npc(&printer, actor);
    }
    bool is_read = replay_run(replay, question, &printer, error);
    free(printer.verdicts);
    return is_read && (!npc || printer.npc != NO_ACTOR || FAIL(error, "no NPC of this match is named \"%s\"", npc));
}
